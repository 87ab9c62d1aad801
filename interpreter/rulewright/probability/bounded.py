"""A number that is known only to lie between two bounds, as a test gets from `chance` or `mean`.

Arithmetic carries the bounds along. A comparison that they do not settle is put to `Doubts`, and
the test is run once with each answer, so it passes only if it holds for every value within them.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from math import floor, inf
from typing import Any, cast

from rulewright.errors import RulewrightError
from rulewright.ir.operations.tests import figure
from rulewright.ir.operations.values import about, decimal
from rulewright.probability.intervals import Interval, point

_MOST_DOUBTS = 200
#: With no proof, `is about` trusts a figure that moves by this share of the precision, at most.
_SETTLED = Fraction(1, 50)


class Doubts:
    """The answers that one run gives to the comparisons that bounds leave open."""

    def __init__(self) -> None:
        self.answers: list[bool] = []
        self.asked = 0
        #: The last figure in doubt, in words, and whether it lacks a bound.
        self.figure, self.is_open = "", False

    def answer(self, number: "Bounded") -> bool:
        self.figure, self.is_open = figure(number), number.bounds.width == inf
        self.asked += 1
        if self.asked > len(self.answers):
            self.answers.append(False)
        if self.asked > _MOST_DOUBTS:
            raise self.undecided()
        return self.answers[self.asked - 1]

    def advance(self) -> bool:
        """Moves on to the next run's answers, if any are left to try."""
        while self.answers and self.answers[-1]:
            self.answers.pop()
        if self.answers:
            self.answers[-1] = True
        self.asked = 0
        return bool(self.answers)

    def undecided(self) -> RulewrightError:
        message = f"this is undecided: it rests on a figure that is {self.figure}"
        hint = (
            "Dice that have no end are followed only so far. "
            "Ask for fewer digits with `is about`, or keep the value in bounds with `min`."
        )
        return RulewrightError(message, hint, code="test-failed")


def _arithmetic(apply: Callable[..., object], *, swapped: bool = False) -> Callable[..., Any]:
    def method(self: "Bounded", *others: int | Fraction) -> "Bounded":
        numbers = [*others, self] if swapped else [self, *others]

        def over(part: Callable[[Bounded], Interval]) -> Interval:
            found = apply(*(part(n) if isinstance(n, Bounded) else point(n) for n in numbers))
            assert isinstance(found, Interval)
            return found

        plain = [Fraction(n.numerator, n.denominator) for n in numbers]
        # The figure is only for show, so a divisor that may not be zero need not stop the test.
        shown = 0 if apply is operator.truediv and not plain[1] else apply(*plain)
        assert isinstance(shown, int | Fraction)
        return Bounded(
            shown, over(lambda n: n.bounds), cache(lambda: over(lambda n: n.likely())), self.doubts
        )

    return method


def _comparison(settle: Callable[[Interval, Interval], bool | None]) -> Callable[..., bool]:
    def method(self: "Bounded", other: object) -> bool:
        if not isinstance(other, int | Fraction):
            return False
        theirs = other.bounds if isinstance(other, Bounded) else point(other)
        holds = settle(point(0), point(0)) if other is self else settle(self.bounds, theirs)
        return self.doubts.answer(self) if holds is None else holds

    return method


class Bounded(Fraction):
    """As a plain fraction, it is the figure for the outcomes that were followed."""

    __slots__ = ("bounds", "doubts", "likely")
    bounds: Interval
    #: Where a bound is missing, this has in its place how far the figure was last seen to move.
    likely: Callable[[], Interval]
    doubts: Doubts

    def __new__(
        cls, shown: int | Fraction, bounds: Interval, likely: Callable[[], Interval], doubts: Doubts
    ) -> "Bounded":
        self = super().__new__(cls, shown)
        self.bounds, self.likely, self.doubts = bounds, likely, doubts
        return self

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__, __rsub__ = _arithmetic(operator.sub), _arithmetic(operator.sub, swapped=True)
    __truediv__ = _arithmetic(operator.truediv)
    __rtruediv__ = _arithmetic(operator.truediv, swapped=True)
    __neg__, __abs__ = _arithmetic(operator.neg), _arithmetic(operator.abs)
    __lt__ = _comparison(Interval.is_under)
    __le__ = _comparison(lambda a, b: a.is_under(b, or_equal=True))
    __gt__ = _comparison(lambda a, b: b.is_under(a))
    __ge__ = _comparison(lambda a, b: b.is_under(a, or_equal=True))
    __eq__ = _comparison(Interval.equals)
    __hash__ = Fraction.__hash__

    def __bool__(self) -> bool:
        return self != 0

    def __floor__(self) -> int:
        if self.bounds.width == inf:
            self.doubts.answer(self)
            raise self.doubts.undecided()
        whole = floor(self.bounds.low)
        while self >= whole + 1:
            whole += 1
        return whole

    def __ceil__(self) -> int:
        opposite: Bounded = -self
        return -floor(opposite)

    def __mod__(self, other: int | Fraction) -> Fraction:  # type: ignore[override]
        return cast(Fraction, self - other * floor(self / other))

    def __rmod__(self, other: int | Fraction) -> Fraction:  # type: ignore[override]
        return cast(Fraction, other - self * floor(other / self))


@about.register
def _about(value: Bounded, target: Fraction, precision: Fraction) -> bool:
    def is_near(span: Interval) -> bool | None:
        return abs(span - point(target)).is_under(point(Fraction(precision, 2)), or_equal=True)

    holds = is_near(value.bounds)
    is_open = holds is None and value.bounds.width == inf
    if is_open and value.likely().width <= precision * _SETTLED:
        holds = is_near(value.likely())
    return value.doubts.answer(value) if holds is None else holds


@figure.register
@decimal.register
def _in_words(value: Bounded) -> str:
    low, high = (
        None if isinstance(end, float) else decimal(end)
        for end in (value.bounds.low, value.bounds.high)
    )
    if low and high:
        return f"about {low}" if low == high else f"between {low} and {high}"
    return f"at least {low}" if low else f"at most {high}" if high else "without known bounds"
