"""Symbol dice and percentile dice as hosts give and read them, and labels in saves and sheets."""

import json

import pytest

import rulewright
from rulewright.models import rpc
from rulewright.runtime.real_dice import symbol_spellings, typed_faces

RULES = rulewright.loads("""
enum Mark: hit "Touché", crit "Critical hit", star
dice Combat of Mark:
  red: blank, hit, hit + crit, 2 * hit, 6 + star
kind Ship:
  stat guns: list of Combat = 2 * red
  stat shown: roll of Combat
  stat blade = 2d6 [fire] + d8 [cold] + 3 [cold]
  stat last: roll = 0
preset Wing is Ship
action fire(ship: Ship) -> int:
  ship.shown = roll ship.guns
  ship.shown = reroll(ship.shown, choose 0..2 from ship.shown by ship "Reroll?")
  return count(ship.shown, hit)
action cut(ship: Ship):
  ship.last = roll ship.blade
action check() -> int:
  return roll d%
""")


@pytest.mark.parametrize(
    ("given", "face"),
    [
        ("hit", "hit"),
        ("TOUCHE", "hit"),
        ("critical hit + hit", "hit+crit"),
        (["crit", "hit"], "hit+crit"),
        ("2*h", "hit+hit"),
        ([], "blank"),
        (6, "6+star"),
    ],
)
def test_a_face_is_read_loosely(given, face):
    assert RULES.roll("red", dice=[given]).to_json()["events"][0]["faces"] == [face]


@pytest.mark.parametrize("given", ["crit", "hit+", "", "miss", 1])
def test_a_face_that_the_die_lacks_is_refused(given):
    with pytest.raises(rulewright.RulewrightError, match="`red` cannot show") as caught:
        RULES.roll("red", dice=[given])
    assert "blank, hit, hit+crit, hit+hit, 6+star" in caught.value.hint


def test_events_show_symbols():
    result = RULES.roll("2 * red", dice=["hit+crit", 6])
    event = result.to_json()["events"][0]
    assert event["text"] == "2 * red [hit+crit, 6+star] = 6, 1 hit, 1 crit, 1 star"
    assert event["symbols"] == {"hit": 1, "crit": 1, "star": 1}
    assert [die["symbols"] for die in event["terms"][0]["dice"]] == [["hit", "crit"], ["star"]]
    assert result.value[1] == {"die": "red", "symbols": ["star"], "number": 6}


def test_typed_words_become_faces():
    spellings = symbol_spellings(RULES._program)
    typed = typed_faces("hit + Critical hit blank, 2*hit 6 6+star -1", spellings)
    assert typed == ["hit+Critical hit", "blank", "2*hit", 6, "6+star", -1]
    assert typed_faces("hit miss", spellings) is None
    assert typed_faces("00 7, 70+3 +1", set()) == ["00", 7, "70+3", 1]
    assert typed_faces("hit", set()) is None


def test_faces_and_labels_survive_saves_and_sheets():
    game = RULES.new_game(seed=1)
    wing = game.add("Wing")
    with game.dice([1, 2, 8]):
        game.do("cut", ship=wing)
    with game.dice(["blank", "Touché"]):
        game.do("fire", ship=wing)
    game = RULES.restore(game.save())
    with game.dice(["2*hit"]):
        assert game.answer([{"die": "red"}]).value == 3
    assert game.run('only(Wing.last, "cold")').value == 11
    other = RULES.new_game()
    copy = other.add(game.entity("Wing").sheet())
    assert copy["blade"] == "2d6 [fire] + d8 [cold] + 3 [cold]"
    assert copy["shown"] == game.entity("Wing")["shown"]


@pytest.mark.parametrize(
    ("query", "dice", "total"),
    [
        ("d%", [70, 3], 73),
        ("d100", [0, 0], 100),
        ("d100", ["00", 7], 7),
        ("d100", [70, 0], 70),
        ("d100", ["70+3"], 73),
        ("d100 * 1000 + d6", [70, 3], 70_003),
        ("d100 * 1000 + d6", [70, 3, 4], 73_004),
        ("d100 * 1000 + d100", [70, 3, 20, 5], 73_025),
        ("d100 * 1000 + d100", [70, 20, 5], 70_025),
    ],
)
def test_a_d100_may_be_two_dice(query, dice, total):
    assert rulewright.roll(query, dice=dice).value == total


@pytest.mark.parametrize(("query", "dice"), [("d%", [73, 3]), ("2d%", [0, 7]), ("d20", [10, 3])])
def test_other_dice_are_not_paired(query, dice):
    with pytest.raises(rulewright.RulewrightError):
        rulewright.roll(query, dice=dice)


def test_a_game_pairs_dice_too():
    game = RULES.new_game()
    with game.dice([70, 3]):
        assert game.do("check").value == 73


def test_the_tens_die_is_shown_as_printed():
    assert rulewright.roll("2d00", dice=[0, 70]).events[0].text == "2d00 [00, 70] = 70"


def test_describe_lists_the_sides():
    dice = next(enum for enum in RULES.describe()["enums"] if enum["name"] == "Combat")
    assert dice["symbols"] == "Mark"
    assert dice["faces"]["red"][4] == {"symbols": ["star"], "number": 6}


def test_a_save_whose_rolls_have_no_terms_still_opens():
    rules = rulewright.loads("""
action weigh() -> int:
  let rolls: list of roll = [roll 2d6, roll d4 + d8, roll d20]
  let some = choose 2 from rolls
  return pick(rolls) + (choose from rolls) + sum(some) + (choose from [1, 2])
""")
    game = rules.new_game(seed=3)
    game.do("weigh")
    game.answer(list(game.question.options[1:]))
    game.answer(game.question.options[1])
    text = game.save()
    old = json.loads(text, object_hook=lambda data: {k: data[k] for k in data if k != "terms"})
    assert old != json.loads(text)
    assert rules.restore(json.dumps(old)).answer(1).value == game.answer(1).value


def test_the_protocol_takes_symbols():
    given = rpc.Roll.model_validate({"query": "3 * red", "dice": ["hit", ["hit", "crit"], 6]})
    assert RULES.roll(given.query, dice=given.dice).events[0].text.endswith("2 hit, 1 crit, 1 star")
