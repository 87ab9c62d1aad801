"""The sum of the highest dice of a pool, without looking at its rolls.

Condition on the face of the lowest die kept, the threshold, and on how many dice lie above it.
Those dice are free among the higher faces: a power of a polynomial. The other kept dice show the
threshold, and the dice that are dropped only add a factor.
"""

from collections.abc import Sequence
from itertools import accumulate, groupby
from math import comb, prod

from rulewright.rolling.budget import Budget
from rulewright.rolling.convolution import (
    from_coefficients,
    is_fair,
    packing_width,
    spacing,
    unpacked,
)
from rulewright.rolling.weights import Weights, entry_bytes

#: Runs of faces pay where there are this many, this long on average, as on an exploding die.
_MANY = 4

#: Its steps up from the lowest face, and its weight.
_Face = tuple[int, int]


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
    alike = groupby(enumerate(faces), lambda placed: (placed[1][0] - placed[0], placed[1][1]))
    runs = [[face for _, face in run] for _, run in alike]
    if _MANY <= len(runs) <= len(faces) // _MANY:
        weights = _by_runs(runs, count, keep, size, packing_width(denominator << keep), budget)
    else:
        width = packing_width(denominator)
        weights = unpacked(_by_faces(faces, count, keep, 0, 8 * width, budget)[0], size, width)
    return from_coefficients(totals, weights, denominator)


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


def ranked_sum(
    dice: Sequence[tuple[Weights[int], int]], start: int, stop: int, budget: Budget
) -> Weights[int]:
    """The sum of the ranks from `start` to `stop` among some (die, how many), face by face."""
    count = sum(many for _, many in dice)
    denominator = prod(die.denominator**many for die, many in dice)
    # By how many of each die are left, the weight of each sum so far.
    states = {tuple(many for _, many in dice): {0: 1}}
    faces = [(v, n, w) for n, (die, _) in enumerate(dice) for v, w in die.outcomes.items()]
    for value, place, on in sorted(faces, reverse=True):
        moved: dict[tuple[int, ...], dict[int, int]] = {}
        held = 0
        for left, sums in states.items():
            rank = count - sum(left)
            for shown in range(left[place] + 1):
                gain = value * max(0, min(rank + shown, stop) - max(rank, start))
                ways = comb(left[place], shown) * on**shown
                after = moved.setdefault(
                    (*left[:place], left[place] - shown, *left[place + 1 :]), {}
                )
                held -= len(after)
                for total, weight in sums.items():
                    after[total + gain] = after.get(total + gain, 0) + weight * ways
                held += len(after)
            budget.hold(held, entry_bytes(denominator))
        states = moved
    return Weights(states[(0,) * len(dice)], denominator)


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


def _by_faces(
    faces: list[_Face], count: int, keep: int, under: int, bits: int, budget: Budget
) -> list[int]:
    """Polynomials in z, a step down from the face reached, packed `bits` to a coefficient.

    `waiting[a]` holds the cases so far with `a` dice yet to be placed on higher faces. Each face
    takes some of those, by Pascal's rule, and then starts the cases in which it is the threshold.
    So a polynomial is only ever multiplied by one face's weight.
    """
    waiting, reached = [0] * keep, faces[0][0]
    for steps, weight in faces:
        _move_up(waiting, (steps - reached) * bits, budget)
        for done, factor in enumerate(_factors(count, keep, weight, under)):
            budget.check()
            for above in range(keep - 1, done, -1) if steps > reached else ():
                waiting[above - 1] += waiting[above] * weight
            waiting[done] += factor
        under, reached = under + weight, steps
    return waiting


def _by_runs(
    runs: list[list[_Face]], count: int, keep: int, size: int, width: int, budget: Budget
) -> list[int]:
    """As `_by_faces`, but a run of n neighbouring faces of one weight takes its dice at once.

    A die in the run is (1 - z^n) / (1 - z). As for fair dice, the division is left to the end, so
    each polynomial is held times 1 - z for every die placed, the threshold's apart.
    """
    bits, waiting = 8 * width, [0] * keep
    under = reached = 0
    for run in runs:
        steps, weight = run[-1]
        _move_up(waiting, (steps - reached) * bits, budget)
        for done, started in enumerate(_by_faces(run, count, keep, under, bits, budget)):
            budget.check()
            for above in range(keep - 1, done, -1):
                taken = waiting[above] * weight
                waiting[above - 1] += taken - (taken << len(run) * bits)
                started -= started << bits
            waiting[done] += started
        under, reached = under + weight * len(run), steps
    # Coefficients may be negative, so each is raised by half its room while it is unpacked.
    half, length = 1 << bits - 1, size + keep
    raised = waiting[0] + int.from_bytes(half.to_bytes(width, "little") * length, "little")
    weights = [weight - half for weight in unpacked(raised, length, width)]
    for _ in range(keep - 1):
        budget.check()
        weights = list(accumulate(weights))
    return weights


def _move_up(waiting: list[int], bits: int, budget: Budget) -> None:
    """Seen from a higher face, each die that is placed lies further down."""
    for above in range(len(waiting) if bits else 0):
        budget.check()
        waiting[above] <<= bits * (len(waiting) - above)
