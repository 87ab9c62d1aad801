"""Independent dice of which some ranks are kept, and the ways that they can fall."""

from math import comb
from typing import NamedTuple

from rulewright.rolling.budget import Budget
from rulewright.rolling.modifiers import Modifier, score
from rulewright.rolling.roll import Roll
from rulewright.rolling.weights import Weights

#: Choosing this many is past any budget already, and choosing more is slow to work out.
_MOST_CHOSEN = 64


class RankedPool(NamedTuple):
    """Independent dice, of which the ranks from `start` to `stop`, highest first, are kept."""

    size: int
    die: Weights[int]
    start: int
    stop: int
    counting: tuple[Modifier, ...]
    factor: int = 1

    @property
    def keeps_all(self) -> bool:
        return self.stop - self.start == self.size

    @property
    def weight_bits(self) -> int:
        return self.size * (self.die.denominator - 1).bit_length()


def shares(left: int, enough: int, on: int, later: int) -> list[int]:
    """The weights with which 0, 1... of the dice left show a face, and last `enough` or more.

    `on` is the face's weight, and `later` that of the faces still to come. All but the last leave
    the other dice open; the last settles them too.
    """
    found, ways = [], 1
    for shown in range(enough):
        found.append(ways)
        ways = ways * on * (left - shown) // (shown + 1)
    if enough < left:
        fewer = 0
        for weight in found:
            fewer = (fewer + weight) * later
        ways = (on + later) ** left - fewer * later ** (left - enough)
    found.append(ways)
    return found


def sorted_rolls(pool: RankedPool, budget: Budget, padding: int = 0) -> Weights[Roll]:
    """Each sorted roll of a pool that keeps one end, its last die repeated `padding` more times."""
    kept, faces = pool.stop - pool.start, pool.die.outcomes
    from_lowest = pool.start > 0
    rolls = comb(len(faces) + kept - 1, min(kept, len(faces) - 1, _MOST_CHOSEN))
    budget.hold(rolls, 440 + pool.weight_bits // 8 + 8 * (kept + padding))
    outcomes: dict[Roll, int] = {}
    # By how many dice are placed: those dice, their total and their weight.
    begun: dict[int, list[tuple[tuple[int, ...], int, int]]] = {0: [((), 0, 1)]}
    later = sum(faces.values())
    for value in sorted(faces, reverse=not from_lowest):
        on, points = faces[value], pool.factor * score(pool.counting, value)
        later -= on
        for placed in sorted(begun, reverse=True):
            budget.check()
            left, wanted, starts = pool.size - placed, kept - placed, begun[placed]
            weights = shares(left, wanted, on, later) if later else [on**left]
            ending, gain, ways = (value,) * (wanted + padding), points * wanted, weights.pop()
            for dice, total, weight in starts:
                dice = ending + dice[::-1] if from_lowest else dice + ending
                outcomes[Roll(total + gain, dice, dice, total + gain)] = weight * ways
            for shown in range(1, len(weights)):
                more, gain, ways = (value,) * shown, points * shown, weights[shown]
                longer = begun.setdefault(placed + shown, [])
                for dice, total, weight in starts:
                    longer.append((dice + more, total + gain, weight * ways))
    return Weights(outcomes, pool.die.denominator**pool.size)
