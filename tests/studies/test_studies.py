from fractions import Fraction

import pytest

import rulewright
from rulewright.studies import Study
from rulewright.studies.plots import plot
from rulewright.studies.spreadsheet import csv_text
from rulewright.studies.variations import variation

GAME = """
option bonus = 0
stat total: int = 0
action hit() -> int:
  total += roll 1d4 + bonus
  return total
action flurry():
  for n in 1..3:
    hit()
"""


@pytest.fixture(autouse=True)
def prints_nothing(capsys):
    yield
    assert capsys.readouterr() == ("", "")


@pytest.fixture(scope="module")
def game():
    return {"game": rulewright.loads(GAME)}


def test_an_option_and_a_free_name_are_varied(game):
    study = Study(["hit() * n"], game, vary=dict(map(variation, ["bonus=0..1", "n=1,10"])))
    assert [result.mean for result in study.odds()] == [2.5, 25, 3.5, 35]


def test_values_afterwards_and_counts_are_measured(game):
    results = Study(["flurry()"], game, then=["total"], count=["hit"]).odds()
    assert {r.case.measure: r.mean for r in results} == {"total": 7.5, "count of hit": 3}


def test_two_rulesets_are_compared_as_json_csv_and_a_plot(game):
    results = Study(
        ["hit()"], {**game, "house": rulewright.loads(GAME, options={"bonus": 2})}
    ).odds()
    assert [result.to_json()["mean"] for result in results] == ["5/2", "9/2"]
    assert csv_text(results).splitlines()[-1] == "hit(),house,,6,0.25,0.25"
    assert "<title>house, 6: 25.0%</title>" in plot(results)


def test_one_seed_serves_every_case(game):
    first, second = Study(["1d100", "1d100"], game).simulate(50, jobs=1)
    assert first.runs == 50
    assert first.chances == second.chances


def test_what_was_answered_outlives_an_error(game):
    study = Study(["1 / n"], game, vary={"n": ["2", "0", "1"]})
    with pytest.raises(rulewright.RulewrightError, match="zero"):
        study.odds()
    assert study.current == 1
    assert [result.mean for result in study.results] == [Fraction(1, 2)]
