"""Slicing, tracing, forgetting and drawn orders change no odds, no refusal and no error."""

import random
from fractions import Fraction

import pytest

import rulewright
from rulewright.ir.planning import plans
from rulewright.probability import calls, exploring

FRAME = """
periods turn < round < fight
enum Side: left, right
stat order: list of Unit
track blows: 0..3 = 0
kind Unit:
  stat side: Side = left
  stat speed: 1..3 = {speed}
  track hp: 0..2 = 2
  track nerve: 0..1 = 1
  track scars: 0..2 = 0
preset A is Unit:
  hp = 1
  has rage
preset B is Unit:
  hp = 1
preset C is Unit:
  side = right
condition out for Unit
condition dazed for Unit
ability rage for Unit:
  trigger before hit when who == self
  uses 1 per fight
  effect:
    bonus += 1
function up(who: Unit) -> bool:
  return min(who.hp, who.nerve) > 0 and not (who has out)
function living(side: Side) -> list of Unit:
  return order where it.side == side and {test}
action quickness(who: Unit) -> int:
  {quickness}
  return roll d2 + who.speed
action hit(who: Unit, target: Unit, bonus: int = 0):
  let blow = roll d3 + bonus
  blows += 1
  if blow == 2:
    target.hp -= 1
  else if blow > 2:
    {heavy}
  {after}
action act(who: Unit):
  let foes = living(right if who.side == left else left)
  if any(foes):
    hit(who, {target})
action play_round():
  during round:
    for who in {turns}:
      {guard}
      act(who)
action fight(all_of: list of Unit) -> Side:
  order = {initiative}
  while any(living(left)) and any(living(right)):
    play_round()
    {between}
  {ending}
  return left if any(living(left)) else right
"""
PARTS = {
    "speed": ["1", "1", "1", "roll d2"],
    "quickness": ["let x = 0", "who.scars += 1", "require roll d4 > 1 or who.side == left"],
    "heavy": [
        "grant out to target",
        "target.nerve -= 1",
        "target.hp -= 2",
        "target.scars += 1\n    target.hp -= 1",
    ],
    "after": [
        "let y = 0",
        "let y = roll d2",
        "grant dazed to target until end of next turn",
        "who.scars += 1",
        "require blows < 3 or blow > 1 or who.scars > 0",
        "let y = 1 / (2 - target.scars)",
        "if blow == 1 and order[1].scars > 0:\n    target.hp -= 1",
    ],
    "target": ["foes[1]", "last(foes)", "first(foes sorted by it.hp)", "pick(foes)"],
    "turns": ["order", "order", "reversed(order)", "all Unit", "order where up(it)"],
    "initiative": [
        "all_of sorted by quickness(it) descending",
        "all_of sorted by roll d2",
        "shuffled(all_of)",
        "all_of",
    ],
    "between": [
        "let z = 0",
        "let z = 0",
        "if order[1].hp == 0 and order[1].scars == 0:\n      order[1].hp += 1\n"
        "      order[1].scars += 1",
        "order = reversed(order)",
        "if sum([it.nerve for it in order]) < 3:\n      last(order).hp -= 1",
        "for who in order:\n      if who has dazed:\n        who.scars += 1",
    ],
    "ending": ["let w = 0", "end fight", "require order[1].scars < 2"],
}
GUARDS = [
    ("up(it)", "if not up(who):\n        continue"),
    (
        "up(it)",
        "if not any(living(right)):\n        break\n      if not up(who):\n        continue",
    ),
    ("it.hp > 0", "if who.hp <= 0:\n        continue"),
    ("up(it)", "if who.hp == 0:\n        continue"),
    ("up(it)", "if not up(who):\n        blows += 1\n        continue"),
]
QUERIES = [
    "fight([A, B, C])",
    "[fight([A, B, C]) == left, A.scars > 0, C.hp > 1]",
    "[fight([C, A, B]) == left, blows > 2]",
    "[fight([A, B, C]) == left, order[1] == A, uses_left(A, rage) > 0]",
    "[fight([A, C]), fight([B, C, A])]",
]


def generated(seed):
    choose = random.Random(seed).choice
    test, guard = choose(GUARDS)
    parts = {name: choose(options) for name, options in PARTS.items()}
    return FRAME.format(test=test, guard=guard, **parts), choose(QUERIES)


def result(text, query):
    rules = rulewright.loads(text)
    try:
        odds = rules.odds(query)
    except rulewright.RulewrightError as error:
        assert not isinstance(error, rulewright.CheckError), error
        return error.code, error.message
    return odds.outcomes, odds.refused, sorted(odds.refusals), odds.remainder


