"""The ways that a call can end."""

from collections.abc import Iterable
from math import gcd
from typing import NamedTuple

from rulewright.codegen.regions import RETURN, Point, Stop
from rulewright.rolling import Weights

#: Their payloads are the reason and the error.
REFUSED, FAILED = Stop("refused"), Stop("failed")
LOST = Point(Stop("lost"), (), (), None)
#: Lost because a recursion was not followed further.
TOO_DEEP = Point(Stop("lost"), (), (), None)
#: Returns a `Tail`, whose fields are the payload. The caller may yet be able to decide it.
RETURN_TAIL = Stop("return")


class Ends(NamedTuple):
    """Each way is listed once."""

    weights: list[tuple[Point, int]]
    denominator: int


class Reached(Exception):
    """The cause of a `LimitError`: how the call had been seen to end, with the rest at LOST."""

    def __init__(self, ends: Ends) -> None:
        super().__init__("part of the odds had been worked out")
        known = {end: weight for end, weight in ends.weights if end.stop in (RETURN, REFUSED)}
        self.ends = Weights(
            known | {LOST: ends.denominator - sum(known.values())}, ends.denominator
        )


def merged(weights: Iterable[tuple[Point, int]], denominator: int) -> Ends:
    sums: dict[Point, int] = {}
    for end, weight in weights:
        sums[end] = sums.get(end, 0) + weight
    return reduced(list(sums.items()), denominator)


def reduced(weights: list[tuple[Point, int]], denominator: int) -> Ends:
    common = denominator
    for _, weight in weights:
        if (common := gcd(common, weight)) == 1:
            return Ends(weights, denominator)
    return Ends([(end, weight // common) for end, weight in weights], denominator // common)
