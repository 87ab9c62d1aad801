import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

import rulewright
from rulewright import resources
from rulewright.api.sheet_files import check_sheet_files
from rulewright.checker.program import Kind, Preset
from rulewright.sheets.schema import sheet_schema
from rulewright.sheets.trial import maker_arguments

AWKWARD = """
kind Item:
  stat kind: text = "tool"
  stat preset: 0..3
  stat current: int
preset Rope is Item:
  preset = 2
"""


def copied(rules, entity):
    return rules.new_game(seed=99).add(json.loads(json.dumps(entity.sheet())))


def test_values_are_starting_values(guild):
    game = guild.new_game()
    zoe = game.add({"name": "Zoé", "kind": "Hero", "might": 3, "health": 5, "has": ["ward"]})
    game.do("wound", target=zoe, amount=2)
    game.do("wound", target=zoe, amount=2)
    assert (zoe["guard"], zoe["health"]) == (10, 3)
    sheet = zoe.sheet()
    assert (sheet["health"], sheet["current"], sheet["has"]) == (5, {"health": 3}, ["ward"])
    assert copied(guild, zoe).sheet() == sheet


def test_a_formula_stays_with_the_ruleset(guild):
    game = guild.new_game()
    ada = game.add("Ada")
    game.do("train", hero=ada)
    sheet = ada.sheet()
    assert "health" not in sheet
    assert sheet["current"] == {"might": 3, "health": 7}
    assert sheet["skill"] == {"climb": 1, "haggle": 3}
    assert copied(guild, ada).sheet() == sheet


def test_a_character_may_outgrow_the_rules_for_making_one(guild):
    game = guild.new_game()
    veteran = game.add("Veteran")
    game.do("train", hero=veteran)
    game.do("train", hero=veteran)
    assert copied(guild, veteran)["might"] == 4
    with pytest.raises(rulewright.RulewrightError, match="more than 9"):
        game.add({"preset": "Veteran", "current": {"might": 5, "wits": 5}})


def test_a_rolled_start_is_kept(guild):
    game = guild.new_game(seed=1)
    wolf = game.add({"bite": "1d6"})
    assert wolf.sheet() == {
        "name": "Beast",
        "kind": "Beast",
        "bite": "d6",
        "health": wolf["health"],
    }
    assert copied(guild, wolf)["health"] == wolf["health"]


def test_an_entity_made_with_new_can_be_added_again():
    rules = rulewright.loads(
        "kind Hero:\n  stat a = 0\n  stat die: dice\n  require a == 2\n"
        "action make() -> Hero:\n  return new Hero(a = 2, die = d8)\n"
    )
    copy = copied(rules, rules.new_game().do("make").value)
    assert (copy["a"], copy["die"]) == (2, "d8")


def test_modifiers_are_not_written_into_the_sheet():
    rules = rulewright.loads(
        "kind Hero:\n  stat a = 3\ncondition weak for Hero:\n  modifies a by -1\n"
    )
    hero = rules.new_game().add({"has": ["weak"]})
    assert hero.sheet()["a"] == 3
    assert copied(rules, hero)["a"] == 2