@pytest.mark.parametrize("seed", range(16))
def test_a_fight_has_the_odds_that_brute_force_finds(seed, monkeypatch):
    text, query = generated(seed)
    monkeypatch.setattr(calls, "_WARM_UP", 0)
    monkeypatch.setattr(exploring, "_MOST_ENDS", 1)
    found = result(text, query)
    monkeypatch.setattr(plans, "STEPS", [])
    monkeypatch.setattr(exploring, "_MOST_ENDS", 10**9)
    assert found == result(text, query)


def within(states, text):
    return rulewright.loads(text, limits=rulewright.Limits(odds_states=states))


def test_two_against_two_needs_few_states():
    rules = within(2000, 'use "jdr-express"')
    odds = rules.odds("fight([Duellist, Knight], [Assassin, Capitaine]) == party")
    assert round(float(odds.mean), 10) == 0.6356344081


def test_unread_rolled_stats_are_not_followed():
    stats = "".join(
        f"  stat {name}: 3..18 = roll 3d6\n" for name in ("str", "a", "b", "c", "e", "f")
    )
    assert within(100, f"kind Hero:\n{stats}").odds("(new Hero).str >= 15").mean == Fraction(5, 54)


def test_an_unread_stat_that_may_be_out_of_range_still_refuses():
    text = "kind Hero:\n  stat a: 1..5 = roll d6\n  stat b: 1..3 = roll d4\n  stat c = roll d2\n"
    odds = within(100, text).odds("(new Hero).c")
    assert odds.refused == 1 - Fraction(5, 6) * Fraction(3, 4)
    assert sorted(odds.refusals) == [
        "Hero's a must be from 1 to 5, not 6",
        "Hero's b must be from 1 to 3, not 4",
    ]


def test_unread_counters_do_not_keep_a_loop_from_closing():
    text = "stat rounds = 0\naction f() -> int:\n  let misses = 0\n  while roll d6 < 6:\n"
    odds = within(20, text + "    rounds += 1\n    misses += roll d4\n  return 1").odds("f()")
    assert (odds.outcomes, odds.remainder) == ({1: 1}, 0)


def test_an_order_by_a_rolled_key_is_one_draw():
    odds = within(5000, "").odds("first(1..6 sorted by roll d20 descending)")
    wins = sum(Fraction((face - 1) ** 5, 20**6) for face in range(1, 21))
    assert odds.outcomes[6] == wins


def test_a_recursion_is_followed_as_deep_as_play_allows():
    rules = rulewright.loads("table loot on d2 -> int:\n  1: 1\n  2: (roll loot) + 1\n")
    assert len(rules.query("roll loot").odds(tolerance=Fraction(1, 10**29)).outcomes) > 96


@pytest.mark.parametrize("deck", ["", "action back():\n  discard 1 to omens\n"])
@pytest.mark.parametrize(
    "ending",
    ["1", "count(omens.cards)", "sum(omens.cards)", "draw omens"],
)
def test_unread_cards_still_run_out(deck, ending, monkeypatch):
    text = f"deck omens: [1, 1, 2, 3, 4]\n{deck}"
    text += "action f() -> int:\n  repeat roll d6 times:\n    let card = draw omens\n"
    found = result(text := f"{text}  return {ending}\n", "f()")
    monkeypatch.setattr(plans, "STEPS", [])
    assert found == result(text, "f()")
    assert (found[1] >= Fraction(1, 6)) == bool(deck)


def test_unread_cards_are_not_followed():
    text = (
        'deck omens: 1..40\naction f() -> int:\n  repeat roll d20 times:\n    say "{draw omens}"\n'
    )
    assert within(100, text + "  return count(omens.cards)").odds("f()").mean == Fraction(59, 2)


def test_rounds_in_which_nobody_rolls_are_seen_never_to_end():
    text = """
kind Unit:
  track hp: 0..1 = 1
  track arrows: 0..1 = 1
action play_round(units: list of Unit):
  for unit in units:
    if unit.hp > 0 and unit.arrows > 0:
      unit.arrows -= 1
      first(units - [unit]).hp -= roll d2 - 1
action fight(units: list of Unit):
  while count(units where it.hp > 0) > 1:
    play_round(units)
"""
    found = result(text, "fight([new Unit, new Unit])")
    assert found == ("endless", "this never ends, with chance 1/4 (25%)")


def test_rolls_may_follow_a_fight_whose_fields_are_forgotten(monkeypatch):
    parts = {name: options[0] for name, options in PARTS.items()}
    parts["ending"] = (
        "for who in order:\n    blows = roll d3\n  return left if blows > 1 else right"
    )
    test, guard = GUARDS[0]
    found = result(FRAME.format(test=test, guard=guard, **parts), "fight([A, B, C])")
    assert found[0] == {"left": Fraction(2, 3), "right": Fraction(1, 3)}
