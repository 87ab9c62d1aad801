"""Exact interval arithmetic."""

from dataclasses import dataclass
from fractions import Fraction
from math import inf

#: The only floats are the two infinities.
End = int | Fraction | float


def plus(a: End, b: End) -> End:
    # Python would turn the other into a float, which may overflow.
    return a if isinstance(a, float) else b if isinstance(b, float) else a + b


def times(a: End, b: End) -> End:
    if not a or not b:
        return 0
    if isinstance(a, float) or isinstance(b, float):
        return inf if (a > 0) == (b > 0) else -inf
    return a * b


def finite(end: End) -> Fraction | None:
    return None if isinstance(end, float) else Fraction(end)


@dataclass(frozen=True, slots=True)
class Interval:
    """The numbers from `low` to `high`, both included."""

    low: End = -inf
    high: End = inf

    @property
    def size(self) -> End:
        """How far from zero it reaches."""
        return max(-self.low, self.high)

    @property
    def width(self) -> End:
        return plus(self.high, -self.low)

    def __neg__(self) -> "Interval":
        return Interval(-self.high, -self.low)

    def __abs__(self) -> "Interval":
        return Interval(max(0, self.low, -self.high), self.size)

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(plus(self.low, other.low), plus(self.high, other.high))

    def __sub__(self, other: "Interval") -> "Interval":
        return self + -other

    def __mul__(self, other: "Interval") -> "Interval":
        ends = [times(a, b) for a in (self.low, self.high) for b in (other.low, other.high)]
        return Interval(min(ends), max(ends))

    def __truediv__(self, other: "Interval") -> "Interval":
        return self * other.inverse()

    def __or__(self, other: "Interval") -> "Interval":
        return Interval(min(self.low, other.low), max(self.high, other.high))

    def __and__(self, other: "Interval") -> "Interval":
        return Interval(max(self.low, other.low), min(self.high, other.high))

    def __contains__(self, number: End) -> bool:
        return self.low <= number <= self.high

    def inverse(self) -> "Interval":
        if 0 in self:
            return Interval()
        ends = (0 if isinstance(end, float) else 1 / Fraction(end) for end in (self.high, self.low))
        return Interval(*ends)

    def is_under(self, other: "Interval", *, or_equal: bool = False) -> bool | None:
        """None where that depends on the numbers taken."""
        if self.high < other.low or (or_equal and self.high == other.low):
            return True
        if self.low > other.high or (not or_equal and self.low == other.high):
            return False
        return None

    def equals(self, other: "Interval") -> bool | None:
        """None where that depends on the numbers taken."""
        if self.high < other.low or other.high < self.low:
            return False
        return None if self.width or other.width else True


def point(number: End) -> Interval:
    return Interval(number, number)
