"""However a rule reads a pool, the odds are those of reading every roll."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulewright


def streak(dice):
    return next((n for n, die in enumerate(dice) if die < 3), len(dice))


#: A body that reads `pool`, and the same in Python, of the kept dice from the highest down.
READINGS = {
    "return count(pool.dice where it >= 3) - count(pool.dice where it == 1)": (
        lambda dice: sum(die >= 3 for die in dice) - dice.count(1)
    ),
    "return count(pool.dice where it < 2) - count(pool.dice where it > 0) + 10 * pool.total": (
        lambda dice: sum(die < 2 for die in dice) - sum(die > 0 for die in dice) + 10 * sum(dice)
    ),
    "return count(pool.dice where it > 2) + count(pool.dice where it > 3)": (
        lambda dice: sum((die > 2) + (die > 3) for die in dice)
    ),
    "return sum(pool.dice where it != 2)": lambda dice: sum(die for die in dice if die != 2),
    "return sum(pool.dice)": sum,
    "return count(unique(pool.dice))": lambda dice: len(set(dice)),
    "let hits = pool.dice where it >= 3\n  return 100 * count(hits) + sum(hits)": (
        lambda dice: sum(100 + die for die in dice if die >= 3)
    ),
    "return sum([2 if die == 4 else 1 if 2 <= die else 0 for die in pool.dice])": (
        lambda dice: sum(2 if die == 4 else die >= 2 for die in dice)
    ),
    "let n = 0\n  for die in pool.dice:\n    if die < 3: break\n    n += 1\n  return n": streak,
    "let n = 0\n  for die in pool.dice:\n    n = 2 * n + (1 if die == 2 else 0)\n  return n": (
        lambda dice: sum(2**place for place, die in enumerate(reversed(dice)) if die == 2)
    ),
    "return sum([place * pool.dice[place] for place in [1, -1]])": lambda dice: dice[0] - dice[-1],
    "return sum([pool.dice[n] for n in 1..3 if n <= count(pool.dice)])": lambda dice: sum(dice[:3]),
    "let n = 0\n  for place in -2..-1:\n    if -place <= count(pool.dice): n += pool.dice[place]"
    "\n  return n": lambda dice: sum(dice[-2:]),
    "return count(pool.dice where it >= 4) + count(pool.dice where it >= 2)": (
        lambda dice: sum((die >= 4) + (die >= 2) for die in dice)
    ),
    "return count(pool.dice where it == 2) - count(pool.dice where it >= 4)": (
        lambda dice: dice.count(2) - sum(die >= 4 for die in dice)
    ),
}


def reading(body, dice, limits=rulewright.Limits()):  # noqa: B008 (it is immutable)
    text = f"function read() -> int:\n  let pool = roll {dice}\n  {body}\n"
    return rulewright.loads(text, limits=limits).odds("read()")


@pytest.mark.parametrize("body", READINGS)
@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.lists(st.integers(-1, 5), min_size=2, max_size=4), st.integers(1, 4), st.integers(1, 4))
def test_a_reading_equals_brute_force(body, faces, count, kept):
    rolls = [sorted(roll, reverse=True)[:kept] for roll in product(faces, repeat=count)]
    ways = Counter(map(READINGS[body], rolls))
    expected = {value: Fraction(n, len(rolls)) for value, n in ways.items()}
    assert reading(body, f"{count}d{faces}kh{kept}").outcomes == expected


@pytest.mark.parametrize("body", READINGS)
def test_a_reading_does_not_go_through_every_roll(body):
    # Even sorted, 14d10 has 817,190 rolls.
    odds = reading(body, "14d10", rulewright.Limits(odds_states=10_000))
    assert sum(odds.outcomes.values()) == 1


def test_counts_of_two_pools_are_not_taken_for_one_score():
    body = (
        "let other = roll 2d2\n  if roll d2 == 1: other = pool\n"
        "  return count(pool.dice where it == 2) - count(other.dice where it == 2)"
    )
    assert reading(body, "2d2").outcomes[2] == Fraction(1, 32)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(2, 4), st.integers(2, 3), st.integers(2, 4), st.sampled_from(["kh", "kl"]))
def test_two_pools_compared_die_by_die(attacking, defending, sides, keep):
    def kept(count):
        rolls = (sorted(roll, reverse=True) for roll in product(range(sides), repeat=count))
        return [roll[:2] if keep == "kh" else roll[-2:] for roll in rolls]

    pairs = list(product(kept(attacking), kept(defending)))
    ways = Counter((a[0] > b[0]) + (a[1] > b[1]) for a, b in pairs)
    body = (
        f"let other = roll {defending}d{sides}{keep}2\n"
        "  return count([1, 2] where pool.dice[it] > other.dice[it])"
    )
    odds = reading(body, f"{attacking}d{sides}{keep}2")
    assert odds.outcomes == {wins: Fraction(n, len(pairs)) for wins, n in ways.items()}


def test_a_large_pool_is_read_only_as_far_as_a_loop_goes():
    body = "let other = roll 12d10\n  return count(1..2 where pool.dice[it] > other.dice[it])"
    odds = reading(body, "12d10", rulewright.Limits(odds_states=100))
    assert list(odds.outcomes) == [0, 1, 2]


def test_successes_less_ones_among_a_thousand_dice():
    body = "return count(pool.dice where it >= 8) - count(pool.dice where it == 1)"
    odds = reading(body, "1000d10").outcomes
    assert sum(value * chance for value, chance in odds.items()) == 200
    assert odds[-1000] == Fraction(1, 10**1000)
