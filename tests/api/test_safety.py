import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest

import rulewright
from api.playing import Player
from rulewright import LimitError, Limits, RulewrightError

GREEDY = """
kind Blob:
  stat size = 0
action spin(blob: Blob):
  while true:
    blob.size = 1
action chatter(blob: Blob):
  while true:
    blob.size += 1
action dive(blob: Blob):
  blob.size += 1
  dive(blob)
action breed(blob: Blob):
  while true:
    new Blob
action pester(blob: Blob):
  while true:
    blob.size = choose from [1, 2]
action grow(blob: Blob) -> int:
  blob.size += 1
  return blob.size
"""


@pytest.mark.parametrize(
    ("action", "limit"),
    [
        ("spin", "steps"),
        ("chatter", "events"),
        ("dive", "depth"),
        ("breed", "entities"),
        ("pester", "questions"),
    ],
)
def test_a_game_is_as_it_was_after_a_limit(action, limit):
    limits = Limits(steps=50_000, events=500, entities=20, questions=5)
    game = rulewright.loads(GREEDY, limits=limits).new_game(seed=1)
    blob = game.add("Blob")
    before = game.save()
    with pytest.raises(LimitError) as raised:
        game.do(action, blob=blob)
        while True:
            game.answer(1)
    assert raised.value.limit == limit
    assert game.save() == before
    assert game.do("grow", blob=blob).value == 1


@pytest.mark.parametrize(
    "text", ["Blob.__class__", '__import__("os")', 'open("x")', '"{Blob.__dict__}"', "state"]
)
def test_typed_text_reaches_nothing_of_python(text):
    game = rulewright.loads(GREEDY).new_game()
    game.add("Blob")
    with pytest.raises(rulewright.CheckError):
        game.run(text)


def test_a_ruleset_given_as_text_reads_no_file(tmp_path, monkeypatch):
    (tmp_path / "other.rules").write_text("constant x = 1\n")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(rulewright.CheckError):
        rulewright.loads('use "other.rules"')


def played(rules, seed):
    game = rules.new_game(seed=seed)
    for number in range(25):
        try:
            Player(game, seed * 100 + number).step()(game)
        except RulewrightError:
            continue
    return game.save()


def test_threads_can_share_a_ruleset_from_its_first_use(examples, lantern):
    shared, interval = rulewright.load(examples / "lantern.rules"), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as pool:
            saves = list(pool.map(lambda seed: played(shared, seed), range(16)))
    finally:
        sys.setswitchinterval(interval)
    assert saves == [played(lantern, seed) for seed in range(16)]


def test_a_long_game_holds_no_more_than_a_short_one(lantern):
    game = lantern.new_game(seed=1)
    brute = game.add("Brute")
    game.correct(brute, "health", 1)
    tracemalloc.start()
    for number in range(3000):
        game.correct(brute, "health", number % 5 + 1)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 50_000


def test_playing_prints_nothing_and_loads_no_front_end(examples):
    script = f"""
import sys, rulewright
game = rulewright.load({str(examples / "lantern.rules")!r}).new_game()
game.do("check", actor=game.add("Ada"), trait="wits").events
game.save()
heavy = ("rulewright.cli", "rulewright.rpc", "pydantic", "prompt_toolkit", "argparse")
sys.exit(" ".join(name for name in heavy if name in sys.modules) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
