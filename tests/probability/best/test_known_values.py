"""Best play against values from separate solvers, and in the corners that trap a careless one."""

from fractions import Fraction
from pathlib import Path

import pytest

import rulewright
from rulewright import LimitError, Limits, Refused, RulewrightError
from rulewright.probability.best import solving

EXAMPLES = Path(__file__).parents[2] / "examples" / "best"
CAST = """
enum Move: wait, punch "Punch", kick "Kick"
kind Player:
  track hp "Health": 0..9 = 9
  secret stat code = 0
kind Beast is Player:
  stat teeth = 1
preset Ann "Annie" is Player
preset Bob is Player
preset Wolf is Beast
"""


def example(name, **options):
    return rulewright.load(EXAMPLES / f"{name}.rules", options=options)


def best(body, gives="int", players=("Ann",), more="", limits=None, **others):
    lines = "\n".join(f"  {line}" for line in body.strip("\n").splitlines())
    text = f"{CAST}{more}\naction go(a: Player, b: Player) -> {gives}:\n{lines}\n"
    rules = rulewright.loads(text, limits=limits or Limits())
    return rules.best("go(Ann, Bob)", players=players, **others)


def exactly(found):
    assert found.low == found.high == found.value
    return found.value


@pytest.mark.parametrize(
    ("name", "options", "query", "sides", "value"),
    [
        ("pig", {"goal": 10}, "game(Ann, Bob)", {"opponents": ["Bob"]}, "7776/10961"),
        ("pig", {"goal": 25}, "game(Ann, Bob)", {"opponents": ["Bob"]}, "13060694016/22207938913"),
        ("pig", {"goal": 25}, "game(Ann, Bob)", {}, 0.6905158657),
        ("yahtzee", {}, "large_straight(Ann)", {}, "319695199/1224440064"),
        ("stopping", {}, "keep_or_reroll(Ann, d6, 3)", {}, "14/3"),
        ("stopping", {}, "keep_or_reroll(Ann, d20, 10)", {}, "17713083/1000000"),
        ("stopping", {}, "secretary(Ann, 10)", {}, "3349/8400"),
        ("stopping", {}, "secretary(Ann, 100)", {}, 0.3710427787),
        ("stopping", {}, "dither(Ann)", {}, "1/2"),
        ("threes", {}, "threes(Ann, 5)", {"least": True}, "504205555/80621568"),
    ],
)
def test_known_values(name, options, query, sides, value):
    found = example(name, **options).best(query, players=["Ann"], **sides)
    assert abs(exactly(found) - Fraction(value)) <= (0 if isinstance(value, str) else 1e-10)
    assert not found.sees_secrets


def test_a_duel_with_triggers_and_the_fallen():
    found = example("jdr-wound-duel").best("duel(Knight, Assassin)", players=["Knight"])
    assert abs(found.low - Fraction(0.5824713719)) < 1e-10
    assert abs(found.default - Fraction(0.5269221135)) < 1e-10
    assert found.mistakes[0].prompt == "Wound which trait of Assassin?"


def test_the_fewest_turns_equal_a_recurrence():
    goal, turns = 12, {}
    for score in reversed(range(goal)):
        turns[score] = 1.0
        for _ in range(60):
            held = dict.fromkeys(range(goal - score, goal + 7), 0)
            for points in reversed(range(goal - score)):
                rolled = (turns[score] + sum(held[points + face] for face in range(2, 7))) / 6
                held[points] = min(rolled, turns[score + points]) if points else rolled
            turns[score] = 1 + held[0]
    found = example("pig", goal=goal).best("turns_needed(Ann)", players=["Ann"], least=True)
    assert exactly(found) == pytest.approx(turns[0], abs=1e-12)


WAITING = """
while choose from [true, false] by a "Wait?":
  say "waiting"
"""


def test_waiting_for_ever_gives_a_mean_nothing():
    assert exactly(best(WAITING + "return -(roll d6)")) == Fraction(-7, 2)
    found = best(WAITING + "return roll d6", least=True)
    assert (exactly(found), found.default) == (Fraction(7, 2), None)


def test_waiting_for_ever_counts_as_false():
    found = best(WAITING + "return roll d2 == 1", "bool")
    assert (exactly(found), found.default) == (Fraction(1, 2), 0)
    assert exactly(best(WAITING + "return roll d2 == 1", "bool", least=True)) == 0


COUNTING = """
let n = 0
while choose from [false, true] by a "More?":
  n += 1
return 10 - 2 * n
"""


