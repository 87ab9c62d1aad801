"""The exact odds of a query, as a host program or a chart reads them."""

import operator
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from rulewright import metering
from rulewright.checker.program import Enum
from rulewright.checker.types import BOOL, INT, NUMBER, ROLL, Type
from rulewright.codegen.regions import RETURN, Point
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.probability.envelopes import Envelope, Proof, envelope, thrown
from rulewright.probability.intervals import Interval, finite
from rulewright.probability.solver import LOST, REFUSED
from rulewright.probability.summaries import QUARTERS, Summary, as_float, json_number
from rulewright.rolling import Budget, Dice, Weights, as_fractions, totals
from rulewright.rolling.distributions import capped_totals, may_be_endless
from rulewright.rolling.weights import missing
from rulewright.values.display import fraction_text
from rulewright.values.export import Exported, as_json, exported
from rulewright.values.order import in_order
from rulewright.values.text import brief, normal

#: To find the totals that never come up, each die is followed as far as the highest total.
_DEAREST_GAPS = 600

#: A digit is held in a fraction, in its text, and in the text of the whole answer.
_BYTES_PER_DIGIT = 2


class Odds:
    """`outcomes`, `refused` and `remainder` add up to exactly 1.

    `remainder` is the chance of outcomes not followed, where they have no end. The mean, the
    quartiles and the standard deviation are those of `outcomes`. The true figures lie within their
    bounds, of which an end is None where no bound is known.
    """

    def __init__(
        self,
        of: Type,
        values: Weights[Exported],
        lost: int,
        refusals: dict[str, int],
        limits: Limits,
        prove: Callable[[], Proof] = Proof,
    ) -> None:
        weights, denominator = values
        self._weights = {value: weights[value] for value in in_order(of, weights)}
        self._type, self._denominator, self._limits = of, denominator, limits
        self._lost, self._prove = lost, prove
        self.remainder = Fraction(lost, denominator)
        self.refused = Fraction(sum(refusals.values()), denominator)
        #: The reasons for refusal, the likeliest first.
        self.refusals = sorted(refusals, key=refusals.__getitem__, reverse=True)

    @cached_property
    def _proof(self) -> Proof:
        proof = self._prove() if self._lost else Proof()
        if self._type is BOOL:
            return proof._replace(result=envelope(proof.result.values & Interval(0, 1)))
        return proof if self._is_numbers else proof._replace(result=Envelope())

    def __getstate__(self) -> dict[str, object]:
        """Without the compiled code that the proof is made from."""
        return {"_proof": self._proof, **vars(self), "_prove": Proof}

    @cached_property
    def _summary(self) -> Summary:
        proof = self._proof
        return Summary(self._weights, self._denominator, self._lost, proof.result, proof.share)

    @property
    def _is_numbers(self) -> bool:
        return self._type in (INT, NUMBER, ROLL)

    @cached_property
    def outcomes(self) -> dict[Exported, Fraction]:
        """The chance of each value, from the least value to the greatest."""
        with metering.request(self._limits):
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

    @property
    def mean_bounds(self) -> tuple[Fraction | None, Fraction | None] | None:
        if self.mean is None:
            return None
        bounds = self._summary.mean_bounds
        return finite(bounds.low), finite(bounds.high)

    @property
    def quartiles(self) -> tuple[Exported, ...] | None:
        """The least numbers or labels that a quarter, a half and three quarters do not pass."""
        if not (self.is_ordered and self._weights):
            return None
        return tuple(map(self._summary.quantile, QUARTERS))

    @property
    def quartile_bounds(self) -> tuple[tuple[Exported, Exported], ...] | None:
        return self.quartiles and tuple(map(self._summary.quantile_bounds, QUARTERS))

    @property
    def median(self) -> Exported:
        return self.quartiles and self.quartiles[1]

    @property
    def standard_deviation(self) -> float | None:
        return as_float(self._summary.deviation) if self._is_numbers and self._weights else None

    @property
    def standard_deviation_bounds(self) -> tuple[float, float | None] | None:
        if self.standard_deviation is None:
            return None
        low, high = self._summary.deviation_bounds
        return as_float(low), None if high is None else as_float(high)

    def at_least(self, least: Exported) -> Fraction:
        """The chance of this number or more, or of this label or a later one."""
        return self._beyond("at_least", least, operator.ge)

    def at_most(self, most: Exported) -> Fraction:
        """The chance of this number or less, or of this label or an earlier one."""
        return self._beyond("at_most", most, operator.le)

    def _beyond(
        self, name: str, edge: Exported, holds: Callable[[Exported, Exported], bool]
    ) -> Fraction:
        of = self._type
        if isinstance(of, Enum) and isinstance(edge, str) and normal(edge) in of.labels:
            ranks = {label: rank for rank, label in enumerate(of.labels)}
            pairs = [(ranks[label], n) for label, n in self._weights.items()]
            edge = ranks[normal(edge)]
        elif self._is_numbers and isinstance(edge, int | Fraction | float):
            pairs = list(self._weights.items())
        else:
            message = f"`{name}` cannot compare {brief(edge)} with outcomes of type `{of}`"
            raise RulewrightError(message, "Read `outcomes` instead.", code="wrong-arguments")
        return Fraction(sum(n for value, n in pairs if holds(value, edge)), self._denominator)

    def to_json(self) -> dict[str, Any]:
        with metering.request(self._limits):
            # The outcomes come first, as proving the bounds may use up the time that is left.
            outcomes = self._written_outcomes()
            means, quartiles = self.mean_bounds, self.quartile_bounds
            spread = None if self.standard_deviation is None else self._summary
            return {
                "outcomes": outcomes,
                "remainder": fraction_text(self.remainder),
                "refused": fraction_text(self.refused),
                "mean": None if self.mean is None else fraction_text(self.mean),
                "mean_bounds": means and [None if m is None else fraction_text(m) for m in means],
                "median": as_json(self.median),
                "quartiles": self.quartiles and list(map(as_json, self.quartiles)),
                "quartile_bounds": quartiles and [list(map(as_json, ends)) for ends in quartiles],
                "standard_deviation": spread and json_number(spread.deviation),
                "standard_deviation_bounds": spread
                and list(map(json_number, spread.deviation_bounds)),
            }

    def _written_outcomes(self) -> list[dict[str, object]]:
        # Reducing long fractions is slow, so the digits that they may have are counted first.
        digits = 2 * self._denominator.bit_length() // 3
        metering.hold(_BYTES_PER_DIGIT * digits * len(self._weights))
        outcomes, budget = self.outcomes, Budget(self._limits)
        written = []
        for value, chance in outcomes.items():
            budget.check()
            written.append({"value": as_json(value), "probability": fraction_text(chance)})
        return written

    def __repr__(self) -> str:
        return f"<Odds of {len(self._weights)} outcomes>"


