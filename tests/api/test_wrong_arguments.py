"""Whatever a host passes, the error is a `RulewrightError`."""

from contextlib import suppress
from dataclasses import fields
from fractions import Fraction

import pytest

import rulewright
from rulewright import Limits, RulewrightError

TEXT = """
option bonus = 1
enum Outcome: raté, réussi
record Card:
  rank: int
kind Orc:
  stat card: Card = Card(1)
  track health: 0..5 = 5
preset Grunt is Orc:
  health = 4
action hit(orc: Orc) -> int:
  orc.health -= 1
  return orc.health
"""
RULES = rulewright.loads(TEXT)
HUGE, ENDLESS = 10**5000, []
ENDLESS.append(ENDLESS)
ODD = [None, True, 1.5, HUGE, [HUGE], Fraction(HUGE, 3), {HUGE: 1}, "\ud800", "\0", b"x", ENDLESS]


def with_dice(game, faces):
    with game.dice(faces):
        game.run("1d6")


CALLS = {
    "limits": lambda game, x: rulewright.load("sharp", limits=x),
    "limits of text": lambda game, x: rulewright.loads("", limits=x),
    "limits of dice": lambda game, x: rulewright.roll("1d6", limits=x),
    "option": lambda game, x: rulewright.loads("option n = 1", options={"n": x}).new_game().save(),
    "faces": lambda game, x: rulewright.roll("1d6", dice=x),
    "faces in a game": with_dice,
    "seed": lambda game, x: RULES.new_game(seed=x),
    "progress": lambda game, x: rulewright.simulate("1d6", 2, jobs=1, progress=x),
    "progress of odds": lambda game, x: rulewright.dice("1d6").odds(progress=x),
    "interval": lambda game, x: rulewright.simulate("1d6", 2, jobs=1).interval(x),
    "confidence": lambda game, x: rulewright.simulate("1d6", 2, jobs=1).interval(1, x),
    "at_least": lambda game, x: RULES.odds("réussi").at_least(x),
    "viewer": lambda game, x: game.latest.seen_by(x),
    "kind": lambda game, x: game.add({"kind": x}),
    "current": lambda game, x: game.add({"current": x}),
    "record": lambda game, x: game.add({"card": x}),
    "field": lambda game, x: game.add({"health": x}),
}


@pytest.mark.parametrize("call", CALLS)
def test_an_odd_argument_never_gives_a_python_error(call):
    for value in ODD:
        with suppress(RulewrightError):
            CALLS[call](RULES.new_game(), value)


@pytest.mark.parametrize("root", [1, b"x", "a\0b", "\ud800", []], ids=ascii)
def test_a_root_is_a_path(examples, root):
    with pytest.raises(RulewrightError, match="`root` must be a folder's path"):
        rulewright.load(examples / "lantern.rules", root=root)


def test_each_limit_is_a_number_above_zero():
    for field in fields(Limits):
        for value in (None, "100", True, 0, -1, float("nan"), 10**30, []):
            with pytest.raises(RulewrightError, match=f"`Limits.{field.name}` must be"):
                rulewright.odds("1d6", limits=Limits(**{field.name: value}))
    with pytest.raises(RulewrightError, match="must be a whole number"):
        rulewright.loads("", limits=Limits(steps=1.5))
    assert rulewright.odds("1d2", limits=Limits(odds_seconds=9.5)).mean == Fraction(3, 2)


@pytest.mark.parametrize(
    ("query", "outcome", "slip"),
    [
        ("réussi", "re\u0301ussi", "reussi"),
        ("[réussi]", ["réussi"], ["reussi"]),
        ("1", 1, "1"),
        ("1", 1, True),
        ("1 > 0", True, 1),
        ("1/10", Fraction(1, 10), 0.1),
        ("Card(2)", {"rank": 2}, {"rnak": 2}),
    ],
)
def test_an_interval_is_of_a_possible_outcome(query, outcome, slip):
    simulation = RULES.simulate(query, 100, jobs=1)
    assert simulation.interval(outcome) == pytest.approx((0.963, 1), abs=0.001)
    with pytest.raises(RulewrightError, match="cannot be an outcome"):
        simulation.interval(slip)


def test_a_label_that_never_came_up_has_an_interval():
    simulation = RULES.simulate("réussi", 100, jobs=1)
    assert simulation.interval("raté") == pytest.approx((0, 0.037), abs=0.001)


def test_odds_in_a_game_invent_nobody():
    game = RULES.new_game()

    def refusal():
        with pytest.raises(RulewrightError) as caught:
            game.odds("hit(Grunt)")
        assert "`new Grunt`" in caught.value.hint
        assert game.odds("hit(new Grunt)").outcomes == {3: 1}
        return caught.value.message

    assert refusal() == "nobody in this game is called `Grunt`"
    game.correct(game.add("Grunt"), "health", 2)
    assert game.odds("hit(Grunt)").outcomes == {1: 1}
    game.remove("Grunt")
    assert refusal() == "Grunt has left the game"
