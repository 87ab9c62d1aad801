"""A host can build every form from data alone."""

import json
import random
import subprocess
import sys
from io import StringIO

import pytest
from pydantic import TypeAdapter

import rulewright
from rulewright import Refused, RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.models import rpc
from rulewright.models.static_types import FOLDER, type_files
from rulewright.rpc.methods import Session
from rulewright.rpc.server import replies

RULES = """
periods round < scene
enum Trait: might "Force", wits
record Note:
  words: text
  weight: number = 1
track doom: 0..5 = 0
secret stat traitor: Hero or none = none
kind Hero:
  stat friend: Hero or none = none
  stat notes: list of Note
  secret stat hand: list of int = [1, 2]
  derived cards = 2
preset Ada is Hero
preset Bob is Hero
condition marked(note: Note, by_whom: list of Hero, trait: Trait, blow: dice = d6) for Hero
action rest(hours: 1..8 = 8):
  doom -= hours
action brawl(side: list of Hero, traits: list of Trait) -> int:
  return count(side)
action copy(hero: Hero, like: preset of Hero, trait: Trait or none):
  say "copied"
internal action hidden():
  doom += 1
gm action curse(hero: Hero):
  doom += 1
action play(hero: Hero):
  require count(hero.hand) > 0
  remove (choose from hero.hand by hero) from hero.hand
action whisper(hero: Hero):
  secretly to hero:
    doom += choose from 1..2 by hero
action betray():
  let who = traitor
  if who != none:
    doom += choose from 1..2 by who
"""


@pytest.fixture(scope="module")
def rules():
    return rulewright.loads(RULES)


@pytest.fixture
def game(rules):
    game = rules.new_game(seed=1, log=True)
    game.add("Ada")
    game.add("Bob", name="Big Bob")
    return game


def inputs(moves, step, name):
    (move,) = [move for move in moves if (move.step, move.name) == (step, name)]
    return {each["name"]: each for each in move.inputs}


def test_types_are_data(rules, game):
    friend = {"form": "entity", "optional": True, "name": "Hero"}
    note = {"form": "record", "optional": False, "name": "Note"}
    notes = {"form": "list", "optional": False, "item": note}
    assert [f["shape"] for f in rules.describe()["kinds"][0]["fields"][:2]] == [friend, notes]
    assert game.view()["entities"][0]["fields"]["notes"]["shape"] == notes
    assert game.do("play", hero="Ada").question.shape == {"form": "int", "optional": False}


def test_a_move_lists_what_each_input_may_be(game):
    like, trait = inputs(game.moves("Ada"), "do", "copy").values()
    assert (like["shape"]["form"], like["options"]) == ("preset", ["Ada", "Bob"])
    assert (trait["options"], trait["labels"][0]) == (["might", "wits"], "Force")
    assert trait["shape"]["optional"]


def test_the_table_has_the_moves_that_no_entity_has(game):
    moves = game.table_moves()
    assert [move.name for move in moves if move.allowed] == [
        *("rest", "brawl", "curse", "betray"),
        *("add", "remove", "start", "end", "correct", "marked"),
    ]
    hours = inputs(moves, "do", "rest")["hours"]
    assert (hours["between"], hours["default"], hours["required"]) == ([1, 8], 8, False)
    assert inputs(moves, "do", "brawl")["side"]["options"] == ["Ada", "Big Bob"]
    assert "cards" not in inputs(moves, "correct", "correct")["field"]["options"]
    game.do("play", hero="Ada")
    assert not any(move.allowed for move in game.table_moves())


@pytest.mark.parametrize("words", ["plain", 'a "b" {doom} \\ # c\n\td', "« é » “ ”\u2028", ""])
def test_a_grant_keeps_its_arguments_and_replays(rules, game, words):
    given = {"note": {"words": words, "weight": "-7/2"}, "by_whom": ["Big Bob"], "trait": "wits"}
    game.grant("Big Bob", "marked", until="round", **given, blow="2d6 + 1")
    (held,) = rules.replay(game.log()).view("gm")["entities"][1]["abilities"]
    assert held["arguments"] == given | {"blow": "2d6 + 1"}
    assert held["until"] == ["end of round"]
    assert inputs(game.table_moves(), "revoke", "marked")["entity"]["options"] == ["Big Bob"]
    game.revoke("Big Bob", "marked")
    assert not game.entity("Big Bob").has("marked")


def test_a_grant_takes_the_lines_of_a_web_form(game):
    told = game.grant("Ada", "marked", note={"words": "a\r\nb"}, by_whom=[], trait="wits")
    assert told.events[0].data["arguments"]["note"]["words"] == "a\nb"


def test_a_grant_says_what_it_lacks(game):
    with pytest.raises(RulewrightError, match="`note` of `marked` needs a value"):
        game.grant("Ada", "marked")


def test_everyone_knows_who_is_waited_for(game):
    assert game.view()["waiting_for"] is None
    seen = game.do("play", hero="Ada").seen_by("Big Bob")
    assert (seen.question, seen.waiting, seen.waiting_for) == (None, True, "Ada")
    assert game.view()["waiting_for"] == "Ada"


