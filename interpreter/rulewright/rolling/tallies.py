"""Pools of which every die is kept, and only counts, the size or the total are read.

Faces that read alike are one class. Successes less ones in 30d10 is then three classes, scoring
-1, 0 and 1, and the tally is a sum of 30 such dice. Where the scores leave gaps, it is not plain
which dice give a tally, so the dice are shared among the classes, with multinomial weights.
"""

from operator import itemgetter

from rulewright.rolling.budget import Budget
from rulewright.rolling.convolution import convolution_power, length, spacing
from rulewright.rolling.modifiers import score
from rulewright.rolling.ranked_pools import RankedPool
from rulewright.rolling.reading import Reader
from rulewright.rolling.roll import Roll
from rulewright.rolling.weights import Weights, merged

#: A face that stands for its class, the class's weight, and its tally.
_Class = tuple[int, int, int]
#: For each tally, its weight, and some dice that give it.
_Tallies = tuple[Weights[int], dict[int, tuple[int, ...]]]


def tally_rolls(pool: RankedPool, reader: Reader, budget: Budget) -> Weights[Roll]:
    tallies: dict[int, int] = {}
    for value in pool.die.outcomes:
        budget.check()
        tallies[value] = reader.tally(value, score(pool.counting, value))
    die = merged(pool.die, tallies.__getitem__)
    classes = [(v, die.outcomes[v], tallies[v]) for v in sorted(die.outcomes, reverse=True)]
    size = 400 + 8 * pool.size + pool.weight_bits // 8
    if len(classes) == length(spacing(tallies.values())):
        method = _in_even_steps
    else:
        method = _by_shares if len(classes) <= 4 else _die_by_die
    (weights, denominator), witnesses = method(classes, pool, size, budget)
    outcomes = {}
    for tally, weight in weights.items():
        budget.check()
        total, dice = reader.total(tally), tuple(sorted(witnesses.pop(tally), reverse=True))
        outcomes[Roll(total, dice, dice, total)] = weight
    return Weights(outcomes, denominator)


def _in_even_steps(classes: list[_Class], pool: RankedPool, size: int, budget: Budget) -> _Tallies:
    """Each tally is reached by dice of the best class, of the worst, and one other at most."""
    count, steps = pool.size, len(classes) - 1
    budget.hold(count * steps + 1, size)
    die = Weights({tally: weight for _, weight, tally in classes}, pool.die.denominator)
    sums = convolution_power(die, count, None, budget)
    faces = [value for value, _, _ in sorted(classes, key=itemgetter(2))]
    witnesses = {}
    for number, tally in enumerate(sorted(sums.outcomes)):
        budget.check()
        best, between = divmod(number, steps or 1)
        dice = (faces[-1],) * best + (faces[between],) + (faces[0],) * (count - best - 1)
        witnesses[tally] = dice[:count]
    return sums, witnesses


def _by_shares(classes: list[_Class], pool: RankedPool, size: int, budget: Budget) -> _Tallies:
    *others, (high, high_weight, high_tally), (low, low_weight, low_tally) = classes
    weights: dict[int, int] = {}
    witnesses: dict[int, tuple[int, ...]] = {}

    def share(index: int, left: int, weight: int, tally: int, dice: tuple[int, ...]) -> None:
        if index < len(others):
            value, each, gain = others[index]
            for shown in range(left + 1):
                share(index + 1, left - shown, weight, tally + gain * shown, dice)
                weight = weight * each * (left - shown) // (shown + 1)
                dice += (value,)
            return
        budget.hold(max(len(weights), left), size)
        weight *= low_weight**left
        tally += low_tally * left
        for lows in range(left, -1, -1):
            if tally not in weights:
                witnesses[tally] = dice + (high,) * (left - lows) + (low,) * lows
            weights[tally] = weights.get(tally, 0) + weight
            weight = weight * (high_weight * lows) // (low_weight * (left - lows + 1))
            tally += high_tally - low_tally

    share(0, pool.size, 1, 0, ())
    return Weights(weights, pool.die.denominator**pool.size), witnesses


def _die_by_die(classes: list[_Class], pool: RankedPool, size: int, budget: Budget) -> _Tallies:
    weights = {0: 1}
    witnesses: dict[int, tuple[int, ...]] = {0: ()}
    for _ in range(pool.size):
        before, shorter = weights, witnesses
        weights, witnesses = {}, {}
        for value, each, gain in classes:
            budget.hold(len(weights), size)
            for tally, weight in before.items():
                if (new := tally + gain) in weights:
                    weights[new] += weight * each
                else:
                    weights[new], witnesses[new] = weight * each, (*shorter[tally], value)
    return Weights(weights, pool.die.denominator**pool.size), witnesses
