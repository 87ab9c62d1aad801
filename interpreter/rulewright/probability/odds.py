"""The exact odds of a query, as a host program or a chart reads them."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from typing import Any

from rulewright.analysis.program import Enum
from rulewright.analysis.types import BOOL, INT, NUMBER, ROLL, Type, present
from rulewright.compiler.regions import RETURN, Point
from rulewright.compiler.showing import fraction_text
from rulewright.errors import RulewrightError
from rulewright.probability.solver import LOST, REFUSED
from rulewright.rolling import Weights, as_fractions
from rulewright.runtime.values import as_json, exported, normal


def in_order(of: Type, values: Iterable[Any]) -> list[Any]:
    """Exported values from the least to the greatest, labels as declared, and `none` first."""
    of, values = present(of), list(values)
    known = [value for value in values if value is not None]
    key: Callable[[Any], Any] | None = list(of.labels).index if isinstance(of, Enum) else None
    try:
        known.sort(key=key)
    except TypeError:
        known.sort(key=str)
    return [None] * (len(values) - len(known)) + known


class Odds:
    """`outcomes`, `refused` and `remainder` add up to exactly 1.

    `remainder` is the chance of outcomes not followed, where they have no end.
    """

    def __init__(self, of: Type, ends: Weights[Point]) -> None:
        self._type = of
        self._denominator = ends.denominator
        weights: dict[Any, int] = {}
        refusals: dict[str, int] = {}
        for (stop, state, _, value), weight in ends.outcomes.items():
            if stop is RETURN:
                value = value if of is INT else exported(state, of, value, sequence=tuple)
                weights[value] = weights.get(value, 0) + weight
            elif stop is REFUSED:
                refusals[value] = weight
        self._weights = {value: weights[value] for value in in_order(of, weights)}
        self.outcomes: dict[Any, Fraction] = as_fractions(Weights(self._weights, ends.denominator))
        self.remainder = Fraction(ends.outcomes.get(LOST, 0), ends.denominator)
        self.refused = Fraction(sum(refusals.values()), ends.denominator)
        #: The reasons for refusal, the likeliest first.
        self.refusals = sorted(refusals, key=refusals.__getitem__, reverse=True)

    @property
    def is_ordered(self) -> bool:
        """Whether "at least" means anything: the outcomes are numbers or labels."""
        return self._type in (INT, NUMBER, ROLL) or isinstance(self._type, Enum)

    @cached_property
    def mean(self) -> Fraction | None:
        """The mean of `outcomes`, where they are numbers; for true and false, the share of true."""
        if self._type not in (INT, NUMBER, ROLL, BOOL) or not self._weights:
            return None
        total = sum(value * weight for value, weight in self._weights.items())
        return Fraction(total, sum(self._weights.values()))

    def at_least(self, least: Any) -> Fraction:
        """The chance of this number or more, or of this label or a later one."""
        of = self._type
        if isinstance(of, Enum) and isinstance(least, str) and normal(least) in of.labels:
            labels = list(of.labels)
            weight = sum(
                self._weights.get(name, 0) for name in labels[labels.index(normal(least)) :]
            )
        elif of in (INT, NUMBER, ROLL) and isinstance(least, int | Fraction | float):
            weight = sum(n for value, n in self._weights.items() if value >= least)
        else:
            message = f"`at_least` cannot compare {least!r} with outcomes of type `{of}`"
            raise RulewrightError(message, "Read `outcomes` instead.", code="wrong-arguments")
        return Fraction(weight, self._denominator)

    def to_json(self) -> dict[str, Any]:
        return {
            "outcomes": [
                {"value": as_json(value), "probability": fraction_text(chance)}
                for value, chance in self.outcomes.items()
            ],
            "remainder": fraction_text(self.remainder),
            "refused": fraction_text(self.refused),
            "mean": None if self.mean is None else fraction_text(self.mean),
        }

    def __repr__(self) -> str:
        return f"<Odds of {len(self.outcomes)} outcomes>"
