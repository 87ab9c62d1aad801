"""How large a random number can be, even where it has no greatest value.

An envelope has an interval, and a bound on every moment: for each p of 1 or more, the p-norm
E[|X|^p]^(1/p) is at most `scale * p**degree`. An exploding die has degree 1, and a sum of them
over an endless loop has degree 2. Sums follow from Minkowski's inequality and products from
Cauchy and Schwarz's, so nothing need be independent. Hölder's then bounds what an unlikely event
can add to the mean.
"""

from collections.abc import Hashable
from fractions import Fraction
from functools import reduce
from math import ceil, inf
from typing import NamedTuple

from rulewright.probability.intervals import End, Interval, plus, point, times
from rulewright.rolling.modifiers import (
    CLAMPING,
    EXPLODING,
    KEEPING,
    REROLLING,
    SELECTING,
    Modifier,
)
from rulewright.rolling.recipes import Dice, Group, Pool, as_sum

#: Longer numbers are not followed, so that none grows without bound.
_MOST_BITS = 4000


class Envelope(NamedTuple):
    values: Interval = Interval()
    scale: End = inf
    degree: int = 0
    #: Inside a loop: a variable whose size, as the pass began, is to be added to this bound.
    carried: Hashable = None

    def negated(self) -> "Envelope":
        return self._replace(values=-self.values)

    def within(self, values: Interval) -> "Envelope":
        """For a number that is no further from zero than this one."""
        return envelope(values, self.scale, self.degree, self.carried)

    def plus(self, other: "Envelope") -> "Envelope":
        values = self.values + other.values
        if self.carried and other.carried:
            return envelope(values)
        scale, degree = plus(self.scale, other.scale), max(self.degree, other.degree)
        return envelope(values, scale, degree, self.carried or other.carried)

    def times(self, other: "Envelope") -> "Envelope":
        values = self.values * other.values
        if self.carried or other.carried:
            small, large = sorted((self, other), key=lambda factor: factor.values.size)
            return large.within(values) if small.values.size <= 1 else envelope(values)
        degree = self.degree + other.degree
        slack = 2**degree if self.degree and other.degree else 1
        return envelope(values, times(times(self.scale, other.scale), slack), degree)

    def either(self, other: "Envelope") -> "Envelope":
        if self is other:
            return self
        values, degree = self.values | other.values, max(self.degree, other.degree)
        if self.carried and other.carried and self.carried != other.carried:
            return envelope(values)
        scale = plus(self.scale, other.scale) if degree else max(self.scale, other.scale)
        return envelope(values, scale, degree, self.carried or other.carried)

    def repeated(self, count: "Envelope") -> "Envelope":
        """The sum of `count` numbers, each of which has this envelope.

        Term i has a p-norm of at most its 2p-norm times P(count >= i)^(1/2p). By Markov's
        inequality at the moment 4p, those factors add up to under 3 times the count's 4p-norm.
        """
        values = self.values * count.values
        if self.carried or count.carried:
            return envelope(values)
        terms = times(max(count.scale, 1), 3 * 4**count.degree * 2**self.degree)
        scale = times(self.scale, terms if count.degree else count.scale)
        return envelope(values, scale, self.degree + count.degree)

    def part_of_mean(self, chance: Fraction) -> End:
        """The most that E[|X|] can get from an event of this chance."""
        # With this p, Hölder's chance^(1 - 1/p) is at most twice the chance.
        p = (chance.denominator // chance.numerator).bit_length()
        return times(self.scale, (2 * p**self.degree if self.degree else 1) * chance)


class Proof(NamedTuple):
    """What holds of every run of a query. True and false count as 1 and 0."""

    result: Envelope = Envelope()
    may_refuse: bool = True
    #: Numbers inside the envelope that never come up.
    gaps: frozenset[int] = frozenset()
    #: Where a condition has left runs out of the odds, the share of all runs that is still in.
    share: Fraction = Fraction(1)


def _is_short(end: End) -> bool:
    return isinstance(end, float) or (end.numerator * end.denominator).bit_length() < _MOST_BITS


def envelope(
    values: Interval, scale: End = inf, degree: int = 0, carried: Hashable = None
) -> Envelope:
    if not (_is_short(values.low) and _is_short(values.high)):
        return Envelope()
    if values.size < inf:
        return Envelope(values, values.size)
    if scale == inf or not _is_short(scale) or degree > 64:
        return Envelope(values)
    return Envelope(values, scale, degree, carried)


def exactly(number: End) -> Envelope:
    return envelope(point(number))


def tries(chance: Fraction) -> Envelope:
    """How many tries it takes, if each has at least this chance of being the last."""
    return envelope(Interval(1, inf), Fraction(ceil(20 / chance), 10), 1)


class Thrown(NamedTuple):
    """The total of a roll, the largest of its kept dice in size, and how many those are."""

    total: Envelope = Envelope()
    die: Envelope = Envelope()
    length: Envelope = Envelope(Interval(0, inf))


def thrown(dice: Dice) -> Thrown:
    whole = as_sum(dice)
    total, parts = exactly(whole.bonus), list(map(_of_term, whole.terms))
    for factor, part in zip(whole.factors, parts, strict=True):
        total = total.plus(part.total.times(exactly(factor)))
    if whole.factors == (1,) and isinstance(whole.terms[0], Pool):
        return parts[0]._replace(total=total)
    return Thrown(total)


def _of_term(term: Pool | Group) -> Thrown:
    if isinstance(term, Group):
        members = [thrown(member).total for member in term.members]
        die, count = reduce(Envelope.either, members), exactly(len(members))
    else:
        die, count = envelope(Interval(term.lowest, term.highest)), exactly(term.count)
    fresh = die
    for step in term.steps:
        if step.kind in SELECTING:
            count = count.within(_kept(count.values, step))
        elif step.kind in CLAMPING:
            bound, ends = (max if step.kind == "minimum" else min), die.values
            clamped = Interval(bound(ends.low, step.amount), bound(ends.high, step.amount))
            die = die.either(exactly(step.amount)).within(clamped)
        elif step.kind in REROLLING:
            die = die.either(fresh)
        elif step.kind in EXPLODING and isinstance(term, Pool):
            die, count = _exploded(term, step, die, count)
        else:
            return Thrown()
    if term.counting:
        score = envelope(Interval(-(len(term.counting) > 1), 1))
        return Thrown(score.times(count), die, count)
    return Thrown(die.times(count), die, count)


def _kept(count: Interval, step: Modifier) -> Interval:
    if step.kind in KEEPING:
        return Interval(min(count.low, step.amount), min(count.high, step.amount))
    return Interval(max(0, count.low - step.amount), max(0, count.high - step.amount))


def _exploded(
    pool: Pool, step: Modifier, die: Envelope, count: Envelope
) -> tuple[Envelope, Envelope]:
    """Each die's envelope and their number, after a step that throws more."""
    fresh = envelope(Interval(pool.lowest - (step.kind == "penetrate"), pool.highest))
    if step.kind == "explode_once":
        return die.either(fresh), count.times(envelope(Interval(1, 2)))
    # Some face ends the chain, or the dice would have been turned down.
    is_plain = step is pool.steps[0] and len(pool.faces) <= 100
    last = sum(not step.matches(face) for face in pool.faces) if is_plain else 1
    chain = tries(Fraction(max(last, 1), len(pool.faces)))
    more = chain.repeated(count).within(Interval(0, inf))
    if step.kind == "compound":
        return die.plus(fresh.times(more)), count
    return die.either(fresh), count.plus(more)
