import json
from fractions import Fraction
from itertools import product

import pytest

import rulewright

RULES = rulewright.loads("""
kind Hero:
  track health: 0..9 = 9

preset Ada is Hero

action hurt(who: Hero):
  who.health -= roll d6

action gamble -> int:
  let face: int = roll d6
  require face > 1
  return face
""")


def test_the_odds_are_those_of_the_throws_that_meet_the_condition():
    totals = [sum(faces) for faces in product(range(1, 7), repeat=3) if sum(faces) % 4 == 0]
    odds = rulewright.odds("3d6 given result mod 4 == 0")
    assert odds.outcomes == {n: Fraction(totals.count(n), len(totals)) for n in totals}
    assert (odds.refused, odds.remainder) == (0, 0)


def test_a_refused_run_meets_no_condition():
    assert RULES.odds("gamble() given true").mean == 4
    assert RULES.simulate("gamble() given true", 50, seed=1).refused == 0


@pytest.mark.parametrize("tolerance", [Fraction(1, 10), Fraction(1, 10**12)])
@pytest.mark.parametrize("explosions", [1, 25])
def test_bounds_hold_after_the_division(explosions, tolerance):
    """An exploding die has no memory, so the true odds are known."""
    past = 6 * explosions
    odds = rulewright.loads("").odds(f"d6! given result > {past}", tolerance=tolerance)
    low, high = odds.mean_bounds
    assert low <= past + Fraction(21, 5) <= high
    assert odds.outcomes[past + 1] <= Fraction(1, 6) <= odds.outcomes[past + 1] + odds.remainder
    assert odds.remainder <= tolerance
    least, most = odds.standard_deviation_bounds
    assert least <= 10.64**0.5 <= most
    assert tolerance > 1e-6 or most - least < 0.01
    assert sum(odds.outcomes.values()) + odds.remainder == 1


@pytest.mark.parametrize(
    "ask",
    [
        lambda: rulewright.odds("d6 given result > 6"),
        lambda: rulewright.odds("d6! given result == 6"),
        lambda: rulewright.roll("mean(d6 given result > 6)"),
        lambda: rulewright.simulate("d6 given result > 6", 20),
    ],
)
def test_a_condition_that_cannot_hold_is_an_error(ask):
    with pytest.raises(rulewright.RulewrightError) as raised:
        ask()
    assert raised.value.code == "impossible-condition"


def test_a_simulation_says_how_many_runs_counted(cli):
    played = rulewright.simulate("d6 given result > 4", 600, seed=1)
    assert played.runs + played.rejected == 600
    assert 150 < played.runs < 250
    assert list(played.outcomes) == [5, 6]
    out = cli("simulate", "d6 given result > 4", "-n", "600", "--seed", "1").out
    assert f"{played.runs} runs" in out
    assert f"not counted: {played.rejected} more" in out


@pytest.mark.parametrize(
    ("query", "then", "mean"),
    [
        ("d6 given result > 4", "2 * result", "11"),
        ("d6", "10 + result given result > 4", "31/2"),
        ("d6 given result > n", "result", "11/2"),
    ],
)
def test_it_works_with_then_and_vary(cli, query, then, mean):
    varied = ["--vary", "n=4"] if "> n" in query else []
    answer = json.loads(cli("odds", query, "--then", then, *varied, "--json").out)
    assert (answer[0] if varied else answer)["mean"] == mean


def test_the_condition_reads_the_game_after_the_query():
    game = RULES.new_game()
    game.add("Ada")
    assert game.odds("d2 given Ada.health == 9").mean == 1.5
    assert RULES.odds("hurt(Ada) given Ada.health < 5").outcomes == {None: 1}
    with pytest.raises(rulewright.CheckError, match="question about odds"):
        game.run("d6 given result > 1")


def test_best_play_takes_no_condition():
    with pytest.raises(rulewright.RulewrightError, match="on a condition"):
        RULES.best("gamble() given Ada.health > 0", players=["Ada"])


def test_a_roll_takes_no_condition_and_keeps_its_comment():
    with pytest.raises(rulewright.CheckError, match="question about odds"):
        rulewright.roll("d6 given result > 1")
    assert rulewright.roll("d6 given freely", dice=[3]).value == 3
