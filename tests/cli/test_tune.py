import json
from fractions import Fraction
from xml.etree import ElementTree

import pytest

from rulewright.models.tuning import Tuning

RULES = """
option guard = 7
enum Stance: wary, bold

kind Fighter:
  stat max_health: 1..20 = 4
  track health: 0..max_health = max_health

preset Orc is Fighter

action hit(stance: Stance = wary) -> bool:
  return roll 2d6 + (2 if stance == bold else 0) >= guard

action blows() -> int:
  let foe = new Orc
  let struck = 0
  while foe.health > 0:
    foe.health -= roll d2
    struck += 1
  return struck
"""


@pytest.fixture
def tune(cli, tmp_path):
    (path := tmp_path / "game.rules").write_text(RULES)
    return lambda query, vary, target, *more: cli(
        "tune", query, "-r", path, "--vary", vary, "--target", target, *more
    )


def found(run):
    assert run.code == 0, run.err
    Tuning.model_validate_json(run.out)
    return json.loads(run.out)


@pytest.mark.parametrize("target", ["70%", "70 %", "0.7", "0,7", "7/10"])
def test_an_option(tune, target):
    result = found(tune("hit()", "guard=2..12", target, "--json"))
    assert (result["value"], result["reached"], result["trend"]) == (6, "13/18", "falls")


def test_a_preset_s_field_holds_for_its_copies_and_what_follows_from_it(tune):
    result = found(tune("blows()", "Orc.max_health=1..6", "2.2", "--json"))
    assert (result["value"], result["reached"], result["runs"]) == (3, "9/4", None)


def test_labels_a_later_value_and_a_condition(tune):
    assert found(tune("hit(how)", "how=Stance", "90%", "--json"))["value"] == "bold"
    later = found(tune("blows()", "guard=1..2", "3", "--then", "result + guard", "--json"))
    assert (later["value"], later["reached"]) == (1, "31/8")
    given = found(tune("roll d6 given result >= guard", "guard=1..6", "5", "--json"))
    assert (given["value"], given["reached"]) == (4, "5")


def test_a_lone_peak_is_found(tune):
    result = found(tune("roll d4 <= (3 if n == 23 else 1)", "n=1..40", "70%", "--json"))
    assert (result["value"], result["trend"]) == (23, "mixed")


def test_the_terminal_shows_neighbours_and_every_crossing(tune, tmp_path):
    out = tune("roll 2d6 == guard", "guard=2..12", "1/9", "--plot", tmp_path / "a.svg").out
    assert "guard = 5 gives 11.11%" in out
    assert "  4  8.33%\n> 5  11.11%\n  6  13.89%" in out
    assert "more is not always better" in out and "Just as near: 9." in out
    assert "target" in "".join(ElementTree.parse(tmp_path / "a.svg").getroot().itertext())


def test_a_target_out_of_reach_and_values_that_do_not_fit(tune):
    out = tune("blows()", "Orc.max_health=0..2", "9").out
    assert "None of them reaches the target" in out
    assert "No figure for 0. At 0, " in out and "must be from 1 to 20" in out


def test_what_is_too_large_is_simulated_with_margins(tune):
    flags = "--limit", "odds_states=8", "--seed", "1", "-n", "1000", "--jobs", "1", "--json"
    result = found(tune("blows()", "Orc.max_health=6..12", "6.2", *flags))
    low, high = result["margins"]
    assert result["value"] == 9 and result["seed"] == 1
    assert low < Fraction(1593, 256) < high
    runs = {trial["value"]: trial["runs"] for trial in result["tried"]}
    assert (runs[6], runs[9]) == (200, 1000)


@pytest.mark.parametrize(
    ("query", "vary", "target", "told"),
    [
        ("hit()", "guard=1..3", "70", "`70%`"),
        ("hit()", "guard=1..3", "most", "such as 70%"),
        ("hit()", "gard=1..3", "70%", "`guard`"),
        ("blows()", "Orc.helth=1..3", "3", "`health`"),
        ("Stance.bold", "guard=1..3", "70%", "`== wary`"),
    ],
)
def test_mistakes(tune, query, vary, target, told):
    run = tune(query, vary, target)
    assert run.code and told in run.err and not run.out
