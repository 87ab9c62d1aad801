"""Operations that Python has a syntax for, and that the emitter therefore writes in line."""

import operator
from collections.abc import Sequence

from rulewright.checker.types import BOOL, BOXES, INT, NUMBER, ROLL, ListOf
from rulewright.ir.signatures import operation
from rulewright.ir.types import DATA, DYNAMIC, LIST, N, T
from rulewright.values.state import Value

COMPARISONS = {
    "==": operation([T, T], BOOL, "==", compares=True)(operator.eq),
    "!=": operation([T, T], BOOL, "!=", compares=True)(operator.ne),
    "<": operation([NUMBER, NUMBER], BOOL, "<")(operator.lt),
    "<=": operation([NUMBER, NUMBER], BOOL, "<=")(operator.le),
    ">": operation([NUMBER, NUMBER], BOOL, ">")(operator.gt),
    ">=": operation([NUMBER, NUMBER], BOOL, ">=")(operator.ge),
}
operation([N, N], N, "+")(operator.add)
operation([N, N], N, "-")(operator.sub)
operation([N, N], N, "*")(operator.mul)
operation([LIST, LIST], LIST, "++")(operator.concat)
operation([N], N, "negate")(operator.neg)
# It stands only where a condition does, so it is written as the value itself.
operation([DYNAMIC], BOOL, "holds")(operator.truth)
operation([DYNAMIC], BOOL, "not")(operator.not_)
operation([DYNAMIC], BOOL, "is_none", folds=True)(lambda value: value is None)
operation([NUMBER], BOOL, "is_whole")(lambda number: type(number) is int)
operation([NUMBER] * 3, BOOL, "between")(lambda low, value, high: low <= value <= high)
operation([BOOL], INT, "tally", repeats=True)(lambda *tests: sum(tests))
operation([T], LIST, "list", repeats=True)(lambda *items: items)
operation([DYNAMIC], DYNAMIC, "tuple", repeats=True)(lambda *parts: parts)
# Lowering uses these three only where the key is sure to be there. Places count from 0.
operation([DYNAMIC, INT], DYNAMIC, "part")(operator.getitem)
operation([LIST, INT], T, "at")(operator.getitem)
operation([DATA, DYNAMIC], DYNAMIC, "lookup")(operator.getitem)

ATTRIBUTES = {
    "total": (ROLL, INT),
    "natural": (ROLL, INT),
    "dice": (ROLL, ListOf(INT)),
    "all_dice": (ROLL, ListOf(INT)),
    "free": (BOXES, ListOf(INT)),
    "ticked": (BOXES, ListOf(INT)),
}
for _name, (_owner, _type) in ATTRIBUTES.items():
    operation([_owner], _type, _name)(operator.attrgetter(_name))


@operation([DYNAMIC, DYNAMIC], BOOL, "in")
def _is_in(item: Value, known: Sequence[Value]) -> bool:
    """For the compiler's own short lists and sets, so it is not charged."""
    return item in known
