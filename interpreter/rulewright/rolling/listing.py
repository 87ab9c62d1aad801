"""Pools that keep one end, and of which every kept die is read. No two sorted rolls then merge."""

from math import comb

from rulewright.rolling.budget import Budget
from rulewright.rolling.modifiers import score
from rulewright.rolling.roll import Roll
from rulewright.rolling.sources import Source, shares
from rulewright.rolling.weights import Weights

#: Choosing this many is past any budget already, and choosing more is slow to work out.
_MOST_CHOSEN = 64


def listed(source: Source, budget: Budget, padding: int = 0) -> Weights[Roll]:
    """Each sorted roll of the kept dice. The last of them is repeated `padding` more times."""
    kept, faces = source.stop - source.start, source.die.outcomes
    from_lowest = source.start > 0
    rolls = comb(len(faces) + kept - 1, min(kept, len(faces) - 1, _MOST_CHOSEN))
    budget.hold(rolls, 440 + source.weight_bits // 8 + 8 * (kept + padding))
    outcomes: dict[Roll, int] = {}
    # By how many dice are placed: those dice, their total and their weight.
    begun: dict[int, list[tuple[tuple[int, ...], int, int]]] = {0: [((), 0, 1)]}
    later = sum(faces.values())
    for value in sorted(faces, reverse=not from_lowest):
        on, points = faces[value], source.factor * score(source.counting, value)
        later -= on
        for placed in sorted(begun, reverse=True):
            budget.check()
            left, wanted, starts = source.size - placed, kept - placed, begun[placed]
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
    return Weights(outcomes, source.die.denominator**source.size)
