"""Durations, changed grants and conferred abilities, as a host sees them."""

import json

import pytest

import rulewright

TEXT = """
periods turn < round
record Item:
  name: text
  power: ability or none = none
  bonus: int = 0
kind Hero:
  stat max_health = 5
  track health: 0..max_health = max_health
  stat pack: list of Item
  secret stat pocket: list of Item
  gets item.power(item.bonus) for item in pack
  gets cursed when any(pocket)
preset Ida is Hero:
  pack = [Item("Amulet", hale, 2)]
preset Bo is Hero
ability hale(bonus: int) for Hero:
  modifies max_health by bonus
condition cursed for Hero
condition blessed for Hero
condition afraid(level: int) for Hero:
  trigger end of turn
  effect:
    level = 1
"""
RULES = rulewright.loads(TEXT)
OPEN = rulewright.loads(TEXT.replace("secret stat", "stat"))


def started(rules=RULES):
    game = rules.new_game(seed=1)
    game.add("Ida"), game.add("Bo")
    return game


def held(game, viewer="gm"):
    ida = game.view(viewer)["entities"][0]
    return [(g["name"], g["arguments"], g["until"]) for g in ida["abilities"]]


def test_the_time_left_is_shown_saved_and_undone():
    game = started()
    game.run("grant blessed to Ida for 3 turns of Bo")
    game.run("end turn of Bo")
    game = RULES.restore(game.save())
    assert held(game)[-1] == ("blessed", {}, ["2 turns of Bo have ended"])
    game.run("end turn of Bo")
    assert held(game)[-1] == ("blessed", {}, ["1 turn of Bo has ended"])
    game.undo(), game.undo()
    assert held(game)[-1] == ("blessed", {}, ["3 turns of Bo have ended"])


def test_grants_that_have_become_alike_are_told_and_saved_apart():
    game = started()
    game.run("grant afraid(2) to Ida")
    game.run("grant afraid(3) to Ida for 1 round")
    events = [e for e in game.run("end turn of Ida").events if e.kind == "amend"]
    assert [e.text for e in events] == ["Ida now has afraid(1)"] * 2
    assert held(RULES.restore(game.save())) == held(game)


def test_what_is_conferred_is_worked_out_again_from_a_save():
    game = started()
    saved = game.save()
    assert "has" not in json.loads(saved)["position"]["entities"][0]
    assert held(RULES.restore(saved)) == [("hale", {"bonus": 2}, [])]
    assert RULES.restore(saved).run("Ida.health").value == 7
    events = [event.text for event in game.run("Ida.pack[1].bonus = 1").events]
    assert events[0] == "Ida's pack[1].bonus: 2 -> 1"
    assert events[1:] == ["Ida loses hale", "Ida gains hale(1)", "Ida's health: 7 -> 6"]


def test_a_sheet_names_the_ability_and_does_not_hold_it():
    sheet = OPEN.new_game(seed=1).add("Ida").sheet()
    assert "has" not in sheet
    assert OPEN.new_game().add(sheet)["health"] == 7


def test_what_a_secret_item_gives_is_secret():
    game = started()
    result = game.run('add Item("Idol") to Ida.pocket')
    assert "Ida gains cursed" in [event.text for event in result.seen_by("Ida").events]
    assert not result.seen_by("Bo").events
    assert ("cursed", {}, []) in held(game, "Ida")
    assert ("cursed", {}, []) not in held(game, "Bo")


def test_lines_that_undo_themselves_are_an_error():
    rules = rulewright.loads(TEXT + "extend kind Hero:\n  gets blessed when not (self has blessed)")
    with pytest.raises(rulewright.RulewrightError, match="taking it away again"):
        started(rules)


def test_an_ability_that_needs_other_values_is_refused():
    rules = rulewright.loads(TEXT + "condition named(title: text) for Hero")
    with pytest.raises(rulewright.Refused, match="cannot give `named`"):
        started(rules).run("Ida.pack[1].power = named")
