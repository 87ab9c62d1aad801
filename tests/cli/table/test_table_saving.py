import json
import os
import subprocess
import sys

import pytest

import rulewright
from rulewright.cli.table.console import Console
from rulewright.cli.table.lines import run_line
from rulewright.cli.table.save_file import SaveFile


@pytest.fixture
def save(tmp_path):
    return tmp_path / "game.json"


@pytest.fixture
def console(cafe_file, save):
    def load():
        return rulewright.load(cafe_file)

    console = Console(load().new_game(seed=1), load, SaveFile(str(save)))
    assert run_line(console, "add eloise waiter")
    assert run_line(console, "hurt eloise 5")
    return console


def edit(path, old, new):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def test_a_killed_table_resumes_at_its_question(play, examples, save):
    lantern = examples / "lantern.rules"
    command = [sys.executable, "-m", "rulewright", "play", lantern, "--save", save]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(b"add ada\nada.grit = 3\ndice 1 2\ncheck ada might\n")
        process.stdin.flush()
        assert any(b"Use second_wind?" in line for line in process.stdout)
        process.kill()
    run = play(lantern, "dice 6 6", "y", flags=["--save", save])
    assert (run.code, run.err) == (0, "")
    assert "Ada: Use second_wind?" in run.out
    assert "grit: 3 -> 2" in run.out
    assert run.out.endswith("success\n")


def test_a_resumed_game_rolls_as_an_unbroken_one(play, cafe_file, save):
    whole = play(cafe_file, "9d20", "9d20").out.splitlines()
    play(cafe_file, "9d20", flags=["--save", save])
    assert play(cafe_file, "9d20", flags=["--save", save]).out.splitlines()[1:] == whole[2:]


@pytest.mark.parametrize(
    "content", [b"", b"notes", b"{}", b"\xff", b'{"format":"rulewright-save"}']
)
def test_another_file_is_never_overwritten(play, cafe_file, save, content):
    save.write_bytes(content)
    assert play(cafe_file, "add eloise", flags=["--save", save, "--allow-loss"]).code == 1
    assert "already exists" in play(cafe_file, f"/save {save}").err
    assert save.read_bytes() == content


def test_a_save_of_another_game_is_never_overwritten(play, cafe_file, lantern, save):
    save.write_text(text := lantern.new_game().save())
    run = play(cafe_file, "add eloise", flags=["--save", save, "--allow-loss"])
    assert 'is a game of "Lantern", not of "Café"' in run.err
    assert save.read_text() == text


def test_a_file_changed_meanwhile_is_left_and_play_goes_on(console, save, capsys):
    save.write_text("notes")
    assert not run_line(console, "hurt eloise 5")
    out, err = capsys.readouterr()
    assert "35 -> 30" in out
    assert "the game is not saved" in err
    assert save.read_text() == "notes"
    assert run_line(console, f"/save {save.with_name('other.json')}")
    assert run_line(console, "hurt eloise 5")


def test_a_write_that_fails_leaves_the_last_save_and_is_made_up_for(console, save, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    before = save.read_bytes()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        assert not run_line(console, "hurt eloise 5")
    assert save.read_bytes() == before
    assert run_line(console, "hurt eloise 5")
    assert console.game.ruleset.restore(save.read_text()).entity("Eloise")["health"] == 25


def test_a_save_that_cannot_be_written_stops_before_play(play, cafe_file, tmp_path):
    run = play(cafe_file, "add eloise", flags=["--save", tmp_path / "no" / "game.json"])
    assert (run.code, run.out) == (1, "")


def test_resuming_drops_nothing_unless_allowed(console, play, cafe_file, save):
    edit(cafe_file, "health", "vigour")
    before = save.read_bytes()
    assert "--allow-loss" in play(cafe_file, flags=["--save", save]).err
    assert save.read_bytes() == before
    assert "dropped:" in play(cafe_file, flags=["--save", save, "--allow-loss"]).out


def test_reload_takes_new_rules_and_keeps_the_game_and_its_question(console, cafe_file):
    edit(cafe_file, "2 if twice", "10 if twice")
    for line in ("ponder eloise", "reload", "calm", "hurt eloise twice"):
        assert run_line(console, line)
    assert console.game.entity("Eloise")["health"] == 25


@pytest.mark.parametrize(("old", "new"), [("kind Guest", "knd Guest"), ("health", "vigour")])
def test_a_reload_that_fails_or_would_lose_keeps_the_game(console, cafe_file, capsys, old, new):
    edit(cafe_file, old, new)
    assert not run_line(console, "reload")
    assert "the game goes on under the old ones" in capsys.readouterr().err
    assert console.game.entity("Eloise")["health"] == 35
    assert run_line(console, "reload anyway") == (new == "vigour")


def test_sheets_join_a_new_game_once_and_options_are_set(play, examples, save, tmp_path):
    sheet = tmp_path / "zoe.json"
    sheet.write_text(json.dumps({"name": "Zoé la Rousse", "kind": "Hero", "might": 4}))
    flags = ["--sheet", sheet, "--save", save, "--set", "grit_max=5"]
    first = play(examples / "lantern.rules", "sheet zoe", flags=flags)
    assert (first.code, first.err) == (0, "")
    assert "Zoé la Rousse joins" in first.out
    assert "■□□□□ 1/5" in first.out
    second = play(examples / "lantern.rules", "reload", "zoe might", flags=flags)
    assert (second.code, second.out.splitlines()[-1]) == (0, "4")
    assert "joins" not in second.out