@pytest.mark.parametrize("statement", ["whisper(Ada)", "betray()"])
def test_unless_that_is_the_secret(game, statement):
    game.correct("gm", "traitor", "Ada")
    game.run(statement)
    views = [game.view(viewer) for viewer in ("Ada", "gm", "Big Bob")]
    assert [view["waiting_for"] for view in views] == ["Ada", "Ada", None]
    assert all(view["waiting"] for view in views)


class Client:
    def __init__(self):
        self.session = Session(DEFAULT_LIMITS)

    def __call__(self, method, **params):
        line = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        reply = json.loads("".join(replies(self.session, StringIO(line), DEFAULT_LIMITS)))
        if "error" in reply:
            raise RulewrightError(str(reply["error"]), code=reply["error"]["data"]["code"])
        TypeAdapter(rpc.METHODS[method][1]).validate_python(reply["result"])
        return reply["result"]


def test_a_step_is_told_as_its_viewers_see_it():
    call = Client()
    call("game.new", ruleset=call("ruleset.load", text=RULES)["ruleset"])
    call("game.add", game=2, source="Ada", name="Ann", viewers=["Ann"])
    play = {"game": 2, "action": "play", "arguments": {"hero": "Ann"}}
    with pytest.raises(RulewrightError, match="Zed"):
        call("game.do", **play, viewers=["Zed"])
    seen = call("game.do", **play, viewers=[])
    assert (seen["question"], seen["waiting_for"]) == (None, "Ann")
    assert call("game.answer", game=2, answer=1, viewers=[])["events"] == []


def filled(each, chance):
    """What a player might put in a form, or None if it needs typing."""
    if each["between"]:
        value = chance.randint(*each["between"])
    elif each["options"]:
        value = chance.choice(each["options"])
    else:
        return {"int": 1, "text": "Zoe", "dice": "d6"}.get(each["shape"]["form"])
    return [value] if each["shape"]["form"] == "list" else value


@pytest.mark.parametrize("name", ["lantern.rules", "jdr-express"])
def test_a_client_that_knows_no_rules_takes_every_move(examples, monkeypatch, name):
    monkeypatch.chdir(examples)
    call, chance, taken = Client(), random.Random(1), set()
    ruleset = call("ruleset.load", name=name)["ruleset"]
    call("game.new", ruleset=ruleset, seed=1)
    presets = call("ruleset.describe", ruleset=ruleset)["presets"]
    first, _ = (call("game.add", game=2, source=p["name"])["value"] for p in presets[:2])
    for move in call("game.moves", game=2, entity=first) + call("game.table_moves", game=2):
        params = move["given"] | {"arguments": dict(move["given"].get("arguments", {}))}
        values = [(each, filled(each, chance)) for each in move["inputs"]]
        if not move["allowed"] or any(v is None and each["required"] for each, v in values):
            continue
        for each, value in values:
            if value is not None:
                (params["arguments"] if each["argument"] else params)[each["name"]] = value
        try:
            call(f"game.{move['step']}", game=2, **{k: v for k, v in params.items() if v != {}})
        except RulewrightError as error:
            assert error.code == Refused("").code, move["name"]
        else:
            taken.add(move["step"])
            call("game.undo", game=2)
    assert taken >= {"do", "add", "remove", "start", "end", "grant"}


SPIES = """
record Card:
  rank: int
  shown as "the {rank}"
kind Spy:
  stat awake = true
  secret stat hand: list of Card = [Card(7)]
  secret track wits: 0..3 = 3
preset Ann "Agent Ann" is Spy
function size(spy: Spy) -> int:
  return count(spy.hand)
action play(spy: Spy, card: Card from spy.hand, other: Spy):
  require other.awake and size(spy) > 0
action peek(spy: Spy, other: Spy):
  require size(other) > 0
action steal(spy: Spy, other: Spy, card: Card from other.hand):
  say "stolen"
action boast(spy: Spy, other: Spy):
  require other.awake else "asleep on {other.hand}"
action tire(spy: Spy, other: Spy):
  cost 1 from other.wits
"""


def test_views_and_forms_have_the_words_of_players():
    game = rulewright.loads(SPIES, language="en").new_game()
    ann = game.add("Ann")
    (seen,) = game.view(ann)["entities"]
    assert (seen["label"], seen["fields"]["hand"]["items"]) == ("Agent Ann", ["the 7"])
    assert inputs(game.moves(ann), "do", "play")["card"]["labels"] == ["the 7"]


def test_a_move_says_whether_its_reason_may_tell_the_secret_of_another():
    game = rulewright.loads(SPIES).new_game()
    moves = game.moves(game.add("Ann"))
    assert [move.name for move in moves if move.reads_secrets] == ["peek", "steal", "boast", "tire"]


def test_the_static_types_are_those_of_the_models():
    written = {path.name: path.read_text() for path in FOLDER.glob("[!_]*.py")}
    assert type_files() == written, "run `python -m rulewright.models`"


def test_a_host_that_names_them_imports_no_pydantic():
    code = (
        "from rulewright import View, Description; import sys; assert 'pydantic' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_steps_of_every_game_are_labelled_in_its_language():
    def adding(**options):
        game = rulewright.loads("kind Hero:\n  stat might = 1\n", **options).new_game()
        return next((m.label, m.labels) for m in game.table_moves() if m.step == "add")

    assert adding(language="fr") == ("Ajouter", {"source": "modèle", "name": "nom"})
    assert adding() == (None, {"source": "source", "name": "name"})
