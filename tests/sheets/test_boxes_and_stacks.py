import json

import pytest

import rulewright
from rulewright import RulewrightError

TEXT = """
kind Hero:
  stat might: 1..5 = 1
  derived guard = 5
  track health: 0..guard = maximum(health)
  track strain: boxes [1, 2, 3]
  track stress: boxes [n for n in 1..might]
kind Mage is Hero:
  track mana: 0..3 = 3
  has tough

condition tough for Hero:
  stacks
  modifies guard by 2
condition dazed for Hero:
  modifies guard by -1
"""
RULES = rulewright.loads(TEXT)
IMPOSSIBLE = [{}, {"ticked": [3]}, {"free": [9, 9]}, {"free": [1, 2], "ticked": [3, 3]}, [1, 2]]


@pytest.mark.parametrize("boxes", IMPOSSIBLE, ids=str)
def test_a_row_keeps_its_boxes(boxes, problems):
    game = RULES.new_game()
    sheet = {"name": "Ada", "kind": "Hero", "current": {"strain": boxes}}
    ((code, _),) = problems("ada.json", json.dumps(sheet), rules=RULES)
    assert code == ("sheet-range" if boxes else "sheet-value")
    with pytest.raises(RulewrightError, match="boxes"):
        game.add(sheet)
    hero = game.add("Hero")
    with pytest.raises(RulewrightError, match="boxes"):
        game.correct(hero, "strain", boxes)
    assert hero["strain"] == {"free": [1, 2, 3], "ticked": []}


def test_the_hint_completes_a_row():
    game, whole = RULES.new_game(), {"free": [1, 2], "ticked": [3]}
    hero = game.add("Hero")
    with pytest.raises(RulewrightError) as caught:
        game.correct(hero, "strain", {"ticked": [3]})
    assert json.dumps(whole) in caught.value.hint
    game.correct(hero, "strain", whole)
    assert RULES.new_game().add(hero.sheet())["strain"] == whole


@pytest.mark.parametrize(
    ("statements", "field", "free"),
    [
        (["new Hero(strain = [4, 4])"], "strain", [4, 4]),
        (["new Hero", "Hero.might = 3"], "stress", [1]),
        (["new Hero", "Hero.might = 3", "reset Hero.stress"], "stress", [1, 2, 3]),
        (["new Hero", "Hero.might = 2", "reset Hero.stress", "Hero.might = 4"], "stress", [1, 2]),
    ],
)
def test_boxes_that_play_has_resized_come_back(statements, field, free):
    game = RULES.new_game()
    for statement in statements:
        game.run(statement)
    assert RULES.new_game().add(game.entity("Hero").sheet())[field]["free"] == free


@pytest.mark.parametrize(("kind", "stacks"), [("Hero", 2), ("Mage", 3)])
def test_a_sheet_keeps_stacks(kind, stacks, problems):
    game = RULES.new_game()
    ada = game.add(kind, name="Ada")
    for statement in ("grant tough to Ada", "grant tough to Ada", "Ada.health = 99"):
        game.run(statement)
    sheet = ada.sheet()
    assert sheet["has"] == ["tough"] * stacks
    assert not problems("ada.json", json.dumps(sheet), rules=RULES)
    other = RULES.new_game(log=True)
    other.add(sheet)
    for copy in (other.entity("Ada"), RULES.replay(other.log()).entity("Ada")):
        assert (copy["guard"], copy["health"]) == (5 + 2 * stacks,) * 2
        assert copy.sheet() == sheet


def test_only_what_stacks_counts_twice():
    assert RULES.new_game().add({"kind": "Hero", "has": ["dazed", "dazed"]})["guard"] == 4


def test_a_query_says_that_it_leaves_stacks_out(cli, write):
    sheet = write("ada.json", '{"name": "Ada", "kind": "Hero", "has": ["tough", "tough"]}')
    run = cli("roll", "-r", write("game.rules", TEXT), "--sheet", sheet, "Ada.guard")
    assert "Ada holds `tough` once here, not 2 times" in run.err


@pytest.mark.parametrize("empty", ["", "-"])
def test_an_empty_cell_does_not_give_a_row_its_kind(empty, read):
    characters, found = read("a.csv", f"name,might,mana\nWolf,2,{empty}\nMerlin,1,2\n", rules=RULES)
    assert characters == {"Merlin": {"kind": "Mage", "might": 1, "mana": 2}}
    assert [problem.message for problem in found] == ["row 2: this could be a `Hero` or a `Mage`"]
