"""A figure that was cut short says so, and decides a test only where its bounds do."""

import json
import pickle
from fractions import Fraction

import pytest

import rulewright
from rulewright.cli import main

RULES = """
kind Hero:
  track health: 0..9 = 9
preset Ada is Hero:
  health = 9

action hurt(hero: Hero) -> int:
  hero.health -= roll d6! mod 4
  return hero.health

function pot() -> int:
  let n = 1
  while roll d100 <= 49:
    n *= 2
  return n

function tries() -> int:
  let n = 1
  while roll d4 != 4:
    n += 1
  return n

function chained() -> int:
  let total = 0
  let face = 6
  while face == 6:
    face = roll d6
    total += face
  return total

function worn() -> int:
  let left = 3
  let rounds = 0
  while left > 0:
    left -= roll d2 - 1
    rounds += 1
  return rounds

function again() -> int:
  let face = roll d6
  return face + again() if face == 6 else face

function twice(x: number) -> number:
  return x + x
"""


@pytest.fixture
def run(tmp_path, capsys):
    def command(*words, rules=RULES):
        path = tmp_path / "game.rules"
        path.write_text(rules)
        status = main([word.replace("GAME", str(path)) for word in words])
        return status, *capsys.readouterr()

    return command


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    path = tmp_path_factory.mktemp("bounds") / "game.rules"
    path.write_text(RULES)
    return rulewright.load(path)


@pytest.mark.parametrize(
    ("query", "mean", "variance"),
    [
        ("1d6!", "21/5", "266/25"),
        ("2d6!! + 1", "47/5", "532/25"),
        ("1d6!p", "4", "8"),
        ("1d6! - 2 * 1d6!", "-21/5", "266/5"),
        ("1d6!cs>=6", "1/5", "6/25"),
        ("count((roll 1d6!).dice)", "6/5", "6/25"),
        ("sum([roll d6! for n in 1..2])", "42/5", "532/25"),
        ("roll d6! / 2", "21/10", "133/50"),
        ("tries()", "4", "12"),
        ("-tries()", "-4", "12"),
        ("chained()", "21/5", "266/25"),
        ("worn()", "6", "6"),
    ],
)
@pytest.mark.parametrize("tolerance", [Fraction(1, 10), Fraction(1, 10**12)])
def test_the_true_figures_lie_between_their_bounds(rules, query, mean, variance, tolerance):
    odds = rules.odds(query, tolerance=tolerance)
    low, high = odds.mean_bounds
    assert low <= Fraction(mean) <= high
    assert high - low < 10**7 * tolerance
    low, high = odds.standard_deviation_bounds
    assert low <= float(Fraction(variance)) ** 0.5 <= high


def test_a_range_bounds_a_mean(rules):
    odds = rules.odds("hurt(Ada)")
    low, high = odds.mean_bounds
    assert 0 < high - low <= 9 * odds.remainder


def test_a_mean_with_no_upper_bound_says_at_least(run):
    assert "  mean at least 18." in run("odds", "pot()", "-r", "GAME")[1]
    assert "  mean at most -18." in run("odds", "0 - pot()", "-r", "GAME")[1]
    low, high = json.loads(run("odds", "pot()", "-r", "GAME", "--json")[1])["mean_bounds"]
    assert Fraction(low) < Fraction(51, 2) and high is None


@pytest.mark.parametrize(
    "claim",
    [
        "mean(roll 1d6!) is about 4.2",
        "mean(roll 1d6!) is about 4.20000000000000",
        "mean(again()) is about 4.200",
        "chance(roll 1d6! >= 200) > 0",
        "chance(tries() < 1) == 0",
        "mean(pot()) > 20",
        "mean(pot()) < 30 or mean(tries()) < 5",
        "not twice(mean(pot())) < 40",
        "1 / mean(tries()) is about 0.25",
        "round(mean(tries())) == 4 and floor(mean(roll 1d6!)) == 4",
        "min(mean(pot()), 10) == 10",
        "chance(roll d6 > mean(roll 1d6!)) == 1/3",
    ],
)
def test_a_claim_that_holds_throughout_the_bounds_passes(run, claim):
    status, out, _ = run("test", "GAME", rules=f'{RULES}\ntest "t":\n  expect {claim}\n')
    assert status == 0, out


