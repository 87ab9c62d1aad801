import json
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from pydantic import TypeAdapter

from rulewright.models.changes import DOCUMENTS

RULES = """
option guard = 7
enum Mood: calm, angry

kind Hero:
  stat might: 0..5 = 1
  stat mood: Mood
  track die: ladder [d4, d6]
  derived reach = might + 1

preset Ada is Hero
condition dazed(turns: int) for Hero
deck omens: [1, 2, 3]

action hit(bonus: int, edge: int = 0) -> bool:
  return roll 2d6 + bonus + edge >= guard

chart "Blows": hit(bonus) for bonus in [0, 9]
chart "Bursts": roll d6!
"""


@pytest.fixture
def diff(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(before, after, *flags):
        assert before in RULES
        Path("old.rules").write_text(RULES)
        Path("new.rules").write_text(RULES.replace(before, after))
        return cli("diff", "old.rules", "new.rules", *flags)

    return run


def test_each_chance_that_changed_and_no_other(diff):
    run = diff("guard = 7", "guard = 8", "--format", "json")
    TypeAdapter(DOCUMENTS["diff"]).validate_json(run.out)
    case = {"ruleset": "new.rules", "title": "Blows", "case": "0"}
    assert json.loads(run.out) == [
        case | {"outcome": False, "old": "5/12", "new": "7/12"},
        case | {"outcome": True, "old": "7/12", "new": "5/12"},
    ]
    out = diff("guard = 7", "guard = 8").out
    assert "1 of the 3 cases" in out and "0  true  58.33% -> 41.67%  -16.67 points" in out


def test_no_change(diff):
    assert json.loads(diff("roll d6!", "roll 1d6!", "--format", "json").out) == []
    assert diff("", "", "--breaks").code == 0


def test_a_chart_of_one_version_is_asked_of_both(diff):
    more = 'guard = 2\nchart "Guard": guard\nfunction f() -> int: return 1\nchart "New": f()'
    out = diff("guard = 7", more).out
    assert "mean        7 ->       2  -5.00" in out
    assert "Not compared\n  New: in the old rules, " in out


@pytest.mark.parametrize(
    ("before", "after", "told", "house_rules", "saves"),
    [
        ("might", "mights", "`might` of `Hero` is gone (perhaps renamed `mights`)", True, True),
        ("derived reach", "derived span", "`reach` of `Hero` is gone", True, False),
        ("0..5", "0..4", "can no longer be over 4", True, True),
        ("calm, angry", "calm", "the label `angry` of `Mood` is gone", True, True),
        ("[d4, d6]", "[d4, d8]", "has lost rungs: d6", False, True),
        ("[1, 2, 3]", "[1, 2]", "has lost cards: 3", False, True),
        ("option guard", "constant guard", "has become a `constant`", True, True),
        ("edge: int = 0", "edge: int = 0, more: int = 1", None, False, False),
        ("edge", "lean", "`hit` has lost `edge`", True, False),
        ("(turns: int)", "(turns: text)", "takes `turns` as `text`", True, True),
        (
            "mood: Mood",
            "mood: Mood\n  require always might > 0",
            "requires `might > 0`",
            True,
            True,
        ),
        ("0..5", "0..9", None, False, False),
    ],
)
def test_what_house_rules_and_saves_lose(diff, before, after, told, house_rules, saves):
    run = diff(before, after, "--breaks", "--format", "json")
    found = TypeAdapter(DOCUMENTS["diff-breaks"]).validate_json(run.out)
    assert run.code == len(found) == bool(told)
    for each in found:
        assert told in f"{each.subject} {each.change}"
        assert (each.house_rules, each.saves) == (house_rules, saves)


def test_users_text_stays_text_in_markdown(diff):
    text = r"<img src=x> | [a](http://b) `@c` \\| #1 *d*"
    more = f'guard = 8\nchart "{text}": ("{text}" if hit(0) else "")'
    out = diff("guard = 7", more, "--format", "markdown").out
    page = MarkdownIt().enable("table").render(out)
    assert not any(tag in page for tag in ("<img", "<a ", "<em"))
    assert page.count("<code>&lt;img src=x&gt; | [a](http://b) `@c`") == 2
    assert page.count("<td") == 5 * page.count("<tr") - page.count("<th>") - page.count("<th ")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_revision_is_read_with_the_files_that_it_used(cli, tmp_path, monkeypatch):
    (folder := tmp_path / "my game").mkdir()
    monkeypatch.chdir(folder)
    Path("core.rules").write_text(RULES)
    Path("game.rules").write_text('use "core.rules"\n')
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "first"]):
        subprocess.run(["git", *words], cwd=tmp_path, check=True, capture_output=True)
    Path("core.rules").write_text(RULES.replace("guard = 7", "guard = 8"))
    for old in ("HEAD", "HEAD:game.rules", "HEAD:./game.rules", "HEAD:my game/game.rules"):
        assert "58.33% -> 41.67%" in cli("diff", old, "game.rules").out
    Path("later.rules").write_text(RULES)
    whole = cli("diff", "HEAD", ".").out
    assert whole.count("From HEAD to") == 2 and "58.33% -> 41.67%" in whole
    assert "there is no `later.rules` at `HEAD`" in whole
    assert "41.67% -> 58.33%" in cli("diff", "game.rules", "HEAD").out
    assert "no `gone.rules` at `HEAD`" in cli("diff", "HEAD:gone.rules", "game.rules").err
    assert "no file, bundled ruleset or git revision" in cli("diff", "nope", "game.rules").err
    assert "41.67% -> 58.33%" in cli("diff", ".", "HEAD").out
    Path("game.rules").rename("moved.rules")
    for words in (["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "second"]):
        subprocess.run(["git", *words], cwd=tmp_path, check=True, capture_output=True)
    for new in ("moved.rules", "HEAD"):
        assert "58.33% -> 41.67%" in cli("diff", "HEAD~1", new).out
    assert "From HEAD to HEAD~1:moved.rules" in cli("diff", "HEAD", "HEAD~1").out
    assert "`nope` is no file" in cli("diff", "HEAD", "nope").err