def test_defaults_that_run_on_do_not_hold_up_the_answer(monkeypatch):
    monkeypatch.setattr(solving, "_FIRST_LOOK", 100)
    body = COUNTING.replace("false, true", "true, false").replace("10 - 2 * n", "n > 2")
    found = best(body, "bool", limits=Limits(odds_states=500))
    assert (found.value, found.default) == (pytest.approx(1), None)


def test_a_count_that_can_grow_for_ever():
    assert exactly(best(COUNTING)) == 10
    with pytest.raises(RulewrightError, match="no bound"):
        best(COUNTING, least=True)


def test_it_is_up_to_whoever_can_stall_to_end_play():
    body = "let n = choose from 1..2 by b" + WAITING + "return n"
    assert exactly(best(body, players=["Bob"], opponents=["Ann"])) == 2
    body = WAITING.replace("by a", "by b") + WAITING + "return 1"
    with pytest.raises(RulewrightError, match="may go on for ever"):
        best(body, players=["Bob"], opponents=["Ann"])


def test_a_count_beside_a_pool_of_dice():
    body = """
let rolls = 0
while true:
  rolls += 1
  let size = choose from 1..3 by a
  if count((roll (size)d6).dice where it == 6) == 1:
    return rolls
"""
    assert exactly(best(body, least=True)) == Fraction(216, 75)


def test_a_pot_with_no_end_has_close_bounds(monkeypatch):
    monkeypatch.setattr(solving, "_FIRST_LOOK", 400)
    body = """
let pot = 0
while choose from [true, false] by a:
  let face = roll d6
  if face == 1:
    return 0
  pot += face
return pot
"""
    found = best(body)
    worths = {pot: Fraction(pot) for pot in range(20, 26)}
    for pot in reversed(range(20)):
        worths[pot] = sum(worths[pot + face] for face in range(2, 7)) / 6
    assert found.low <= worths[0] <= found.high <= found.low + Fraction(1, 10**9)


def test_exploding_dice_give_close_bounds():
    body = "let n = roll d6!\nif choose from [true, false] by a:\n  n = roll d6!\nreturn n >= 8"
    found, once = best(body, "bool"), Fraction(5, 36)
    assert found.low <= once + (1 - once) * once <= found.high <= found.low + Fraction(1, 10**10)


def test_a_mean_of_exploding_dice_has_sure_bounds():
    found = best("let n = roll d6!\nif choose from [true, false] by a:\n  n = roll d6!\nreturn n")
    mean = Fraction(21, 5)
    value = (4 * mean + 5 + (6 + mean)) / 6
    assert found.low <= value <= found.high <= found.low + Fraction(1, 10**9)


def test_a_mean_leaves_refusals_out():
    body = "let n = roll d6\nrequire n >= (choose from [1, 5] by a)\nreturn n"
    assert exactly(best(body)) == 6 - Fraction(1, 2)
    with pytest.raises(Refused):
        best("require (choose from [1, 2] by a) > 2\nreturn 1")


def test_the_order_of_a_chosen_list_is_chosen_too():
    assert exactly(best("let l = choose 2 from [1, 2, 3] by a\nreturn l[1] - l[2]")) == 2
    assert exactly(best("return sum(choose 0..9 from 1..12 by a)")) == 72


def test_a_rule_that_calls_itself():
    more = """
function again(a: Player) -> int:
  let n = roll d6
  if n == 1 or (choose from [true, false] by a):
    return n
  return again(a)
"""
    assert exactly(best("return again(a)", more=more)) == 4


def test_an_error_after_some_answer_is_reported():
    with pytest.raises(RulewrightError, match="after some answers"):
        best("return [1, 2][choose from 1..3 by a]")


PACK = """
let total = choose from [0, 1000]
for wolf in [new Wolf, new Wolf]:
  total = 2 * total + (choose from [1, 0, 2] by wolf)
return total
"""


@pytest.mark.parametrize(
    ("players", "opponents", "value"),
    [
        (["gm"], [], 4003),
        (["Wolf"], [], 6),
        (["Wolf_2"], [], 4),
        (["Wolf", "gm"], ["Wolf 2"], 4004),
        (["Player"], ["Beast"], 0),
    ],
)
def test_a_name_stands_for_an_entity_its_copies_or_its_kind(players, opponents, value):
    assert exactly(best(PACK, players=players, opponents=opponents)) == value


