"""A game in several files, and its settings."""

import json
from pathlib import Path

import pytest

import rulewright

FILES = {
    "base/core.rules": """
ruleset "Core"
record Spell:
  power: int
kind Creature:
  stat might: 0..9 = 1
  stat spells: list of Spell
condition cursed for Creature
action strike(who: Creature) -> bool:
  return who.might > 2
""",
    "more/main.rules": """
use "../base/core.rules"
use "spells.rules"
use "monsters.rules"
override constant fury = 5
test "the whole game":
  expect Ghoul.might == 5
""",
    "more/spells.rules": """
use "../base/core.rules"
constant fireball = Spell(3)
constant frost = Spell(2)
""",
    "more/monsters.rules": """
constant fury = 3
preset Ghoul is Creature:
  might = fury
  spells = [fireball]
action curse(who: Creature):
  grant cursed to who
test "a part's own test":
  expect strike(Ghoul) and Ghoul.might == 3
""",
    "beasts/wild.csv": "name,might\nWolf,2\nWyrm,12\n",
}
SHEETS = '[[sheets]]\nruleset = "more/main.rules"\npaths = ["beasts"]\nkind = "Creature"\n'


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text.encode())


@pytest.fixture
def check(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(FILES)

    def run(*words):
        problems = json.loads(cli("check", "--json", *words).out)
        return [(Path(p["path"]).name, p["line"], p["code"]) for p in problems]

    return run


FROST, WYRM = ("spells.rules", 4, "unused"), ("wild.csv", 3, "sheet-range")


def test_a_part_leans_on_its_game_and_what_others_use_is_used(check, cli):
    assert check(".") == [FROST]
    assert check("more/monsters.rules") == check("base/core.rules") == []
    assert rulewright.check("more/monsters.rules") == []
    assert cli("test", ".").out == "2 passed, 0 failed\n"


def test_a_part_s_own_mistake_is_all_that_is_reported(check, cli):
    write({"more/monsters.rules": FILES["more/monsters.rules"].replace("[fireball]", "[firebal]")})
    assert check("more/monsters.rules") == [("monsters.rules", 5, "unknown-name")]
    assert "firebal" in cli("test", "more/monsters.rules").out


def test_a_game_must_stand_alone(check):
    write({"rulewright.toml": 'games = ["more/m*.rules"]'})
    assert ("monsters.rules", 3, "unknown-name") in check("more/monsters.rules")


def test_the_settings_give_the_root_to_every_command(check, cli, monkeypatch):
    monkeypatch.chdir("more")
    assert "bad-use" in cli("odds", "strike(Ghoul)", "-r", "main.rules").err
    write({"../rulewright.toml": ""})
    assert cli("odds", "strike(Ghoul)", "-r", "main.rules").code == 0
    assert check() == [FROST]


def test_sheets_go_with_their_ruleset(check):
    write({"rulewright.toml": SHEETS, "notes.json": "{}"})
    assert check(".") == [FROST, WYRM]
    assert check("beasts") == check("beasts/wild.csv") == [WYRM]
    assert check("more") == [FROST]
    assert check("--changed", "beasts/wild.csv", "notes.json") == [WYRM]
    assert (
        check("--changed", "base/core.rules")
        == check("--changed", "rulewright.toml")
        == [FROST, WYRM]
    )


def test_changed_content_and_a_deleted_file_reach_their_users(check):
    write({"omens.rules": 'table omen on d2 from "omens.md"', "omens.md": "1. Rain\n3. Sun\n"})
    assert {name for name, *_ in check("--changed", "omens.md")} >= {"omens.md"}
    Path("more/spells.rules").unlink()
    assert ("main.rules", 3, "bad-use") in check("--changed", "more/spells.rules")


def test_what_is_ignored_or_excluded_is_checked_only_by_name(check, cli):
    broken = dict.fromkeys(
        ["a/b/old.rules", "a/b/kept.rules", "out/x.rules", "drafts/y.rules"], "?"
    )
    write(broken | {".gitignore": "\ufeffout/\r\n[\r\n", "a/.gitignore": "*.rules\n!kept.rules"})
    write({"rulewright.toml": 'exclude = ["drafts"]\nignore = ["unused"]'})
    assert (
        [name for name, *_ in check(".")] == [name for name, *_ in check("a/b")] == ["kept.rules"]
    )
    assert check("out") and check("drafts/y.rules")
    assert check("--changed", "drafts/y.rules") == []
    assert "y.rules" not in cli("fmt", "--check", ".").err


def test_warnings_are_selected_and_errors_never_are(check, cli):
    write({"odd.rules": "constant omen = d66", "bad.rules": "constant a = b"})
    error, dice = ("bad.rules", 1, "unknown-name"), ("odd.rules", 1, "digit-dice")
    assert check(".", "--ignore", "unused,unknown-name") == [error, dice]
    write({"rulewright.toml": 'ignore = ["unused"]'})
    assert check(".", "--select", "unused") == [error, FROST]
    assert "Did you mean `unused`" in cli("check", ".", "--ignore", "unsed").err


def test_a_least_coverage_holds_for_the_whole_project(check, cli):
    write({"rulewright.toml": "least_coverage = 90"})
    run = cli("test")
    assert run.code == 1 and "1 of 2 parts (50%), and `least_coverage` is 90%" in run.err
    assert cli("test", "more/main.rules").code == 0
    write({"rulewright.toml": "least_coverage = 50"})
    assert cli("test").code == 0


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ("\nexlude = []", ":2:1: error[bad-settings]: there is no setting called `exlude`"),
        ('games = "a.rules"', "Write a list"),
        ('games = ["nope.rules"]', "no rule file is called `nope.rules`"),
        ('root = ".."', "leads out of the project"),
        ('ignore = ["unsued"]', "Did you mean `unused`"),
        ("least_coverage = 120", "from 0 to 100"),
        ("[[sheets]]\npaths = []", "`ruleset` is missing"),
        (SHEETS + "ignore = []", "Move it above"),
        ("[sheets]", "`[[sheets]]`"),
        ("root = ", "rulewright.toml:1:"),
    ],
)
def test_a_mistake_in_the_settings(check, cli, settings, told):
    write({"rulewright.toml": settings})
    for command in ("check", "test", "describe"):
        run = cli(command, "base/core.rules")
        assert run.code == 1 and told in run.out + run.err


def test_fix_mends_what_is_sure_and_keeps_the_file_s_form(check, cli):
    text = "\ufeffbands B:\n  1-6: low\n  7+: high\nfunction f(a: int) -> bool\n"
    text += "  return a > 1 && True\n"
    mended = text.replace("1-6", "1..6").replace("7+", "7 or more").replace("bool", "bool:")
    rest = "constant might = 1\nconstant more = migth\n"
    write({"slips.rules": (text + rest).replace("\n", "\r\n")})
    run = cli("check", "--fix", "slips.rules")
    assert run.code == 1 and "Mended 5 slips" in run.err and "`migth`" in run.out
    wanted = (mended.replace("&& True", "and true") + rest).replace("\n", "\r\n")
    assert Path("slips.rules").read_bytes() == wanted.encode()


def test_fmt_shows_a_difference_and_changes_nothing(check, cli):
    write({"loose.rules": "constant a=1\nconstant b = 2"})
    run = cli("fmt", "--diff", "loose.rules")
    assert run.code == 1 and Path("loose.rules").read_text() == "constant a=1\nconstant b = 2"
    assert (
        "-constant a=1\n-constant b = 2\n\\ No newline at end of file\n+constant a = 1\n" in run.out
    )