@pytest.mark.parametrize(
    ("claim", "why"),
    [
        ("mean(pot()) < 20", "the left side is at least 2"),
        ("mean(pot()) is about 18.6", "it is at least"),
        ("twice(mean(pot())) / 2 < 20", "at least"),
        ("not mean(pot()) > 20", "it is false"),
        ("chance(roll 1d6! >= 200) == 0", "the expectation fails"),
        ("mean(again()) < 100", "undecided"),
        ("floor(mean(tries())) == 3", "undecided"),
    ],
)
def test_a_claim_that_may_be_false_fails(run, claim, why):
    status, out, err = run("test", "GAME", rules=f'{RULES}\ntest "t":\n  expect {claim}\n')
    assert status == 1 and why in out + err


def test_what_may_lie_in_the_remainder_is_not_shown_as_impossible(run):
    lines = [line.split()[:2] for line in run("odds", "1d6! >= 120")[1].splitlines()]
    assert ["false", ">99.99%"] in lines and ["true", "<0.01%"] in lines
    assert "<0.01%" in run("odds", "1d6! >= n", "--vary", "n=120,130")[1]
    lines = [line.split() for line in run("odds", "1d6!", "1d6")[1].splitlines()]
    assert ["6", "-", "16.67%"] in lines


def test_quartiles_and_deviation(run):
    odds = rulewright.odds("2d6")
    assert (odds.median, odds.quartiles, odds.at_most(4)) == (7, (5, 7, 9), Fraction(1, 6))
    assert odds.standard_deviation == pytest.approx((35 / 6) ** 0.5)
    assert "  median 7, quartiles 5 and 9, standard deviation 2.4152\n" in run("odds", "2d6")[1]
    assert rulewright.simulate("2d6", 5000, seed=1).quartiles == (5, 7, 9)
    assert rulewright.odds("1d256").quartiles == (64, 128, 192)
    assert rulewright.odds("1d1000").quartiles == (250, 500, 750)
    rough = rulewright.odds("1d2!", tolerance=Fraction(1, 2))
    assert rough.quartile_bounds[2] == (1, 3)


def test_odds_with_a_remainder_can_be_pickled(rules):
    odds = rules.odds("tries()")
    assert pickle.loads(pickle.dumps(odds)).remainder == odds.remainder


def test_at_most(run):
    lines = [line.split() for line in run("odds", "1d4", "1d2", "--at-most")[1].splitlines()]
    assert lines[0] == ["at", "most"] and ["3", "75.00%", "100.00%"] in lines
    assert "1d4,,,3,0.25,0.5,0.75\n" in run("odds", "1d4", "--at-most", "--csv")[1]


def test_a_large_tolerance_shows_bounds(run):
    assert "50.00..53.13%" in run("odds", "1d2!", "--tolerance", "0.1")[1]
    assert ",1,0.5,1,0.5,0.53125\n" in run("odds", "1d2!", "--tolerance", "10%", "--csv")[1]


def test_a_question_that_is_too_large_is_bounded_and_estimated(run):
    words = ("odds", "tries()", "-r", "GAME", "--limit", "odds_states=80")
    status, out, _ = run(*words)
    assert status == 1 and "bounds reached" in out and "estimate by simulation" in out
    assert run(*words, "--json")[:2] == (1, "")


def test_a_query_is_not_given_a_mean_that_has_not_settled():
    rules = rulewright.loads(RULES)
    for ask in (rules.roll, rules.odds):
        with pytest.raises(rulewright.RulewrightError, match="no sure value"):
            ask("mean(pot())")
    assert abs(rules.roll("mean(tries())").value - 4) < 1e-9
    assert abs(rules.roll("mean(roll 1d6!)").value - Fraction(21, 5)) < 1e-9
