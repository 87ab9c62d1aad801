"""The one lowering, from the checked program to the intermediate form.

Triggers, costs, uses, ranges and periods all become loads, stores, draws, questions, calls and
loops here, so play, simulation and odds cannot disagree about what they mean.
"""

from rulewright.analysis.checked import Expression
from rulewright.analysis.program import Routine
from rulewright.compiler.ir import Const, Procedure
from rulewright.compiler.lowering import statements as _statements  # noqa: F401 (registers them)
from rulewright.compiler.lowering.code import Code, Lowering, shared
from rulewright.compiler.lowering.entities import adviser, correction, maker, reader, table_setting
from rulewright.compiler.lowering.periods import passing
from rulewright.compiler.lowering.routines import guards_of, procedure_of, title_of

__all__ = [
    "Lowering",
    "adviser",
    "correction",
    "evaluator",
    "guards_of",
    "in_fresh_game",
    "maker",
    "needs_table",
    "passing",
    "procedure_of",
    "reader",
    "table_setting",
    "title_of",
]


@shared
def evaluator(lowering: Lowering, expression: Expression) -> Procedure:
    """Works out an expression that reads no local: an option's value, or a default."""
    return lowering.procedure(expression.span, lambda code: code.give(code.value(expression)))


def needs_table(lowering: Lowering, routine: Routine) -> bool:
    """Whether a fresh game has anything to set up before a query or a test."""
    return bool(routine.prelude or lowering.program.table_fields or lowering.layout.decks)


@shared
def in_fresh_game(lowering: Lowering, routine: Routine) -> Procedure:
    """Sets the table, which may itself roll, and then runs a query or a test."""
    if not needs_table(lowering, routine):
        return procedure_of(lowering, routine)

    def build(code: Code) -> None:
        code.block(routine.prelude)
        code.call(table_setting(lowering), Const(()))
        code.give(code.call(procedure_of(lowering, routine)))

    return lowering.procedure(routine.span, build)
