import copy
import json
import random

import pytest

import rulewright
from api.playing import Player
from rulewright import Limits, RulewrightError

VALUES = rulewright.loads("""
record Pair:
  left: number
  right: roll or none
kind Box:
  stat recipe: dice = d6
  stat kept: list of Pair
  stat words = ""
  stat model: preset of Box or none
  stat teller: anyone or none
  stat born = roll 3d6
preset Crate is Box:
  words = "x"
""")


@pytest.fixture
def game(lantern):
    game = lantern.new_game(seed=5, log=True)
    ada, brute = game.add("Ada"), game.add({"name": "Zoé", "kind": "Hero", "might": 3})
    game.use(ada, "flare", target=brute)
    game.run("draw omens")
    game.do("train", hero=brute)
    game.answer("wits")
    game.end("turn", of=ada)
    game.correct(brute, "health", 0)
    with game.dice([1, 1, 4, 4]):
        game.do("check", actor=ada, trait="might")
    return game


@pytest.mark.parametrize(
    "statement",
    [
        *(
            f"Box.recipe = {dice}"
            for dice in (
                "4d6kh3 + 2",
                "{d8!, d6!}kh1 - 1",
                "0 - 2 * d4",
                "4dF",
                "d[1, 1, -2]",
                "d(66)",
                "10d10!>=9cs>=8df=1",
                "1d8 [fire] + 2 [cold]",
                "0d6",
                "3",
                "-3",
                "2d6ro<3min2",
            )
        ),
        "Box.kept = [Pair(7/2, roll 4d6kh3 + 1), Pair(2, none)]",
        'Box.words = "e" + "\u0301 🎲"',
        "Box.model = Crate",
        "Box.teller = gm",
        "Box.born = 1",
    ],
)
def test_every_sort_of_value_comes_back_as_it_was(statement):
    game = VALUES.new_game(seed=1)
    game.add("Box")
    game.run(statement)
    assert VALUES.restore(game.save().encode())._session.state == game._session.state


def test_a_log_replays_to_the_same_game(lantern, game):
    assert lantern.replay(game.log()).save() == game.save()
    game = lantern.restore(game.save())
    game.answer(True)
    game.undo()
    game.do("duel", first="Ada", second="Zoé")
    assert lantern.replay(game.log()).view("gm") == game.view("gm")


def test_a_log_that_the_rules_do_not_bear_out_is_refused(examples, game):
    text = (examples / "lantern.rules").read_text(encoding="utf-8")
    rules = rulewright.loads(text.replace("Train which trait?", "Which?"))
    with pytest.raises(RulewrightError, match="step 6 of the log does not go as it did"):
        rules.replay(game.log())


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-20], "cut short"),
        (lambda text: "", "cut short"),
        (lambda text: b"\xff\xfe\xfd", "cannot be read"),
        (lambda text: "[]", "not a Rulewright save"),
        (lambda text: json.loads(text), "a save is the text"),
        (lambda text: "[" * 100_000, "nested more than 100"),
        (lambda text: "[" * 200 + "]" * 200, "nested more than 100"),
        (lambda text: text.replace('"version":1', '"version":2'), "later release"),
        (lambda text: text.replace('"version":1', '"version":' + "9" * 5000), "cannot be read"),
        (lambda text: text.replace('"generator":"', '"generator":"AAAA'), "`generator`"),
        (lambda text: text.replace('"position"', '"place"'), "at `position`"),
        (lambda text: text.replace('"kind":"Hero"', '"kind":7'), "position.entities.0"),
        (lambda text: text.replace("Zo\\u00e9", "Ada"), "cannot be called 'Ada'"),
        (lambda text: text.replace('"health":6', '"health":600'), "Ada's health of 600"),
    ],
)
def test_a_damaged_save_gets_a_clear_error(lantern, game, spoil, message):
    with pytest.raises(RulewrightError, match=message):
        lantern.restore(spoil(game.save()))


def test_a_save_past_the_limit_is_neither_written_nor_read(examples, game):
    small = rulewright.load(examples / "lantern.rules", limits=Limits(document_bytes=1000))
    for attempt in (lambda: small.restore(game.save()), small.new_game().save):
        with pytest.raises(rulewright.LimitError, match="document_bytes"):
            attempt()


def places(data):
    keys = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for key in keys:
        yield data, key
        yield from places(data[key])


JUNK = [None, -1, 10**40, 1.5, "", "gm", "Ada", "\ud800", "dazzled", [], [{}], {}, {"x": 1}, True]


def test_any_one_change_to_a_save_gives_an_error_or_a_game_that_works(lantern, game):
    whole, chance, opened = json.loads(game.save()), random.Random(0), 0
    whole["undo"] = whole["undo"][:1]
    for number in range(300):
        data = copy.deepcopy(whole)
        holder, key = chance.choice(list(places(data)))
        holder[key] = chance.choice(JUNK)
        try:
            restored = lantern.restore(json.dumps(data), allow_loss=True)
        except RulewrightError:
            continue
        opened += 1
        for step in (lambda g: g.view("gm"), Player(restored, number).step(), rulewright.Game.undo):
            try:
                step(restored)
                lantern.replay(restored.log())
            except RulewrightError:
                continue
        assert lantern.restore(restored.save()).view("gm") == restored.view("gm")
    assert opened > 50


def test_an_earlier_position_cannot_name_a_later_entity():
    game = VALUES.new_game(seed=1)
    game.add("Box")
    game.add("Crate")
    game.run("Box.teller = Crate")
    data = json.loads(game.save())
    data["undo"] = [{**data["undo"][0], "entities": ["Box"]}]
    with pytest.raises(RulewrightError, match="nothing to undo"):
        VALUES.restore(json.dumps(data)).undo()
