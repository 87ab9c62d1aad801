import json

import pytest

import rulewright
from rulewright import resources
from rulewright.api.description import describe

BASE = """
assumed "No clock in the text."
periods round

assumed "Old guess."
option cap = 3

enum Mood:
  calm
  wild

kind Hero:
  assumed "Replaced below."
  stat luck = 1
  assumed "Grit has no stated maximum."
  track grit: 0..cap
  track heat[Mood]: 0..(5 + luck) = 1 if it == calm else 2
"""
HOUSE = """
use "base.rules"
override option cap = 4
extend kind Hero:
  override stat luck = 2
  assumed "Ours."
  stat fame = 0
"""


def named(items, name):
    return next(item for item in items if item["name"] == name)


@pytest.fixture(scope="module")
def described(lantern):
    return describe(lantern._machine)


@pytest.fixture
def house(tmp_path):
    (tmp_path / "base.rules").write_text(BASE)
    (tmp_path / "house.rules").write_text(HOUSE)
    return describe(rulewright.load(tmp_path / "house.rules")._machine)


def test_fields(described):
    fields = named(described["kinds"], "Hero")["fields"]
    assert named(fields, "grit")["maximum"] == {"text": "grit_max", "value": 3}
    assert named(fields, "guard")["default"] == {"text": "min(7 + armour, 9)"}
    assert named(fields, "luck")["rungs"] == ["d4", "d6", "d8"]
    assert named(fields, "strain")["resets"] == "scene"
    assert named(described["fields"], "doom")["form"] == "counter"


def test_actions_and_abilities(described):
    check = named(described["actions"], "check")
    assert [(p["name"], p["type"], p["default"]) for p in check["parameters"]] == [
        ("actor", "Hero", None),
        ("trait", "Trait", None),
        ("edge", "int", {"text": "0", "value": 0}),
    ]
    assert named(described["actions"], "wound")["returns"] is None
    assert (
        named(described["actions"], "strike")["requirements"][0]["message"] == "{attacker} is down"
    )
    (trigger,) = named(described["abilities"], "second_wind")["triggers"]
    assert (trigger["timing"], trigger["subject"], trigger["optional"]) == ("after", "check", True)
    assert trigger["costs"] == [{"amount": {"text": "1", "value": 1}, "place": "self.grit"}]
    flare = named(described["abilities"], "flare")
    assert (flare["uses"]["value"], flare["per"]) == (2, "scene")
    assert [p["name"] for p in flare["use"]["parameters"]] == ["target"]


def test_only_the_assumptions_in_force_are_listed(house):
    assert [(a["subject"], a["reason"]) for a in house["assumptions"]] == [
        ("round", "No clock in the text."),
        ("Hero.grit", "Grit has no stated maximum."),
        ("Hero.fame", "Ours."),
    ]


def test_a_value_that_varies_is_given_only_as_text(house):
    heat = named(house["kinds"][0]["fields"], "heat")
    assert heat["each"] == "Mood"
    assert "value" not in heat["maximum"] and "value" not in heat["default"]


@pytest.mark.parametrize("name", resources.bundled_rulesets())
def test_no_assumption_of_a_bundled_ruleset_is_missed(name):
    rules = rulewright.load(name)
    source = rules._program.span.source
    written = sum(line.lstrip().startswith('assumed "') for line in source.text.split("\n"))
    own = [a for a in describe(rules._machine)["assumptions"] if a["path"] == source.path]
    assert len(own) >= written


def test_the_command_shows_settings_and_keeps_text_as_text(cli, tmp_path):
    path = tmp_path / "a.rules"
    path.write_text('option cap = 3\noption cry = "a\\nb"\nkind Hero:\n  stat a: 0..cap\n')
    lines = cli("describe", path, "--set", "cap=5").out.splitlines()
    assert {"  cap = 5", "  cry = a<U+000A>b", "    a: 0..5"} <= set(lines)


def test_with_no_argument_it_lists_the_bundled_rulesets(cli):
    names = [line.split()[0] for line in cli("describe").out.splitlines()]
    assert sorted(names) == sorted(resources.bundled_rulesets())
    assert [entry["name"] for entry in json.loads(cli("describe", "--json").out)] == names
