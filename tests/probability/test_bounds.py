"""A question that is too large still gives bounds, and says what made it large."""

import gc
import pickle
from fractions import Fraction

import pytest

import rulewright

DUEL = """
enum Side: red, blue
kind Fighter:
  track health: 0..60 = 60
preset Red is Fighter
preset Blue is Fighter
action attack(target: Fighter):
  let blow = roll d20
  if blow > 10:
    target.health -= 60 if blow == 20 else roll d3
action duel(a: Fighter, b: Fighter) -> Side:
  while a.health > 0 and b.health > 0:
    attack(b)
    if b.health > 0:
      attack(a)
  return red if a.health > 0 else blue
"""


@pytest.fixture(scope="module")
def exact():
    return rulewright.loads(DUEL).odds("duel(Red, Blue)")


def assert_bounds(found, exact):
    assert sum(found.outcomes.values()) + found.remainder == 1
    for value, chance in exact.outcomes.items():
        assert found.outcomes[value] <= chance <= found.outcomes[value] + found.remainder


def test_a_limit_carries_bounds_and_names_the_field(exact):
    rules = rulewright.loads(DUEL, limits=rulewright.Limits(odds_states=500))
    with pytest.raises(rulewright.LimitError) as caught:
        rules.odds("duel(Red, Blue)")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert error.limit == "odds_states"
        assert "Red's `health`" in error.message
        assert 0 < error.partial.remainder < 0.6
        assert_bounds(error.partial, exact)
        assert error.partial.at_least("blue") == error.partial.outcomes["blue"]
    assert gc.isenabled()


def test_a_limit_with_nothing_reached_names_the_line():
    text = "function f() -> int:\n  let a = roll d99\n  let b = roll d99\n"
    text += "  let c = roll d99\n  return (a * c) mod b\n"
    with pytest.raises(rulewright.LimitError) as caught:
        rulewright.loads(text, limits=rulewright.Limits(odds_states=500)).odds("f()")
    assert caught.value.partial is None
    assert ":4:" in caught.value.message


def test_a_wide_tolerance_gives_bounds_within_it(exact):
    found = rulewright.loads(DUEL).query("duel(Red, Blue)").odds(tolerance=Fraction(1, 100))
    assert 0 < found.remainder <= Fraction(1, 100)
    assert_bounds(found, exact)


def test_a_collector_that_the_host_turned_off_stays_off():
    gc.disable()
    try:
        rulewright.loads("").odds("(roll d4) * (roll d4)")
        assert not gc.isenabled()
    finally:
        gc.enable()


def test_odds_of_numbers_keep_their_type_when_pickled():
    odds = pickle.loads(pickle.dumps(rulewright.loads("").odds("(roll d2) * (roll d2)")))
    assert (odds.mean, odds.at_least(2)) == (Fraction(9, 4), Fraction(3, 4))
