"""Records and presets from files."""

import json
from fractions import Fraction

import pytest

RULES = """
constant heavy = 3
enum Trait: might "Force", wits
record Item:
  name: text
  slots "Bulk": int = 1
  price: number = 0
  damage: dice = 0
  uses: list of Trait
  is_magic "Magic": bool
  gives: ability or none
constant gear: list of Item from "gear.FORMAT"
kind Creature:
  stat might "Force": 0..9 = 2
  stat die[Trait]: dice = d4
  stat max_health = 6
  track health: 0..max_health = max_health
  stat pack: list of Item
  stat young: preset of Creature or none
ability keen_nose "Keen nose" for Creature
use "beasts.FORMAT"
"""
GEAR = [
    {"name": "Chalk", "slots": None},
    {"Name": "Great axe", "Bulk": "heavy", "price": 1.25, "damage": "d12 + heavy"}
    | {"uses": ["Force", "wits"], "magic": True, "gives": "keen nose"},
]
BEASTS = [
    {"name": "Giant rat", "force": 1, "die": {"wits": "d8"}, "has": ["Keen nose"]},
    {"name": "Ogre", "preset": "Giant rat", "Max health": "2d1", "young": "giant rat"}
    | {"pack": ["Great axe", {"name": "Bone"}]},
]
FILES = {
    "csv": (
        "Name;Bulk;Price;Damage;Uses;Magic;Gives;# Page\nChalk;-;;;;;;12\n"
        "Great axe;heavy;1,25;d12 + heavy;Force, wits;x;Keen nose;13\n",
        "Name,Preset,Force,Die wits,Abilities,Max health,Young,Pack\n"
        "Giant rat,,1,d8,Keen nose,,,\n"
        'Ogre,Giant rat,,,,2d1,giant rat,"[""Great axe"", {""name"": ""Bone""}]"\n',
    ),
    "json": (json.dumps({"items": GEAR}), json.dumps(BEASTS)),
    "toml": (
        '[Chalk]\n["Great axe"]\nbulk = "heavy"\nprice = 1.250\ndamage = "d12 + heavy"\n'
        'uses = ["Force", "wits"]\nmagic = true\ngives = "keen_nose"\n',
        '[[beasts]]\nname = "Giant rat"\nforce = 1\ndie.wits = "d8"\nhas = ["keen_nose"]\n'
        '[[beasts]]\nname = "Ogre"\npreset = "Giant rat"\nmax_health = "2d1"\n'
        'young = "Giant_rat"\npack = ["great axe", {name = "Bone"}]\n',
    ),
}


def beside(suffix, gear=None, beasts=None):
    files = {
        f"gear.{suffix}": gear or FILES[suffix][0],
        f"beasts.{suffix}": beasts or FILES[suffix][1],
    }
    return RULES.replace("FORMAT", suffix), files


@pytest.mark.parametrize("suffix", FILES)
def test_every_format_gives_the_same_records_and_presets(folder, suffix):
    assert folder.problems(*beside(suffix)) == []
    rules = folder.load(*beside(suffix))
    for test in (
        'gear[1] == Item("Chalk", 1, 0, 0, [], false, none)',
        'gear[2] == Item("Great axe", 3, 5/4, d12 + 3, [might, wits], true, keen_nose)',
        "Ogre.might == 1 and Ogre.health == 2 and Ogre has keen_nose",
        "Giant_rat.die[wits] == d8 and Giant_rat.die[might] == d4 and Ogre.young == Giant_rat",
        '[item.name for item in Ogre.pack] == ["Great axe", "Bone"] and Ogre.pack[1] == gear[2]',
    ):
        assert rules.roll(test).value is True, test


def test_every_mistake_is_reported_at_its_cell(folder):
    gear = "Name,Bulk,Uses,Colour\nAxe,big,wits; Forse,red\n,2,,blue\nSaw,1.5,,\n"
    assert folder.problems(*beside("csv", gear, "Name,Force\nRat,1\n")) == [
        ("gear.csv", 1, "unknown-name", "Colour"),
        ("gear.csv", 2, "content-value", "big"),
        ("gear.csv", 2, "unknown-name", "Forse"),
        ("gear.csv", 4, "content-value", "1.5"),
    ]
    beasts = "Name,Kind,Force,Has,Pack\nRat,Beast,,,\nBat,,1-5,Keen ear,Chalks\n,,1,,\nBat,,,,\n"
    assert [problem[1:] for problem in folder.problems(*beside("csv", None, beasts))] == [
        (2, "unknown-name", "Beast"),
        (3, "content-value", "1-5"),
        (3, "unknown-name", "Keen ear"),
        (3, "unknown-name", "Chalks"),
        (4, "content-value", "1"),
        (5, "duplicate-name", "Bat"),
    ]


def test_a_file_with_no_rows_gets_a_warning(folder):
    found = folder.problems(*beside("csv", "Name,Bulk\n", "Name,Force\n"))
    assert [problem[:3] for problem in found] == [
        (name, 1, "content-skipped") for name in ("beasts.csv", "gear.csv")
    ]


def test_a_value_out_of_its_range_is_reported_at_its_cell(folder):
    [problem] = folder.problems(*beside("json", None, '[{"name": "Rat",\n "force": 12}]'))
    assert (problem[:2], problem[3]) == (("beasts.json", 2), "12")


@pytest.mark.parametrize("cell", ["max(1, 2)", "1 + 1", "d6 + secret()", "roll d6", "(secret())d6"])
def test_a_cell_runs_no_code(folder, cell):
    rules = 'function secret() -> int: return 1\nkind K:\n  stat n = 0\nuse "k.csv"\n'
    found = folder.problems(rules, {"k.csv": f"Name;N\nA;{cell}\n"})
    assert found == [("k.csv", 2, "content-value", cell)]


def test_a_list_of_plain_values_is_one_column(folder):
    rules = folder.load(
        'constant odds: list of number from "t.csv" column "Odds"\n'
        'constant names: list of text from "t.md"\n',
        {"t.csv": "Name,Odds\nA,25%\nB,1/3\n", "t.md": "1. Ann\n2. Bo, the {d6}\n"},
    )
    assert rules.roll("odds").value == [Fraction(1, 4), Fraction(1, 3)]
    assert rules.roll("names").value == ["Ann", "Bo, the {d6}"]


def test_a_row_of_no_clear_kind_takes_it_from_the_use_line(folder):
    kinds, files = "kind A:\n  stat n = 0\nkind B:\n  stat n = 0\n", {"k.csv": "Name,N\nX,1\n"}
    [problem] = folder.diagnostics(f'{kinds}use "k.csv"\n', files)
    assert problem.message == "this could be a `A` or a `B`"
    assert folder.load(f'{kinds}use "k.csv" as B\n', files).roll("X is B").value is True


def test_null_is_no_name(folder):
    rules = 'use "beasts.json"\nkind Beast:\n  stat might = 1\n'
    (problem,) = folder.diagnostics(rules, {"beasts.json": '[{"name": null, "might": 2}]'})
    assert (problem.message, problem.span.text) == ("this row needs a name", "null")
