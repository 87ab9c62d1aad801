"""Nothing that a player has seen is lost or can be rolled again, and no sheet is skipped unsaid."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import rulewright

GAMBLE = """
kind Hero:
  track grit: 0..3 = 3

action gamble(hero: Hero):
  say "{roll d20}"
  cost (choose from 1..5 by hero "Pay how much?" default 5) from hero.grit

action twice(hero: Hero):
  let first = choose from 1..2 by hero "Ready?"
  gamble(hero)

action dare(hero: Hero):
  let stake = choose from 1..2 by hero "Dare?"
  require stake == 1 else "You rolled {roll d1000000}"
"""
PLAY = ["play", "game.rules", "--save", "game.json"]
# It stops in the middle of writing the save, until it is killed or its input ends.
STALLING = """
import os, sys
from rulewright.cli import main
os.fsync = lambda _: (print("writing", flush=True), sys.stdin.read())
main(sys.argv[1:])
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.rules").write_text(GAMBLE)


def started(*words):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, *words], text=True, **pipes)


def names_in_save():
    game = rulewright.load("game.rules").restore(Path("game.json").read_text())
    return [entity.name for entity in game.entities]


def test_a_second_table_is_told_before_it_shows_anything(cli):
    with started("-m", "rulewright", *PLAY) as first:
        print("add hero as Ann", file=first.stdin, flush=True)
        assert "Ann joins" in first.stdout.readline()
        second = cli(*PLAY, stdin="add hero as Bob\n")
        assert (second.code, second.out) == (1, "")
        assert "`game.json` is in use at another table" in second.err
        print("save other.json", file=first.stdin, flush=True)
        assert "Saved" in first.stdout.readline()
        assert cli(*PLAY, stdin="add hero as Cy\n").code == 0
        assert first.communicate("")[1] == ""
    assert names_in_save() == ["Ann", "Cy"]
    assert sorted(os.listdir()) == ["game.json", "game.rules", "other.json"]


@pytest.mark.parametrize("words", [PLAY, ["book", "game.rules", "-o", "game.html"]])
def test_a_draft_is_cleared_once_its_writer_is_dead(cli, words):
    Path(".notes.part").write_text("mine")
    with started("-c", STALLING, *words) as writer:
        assert writer.stdout.readline() == "writing\n"
        drafts = set(Path().glob(".*.part"))
        assert len(drafts) == 2
        assert cli("play", "game.rules", "--save", "other.json").code == 0
        assert set(Path().glob(".*.part")) == drafts
        writer.kill()
    assert cli(*words).code == 0
    assert [name for name in os.listdir() if name[0] == "."] == [".notes.part"]


def test_an_old_draft_of_the_first_release_is_cleared(cli):
    save = rulewright.loads(GAMBLE).new_game().save()
    old, fresh, foreign = (Path(f".{digit * 16}.part") for digit in "abc")
    for path, text in [(old, save[:50]), (fresh, save[:50]), (foreign, "a download")]:
        path.write_text(text)
    for path in (old, foreign):
        os.utime(path, (0, 0))
    assert cli(*PLAY).code == 0
    assert set(Path().glob(".*")) == {fresh, foreign}


def test_keep_open_keeps_the_question_and_its_dice_through_saves_and_logs():
    rules = rulewright.loads(GAMBLE)
    game = rules.new_game(seed=1, log=True)
    asked = game.do("gamble", hero=game.add("Hero", name="Ann"))
    before = game.save()
    with pytest.raises(rulewright.Refused):
        game.answer(5, keep_open=True)
    assert game.save() == before
    for copy in (rules.restore(game.save()), rules.replay(game.log()), game):
        assert copy.question.prompt == asked.question.prompt
        assert "roll" not in [event.kind for event in copy.answer(2, keep_open=True).events]
        assert copy.entity("Ann")["grit"] == 1
        assert rules.replay(copy.log()).save() == copy.save()
    game.do("gamble", hero="Ann")
    with pytest.raises(rulewright.Refused):
        game.answer(5)
    assert game.question is None


def test_a_refused_answer_does_not_roll_anew():
    game = rulewright.loads(GAMBLE).new_game(seed=1)
    game.do("dare", hero=game.add("Hero"))
    reasons = set()
    for _ in range(3):
        with pytest.raises(rulewright.Refused) as refusal:
            game.answer(2, keep_open=True)
        reasons.add(refusal.value.message)
    assert len(reasons) == 1


@pytest.mark.parametrize(
    "lines", ["gamble ann\n5", "gamble ann\n", "gamble ann\ndefaults", "twice ann\ndefaults ann"]
)
def test_the_table_asks_again(cli, lines):
    refused = cli(*PLAY, stdin=f"add hero as Ann\n{lines}\n")
    assert "refused:" in refused.err
    assert refused.out.count("d20 [") == 1
    assert "Pay how much?" in refused.out.partition("Answer again")[2]
    resumed = cli(*PLAY, stdin="2\n")
    assert "grit: 3 -> 1" in resumed.out
    assert "d20" not in resumed.out


def test_keep_open_over_rpc(cli):
    calls = [
        ("ruleset.load", {"text": GAMBLE}),
        ("game.new", {"ruleset": 1}),
        ("game.add", {"game": 2, "source": "Hero", "name": "Ann"}),
        ("game.do", {"game": 2, "action": "gamble", "arguments": {"hero": "Ann"}}),
        ("game.answer", {"game": 2, "answer": 5, "keep_open": True}),
        ("game.answer", {"game": 2, "answer": 2}),
    ]
    lines = (json.dumps({"jsonrpc": "2.0", "id": 1, "method": m, "params": p}) for m, p in calls)
    *_, refused, paid = map(json.loads, cli("rpc", stdin="\n".join(lines)).out.splitlines())
    assert refused["error"]["data"]["code"] == "refused"
    assert paid["result"]["events"][-1]["text"].endswith("3 -> 1")


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif"])
def test_a_folder_of_sheets_is_read_or_named(cli, form):
    Path("party").mkdir()
    Path("party/table.TXT").write_text("name\tgrit\r\nZoé\t9\r\n", encoding="utf-16")
    unread = ["book.xlsx", "ann.yaml", "notes.txt"]
    for name in [*unread, "README.md", "ann.png", "~$book.xlsx"]:
        Path("party", name).write_text("name\nis all that she has, and grit.\n")
    run = cli("check", "-r", "game.rules", "party", "--format", form)
    assert (run.code, run.err) == (1, "1 error, 3 warnings in 1 file.\n")
    assert all(f"party/{name}" in run.out for name in [*unread, "table.TXT"])
    Path("party/table.TXT").write_text("name\tgrit\r\nZoé\t2\r\n", encoding="utf-16")
    assert cli("check", "-r", "game.rules", "party", "--format", form).code == 0
    Path("party/table.TXT").unlink()
    assert "there is no sheet in" in cli("check", "-r", "game.rules", "party", "--format", form).out
