"""Overridden fields, open ranges and creatures made on the spot, as hosts and files see them."""

from pathlib import Path

import pytest

import rulewright
from rulewright import RulewrightError

KINDS = Path(__file__).parents[2] / "dsl/conformance/meaning/kinds.rules"


@pytest.fixture(scope="module")
def rules():
    return rulewright.load(KINDS)


def test_a_view_has_each_kind_s_range_and_no_ceiling_for_an_open_track(rules):
    game = rules.new_game(seed=1)
    game.add("Ada"), game.add("Ogre")
    ada, ogre = (entity["fields"] for entity in game.view()["entities"])
    assert (ada["might"]["maximum"], ogre["might"]["maximum"]) == (5, 9)
    assert ada["gold"]["minimum"] == 0 and "maximum" not in ada["gold"]
    assert ada["save[wits]"]["value"] == 2


def test_each_kind_is_described_with_its_own_formulas(rules):
    kinds = {kind["name"]: kind["fields"] for kind in rules.describe()["kinds"]}
    might = {name: fields[0] for name, fields in kinds.items()}
    ends = {name: (f["maximum"]["value"], f["default"]["value"]) for name, f in might.items()}
    assert ends == {"Creature": (5, 2), "Monster": (9, 6), "Dragon": (8, 6)}


def test_a_creature_made_on_the_spot_keeps_its_start_in_a_save_and_on_a_sheet(rules):
    game = rules.new_game(seed=1)
    game.run('new Monster(name = "Grub", health = 3, gold = 900)')
    game.run("Grub.health = 1")
    copied = rules.new_game(seed=1)
    copied.add(game.entity("Grub").sheet())
    for each in (rules.restore(game.save()), copied):
        assert each.run("[Grub.health, initial(Grub.health), Grub.gold]").value == [1, 3, 900]


def test_a_sheet_is_held_to_its_own_kind_s_range(rules):
    game = rules.new_game(seed=1)
    assert game.add({"kind": "Monster", "might": 9}).name == "Monster"
    with pytest.raises(RulewrightError, match="from 0 to 5"):
        game.add({"kind": "Creature", "might": 9})
    with pytest.raises(RulewrightError, match="at least 0"):
        game.add({"kind": "Creature", "gold": -1})


@pytest.mark.parametrize("name", ["", "gm", "a\\nb"])
def test_a_rule_cannot_give_an_unfit_name(rules, name):
    with pytest.raises(RulewrightError, match="cannot be a name"):
        rules.roll(f'new Creature(name = "{name}")')


def test_a_count_that_is_a_name_needs_brackets(rules):
    with pytest.raises(RulewrightError) as caught:
        rules.roll("new many Ogre")
    assert caught.value.hint == "Write `(many)`."
