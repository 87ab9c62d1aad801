from collections import Counter
from random import Random

import pytest

import rulewright

CONFLICT = "conflict([Maud, Ilan, Thug, Captain])"
MARKS = ("_rolled_stat", "_is_attack")


@pytest.fixture(scope="module")
def rules():
    return rulewright.load("sharp")


def test_a_conflict_always_ends_and_either_side_can_win(rules):
    conflict = rules.query(CONFLICT)
    winners = Counter(conflict.roll(seed=seed).value for seed in range(1000))
    assert set(winners) == {"heroes", "opposition"}


def any_answer(question, player):
    if question.form == "boxes":
        return question.default
    if question.form == "several":
        return player.sample(question.options, player.randint(question.least, question.most))
    return player.choice(question.options)


@pytest.mark.parametrize("seed", range(5))
def test_every_answer_on_offer_can_be_carried_out(rules, seed):
    player, game = Random(seed), rules.new_game(seed=seed)
    game.do("ask_every_detail", wanted=seed % 2 == 0)
    cast = [game.add(name) for name in ("Maud", "Ilan", "Thug", "Captain")]
    game.do("begin_conflict", participants=cast)
    for _ in range(300):
        result = game.do("play_turn", character=game.do("next_to_play").value)
        while result.question:
            result = game.answer(any_answer(result.question, player))
        if not game.do("is_contested").value:
            break
    assert not game.do("is_contested").value


def test_only_the_game_master_sees_a_blind_roll(rules):
    game = rules.new_game(seed=1)
    result = game.do("blind_check", actor=game.add("Ilan"), trait="instinct")
    call, *hidden = (event.to_json() for event in result.events)
    assert result.value is None
    assert call["action"] == "blind_check"
    assert {"roll", "say"} <= {event["kind"] for event in hidden}
    assert all(event["secret_to"] == [] for event in hidden)


@pytest.mark.parametrize(("difficulty", "chooser"), [(0, "Ilan"), (99, "gm")])
def test_the_topic_of_an_analysis_goes_to_whoever_won_the_roll(rules, difficulty, chooser):
    game = rules.new_game(seed=1)
    ilan, captain = game.add("Ilan"), game.add("Captain")
    question = game.do("analyse", actor=ilan, enemy=captain, difficulty=difficulty).question
    if question.form == "several":
        question = game.answer([]).question
    assert (question.who, question.default) == (chooser, "health")


def test_a_player_is_offered_only_real_moves(rules):
    game = rules.new_game()
    assert {move.name for move in game.moves(game.add("Maud"))} == {
        *("check", "attack", "move", "rush", "prepare_help", "analyse", "second_wind"),
        *("play_turn", "nominate", "know_someone", "flashback", "pause"),
    }


@pytest.mark.parametrize(("detailed", "count"), [(False, 8), (True, 12)])
def test_the_questions_of_a_turn_that_hits(rules, detailed, count):
    game = rules.new_game(seed=1)
    cast = [game.add(name) for name in ("Maud", "Ilan", "Thug", "Captain")]
    game.run("tension = 1")
    game.do("ask_every_detail", wanted=detailed)
    game.do("begin_conflict", participants=cast, aggressor=cast[0])
    game.do("play_turn", character=cast[0])
    asked = []
    with game.dice([4, 4, 1]):
        while question := game.question:
            asked.append(question.prompt)
            game.answer(question.default)
    assert len(asked) == count, asked


@pytest.mark.parametrize("faces", [[4, 4], [1, 1]])
def test_a_player_sees_their_own_attack_roll_and_nothing_of_the_foes_boxes(rules, faces):
    game = rules.new_game(seed=1)
    ilan, maud, thug = (game.add(name) for name in ("Ilan", "Maud", "Thug"))
    with game.dice(faces):
        results = [game.do("attack", attacker=ilan, target=thug, trait="finesse")]
    while game.question:
        results.append(game.answer(game.question.default))

    def seen(viewer, kind):
        return [e.data for r in results for e in r.seen_by(viewer).events if e.kind == kind]

    assert [roll["total"] for roll in seen(ilan, "roll")] == [sum(faces) + 1]
    assert not seen(maud, "roll")
    assert "endurance" not in {change["field"] for change in seen(ilan, "change")}
    assert {change["field"] for change in seen(maud, "change")} <= {"tension", "energy", *MARKS}
