"""The methods for sums, on more dice and faces than scripts can cover, against the obvious ways."""

from collections import Counter
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement
from math import factorial, prod
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from rolling.brute_force import seeded
from rulewright.limits import DEFAULT_LIMITS as LIMITS
from rulewright.rolling import Budget, Weights, as_fractions, convolution, order_statistics
from rulewright.rolling.order_statistics import highest_sum


@st.composite
def dice(draw, most_faces, fewest_faces=1):
    sides = draw(st.integers(fewest_faces, most_faces))
    low, step = draw(st.integers(-3, 3)), draw(st.sampled_from([1, 1, 1, 2, 3]))
    outcomes = dict.fromkeys(range(low, low + sides * step, step), 1)
    if draw(st.booleans()):
        outcomes |= draw(st.dictionaries(st.integers(-5, 12), st.integers(1, 10**6), max_size=3))
    return Weights(outcomes, sum(outcomes.values()))


def chances(weights):
    return {outcome: Fraction(w, weights.denominator) for outcome, w in weights.outcomes.items()}


def pair_by_pair(a, b):
    totals = Counter()
    for x, x_weight in a.outcomes.items():
        for y, y_weight in b.outcomes.items():
            totals[x + y] += x_weight * y_weight
    return Weights(totals, a.denominator * b.denominator)


@seeded(80)
@given(dice(most_faces=40), st.integers(0, 7))
def test_convolution_power(die, count):
    expected = reduce(pair_by_pair, [die] * count, Weights({0: 1}, 1))
    assert chances(convolution.convolution_power(die, count, None, Budget(LIMITS))) == chances(
        expected
    )


def test_faces_far_apart():
    die = Weights({1: 1, 3: 1, 10**30: 2}, 4)
    assert convolution.convolution_power(die, 3, None, Budget(LIMITS)) == reduce(
        pair_by_pair, [die] * 3
    )


@seeded(80)
@given(dice(60, 10), dice(60, 10), st.sampled_from([20, 100_000]))
def test_convolve(a, b, block_bytes):
    with patch.object(convolution, "_BLOCK_BYTES", block_bytes):
        assert chances(convolution.convolve(a, b, Budget(LIMITS))) == chances(pair_by_pair(a, b))


@seeded(80)
@given(dice(most_faces=5), st.integers(1, 5), st.integers(1, 3), st.sampled_from([1, 10**6]))
def test_highest_sum(die, keep, drop, many):
    """`many` has it go by runs of equal faces, or face by face."""
    count, expected = keep + drop, Counter()
    for roll in combinations_with_replacement(sorted(die.outcomes), count):
        orders = factorial(count) // prod(map(factorial, Counter(roll).values()))
        expected[sum(roll[drop:])] += orders * prod(die.outcomes[face] for face in roll)
    with patch.object(order_statistics, "_MANY", many):
        found = highest_sum(die, count, keep, Budget(LIMITS))
    assert chances(found) == chances(Weights(expected, die.denominator**count))


runs = st.tuples(st.integers(1, 10**9), st.integers(1, 7), st.integers(0, 2))


@seeded(30)
@given(st.lists(runs, min_size=4, max_size=5), st.integers(2, 3), st.integers(1, 2))
def test_highest_sum_of_a_die_with_runs_of_equal_faces(some_runs, keep, drop):
    """Too many faces for brute force, so the two methods check each other."""
    weights = [each for weight, faces, gap in some_runs for each in [weight] * faces + [0] * gap]
    die = Weights({face: w for face, w in enumerate(weights) if w}, sum(weights))
    found = []
    for many in (1, 10**6):
        with patch.object(order_statistics, "_MANY", many):
            found.append(highest_sum(die, keep + drop, keep, Budget(LIMITS)))
    assert found[0] == found[1]


powers = st.tuples(*[st.sampled_from([0, 1, 2, 18, 19, 20, 21, 160, 900])] * 4)


@seeded(150)
@given(powers, st.lists(st.tuples(powers, st.integers(1, 10**9)), min_size=1, max_size=5))
def test_as_fractions_gives_lowest_terms(of_denominator, of_weights):
    def number(exponents):
        return prod(map(pow, (2, 3, 5, 1009), exponents))

    outcomes = {index: number(each) * rest for index, (each, rest) in enumerate(of_weights)}
    weights = Weights(outcomes | {"again": outcomes[0]}, number(of_denominator))
    found, expected = as_fractions(weights), chances(weights)
    assert found == expected
    assert list(map(hash, found.values())) == list(map(hash, expected.values()))
