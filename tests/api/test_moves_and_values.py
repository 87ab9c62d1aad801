"""`internal` and `gm` moves, and the lawful values of parameters."""

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import rulewright
from rulewright.api.moves import move_json
from rulewright.cli.table.console import Console
from rulewright.cli.table.prompt import TableCompleter

RULES = """
record Card:
  name: text

constant spells = [Card("Spark"), Card("Frost")]
deck omens: [1, 2, 3]

kind Hero:
  stat might = 2
  secret stat hand: list of Card = [Card("Ace"), Card("Two"), Card("Two")]
  track health: 0..9 = 9
  has smite, flare

preset Ada is Hero

preset Bo is Hero:
  hand = []

function hand_of(hero: Hero) -> list of Card:
  return hero.hand

internal action hurt(target: Hero, amount: int):
  target.health -= amount

gm action quake(force: 1..3):
  for hero in all Hero:
    hurt(hero, force)

gm ability smite for Hero:
  effect:
    hurt(self, 1)

ability flare(power: 1..self.might) for Hero:
  effect:
    hurt(self, power)

action cast(who: Hero, dice: 1..who.might, kept: dice..dice + 1, spell: Card from spells):
  say "{who} casts {spell.name}"

action play(who: Hero, card: Card from hand_of(who)):
  remove card from who.hand

action meld(who: Hero, cards: list of Card from who.hand):
  who.hand -= cards

action steal(who: Hero, victim: Hero, card: Card from hand_of(victim)):
  remove card from victim.hand

action foresee(who: Hero, omen: int from omens.cards):
  say omen

action bet(who: Hero, stake: int, part: 0..stake):
  say part
"""
ACE, TWO = {"name": "Ace"}, {"name": "Two"}


@pytest.fixture
def game():
    game = rulewright.loads(RULES).new_game(seed=1)
    game.add("Ada")
    game.add("Bo")
    return game


def moves(game, who):
    return {move.name: move for move in game.moves(who)}


def test_each_is_offered_its_own_moves_and_a_host_may_do_any(game):
    assert list(moves(game, "Ada")) == ["cast", "play", "meld", "steal", "foresee", "bet", "flare"]
    assert [tuple(move) for move in game.moves("gm")] == [
        ("quake", None, "", ("force",), True, None),
        ("smite", None, "", ("self",), True, None),
    ]
    game.do("hurt", target="Ada", amount=2)
    game.do("quake", force=1)
    assert game.run("Ada.health").value == 6


def test_lawful_values_are_listed(game):
    found = moves(game, "Ada")
    spells = [{"name": "Spark"}, {"name": "Frost"}]
    assert found["cast"].values == {"dice": range(1, 3), "kept": range(1, 4), "spell": spells}
    assert found["play"].values == {"card": [ACE, TWO]}
    assert found["meld"].values == {"cards": [ACE, TWO, TWO]}
    assert found["bet"].values == {}
    assert move_json(found["flare"])["values"] == {"power": {"options": [1, 2], "between": [1, 2]}}


def test_no_secret_is_listed(game):
    found = moves(game, "Bo")
    assert found["steal"].values == found["foresee"].values == {}


def test_a_move_with_no_lawful_value_is_not_allowed(game):
    assert moves(game, "Bo")["play"].reason == "there is nothing that can be its `card`"


@pytest.mark.parametrize(
    ("action", "arguments", "reason"),
    [
        ("quake", {"force": 4}, "`force` of `quake` must be from 1 to 3, not 4"),
        ("bet", {"who": "Ada", "stake": 2, "part": 3}, "must be from 0 to 2, not 3"),
        ("play", {"who": "Bo", "card": ACE}, "must be in `hand_of"),
        ("meld", {"who": "Ada", "cards": [ACE, ACE]}, "must come from `who.hand`"),
    ],
)
def test_an_unlawful_value_is_refused(game, action, arguments, reason):
    assert reason in game.why_not(action, **arguments)
    with pytest.raises(rulewright.Refused, match=reason):
        game.do(action, **arguments)


def test_describe_gives_access_and_values(game):
    actions = {action["name"]: action for action in game.ruleset.describe()["actions"]}
    assert [actions[name]["access"] for name in ("hurt", "quake", "bet")] == [
        "internal",
        "gm",
        None,
    ]
    _, dice, _, spell = actions["cast"]["parameters"]
    assert (dice["minimum"], dice["maximum"]) == ({"text": "1", "value": 1}, {"text": "who.might"})
    assert spell["values"]["value"] == [{"name": "Spark"}, {"name": "Frost"}]
    assert actions["cast"]["requirements"] == []


def test_an_override_stays_internal():
    rules = rulewright.loads(RULES + "override action hurt(target: Hero, amount: int):\n  say 1")
    assert rules.describe()["actions"][0]["access"] == "internal"


def test_the_table_offers_values_and_no_internal_step(cli, tmp_path):
    path = tmp_path / "game.rules"
    path.write_text(RULES, encoding="utf-8")
    lines = "add ada\ncan\ncan ada\ncan gm\nada cast 1 2 frost\n"
    result = cli("play", str(path), stdin=lines)
    assert result.code == 0
    assert "hurt" not in result.out
    for text in ("The game master's", "CARD: Ace, Two", "FORCE: 1 to 3", "Ada casts Frost"):
        assert text in result.out


def test_the_table_completes_lawful_values(game):
    completer = TableCompleter(Console(game, lambda: game.ruleset, None))

    def offered(text):
        return [c.text for c in completer.get_completions(Document(text), CompleteEvent())]

    assert offered("ada play ")[:2] == offered("play ada ")[:2] == ["Ace", "Two"]
    assert "Ace" not in offered("bo play ")
    assert offered("quake ") == ["1", "2", "3"]
    assert offered("hu") == []
