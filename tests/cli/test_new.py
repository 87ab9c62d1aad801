import re
import shlex
from pathlib import Path

import pytest

import rulewright
from rulewright.resources import bundled_rulesets


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    monkeypatch.chdir(tmp_path / "work")


def started(cli, *words):
    """Runs `new`, then each command that it suggests, and gives the file."""
    run = cli("new", *words)
    assert run.code == 0, run.err
    commands = [shlex.split(line) for line in re.findall(r"(?m)^  rulewright (.*)", run.out)]
    file = commands[0][1]
    for command in [*commands[1:], ["check", "--strict", file], ["fmt", "--check", file]]:
        result = cli(*command)
        assert result.code == 0, (command, result)
    return Path(file)


def fails_without_its_override(cli, file):
    text, found = re.subn(r"(?m)^override .*\n(?: .*\n)*", "", file.read_text(encoding="utf-8"))
    file.write_text(text, encoding="utf-8")
    return found == 1 and cli("check", file).code == 0 and cli("test", file).code == 1


@pytest.mark.parametrize("name", ["mine", 'L\'Épée {"noire"} \\ $x!', "龍の 🎲", "-x", "?"])
def test_any_name_becomes_the_folder_and_the_title(cli, name):
    file = started(cli, f"./{name}")
    assert file.parent == Path(name)
    assert rulewright.load(file).title == name


def test_nothing_is_overwritten(cli):
    file = started(cli, "My Game")
    assert file == Path("My Game/my-game.rules")
    file.write_text("mine")
    Path("notes").write_text("mine")
    for name in ("My Game", "My Game.rules", "notes"):
        run = cli("new", name)
        assert (run.code, "already exists" in run.err) == (1, True)
    assert file.read_text() == Path("notes").read_text() == "mine"


def test_a_mistake_leaves_no_folder(cli):
    Path("broken.rules").write_text("option x = y\n")
    assert [cli("new", name).code for name in (" ", "a\nb")] == [2, 2]
    assert "no file or bundled ruleset" in cli("new", "x", "--from", "nothing").err
    assert "broken.rules:1:12" in cli("new", "x", "--from", "broken.rules").err
    assert list(Path().iterdir()) == [Path("broken.rules")]


@pytest.mark.parametrize("game", bundled_rulesets())
def test_a_house_rule_on_each_bundled_game(cli, game):
    assert fails_without_its_override(cli, started(cli, "house", "--from", game))


@pytest.mark.parametrize(
    "text",
    [
        'assumed "Why not." option hard "Dur" = false\n',
        "kind Elf\n\naction aim(elf: Elf, far: bool) -> bool:\n  return roll d20 > 9\n",
        "table omen on 1d6 -> int:\n  1: 5\n  otherwise: 0\n",
        "function twice(n: int) -> int:\n  return 2 * n\n",
    ],
)
def test_a_house_rule_on_a_file(cli, text):
    Path("game.rules").write_text(text)
    file = started(cli, "house", "--from", "game.rules")
    assert 'use "../game.rules"' in file.read_text()
    assert fails_without_its_override(cli, file)


def test_a_game_with_nothing_to_change_gets_a_new_rule(cli):
    Path("game.rules").write_text("kind best_of_two\n")
    assert "function my_best_of_two" in started(cli, "house", "--from", "game.rules").read_text()


def test_a_game_out_of_reach_is_copied_with_the_files_it_uses(cli, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "game.rules").write_text('use "parts/core.rules"\n')
    (tmp_path / "parts/core.rules").write_text("option luck = 1\n")
    file = started(cli, "house", "--from", "../game.rules")
    assert Path("house/original/parts/core.rules").read_text() == "option luck = 1\n"
    assert fails_without_its_override(cli, file)


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("खेल", "खेल"),
        ("युद्ध २", "युद्ध-२"),
        ("ゲーム", "ゲーム"),
        ("Бой", "бой"),
        ("E\u0301pée", "epee"),
    ],
)
def test_marks_that_spell_a_name_are_kept(cli, tmp_path, name, stem):
    assert cli("new", tmp_path / name).code == 0
    assert [file.name for file in (tmp_path / name).iterdir()] == [f"{stem}.rules"]
