"""Tout Explose over many seeds, under its options, and as a table sees it."""

from collections import Counter
from fractions import Fraction

import pytest

import rulewright

SCENE = "action_scene([Rookie, Rex])"


def load(**options):
    return rulewright.load("tout-explose", options=options)


def calls(result, action):
    return [
        event.data["arguments"]
        for event in result.events
        if event.kind == "action" and event.data["action"] == action
    ]


def test_a_scene_ends_on_every_seed_and_both_ways():
    scene = load().query(SCENE)
    assert {scene.roll(seed=seed).value for seed in range(1000)} == {True, False}


@pytest.mark.parametrize(
    ("options", "card_types"),
    [
        ({}, {"pip", "court", "ace", "joker"}),
        ({"tarot": True}, {"pip", "court", "ace", "trump"}),
        ({"with_cards": False}, set()),
    ],
)
def test_scenes_play_the_cards_of_the_chosen_pack(options, card_types):
    scene = load(**options).query(SCENE)
    played = Counter(
        call["card"]["type"]
        for seed in range(100)
        for call in calls(scene.roll(seed=seed), "play_card")
    )
    assert set(played) == card_types


def test_the_excuse_is_spent_and_the_die_is_still_rolled():
    game = load(tarot=True, hand_size=78).new_game(seed=1)
    hero = game.add("Rookie")
    for _ in range(78):
        game.do("draw_card", hero=hero)
    result = game.do("roll_stat", hero=hero, stat="bonk", card={"type": "excuse"})
    assert {"say", "roll"} <= {event.kind for event in result.events}
    assert len(hero["hand"]) == 77


def test_a_failure_stands_when_no_card_is_left_to_draw():
    game = load(hand_size=54).new_game(seed=1)
    hero = game.add("Rookie")
    for _ in range(54):
        game.do("draw_card", hero=hero)
    assert game.do("attempt", hero=hero, stat="bonk", target=999, daring=True).question
    assert game.answer([]).value is False
    assert len(hero["hand"]) == 54


def test_only_its_holder_sees_a_drawn_card():
    events = load().roll("draw_card(Rookie)", seed=1).events
    telling = [event for event in events if event.kind in ("draw", "change")]
    assert [event.secret_to for event in telling] == [("Rookie",), ("Rookie",)]


def test_abilities_can_be_left_out():
    rules = load(with_abilities=False)
    assert rules.roll("roll_stat(Rex, bonk)", dice=[2]).value == 2
    with pytest.raises(rulewright.Refused, match="without abilities"):
        rules.roll("Nova.pep_talk(Rex)")


@pytest.mark.parametrize(
    ("arguments", "chance"),
    [
        ("5", Fraction(1, 4)),
        ("10", Fraction(1, 24)),
        ("20", Fraction(3, 640)),
        ("10, advantage = true", Fraction(7, 96)),
    ],
)
def test_the_chance_of_failing_is_an_exact_fraction(arguments, chance):
    failing = load().odds(f"attempt(Rookie, bonk, {arguments})").to_json()["outcomes"][0]
    assert failing["value"] is False
    assert Fraction(failing["probability"]) == 1 - chance


def test_a_player_is_offered_only_real_moves():
    game = load().new_game()
    moves = {move.name for move in game.moves(game.add("Nova"))}
    assert moves == {"attempt", "roll_stat", "roll_with_card", "show_card", "revive", "pep_talk"}
