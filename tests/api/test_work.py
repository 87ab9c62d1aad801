"""Stopping and watching long work, a host's own generator, and rolls beside a waiting question."""

import json
import random
import subprocess
import sys
from threading import Event, Thread

import pytest
from jsonschema import Draft202012Validator

import rulewright
from rulewright import Cancelled, Refused, RulewrightError, Work, metering, resources, work

RULES = """
kind Hero:
  stat might = 2
  stat gold = 3
  secret stat code = 40
preset Ada is Hero
action buy(hero: Hero) -> int:
  let first = roll d1000
  let price = choose from 1..9 by hero
  let second = roll d1000
  require hero.gold >= price else "too dear at {second}"
  return first * 10000 + second
action wander(hero: Hero) -> int:
  let total = choose from 1..2 by hero
  repeat 5000 times:
    total = (total * 31 + (roll d100)) mod 1000003
  return total
"""
ENDLESS = {
    "odds": lambda rules: rules.odds("wander(Ada)"),
    "best": lambda rules: rules.best("wander(Ada)", players=["Ada"]),
    "simulate": lambda rules: rules.simulate("wander(Ada)", 10**9, jobs=1),
    "study": lambda rules: rulewright.study(["d6", "wander(Ada)"], rules),
    "load": lambda rules: rulewright.loads("".join(f"option o{n} = 1\n" for n in range(9_999))),
    "check": lambda rules: rulewright.check_text("option o = 1\n" * 9_999),
}


@pytest.fixture(scope="module")
def rules():
    return rulewright.loads(RULES)


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(work, "_SECONDS_BETWEEN_REPORTS", 0.02)


@pytest.mark.parametrize("name", ENDLESS)
def test_another_thread_cancels_work_under_way(rules, eager, name):
    begun = Event()
    watched = Work(progress=lambda progress: begun.set())
    Thread(target=lambda: begun.wait() and watched.cancel(), daemon=True).start()
    with pytest.raises(Cancelled) as raised, watched:
        ENDLESS[name](rules)
    assert raised.value.code == "cancelled"
    assert rules.odds("d2").mean == 1.5


def test_the_outer_timeout_passes_through_inner_work(rules):
    with pytest.raises(Cancelled) as raised, Work(timeout=0.05), Work(timeout=60):
        ENDLESS["odds"](rules)
    assert raised.value.code == "timeout"


def test_progress_counts_cases_and_runs(rules, eager):
    def stop_once_seen(progress):
        if (progress.case, progress.cases) == (1, 2) and progress.runs:
            watched.cancel()

    with (
        pytest.raises(Cancelled, match="cancelled"),
        Work(timeout=60, progress=stop_once_seen) as watched,
    ):
        rulewright.study(["d6", "d8"], runs=10**9, jobs=1)


def test_a_stopped_answer_leaves_the_question_waiting(rules, monkeypatch):
    monkeypatch.setattr(metering, "_SECONDS_BETWEEN_READINGS", 0)
    game = rules.new_game()
    question = game.do("wander", hero=game.add("Ada")).question
    with pytest.raises(Cancelled), Work(timeout=0):
        game.answer(1)
    assert game.question == question


def started(rules, **arguments):
    game = rules.new_game(**arguments)
    game.do("buy", hero=game.add("Ada"))
    return game


def test_a_game_draws_only_from_the_hosts_generator(rules):
    own, seeded = started(rules, generator=random.Random(5)), started(rules, seed=5)
    assert own.answer(1).value == seeded.answer(1).value
    for query in ("10d6", f"d{10**9}", "4d6kh3 > d20"):
        mine = rulewright.roll(query, generator=random.Random(5))
        assert mine.value == rulewright.roll(query, seed=5).value


def test_a_save_holds_the_dice_so_far_and_not_the_hosts_generator(rules):
    source = random.Random(5)
    game = started(rules, generator=source, log=True)
    saves = [game.save(), started(rules, generator=random.Random(5)).save()]
    assert len({json.loads(save)["generator"] for save in saves}) == 2
    whole, copy = started(rules, seed=5).answer(1).value, random.Random()
    copy.setstate(source.getstate())
    assert rules.restore(saves[0], generator=source).answer(1).value == whole
    assert rules.replay(game.log(), generator=copy).answer(1).value == whole
    assert rules.restore(saves[0]).answer(1).value // 10000 == whole // 10000


@pytest.mark.parametrize("source", [{"seed": 1}, {"generator": random.SystemRandom()}])
def test_a_question_kept_open_meets_the_same_dice(rules, source):
    game, reasons = started(rules, **source), set()
    for _ in range(3):
        with pytest.raises(Refused) as raised:
            game.answer(5, keep_open=True)
        reasons.add(raised.value.message)
        game.roll("3d6")
    assert reasons == {f"too dear at {game.answer(3).value % 10000}"}


class Stuck:
    def __init__(self, word):
        self.getrandbits = lambda bits: word


@pytest.mark.parametrize("generator", [7, Stuck(0.5), Stuck(-1), Stuck(2**32 - 1)])
def test_a_bad_generator_is_told(generator):
    with pytest.raises(RulewrightError, match="generator"):
        rulewright.roll("d6", generator=generator)


def test_plain_rolls_and_odds_while_a_question_waits(rules):
    game = started(rules, seed=1)
    saved = game.save()
    assert game.roll("d6 + Ada.might", dice=[4]).value == 6
    assert 2 <= game.roll("2d6").value <= 12
    assert game.roll("d6 + Ada.code").seen_by().value is None
    assert game.odds("d2 + Ada.might").mean == 3.5
    with pytest.raises(RulewrightError, match="no plain roll"):
        game.roll("Ada.gold += 1")
    assert game.save() == saved


def test_the_protocol_tells_progress_and_cancels():
    command = [sys.executable, "-m", "rulewright", "rpc"]
    schema = json.loads((resources.SCHEMAS / "rpc-response.schema.json").read_text())
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:

        def send(method, params, **number):
            message = {"jsonrpc": "2.0", "method": method, "params": params, **number}
            server.stdin.write(json.dumps(message).encode() + b"\n")
            server.stdin.flush()

        send("ruleset.load", {"text": RULES}, id=1)
        long = {"ruleset": 1, "query": "wander(Ada)", "runs": 10**7}
        send("simulate", long | {"progress": True}, id="long")
        _, told = (json.loads(server.stdout.readline()) for _ in range(2))
        Draft202012Validator(schema).validate(told)
        assert (told["method"], told["params"]["id"]) == ("progress", "long")
        send("simulate", long | {"timeout": 0.1}, id=3)
        send("cancel", {"id": "long"})
        send("roll", {"query": "d1"}, id=4)
        server.stdin.close()
        ends = [reply for reply in map(json.loads, server.stdout) if "id" in reply]
    assert [reply["error"]["data"]["code"] for reply in ends[:2]] == ["cancelled", "timeout"]
    assert (ends[2]["result"]["value"], server.returncode) == (1, 0)
