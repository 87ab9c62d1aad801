"""Sums of independent rolls. A distribution is a polynomial here, and a sum is a product.

Powers come from recurrences, in time that is linear in the size of the answer. If f = p^n, then
p f' = n p' f gives each coefficient of f from those before it (J. C. P. Miller's recurrence). For
a fair die, p = (1 - x^s) / (1 - x), and only three terms of it are left.
"""

from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate, chain, repeat
from math import comb, gcd
from operator import sub

from rulewright.rolling.budget import Budget
from rulewright.rolling.weights import Weights, entry_bytes, missing, reduced

#: A product of big integers cannot be interrupted, so its factors are kept this short.
_BLOCK_BYTES = 100_000


def convolution_power(
    die: Weights[int], count: int, slack: Fraction | None, budget: Budget
) -> Weights[int]:
    """The sum of `count` such dice. If the die is cut short, so is the sum, by `slack` a die."""
    if count <= 1:
        return die if count else Weights({0: 1}, 1)
    values = spacing(die.outcomes)
    size = count * (length(values) - 1) + 1
    bits = count * (die.denominator - 1).bit_length()
    budget.hold(1, bits)
    faces = len(die.outcomes)
    if length(values) > 2 * faces and size > 4 * comb(count + faces - 1, min(count, faces - 1, 20)):
        total = die
        for _ in range(count - 1):
            total = _sum_by_pairs(total, die, budget)
        return total
    totals = range(count * values[0], count * values[-1] + 1, values.step)
    cut_short = bool(slack and missing(die))
    if not cut_short:
        budget.hold(size, 120 + bits // 8)
    if is_fair(die, values):
        weights = _fair_power(faces, count, budget)
        return Weights(dict(zip(totals, weights, strict=True)), faces**count)
    if not cut_short and faces > 8 * count:
        half = convolution_power(die, count // 2, slack, budget)
        total = convolve(half, half, budget)
        return convolve(total, die, budget) if count % 2 else total
    denominator = die.denominator**count
    wanted = denominator
    if slack and cut_short:
        wanted -= denominator * count * slack.numerator // slack.denominator
    else:
        budget.expect(size * faces * (30 + bits // 30))
    terms = [((v - values[0]) // values.step, die.outcomes[v]) for v in sorted(die.outcomes)]
    total = from_coefficients(totals, _power(terms, count, wanted, budget), denominator)
    # Without its longest chains of explosions, a sum needs a far smaller denominator.
    return reduced(total) if cut_short else total


def convolve(a: Weights[int], b: Weights[int], budget: Budget) -> Weights[int]:
    if len(a.outcomes) < len(b.outcomes):
        a, b = b, a
    if len(a.outcomes) * len(b.outcomes) < 200:
        return _sum_by_pairs(a, b, budget)
    long, short = spacing(a.outcomes), spacing(b.outcomes)
    step = gcd(long.step, short.step)
    long, short = range(long[0], long[-1] + 1, step), range(short[0], short[-1] + 1, step)
    totals = range(long[0] + short[0], long[-1] + short[-1] + 1, step)
    if totals.stop - totals.start > 4 * step * (len(a.outcomes) + len(b.outcomes)):
        return _sum_by_pairs(a, b, budget)
    denominator = a.denominator * b.denominator
    budget.hold(len(totals), entry_bytes(denominator))
    weights = [a.outcomes.get(value, 0) for value in long]
    if is_fair(b, short):
        # Each total is a sliding window of the longer list: a difference of running sums.
        running = list(accumulate(chain(weights, repeat(0, len(short) - 1))))
        windows = map(sub, running, chain(repeat(0, len(short)), running))
        return from_coefficients(totals, windows, a.denominator * len(short))
    if len(b.outcomes) < 30:
        return _sum_by_pairs(a, b, budget)
    others = [b.outcomes.get(value, 0) for value in short]
    product = _product(weights, others, packing_width(denominator), budget)
    return from_coefficients(totals, product, denominator)


def spacing(values: Iterable[int]) -> range:
    """The shortest evenly spaced range that holds all the values."""
    values = list(values)
    low = min(values)
    return range(low, max(values) + 1, gcd(*[value - low for value in values]) or 1)


def length(values: range) -> int:
    """`len`, which overflows on faces that lie very far apart."""
    return (values[-1] - values[0]) // values.step + 1


def is_fair(die: Weights[int], values: range) -> bool:
    """Whether the die shows each of `values` with equal chance, and nothing else."""
    sides = len(die.outcomes)
    weight, left_over = divmod(die.denominator, sides)
    return length(values) == sides and not left_over and set(die.outcomes.values()) == {weight}


def from_coefficients(values: range, weights: Iterable[int], denominator: int) -> Weights[int]:
    return Weights({v: w for v, w in zip(values, weights, strict=False) if w}, denominator)


def packing_width(denominator: int) -> int:
    """How many bytes hold any one weight, when a polynomial is packed into one integer."""
    return denominator.bit_length() // 8 + 1


def unpacked(packed: int, count: int, width: int) -> list[int]:
    data = packed.to_bytes(count * width, "little")
    return [int.from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)]


def _fair_power(sides: int, count: int, budget: Budget) -> list[int]:
    last = count * (sides - 1)
    # The zeros in front stand for the coefficients below the first.
    padded = [0] * sides + [1]
    weight, far = 1, 0
    near_factor, far_factor = -sides * (count + 1), last + sides + 1
    for m in range(1, last // 2 + 1):
        if m % 1024 == 1:
            budget.check()
        near = padded[m]
        weight = ((m + count - 1) * weight + (m + near_factor) * near + (far_factor - m) * far) // m
        padded.append(weight)
        far = near
    half = padded[sides:]
    return half + half[: (last + 1) // 2][::-1]


def _power(terms: list[tuple[int, int]], count: int, wanted: int, budget: Budget) -> list[int]:
    """Coefficients of a power of the (degree, weight) terms, until they add up to `wanted`."""
    (_, first), *rest = terms
    weights = [first**count]
    found, size = weights[0], entry_bytes(wanted)
    for m in range(1, count * terms[-1][0] + 1):
        if found >= wanted:
            break
        budget.hold(m + 1, size)
        total = 0
        for degree, weight in rest:
            if degree > m:
                break
            total += ((count + 1) * degree - m) * weight * weights[m - degree]
        weights.append(total // (m * first))
        found += weights[-1]
    return weights


def _sum_by_pairs(a: Weights[int], b: Weights[int], budget: Budget) -> Weights[int]:
    denominator = a.denominator * b.denominator
    size = entry_bytes(denominator)
    budget.expect(len(a.outcomes) * len(b.outcomes) * size // 2)
    totals: dict[int, int] = {}
    for value, weight in b.outcomes.items():
        for other, other_weight in a.outcomes.items():
            total = value + other
            totals[total] = totals.get(total, 0) + weight * other_weight
        budget.hold(len(totals), size)
    return Weights(totals, denominator)


def _product(a: list[int], b: list[int], width: int, budget: Budget) -> list[int]:
    """Multiply polynomials as big integers, where the interpreter's Karatsuba does the work."""
    block = max(1, _BLOCK_BYTES // width)
    shorter = max(1, min(len(b), block) * width // 4)
    budget.expect(len(a) * len(b) * width**2 // 16 // int(shorter**0.415) * 4)

    def blocks(weights: list[int]) -> list[tuple[int, int]]:
        data = [weight.to_bytes(width, "little") for weight in weights]
        starts = range(0, len(data), block)
        return [(at, int.from_bytes(b"".join(data[at : at + block]), "little")) for at in starts]

    product, b_blocks = 0, blocks(b)
    for a_at, a_block in blocks(a):
        for b_at, b_block in b_blocks:
            budget.check()
            product += a_block * b_block << 8 * width * (a_at + b_at)
    return unpacked(product, len(a) + len(b) - 1, width)