def test_fields_may_be_called_like_a_sheets_own_keys():
    rules = rulewright.loads(AWKWARD)
    sheet = {"name": "Lasso", "$preset": "Rope", "kind": "Item", "$current": {"current": 4}}
    lasso = rules.new_game().add(sheet)
    assert (lasso["kind"], lasso["preset"], lasso["current"]) == ("Item", 2, 4)
    assert lasso.sheet() == {**sheet, "$kind": "Item", "preset": 2, "current": 0}
    schema = sheet_schema(rules._machine, rules._program.names["Item"])
    Draft202012Validator(schema).validate(lasso.sheet())


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        ({}, "could be a `Hero` or a `Beast`"),
        ({"kind": "Hro"}, "Did you mean `Hero`"),
        ({"kind": "Ada"}, "give it under `preset`"),
        ({"kind": "Beast", "preset": "Ada", "bite": 1}, "`Beast` has no preset"),
        ({"kind": "Beast"}, "needs a value for `bite`"),
        ({"might": 1, "migth": 2}, "Did you mean `might`"),
        ({"might": 1, "Esprit": 2}, "Did you mean `wits`"),
        ({"might": 6}, "from 0 to 5, not 6"),
        ({"might": True}, "whole number, not `true`"),
        ({"luck": 4}, "from 0 to 3, not 4"),
        ({"might": 1, "health": 7}, "from 0 to 6, not 7"),
        ({"might": 1, "current": {"health": 7}}, "from 0 to 6, not 7"),
        ({"guard": 9}, "worked out from other fields"),
        ({"die": "d7"}, "d4, d6 or d8"),
        ({"skill": 1}, "a value for each `Skill`"),
        ({"skill": {"climb": 1}, "skill[climb]": 1}, "given twice"),
        ({"strain": {"free": [1], "ticked": [2]}}, "start unticked"),
        ({"might": 1, "has": "ward"}, r'\["ward"\]'),
        ({"might": 1, "name": "\x1b[0m"}, "control character"),
        ({"might": 1, "name": "gm"}, "game master"),
        ([], "this is a list"),
    ],
)
def test_a_faulty_sheet_is_refused(guild, sheet, message):
    machine = guild._machine
    with pytest.raises(rulewright.RulewrightError, match=message):
        maker_arguments(machine, [machine.layout.blank_table], sheet)


def test_the_schema_tells_ranges_labels_and_descriptions(cli, guild_path):
    schema = json.loads(cli("schema", guild_path, "Hero", "--set", "luck_max=5").out)
    Draft202012Validator.check_schema(schema)
    fields = schema["properties"]
    assert fields["might"] == {
        "title": "Force",
        "description": "Raw strength.",
        "type": "integer",
        "minimum": 0,
        "maximum": 5,
        "default": 1,
    }
    assert fields["luck"]["maximum"] == 5
    assert "5 + might" in fields["health"]["description"]
    assert fields["trade"]["enum"] == ["smith", "scout"]
    assert "guard" not in fields
    validator = Draft202012Validator(schema)
    assert validator.is_valid({"die": "1d6", "pack": [{"title": "rope"}], "#": 1, "$name": "A"})
    for wrong in ({"might": 6}, {"die": "d7"}, {"pack": [{}]}, {"has": ["x"]}, {"x": 1}):
        assert not validator.is_valid(wrong)


def test_schema_needs_a_kind_only_among_several(cli, guild_path, examples):
    assert "Hero, Beast" in cli("schema", guild_path).err
    assert "its kind is `Hero`" in cli("schema", guild_path, "Ada").err
    assert json.loads(cli("schema", examples / "lantern.rules").out)["title"] == "Hero"


@pytest.mark.parametrize("name", resources.bundled_rulesets())
def test_every_bundled_preset_makes_the_trip(name, write):
    rules = rulewright.load(name)
    for kind in rules._program.all(Kind):
        Draft202012Validator.check_schema(sheet_schema(rules._machine, kind))
    for preset in rules._program.all(Preset):
        original = rules.new_game(seed=1).add(preset.name)
        sheet, copy = original.sheet(), copied(rules, original)
        assert copy.sheet() == sheet
        assert all(copy[member] == original[member] for member in preset.kind.members)
        found = check_sheet_files(rules, [write("sheet.json", json.dumps(sheet))])
        assert [str(problem) for problem in found] == []


WORDS = st.sampled_from(
    [
        *("name", "kind", "preset", "has", "current", "$name", "#", "might", "skill", "climb"),
        *("skill[climb]", "purse", "weapon", "pack", "title", "die", "strain", "free", "ticked"),
        *("rival", "health", "trade", "sworn", "tongues", "Hero", "Ada", "ward", "d6", "7/2"),
    ]
)
VALUES = st.recursive(
    WORDS | st.integers(-1, 8) | st.booleans() | st.none() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(WORDS, VALUES, max_size=2))
def test_any_mapping_is_refused_or_makes_the_trip(guild, sheet):
    try:
        hero = guild.new_game().add({"kind": "Hero", **sheet})
    except rulewright.RulewrightError:
        return
    assert copied(guild, hero).sheet() == hero.sheet()
