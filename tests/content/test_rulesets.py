"""Content takes part in all that written declarations do, under the bounds of `use`."""

import json
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from fractions import Fraction

import pytest

import rulewright
from rulewright.limits import DEFAULT_LIMITS

RULES = """\
use "beasts.csv"

kind Beast:
  stat might = 0
  track health: 0..9 = might

table omen from "omens.md"

action listen(beast: Beast) -> text:
  let heard = roll 2 different on omen
  beast.health -= 1
  return choose from heard
"""
FILES = {
    "beasts.csv": "Name,Might\nOgre,6\nGiant rat,1\n",
    "omens.md": "# Omens\n\n1. Rain\n2. Sun\n3. Rain\n4. Fog\n",
}


def test_a_house_rule_overrides_and_extends_content(folder):
    rules = (
        'use "base.rules"\noverride use "mine.csv"\n'
        "override preset Giant_rat is Beast:\n  might = 2\n"
        'extend table omen on d5:\n  5: "Hail"\n'
    )
    files = {**FILES, "base.rules": RULES, "mine.csv": "Name,Might\nOgre,8\nImp,3\n"}
    assert folder.problems(rules, files) == []
    house = folder.load(rules, {})
    assert house.roll("[Ogre.might, Giant_rat.might, Imp.might]").value == [8, 2, 3]
    assert house.odds('roll omen == "Hail"').outcomes[True] == Fraction(1, 5)
    [problem] = folder.diagnostics(rules.replace("override use", "use"), {})
    assert (problem.path, problem.code) == ("mine.csv", "duplicate-name")


def test_the_commands_see_content(folder, cli):
    folder.write(RULES, FILES)
    assert (
        cli("check", "--strict", "game.rules").code == cli("fmt", "--check", "game.rules").code == 0
    )
    assert cli("check", "-r", "game.rules", ".").out.count("beasts.csv") == 0
    run = cli("roll", "-r", "game.rules", "--set", "Ogre.might=4", "Ogre.health", "--json")
    assert json.loads(run.out)["value"] == 4
    assert "Giant rat" in cli("describe", "game.rules").out
    assert cli("book", "game.rules", "-o", "book.html").code == 0
    page = (folder.path / "book.html").read_text(encoding="utf-8")
    assert "Fog" in page and "Giant rat" in page and "House rules" not in page


def test_a_waiting_game_is_saved_and_workers_get_the_content(folder):
    rules = folder.load(RULES, FILES)
    game = rules.new_game(seed=1)
    game.do("listen", beast=game.add("Ogre"))
    again = rulewright.load("game.rules").restore(game.save())
    assert again.question.options == game.question.options
    assert again.finish().value == game.finish().value
    for name in FILES:
        (folder.path / name).unlink()
    alone = rules.simulate("listen(Ogre)", 200, seed=1, jobs=1).outcomes
    with ProcessPoolExecutor(1) as workers:
        assert rules.simulate("listen(Ogre)", 200, seed=1, executor=workers).outcomes == alone
    assert set(alone) == {"Rain", "Sun", "Fog"}


def test_content_loads_without_jsonschema_or_readers_that_it_does_not_need(folder):
    folder.write(RULES.replace("omens.md", "omens.json"), {**FILES, "omens.json": '["A", "B"]'})
    script = (
        "import sys, rulewright; rulewright.roll('2d6')\n"
        "assert 'rulewright.content' not in sys.modules; rulewright.load('game.rules')\n"
        "assert not {'jsonschema', 'openpyxl', 'markdown_it'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    "line", ['use "{}"', 'table t from "{}"', 'constant c: list of text from "{}"']
)
def test_only_files_under_the_root_are_read(folder, line, monkeypatch):
    folder.write("", {"outside.md": FILES["omens.md"]})
    (inner := folder.path / "inner").mkdir()
    (inner / "link.md").symlink_to("../outside.md")
    monkeypatch.chdir(inner)
    for target in ("../outside.md", "link.md", "missing.md", "sheet.ods"):
        (inner / "game.rules").write_text(line.format(target))
        with pytest.raises(rulewright.CheckError) as caught:
            rulewright.load("game.rules")
        assert [problem.code for problem in caught.value.diagnostics] == ["bad-use"]
    (inner / "game.rules").write_text(line.format("link.md"))
    assert rulewright.load("game.rules", root=folder.path)
    (inner / "inside.md").write_text(FILES["omens.md"])
    with pytest.raises(rulewright.CheckError, match="given as text cannot use files"):
        rulewright.loads(line.format("inside.md"))


@pytest.mark.parametrize("limit", ["file_bytes", "ruleset_bytes"])
def test_content_counts_towards_the_limits(folder, limit):
    with pytest.raises(rulewright.CheckError) as caught:
        files = {**FILES, "omens.md": FILES["omens.md"] + " " * 1000}
        folder.load(RULES, files, limits=replace(DEFAULT_LIMITS, **{limit: 1000}))
    assert [problem.code for problem in caught.value.diagnostics] == ["limit"]
