"""The distribution of each draw, worked out once for each thing that is read from it."""

import operator
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

from rulewright import rolling
from rulewright.compiler.operations.lists import size
from rulewright.rolling import Budget, Dice, Reading, Weights

_OPERATORS: dict[str, Callable[..., Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "mod": operator.mod,
    "not": operator.not_,
    "negate": operator.neg,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
}


def _applied(test: tuple[Any, ...], die: int) -> Any:
    """The value for one die of a test that the compiler has passed on as data."""
    name, *parts = test
    if name in ("die", "value"):
        return parts[0] if parts else die
    return _OPERATORS[name](*(_applied(part, die) for part in parts))


class Draws:
    def __init__(self, tolerance: Fraction, budget: Budget) -> None:
        self.tolerance = tolerance
        self.budget = budget
        self._known: dict[Hashable, Weights[Any]] = {}

    def of(self, how: str, source: Any, detail: Any, reading: Any) -> Weights[Any]:
        if how == "pick":
            return self._picks(source)
        key = (how, source, detail, reading)
        if (known := self._known.get(key)) is None:
            known = self._known[key] = self._dice(how, source, detail, reading)
        return known

    def _picks(self, items: Sequence[Any]) -> Weights[Any]:
        self.budget.check(size(items))
        return Weights(Counter(items), size(items))

    def _dice(self, how: str, dice: Dice, bonus: int, reading: Any) -> Weights[Any]:
        if bonus:
            outcomes, denominator = self.of(how, dice, 0, reading)
            plus = rolling.Roll.plus if how == "roll" else operator.add
            return Weights({plus(value, bonus): n for value, n in outcomes.items()}, denominator)
        if how == "total":
            return rolling.totals(dice, self.tolerance, self.budget)
        fields, tests = reading
        read = Reading(**dict(fields), tests=tuple(partial(_applied, test) for test in tests))
        return rolling.rolls(dice, read, self.tolerance, self.budget)
