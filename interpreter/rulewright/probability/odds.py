"""The exact odds of a query, as a host program or a chart reads them."""

from collections import Counter
from fractions import Fraction
from functools import cached_property
from typing import Any

from rulewright.checker.program import Enum
from rulewright.checker.types import BOOL, INT, NUMBER, ROLL, Type
from rulewright.codegen.regions import RETURN, Point
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.probability.solver import LOST, REFUSED
from rulewright.rolling import Budget, Dice, Weights, as_fractions, totals
from rulewright.rolling.distributions import may_be_endless
from rulewright.rolling.weights import missing
from rulewright.values.display import fraction_text
from rulewright.values.export import Exported, as_json, exported
from rulewright.values.order import in_order
from rulewright.values.text import brief, normal


class Odds:
    """`outcomes`, `refused` and `remainder` add up to exactly 1.

    `remainder` is the chance of outcomes not followed, where they have no end.
    """

    def __init__(
        self,
        of: Type,
        values: Weights[Exported],
        lost: int,
        refusals: dict[str, int],
        limits: Limits,
    ) -> None:
        weights, denominator = values
        self._weights = {value: weights[value] for value in in_order(of, weights)}
        self._type, self._denominator, self._limits = of, denominator, limits
        self.remainder = Fraction(lost, denominator)
        self.refused = Fraction(sum(refusals.values()), denominator)
        #: The reasons for refusal, the likeliest first.
        self.refusals = sorted(refusals, key=refusals.__getitem__, reverse=True)

    @cached_property
    def outcomes(self) -> dict[Exported, Fraction]:
        """The chance of each value, from the least value to the greatest."""
        return as_fractions(Weights(self._weights, self._denominator), Budget(self._limits))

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

    def at_least(self, least: Exported) -> Fraction:
        """The chance of this number or more, or of this label or a later one."""
        of = self._type
        if isinstance(of, Enum) and isinstance(least, str) and normal(least) in of.labels:
            later = list(of.labels)[list(of.labels).index(normal(least)) :]
            weight = sum(self._weights.get(name, 0) for name in later)
        elif of in (INT, NUMBER, ROLL) and isinstance(least, int | Fraction | float):
            weight = sum(n for value, n in self._weights.items() if value >= least)
        else:
            message = f"`at_least` cannot compare {brief(least)} with outcomes of type `{of}`"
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


def outcome_type(odds: Odds) -> Type:
    return odds._type


def odds_of_dice(dice: Dice, tolerance: Fraction, budget: Budget) -> Odds:
    """For a query that is only dice, which needs nothing compiled."""
    found = totals(dice, tolerance, budget)
    return Odds(INT, found, missing(found) if may_be_endless(dice) else 0, {}, budget.limits)


def odds_of_ends(of: Type, ends: Weights[Point], budget: Budget) -> Odds:
    weights: Counter[Exported] = Counter()
    refusals: dict[str, int] = {}
    for number, (end, weight) in enumerate(ends.outcomes.items()):
        if end.stop is RETURN:
            weights[exported(end.state, of, end.payload, sequence=tuple)] += weight
        elif end.stop is REFUSED:
            refusals[end.payload] = weight
        if not number % 64:
            budget.check()
    values = Weights(weights, ends.denominator)
    return Odds(of, values, ends.outcomes.get(LOST, 0), refusals, budget.limits)