def outcome_type(odds: Odds) -> Type:
    return odds._type


def summary_of(odds: Odds) -> Summary:
    """It has `outcomes` as whole numbers, since making a fraction of each can take seconds."""
    return odds._summary


def proof_of(odds: Odds) -> Proof:
    """What is known of the remainder."""
    return odds._proof


def _proof_of_dice(dice: Dice, found: Weights[int], limits: Limits) -> Proof:
    total, least, most = thrown(dice).total, min(found.outcomes), max(found.outcomes)
    has_gaps = least > total.values.low or len(found.outcomes) <= most - least
    if has_gaps and dice.size * most <= _DEAREST_GAPS:
        with suppress(LimitError):
            if whole := capped_totals(dice, most, Budget(limits)):
                least = min(whole.outcomes)
                gaps = frozenset(range(max(least, 0), most)) - whole.outcomes.keys()
                return Proof(total.within(Interval(least, total.values.high)), False, gaps)
    return Proof(total, may_refuse=False)


def odds_of_dice(dice: Dice, tolerance: Fraction, budget: Budget) -> Odds:
    """For a query that is only dice, which needs nothing compiled."""
    found = totals(dice, tolerance, budget)
    lost = missing(found) if may_be_endless(dice) else 0
    prove = partial(_proof_of_dice, dice, found, budget.limits)
    return Odds(INT, found, lost, {}, budget.limits, prove)


def odds_of_ends(
    of: Type, ends: Weights[Point], budget: Budget, prove: Callable[[], Proof] = Proof
) -> Odds:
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
    return Odds(of, values, ends.outcomes.get(LOST, 0), refusals, budget.limits, prove)
