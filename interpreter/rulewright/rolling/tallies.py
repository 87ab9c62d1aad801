"""Pools of which every die is kept, and only counts, the size or the total are read.

Faces that read alike are one class. Successes less ones in 30d10 is then three classes, scoring
-1, 0 and 1, and the tally is a sum of 30 such dice. Where the scores leave gaps, it is not plain
which dice give a tally, so the dice are shared among the classes, with multinomial weights.
"""

from operator import itemgetter
from typing import Any

from rulewright.rolling.budget import Budget
from rulewright.rolling.modifiers import score
from rulewright.rolling.reading import Reader
from rulewright.rolling.roll import Roll
from rulewright.rolling.sources import Source
from rulewright.rolling.sums import length, repeated, spacing
from rulewright.rolling.weights import Weights, merged

#: A face that stands for its class, the class's weight, and its tally.
_Class = tuple[int, int, int]


def tallied(source: Source, reader: Reader, budget: Budget) -> Weights[Roll]:
    tallies: dict[int, int] = {}
    for value in source.die.outcomes:
        budget.check()
        tallies[value] = reader.tally(value, score(source.counting, value))
    die, count = merged(source.die, tallies.__getitem__), source.size
    classes = [(v, die.outcomes[v], tallies[v]) for v in sorted(die.outcomes, reverse=True)]
    size = 400 + 8 * count + source.weight_bits // 8
    if len(classes) == length(spacing(tallies.values())) > 1:
        return _in_even_steps(classes, source, reader, size, budget)
    method = _by_shares if 1 < len(classes) <= 4 else _die_by_die
    outcomes = {}
    for tally, (weight, dice) in method(classes, count, size, budget).items():
        total = reader.total(tally)
        outcomes[Roll(total, dice, dice, total)] = weight
    return Weights(outcomes, die.denominator**count)


def _in_even_steps(
    classes: list[_Class], source: Source, reader: Reader, size: int, budget: Budget
) -> Weights[Roll]:
    """Each tally is reached by dice of the best class, of the worst, and one other at most."""
    count, steps = source.size, len(classes) - 1
    budget.hold(count * steps + 1, size)
    die = Weights({tally: weight for _, weight, tally in classes}, source.die.denominator)
    sums, denominator = repeated(die, count, None, budget)
    faces = [value for value, _, _ in sorted(classes, key=itemgetter(2))]
    outcomes = {}
    for number, tally in enumerate(sorted(sums)):
        best, between = divmod(number, steps)
        if not number % 64:
            budget.check()
        bests, worsts = (faces[-1],) * best, (faces[0],) * (count - best)
        dice = bests + worsts if faces[-1] > faces[0] else worsts + bests
        if between:
            dice = tuple(sorted((*bests, faces[between], *worsts[1:]), reverse=True))
        total = reader.total(tally)
        outcomes[Roll(total, dice, dice, total)] = sums[tally]
    return Weights(outcomes, denominator)


def _by_shares(classes: list[_Class], count: int, size: int, budget: Budget) -> dict[int, Any]:
    """For each tally, its weight and some dice that give it."""
    *others, (high, high_weight, high_tally), (low, low_weight, low_tally) = classes
    found: dict[int, Any] = {}

    def share(index: int, left: int, weight: int, tally: int, dice: tuple[int, ...]) -> None:
        if index < len(others):
            value, each, gain = others[index]
            for shown in range(left + 1):
                share(index + 1, left - shown, weight, tally + gain * shown, dice)
                weight = weight * each * (left - shown) // (shown + 1)
                dice += (value,)
            return
        budget.hold(max(len(found), left), size)
        weight *= low_weight**left
        tally += low_tally * left
        # Each window on this row has one more high die than the one before.
        row = (high,) * left + (low,) * left
        for lows in range(left, -1, -1):
            if tally in found:
                found[tally][0] += weight
            else:
                found[tally] = [weight, dice + row[lows : lows + left]]
            weight = weight * (high_weight * lows) // (low_weight * (left - lows + 1))
            tally += high_tally - low_tally

    share(0, count, 1, 0, ())
    return found


def _die_by_die(classes: list[_Class], count: int, size: int, budget: Budget) -> dict[int, Any]:
    # A tally's witness is a linked list of (earlier dice, value).
    states: dict[int, Any] = {0: [1, None]}
    for _ in range(count):
        moved: dict[int, Any] = {}
        for value, each, gain in classes:
            budget.hold(len(moved), size)
            for tally, (weight, link) in states.items():
                if known := moved.get(tally + gain):
                    known[0] += weight * each
                else:
                    moved[tally + gain] = [weight * each, (link, value)]
        states = moved
    for state in states.values():
        budget.hold(len(states), size)
        dice, link = [], state[1]
        while link:
            link, value = link
            dice.append(value)
        state[1] = tuple(sorted(dice, reverse=True))
    return states
