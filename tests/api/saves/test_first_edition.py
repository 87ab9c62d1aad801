"""What was played under a bundled game's first edition goes on, or replays, as it did."""

import json

import pytest

import rulewright
from rulewright import resources

HOUSE_RULE = "\npreset Squire is Hero\n"


@pytest.fixture(scope="module")
def first():
    kept = resources.first_edition(resources.bundled_rulesets()["jdr-express"].resolve())
    return rulewright.loads(kept.read_text(encoding="utf-8") + HOUSE_RULE)


@pytest.fixture(scope="module")
def today():
    return rulewright.loads('use "jdr-express"' + HOUSE_RULE, language="fr")


def mental_fight(rules, faces):
    """The mage strikes. The first edition adds her Physique of 2, and today's her Mental of 5."""
    game = rules.new_game(seed=1, log=True)
    mage, captain = game.add("Mage"), game.add("Capitaine")
    game.add("Squire")
    with game.dice([6, 6, 1, 1]):
        game.do("begin_fight", heroes=[mage], foes=[captain], trait="mental")
    game.do("take_turn", fighter=mage)
    with game.dice(faces):
        game.answer("strike")
    return game


def reopened(rules, game, how):
    return rules.restore(game.save()) if how == "save" else rules.replay(game.log())


@pytest.mark.parametrize("how", ["save", "log"])
def test_a_waiting_step_ends_under_its_own_rules_and_the_next_is_todays(first, today, how):
    game = reopened(today, reopened(today, mental_fight(first, [4, 5]), how), how)
    assert game.view("gm")["question"]["options"] == ["mental", "physique", "social"]
    with pytest.raises(rulewright.RulewrightError):
        game.answer("luck")
    assert game.answer("social").events
    assert (game.question, game.entity("Capitaine")["social"]) == (None, 3)

    game.run("grant paralysed to Mage")
    assert game.why_not("attack", attacker="Mage", target="Capitaine")
    assert today.replay(game.log()).save() == game.save()
    game.undo()
    game.undo()
    assert game.entity("Capitaine")["social"] == 4


def test_todays_waiting_step_is_not_taken_for_the_first_editions(today):
    game = reopened(today, mental_fight(today, [4, 5]), "save")
    game.answer("social")
    assert game.entity("Capitaine")["social"] == 2


def test_a_waiting_step_can_be_undone(first, today):
    game = reopened(today, mental_fight(first, [4, 5]), "save")
    game.undo()
    assert "small_wonder" in game.do("take_turn", fighter="Mage").question.options
    game.answer("wait")
    assert game.question is None


def test_a_log_may_hold_a_move_that_is_refused_today(first, today):
    game = first.new_game(seed=1, log=True)
    game.add("Knight"), game.add("Capitaine")
    game.run("grant paralysed to Knight")
    with game.dice([6, 6]):
        game.do("attack", attacker="Knight", target="Capitaine")
    assert today.replay(game.log()).entity("Capitaine").has("taken_out")


def test_a_log_with_no_edition_is_todays_if_only_those_rules_fit_it(today):
    log = json.loads(mental_fight(today, [3, 3]).log())
    for step in [*log["steps"], log["waiting"]]:
        del step["edition"]
    assert today.replay(json.dumps(log)).question.who == "Mage"