def test_names_that_are_wrong_or_never_asked():
    assert best(PACK, players=["Ann", "Wolf"]).unasked == ["Ann"]
    for players, message in ((["Anne"], "Ann"), ("Ann", "list of names"), ([], "someone")):
        with pytest.raises(RulewrightError, match=message):
            best(PACK, players=players)
    with pytest.raises(RulewrightError, match="both sides"):
        best(PACK, opponents=["Ann"])
    with pytest.raises(RulewrightError, match="true, false or a number"):
        best("return a", "Player")


GUESS = 'return (choose from 1..3 by a "Which?") == '


@pytest.mark.parametrize(
    ("body", "sees"),
    [
        ("b.code = roll d3\n" + GUESS + "b.code", True),
        ("let n = roll d3\nb.code = n\n" + GUESS + "n", True),
        (
            "let n = 0\nsecretly to b:\n  n = choose from 1..3 by b default roll d3\n"
            + GUESS
            + "n",
            True,
        ),
        ("b.code = roll d2\nif b.code == 1:\n  " + GUESS + "1\n" + GUESS + "2", True),
        ("b.code = roll d3\n" + WAITING + GUESS + "b.code", True),
        ("a.code = roll d3\n" + GUESS + "a.code", False),
        ("let n = 0\nsecretly to a:\n  n = roll d3\n" + GUESS + "n", False),
        ("b.code = roll d3\nlet n = roll d3\n" + GUESS + "n and b.code > 1", False),
    ],
)
def test_secrets(body, sees):
    assert best(body, "bool").sees_secrets == sees


def test_the_prize_behind_three_doors_is_a_secret():
    found = example("stopping").best("three_doors(Ann)", players=["Ann"])
    assert (found.high, found.default, found.sees_secrets) == (1, Fraction(1, 3), True)


def test_the_faces_of_symbol_dice_are_seen():
    more = "enum Mark: hit\ndice Omens of Mark:\n  omen: hit, 2 * hit, blank, blank, blank, hit\n"
    body = """
let faces = roll 3 * omen
faces = reroll(faces, choose 0..2 from faces by a)
return count(faces, hit) >= 3
"""
    found = best(body, "bool", more=more)
    assert (exactly(found), found.default) == (Fraction(91, 144), Fraction(1, 3))
    assert found.mistakes[0].situation.endswith("] on offer")


def test_mistakes_that_differ_only_in_a_number_are_one():
    (mistake,) = best("a.hp = roll d6\nreturn (choose from 0..1 by a) + a.hp").mistakes
    assert (mistake.situation, mistake.met) == ("Annie: Health 1 to 6", 1)


def test_mistakes_and_options_never_worth_taking():
    body = """
a.hp = roll d2
let move = choose from Move by a "Do what?" default punch
return 0 if move == wait else 3 if move == punch else 2 * a.hp
"""
    found = best(body)
    (mistake,) = found.mistakes
    assert (mistake.who, mistake.situation) == ("Annie", "Annie: Health 2")
    assert (mistake.default, mistake.better, mistake.loss, mistake.met) == ("Punch", "Kick", 1, 0.5)
    assert found.value - found.default == mistake.loss * mistake.met
    assert [(never.prompt, never.options) for never in found.never_best] == [
        ("Do what?", ("wait",))
    ]


LUCKY = """
action test_of(who: Player) -> bool:
  return roll d4 == 4
ability lucky "Lucky" for Player:
  trigger after test_of when who == self and not result
  optional
  effect:
    redo
ability tall for Player
override preset Ann is Player:
  has tall, lucky
"""


def test_what_abilities_are_worth():
    rules = rulewright.loads(
        CAST.replace('preset Ann "Annie" is Player', "") + LUCKY.replace("override ", "")
    )
    found = rules.best("test_of(Ann)", players=["Ann"])
    assert exactly(found) == Fraction(7, 16)
    assert [(each.ability, each.worth) for each in found.abilities] == [
        ("Lucky", 3 / 16),
        ("tall", 0),
    ]


def test_a_limit_leaves_sure_bounds():
    rules = rulewright.load(
        EXAMPLES / "pig.rules", options={"goal": 25}, limits=Limits(odds_states=500)
    )
    with pytest.raises(LimitError) as raised:
        rules.best("game(Ann, Bob)", players=["Ann"], opponents=["Bob"])
    partial = raised.value.partial
    assert 0 < partial.low < Fraction(13060694016, 22207938913) < partial.high < 1
    assert partial.value is None
    assert "Ann's `score`" in raised.value.message
