"""The one lowering, from the checked program to the intermediate form.

Triggers, costs, uses, ranges and periods all become loads, stores, draws, questions, calls and
loops here, so play, simulation and odds cannot disagree about what they mean.
"""

from rulewright.ir.lower import effects, parts, statements  # noqa: F401 (importing registers them)
from rulewright.ir.lower.code import Lowering
from rulewright.ir.lower.conferrals import settling
from rulewright.ir.lower.entities import adviser, maker, table_setting
from rulewright.ir.lower.fields import formula_of, modified, starting
from rulewright.ir.lower.periods import passing
from rulewright.ir.lower.requests import (
    checked_after,
    correction,
    evaluator,
    goal_after,
    in_fresh_game,
    maker_for,
    objection,
    reader,
    uses_reader,
)
from rulewright.ir.lower.routines import guards_of, procedure_of

__all__ = [
    "Lowering",
    "adviser",
    "checked_after",
    "correction",
    "evaluator",
    "formula_of",
    "goal_after",
    "guards_of",
    "in_fresh_game",
    "maker",
    "maker_for",
    "modified",
    "objection",
    "passing",
    "procedure_of",
    "reader",
    "settling",
    "starting",
    "table_setting",
    "uses_reader",
]
