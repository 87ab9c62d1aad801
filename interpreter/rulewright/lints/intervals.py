"""What is known about a number without running anything."""

from collections.abc import Iterable
from fractions import Fraction
from math import inf
from typing import NamedTuple

from rulewright.rolling import Dice, max_roll, min_roll
from rulewright.rolling.modifiers import COMPARING, EXPLODING, REPEATING
from rulewright.rolling.recipes import Group, Pool, as_sum
from rulewright.rolling.total_odds import has_step

#: The only floats are the two infinities.
End = int | Fraction | float

#: Numbers past this are not followed, so that none grows without bound or overflows a float.
_HUGE = 10**30


class Estimate(NamedTuple):
    """No value lies outside `low..high`. Some value is at most `least`, and some at least `most`.

    The first pair shows that something never happens, the second that something can.
    """

    low: End
    high: End
    least: End
    most: End

    @property
    def exact(self) -> End | None:
        return self.low if self.low == self.high else None

    def loosened(self) -> "Estimate":
        return within(self.low, self.high)

    def negated(self) -> "Estimate":
        return Estimate(-self.high, -self.low, -self.most, -self.least)

    def plus(self, other: "Estimate") -> "Estimate":
        return bounded(*(_sum(a, b) for a, b in zip(self, other, strict=True)))

    def times(self, other: "Estimate") -> "Estimate":
        if self.exact is not None and other.exact is None:
            return other.times(self)
        if factor := other.exact:
            scaled = bounded(*(end * max(factor, -factor) for end in self))
            return scaled if factor > 0 else scaled.negated()
        ends = [a * b if a and b else 0 for a in self[:2] for b in other[:2]]
        return within(min(ends), max(ends))


def _sum(a: End, b: End) -> End:
    # Opposite infinities meet only in `least` or `most`, where one side is without end.
    return 0 if a == -b else a + b


UNKNOWN = Estimate(-inf, inf, inf, -inf)


def bounded(*ends: End) -> Estimate:
    sizes = (max(abs(e.numerator), e.denominator) for e in ends if not isinstance(e, float))
    return Estimate(*ends) if max(sizes, default=0) < _HUGE else UNKNOWN


def reaching(low: End, high: End) -> Estimate:
    """Both ends do happen."""
    return bounded(low, high, low, high)


def within(low: End, high: End) -> Estimate:
    """Neither end need happen."""
    return bounded(low, high, high, low)


def one_of(estimates: Iterable[Estimate]) -> Estimate:
    """One of them holds, and it is not known which."""
    lows, highs, leasts, mosts = zip(*(list(estimates) or [UNKNOWN]), strict=True)
    return Estimate(min(lows), max(highs), max(leasts), min(mosts))


def each_of(estimates: Iterable[Estimate]) -> Estimate:
    """Every one of them happens at some time."""
    lows, highs, leasts, mosts = zip(*(list(estimates) or [UNKNOWN]), strict=True)
    return Estimate(min(lows), max(highs), min(leasts), max(mosts))


def of_dice(dice: Dice) -> Estimate:
    whole = as_sum(dice)
    total = reaching(whole.bonus, whole.bonus)
    for factor, term in zip(whole.factors, whole.terms, strict=True):
        total = total.plus(_of_term(term).times(reaching(factor, factor)))
    return total


def _of_term(term: Pool | Group) -> Estimate:
    if has_step(term, COMPARING):
        return UNKNOWN  # Their ends cost as much as their odds.
    explosions = [step for step in term.steps if step.kind in EXPLODING]
    if isinstance(term, Group):
        members = one_of(map(of_dice, term.members))
        if term.counting or explosions or members.low == -inf:
            return UNKNOWN
        if members.high == inf:
            return within(0, inf) if members.low >= 0 and term.only_selects else UNKNOWN
        if any(isinstance(part, Group) for m in term.members for part in as_sum(m).terms):
            return UNKNOWN
    elif explosions:
        if term.counting or term.lowest < 0:
            return UNKNOWN
        step = explosions[0]
        goes_on = step.kind in REPEATING and step.matches(term.highest) and term.count > 0
        if goes_on and len(term.steps) == 1 and not step.matches(term.lowest):
            return reaching(min_roll(term), inf)
        return within(0, inf)
    return reaching(min_roll(term), max_roll(term))


def range_text(low: End, high: End) -> str:
    """As a row would write it."""
    if low == -inf:
        return "any number" if high == inf else f"{high} or less"
    return f"{low} or more" if high == inf else str(low) if low == high else f"{low}..{high}"
