"""The mean, quartiles and standard deviation of a distribution, and how sure each is.

Each figure is that of the outcomes that were followed, with refusals left out. Its bounds hold
however the remainder falls: on any values that the envelope allows, or on refusals.
"""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, islice
from math import ceil, inf, isqrt

from rulewright.probability.envelopes import Envelope, exactly
from rulewright.probability.intervals import Interval, finite, plus, point, times
from rulewright.values.display import digits
from rulewright.values.export import Exported

QUARTERS = (Fraction(1, 4), Fraction(1, 2), Fraction(3, 4))
_ROOT_SCALE = 10**20
_BLOCK = 64


def root(number: Fraction, *, up: bool = False) -> Fraction:
    scaled = number * _ROOT_SCALE**2
    whole = isqrt(int(scaled))
    return Fraction(whole + (up and whole**2 < scaled), _ROOT_SCALE)


def as_float(number: Fraction) -> float:
    return float(number) if abs(number) < 10**308 else inf


def json_number(number: Fraction | None) -> float | str | None:
    if number is None:
        return None
    try:
        return float(number)
    except OverflowError:
        return digits(round(number))


def mean_bounds(mean: Fraction, followed: Fraction, lost: Fraction, tail: Envelope) -> Interval:
    """`mean` is that of the chance `followed`."""
    if not lost:
        return point(mean)
    share, most = lost / (followed + lost), tail.part_of_mean(lost)
    by_values = point(mean) + (tail.values - point(mean)) * Interval(0, share)
    by_moments = (point(mean * followed) + Interval(-most, most)) / Interval(
        followed, followed + lost
    )
    return by_values & by_moments


@dataclass(frozen=True)
class Summary:
    """`weights` is in order and not empty. It and `lost` are shares of `denominator`."""

    weights: Mapping[Exported, int]
    denominator: int
    lost: int = 0
    tail: Envelope = Envelope()  # noqa: RUF009 (it is immutable)
    #: The tail's moments are those of every run, of which `denominator` stands for this share.
    share: Fraction = Fraction(1)

    @cached_property
    def _running(self) -> list[int]:
        """The weight up to the end of each block, as a sum for each outcome may fill megabytes."""
        weights = list(self.weights.values())
        return list(
            accumulate(sum(weights[n : n + _BLOCK]) for n in range(0, len(weights), _BLOCK))
        )

    @cached_property
    def _moments(self) -> tuple[Fraction, Fraction]:
        """The mean of the values, and of their squares."""
        total = squares = 0
        for value, weight in self.weights.items():
            total += (part := value * weight)
            squares += value * part
        return Fraction(total, self._running[-1]), Fraction(squares, self._running[-1])

    @property
    def mean(self) -> Fraction:
        return self._moments[0]

    def _of_all_runs(self, weight: int) -> Fraction:
        return self.share * Fraction(weight, self.denominator)

    @cached_property
    def mean_bounds(self) -> Interval:
        followed, lost = map(self._of_all_runs, (self._running[-1], self.lost))
        return mean_bounds(self.mean, followed, lost, self.tail)

    @cached_property
    def variance(self) -> Fraction:
        return self._moments[1] - self.mean**2

    @property
    def deviation(self) -> Fraction:
        return root(self.variance)

    @cached_property
    def deviation_bounds(self) -> tuple[Fraction, Fraction | None]:
        if not self.lost:
            return self.deviation, self.deviation
        followed = self._running[-1]
        # A variance is at most the mean square about any point, so a round one near the mean does.
        centre = Fraction(round(self.mean * 10**9), 10**9)
        gap = self.tail.plus(exactly(-centre))
        added = gap.times(gap).part_of_mean(self._of_all_runs(self.lost))
        known = self.variance + (self.mean - centre) ** 2
        most = finite(plus(known, times(added, 1 / self._of_all_runs(followed))))
        least = self.variance * Fraction(followed, followed + self.lost)
        return root(least), None if most is None else root(most, up=True)

    def _reaching(self, weight: Fraction) -> Exported:
        block = bisect_left(self._running, wanted := ceil(weight))
        rest = wanted - (self._running[block - 1] if block else 0)
        start = block * _BLOCK
        totals = list(accumulate(islice(self.weights.values(), start, start + _BLOCK)))
        return next(islice(self.weights, start + bisect_left(totals, rest), None))

    def quantile(self, share: Fraction) -> Exported:
        """The least outcome that this share of the outcomes do not pass."""
        return self._reaching(share * self._running[-1])

    def quantile_bounds(self, share: Fraction) -> tuple[Exported, Exported]:
        """An end is None where it may lie in the remainder, and nothing bounds that."""
        wanted, ends = share * (self._running[-1] + self.lost), self.tail.values
        low, high = (None if isinstance(end, float) else end for end in (ends.low, ends.high))
        return (
            self._reaching(wanted - self.lost) if wanted > self.lost else low,
            self._reaching(wanted) if wanted <= self._running[-1] else high,
        )
