import os
import subprocess
import sys

import pytest


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "game.rules").write_text("option cap = 3\n")
    return tmp_path


def test_it_writes_the_page_with_the_settings(cli, folder):
    assert cli("book", "game.rules", "-o", "game.html", "--set", "cap=41").code == 0
    assert ">41<" in (folder / "game.html").read_text(encoding="utf-8")
    assert sorted(os.listdir()) == ["game.html", "game.rules"]


def test_root_lets_use_read_further(cli, folder):
    (folder / "house").mkdir()
    (folder / "house/mine.rules").write_text('use "../game.rules"\n')
    words = ("book", "house/mine.rules", "-o", "game.html", "--root")
    assert cli(*words, "house").code == 1
    assert cli(*words, ".").code == 0


@pytest.mark.parametrize("output", ["game.rules", "OTHER.RULES", "link.html", "plain"])
def test_it_never_writes_over_a_rule_file(cli, folder, output):
    (folder / "link.html").symlink_to("game.rules")
    (folder / "plain").write_text("option cap = 3\n")
    done = cli("book", "plain", "-o", output)
    assert done.code == 1
    assert "rule file" in done.err
    assert {(folder / name).read_text() for name in ("game.rules", "plain")} == {"option cap = 3\n"}


@pytest.mark.parametrize("output", ["folder.html", "missing/game.html", "x" * 300 + ".html"])
def test_an_unwritable_place_is_reported(cli, folder, output):
    (folder / "folder.html").mkdir()
    done = cli("book", "game.rules", "-o", output)
    assert done.code == 1
    assert "cannot be written" in done.err


def test_a_faulty_ruleset_leaves_the_old_book(cli, folder):
    (folder / "game.rules").write_text("option cap =\n")
    (folder / "game.html").write_text("old")
    assert cli("book", "game.rules", "-o", "game.html").code == 1
    assert (folder / "game.html").read_text() == "old"


def test_each_run_writes_the_same_bytes(folder):
    for seed in "12":
        name = f"{seed}.HTM"
        command = [sys.executable, "-m", "rulewright", "book", "jdr-express", "-o", name]
        subprocess.run(command, check=True, env=os.environ | {"PYTHONHASHSEED": seed})
    assert (folder / "1.HTM").read_bytes() == (folder / "2.HTM").read_bytes()


@pytest.mark.parametrize("output", ["save.json", "link.html", "book", "book.pdf", ".", ""])
def test_it_writes_only_to_a_pages_name(cli, folder, output):
    (folder / "save.json").write_text("{}")
    (folder / "link.html").symlink_to("save.json")
    done = cli("book", "game.rules", "-o", output)
    assert (done.code, (folder / "save.json").read_text()) == (2, "{}")
    assert "write FILE.html" in done.err


def test_it_lists_the_rules_that_have_no_text(cli, folder):
    (folder / "game.rules").write_text(
        "## Told.\naction told():\n  say 1\naction untold():\n  say 2\n"
        "internal action step():\n  say 3\nkind K:\n  derived odd = count(all K)\n"
    )
    done = cli("book", "game.rules", "-o", "game.html")
    assert (done.code, done.out) == (0, "Wrote game.html\n")
    assert done.err.splitlines()[1:] == [
        "  game.rules:4:8: action untold",
        "  game.rules:9:11: derived value odd",
    ]
    page = (folder / "game.html").read_text(encoding="utf-8")
    assert "action untold():\n  say 2</pre></details>" in page
    assert "say 1" not in page and "say 3" not in page
