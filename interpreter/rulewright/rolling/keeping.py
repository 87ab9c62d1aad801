"""The sum of the highest dice of a pool, without looking at its rolls.

Condition on the face of the lowest die kept, the threshold, and on how many dice lie above it.
Those dice are free among the higher faces: a power of a polynomial. The other kept dice show the
threshold, and the dice that are dropped only add a factor.
"""

from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, groupby
from math import comb, prod
from operator import itemgetter

from rulewright.rolling.budget import Budget
from rulewright.rolling.sums import from_coefficients, is_fair, packing_width, spacing, unpacked
from rulewright.rolling.weights import Weights

#: Fewer faces of one weight do not repay the division that ends their run.
_LONG_RUN = 4


def highest_sum(die: Weights[int], count: int, keep: int, budget: Budget) -> Weights[int]:
    """The sum of the `keep` highest of `count` dice, for 0 < keep < count."""
    if keep == 1:
        return highest_of([(die, count)], budget)
    values = spacing(die.outcomes)
    bits = count * (die.denominator - 1).bit_length()
    size = keep * (len(values) - 1) + 1
    budget.hold(size, 120 + bits // 8)
    totals = range(keep * values[-1], keep * values[0] - 1, -values.step)
    if is_fair(die, values):
        budget.expect(size * keep * (60 + bits // 30) * (1 + keep // 200) // 2)
        return from_coefficients(
            totals, _fair(len(values), count, keep, budget), len(values) ** count
        )
    budget.hold(size, keep * bits // 16)
    budget.expect(len(die.outcomes) * keep**2 * size * bits // 400)
    faces = sorted(((v - values[0]) // values.step, w) for v, w in die.outcomes.items())
    denominator = die.denominator**count
    width = packing_width(denominator)
    packed = _weighted(faces, count, keep, 8 * width, budget)
    return from_coefficients(totals, unpacked(packed, size, width), denominator)


def highest_of(dice: Sequence[tuple[Weights[int], int]], budget: Budget) -> Weights[int]:
    """The single highest of some (die, how many): it is at most a value if they all are."""
    values = sorted(set().union(*(die.outcomes for die, _ in dice)))
    bits = sum(count * (die.denominator - 1).bit_length() for die, count in dice)
    budget.hold(len(values), 120 + bits // 8)
    outcomes = {}
    at_most, all_below = [0] * len(dice), 0
    for value in values:
        budget.check()
        all_at_most = 1
        for index, (die, count) in enumerate(dice):
            at_most[index] += die.outcomes.get(value, 0)
            all_at_most *= at_most[index] ** count
        if all_at_most:
            outcomes[value] = all_at_most - all_below
        all_below = all_at_most
    return Weights(outcomes, prod(die.denominator**count for die, count in dice))


def _factors(count: int, keep: int, on: int, under: int) -> list[int]:
    """For each number of dice above the threshold, the weight of placing them and of the rest.

    `on` is the threshold's weight, and `under` that of all the faces below it. Of the rest, at
    most `count - keep` may be under.
    """
    dropped = count - keep
    rest = (on + under) ** dropped
    # The weight of having exactly `dropped` dice under, where one more would be too many.
    full = under**dropped
    places = comb(count, keep)
    factors = []
    for above in range(keep - 1, -1, -1):
        rest = (on + under) * rest - under * full
        others = count - above
        full = full * on * others // (others - dropped)
        places = places * (above + 1) // others
        factors.append(places * rest)
    return factors[::-1]


def _fair(sides: int, count: int, keep: int, budget: Budget) -> list[int]:
    """With t faces above the threshold, a die among them is (1 - z^t) / (1 - z).

    The numerators expand to few terms, and dividing by 1 - z is a running sum, which Horner's rule
    shares between all thresholds. Powers of z count steps down from the highest face.
    """
    factors = []
    for threshold in range(sides):
        budget.check()
        factors.append(_factors(count, keep, 1, sides - 1 - threshold))
    weights = [0] * (keep * (sides - 1) + 1)
    for above in range(keep - 1, -1, -1):
        weights = list(accumulate(weights))
        expansion = [1]
        for i in range(above):
            expansion.append(expansion[i] * (i - above) // (i + 1))
        for threshold in range(1, sides):
            budget.check()
            factor, at = factors[threshold][above], threshold * (keep - above)
            for coefficient in expansion:
                weights[at] += factor * coefficient
                at += threshold
    weights[0] += factors[0][0]
    return weights


def _weighted(
    faces: list[tuple[int, int]], count: int, keep: int, bits: int, budget: Budget
) -> int:
    """Polynomials in the steps down from the face reached, packed `bits` to a coefficient.

    `waiting[a]` holds the cases so far with `a` dice yet to be placed on higher faces. Each face
    takes some of those, by Pascal's rule, and then starts the cases in which it is the threshold.
    So a polynomial is only ever multiplied by one face's weight. Through a run of equal weights
    it is not even that: `waiting[a]` is then held times the weight to the power `a`.
    """
    waiting = [0] * keep
    under, reached, scale = 0, 0, 1
    for weight, equals in groupby(faces, itemgetter(1)):
        run = [steps for steps, _ in equals]
        change = Fraction(weight if len(run) >= _LONG_RUN else 1, scale)
        for above in range(1, keep) if change != 1 else ():
            budget.check()
            waiting[above] //= change.denominator**above
            waiting[above] *= change.numerator**above
        scale = int(scale * change)
        for steps in run:
            shift = (steps - reached) * bits
            waiting = [held << shift * (keep - above) for above, held in enumerate(waiting)]
            for done, factor in enumerate(_factors(count, keep, weight, under)):
                budget.check()
                for above in range(keep - 1, done, -1) if under else ():
                    taken = waiting[above]
                    waiting[above - 1] += taken if scale == weight else taken * weight
                waiting[done] += factor * scale**done
            under, reached = under + weight, steps
    return waiting[0]
