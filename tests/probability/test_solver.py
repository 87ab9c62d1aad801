"""Loops, recursion and the budget."""

from fractions import Fraction
from math import comb

import pytest

import rulewright
from rulewright import LimitError, Limits, RulewrightError
from rulewright.rolling import Budget, Weights, as_fractions, budget

RULES = """
kind Porter:
  stat bag: list of int = []
function tries() -> int:
  let n = 1
  while roll d6 != 6:
    n += 1
  return n
function tries_from(n: int) -> int:
  if roll d6 == 6:
    return n
  return tries_from(n + 1)
function treasures() -> int:
  return 1 if roll d10 > 1 else treasures() + treasures()
function ruin(coins: int) -> bool:
  while coins > 0 and coins < 10:
    coins += 1 if roll d3 > 1 else -1
  return coins == 0
function rout() -> bool:
  let ours = 120
  let theirs = 60
  while ours > 0 and theirs > 0:
    theirs -= roll d[0, 1, 9, 9, 9, 9, 9, 9]
    ours -= roll d[0, 0, 0, 0, 0, 1, 2]
  return ours > 0
function sinking() -> int:
  let height = 1
  while height > 0:
    height += 1 if roll d4 == 1 else -1
  return height
function stuck() -> int:
  if roll d4 == 1:
    while roll d6 < 7:
      continue
  return 1
function walk() -> int:
  let x = 50
  let y = 50
  while x in 1..99 and y in 1..99:
    x += roll d3 - 2
    y += roll d3 - 2
  return x
function wide() -> list of int:
  return [roll d1000, roll d1000, roll d1000]
function long_sum() -> int:
  let total = 0
  repeat 1000 times:
    total += roll d100
  return total
action hoard() -> int:
  let porter = new Porter(bag = 1..5000)
  repeat 12 times:
    add roll d20 to porter.bag
  return count(porter.bag)
"""


@pytest.fixture(scope="module")
def rules():
    return rulewright.loads(RULES)


@pytest.mark.parametrize("query", ["tries()", "tries_from(1)"])
def test_a_counter_with_no_bound_is_followed_to_the_tolerance(rules, query):
    odds = rules.odds(query)
    assert odds.outcomes == {n: Fraction(5, 6) ** (n - 1) / 6 for n in odds.outcomes}
    assert 0 < odds.remainder == 1 - sum(odds.outcomes.values()) <= Fraction(1, 10**12)


def test_a_rule_that_calls_itself_twice(rules):
    odds = rules.odds("treasures()")
    for n in range(1, 12):
        trees = comb(2 * n - 2, n - 1) // n
        assert odds.outcomes[n] == Fraction(trees * 9**n, 10 ** (2 * n - 1))
    assert odds.remainder == 1 - sum(odds.outcomes.values()) <= Fraction(1, 10**12)


def test_a_cycle_leaves_no_remainder(rules):
    odds = rules.odds("ruin(3)")
    assert (odds.outcomes[True], odds.remainder) == (Fraction(2**7 - 1, 2**10 - 1), 0)


def test_a_long_fight_is_followed_to_its_least_likely_end(rules):
    odds = rules.odds("rout()")
    assert odds.remainder == 0
    assert 0 < odds.outcomes[False] < Fraction(1, 10**20)


def test_a_cycle_that_never_closes_is_followed_to_the_tolerance(rules):
    odds = rules.odds("sinking()")
    assert 0 < odds.remainder == 1 - odds.outcomes[0] <= Fraction(1, 10**12)


def test_a_loop_with_no_way_out_gives_its_chance(rules):
    with pytest.raises(RulewrightError, match="never ends, with chance 1/4"):
        rules.odds("stuck()")


@pytest.fixture
def hasty_clock(monkeypatch):
    """Each look at the clock takes a hundredth of a second."""
    ticks = iter(range(10**9))
    monkeypatch.setattr(budget, "monotonic", lambda: next(ticks) / 100)


@pytest.mark.parametrize("query", ["walk()", "wide()", "long_sum()", "hoard()"])
def test_long_work_stops_on_time(query, hasty_clock):
    with pytest.raises(LimitError, match="`simulate`") as stop:
        rulewright.loads(RULES, limits=Limits(odds_seconds=5)).odds(query)
    assert stop.value.limit == "odds_seconds"


def test_making_fractions_stops_on_time(hasty_clock):
    weights = Weights({n: 7**5000 + n for n in range(1000)}, 103**3000)
    with pytest.raises(LimitError, match="`simulate`"):
        as_fractions(weights, Budget(Limits(odds_seconds=0.1)))


def test_few_states_that_are_large_run_out_of_memory(monkeypatch):
    monkeypatch.setattr(budget, "_BYTES_PER_STATE", 20)
    with pytest.raises(LimitError, match="more than 20 MB"):
        # Each bag takes 40 kB, and the room is gone long before this many states.
        rulewright.loads(RULES, limits=Limits(odds_states=2000)).odds("hoard()")


def test_the_cap_on_states():
    with pytest.raises(LimitError, match="more than 5,000 states"):
        rulewright.loads(RULES, limits=Limits(odds_states=5000)).odds("wide()")
