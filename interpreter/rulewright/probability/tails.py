"""Stands for every total of exploding dice from some bound up, so that none need be left out.

A rule is run on a `Tail` as on a number. If all that it asks has one answer throughout the tail
("is it 4 or more?", "what is left of 10 health?"), that one run holds for all those totals.
Anything else raises, as does keeping the tail in the state or in a local that outlives the run:
a point is always hashed, and a tail cannot be.
"""

from numbers import Integral
from typing import NoReturn


class Undecided(Exception):
    """The rule tells apart some of the totals in a tail."""


def _undecided(*_: object) -> NoReturn:
    raise Undecided


def _whole(value: object) -> int:
    if type(value) is not int:
        raise Undecided
    return value


class Tail:
    """Some whole number from `bound` upwards, or downwards if `direction` is -1."""

    __slots__ = ("bound", "direction")

    def __init__(self, bound: int, direction: int = 1) -> None:
        self.bound = bound
        self.direction = direction

    def __add__(self, other: object) -> "Tail":
        return Tail(self.bound + _whole(other), self.direction)

    def __mul__(self, other: object) -> "Tail | int":
        factor = _whole(other)
        if not factor:
            return 0
        return Tail(self.bound * factor, self.direction if factor > 0 else -self.direction)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Tail":
        return Tail(-self.bound, -self.direction)

    def __sub__(self, other: object) -> "Tail":
        return self + -_whole(other)

    def __rsub__(self, other: object) -> "Tail":
        return -self + other

    def __ge__(self, other: object) -> bool:
        holds_at_bound = self.bound >= _whole(other)
        if holds_at_bound != (self.direction > 0):
            raise Undecided
        return holds_at_bound

    def __gt__(self, other: object) -> bool:
        return self >= _whole(other) + 1

    def __lt__(self, other: object) -> bool:
        return not self >= other

    def __le__(self, other: object) -> bool:
        return not self > other

    def __eq__(self, other: object) -> bool:
        if (self.bound - _whole(other)) * self.direction <= 0:
            raise Undecided
        return False

    __hash__ = __repr__ = __format__ = _undecided


# Whatever else can be done to an `int` is undecided. Any other error is then a real fault.
for _name in set(dir(int)) - set(dir(Tail)):
    setattr(Tail, _name, _undecided if callable(getattr(int, _name)) else property(_undecided))
# So that `Fraction` asks for its numerator.
Integral.register(Tail)
