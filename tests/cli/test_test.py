from pathlib import Path
from xml.etree import ElementTree

import pytest

RULES = """\
bands Outcome:
  6 or less: miss
  7 or more: hit

kind Hero:
  stat might: 0..5 = 1

preset Ada is Hero

action check(hero: Hero) -> Outcome:
  if hero.might == 0:
    say "weak"
    return miss
  return Outcome(roll 2d6 + (hero.might if hero.might < 5 else 9))

action rest():
  say "zzz"
  say "zzz"

ability ward for Hero:
  modifies might by 1
  trigger before check when hero == self
  effect:
    cancel with miss

test "Élan hits":
  dice 4, 3
  expect check(Ada) == hit

test "a <low> roll \\"hits\\"":
  dice 1, 2
  expect check(Ada) == hit
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.rules").write_text(RULES, encoding="utf-8")


def test_a_failure_shows_both_sides_and_the_dice(cli):
    result = cli("test", "game.rules")
    assert result.code == 1
    assert "the left side is miss and the right side is hit" in result.out
    assert "dice thrown: 1, 2\n" in result.out
    assert result.out.endswith("\n1 passed, 1 failed\n")


def test_k_picks_by_title_and_must_pick_something(cli):
    assert cli("test", "game.rules", "-k", "elan") == (0, "1 passed, 0 failed\n", "")
    assert cli("test", "game.rules", "-k", "elan", "-k", "low").out.endswith("1 passed, 1 failed\n")
    result = cli("test", "game.rules", "-k", "dragon")
    assert result.code == 1
    assert "no test's title holds `dragon`" in result.err


def test_a_broken_file_stops_no_other(cli):
    Path("broken.rules").write_text("option x = nothing")
    result = cli("test", "lost.rules", ".", "-k", "elan")
    assert "error[file]" in result.out
    assert "error[unknown-name]" in result.out
    assert (result.code, result.out.splitlines()[-1]) == (1, "1 passed, 2 failed")


def test_junit_records_passes_failures_and_broken_files(cli):
    Path("broken.rules").write_text('option x = "\x1b\uffff" - 1', encoding="utf-8")
    cli("test", ".", "--junit", "out/report.xml")
    report = ElementTree.parse("out/report.xml").getroot()
    assert [report.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert {c.get("name"): [f.tag for f in c] for c in report.iter("testcase")} == {
        "the file loads": ["error"],
        "Élan hits": [],
        'a <low> roll "hits"': ["failure"],
    }
    assert "dice thrown: 1, 2" in report.find(".//failure").text


def test_junit_never_overwrites_a_rule_file(cli):
    assert cli("test", "--junit", "game.rules", ".").code == 2
    assert Path("game.rules").read_text(encoding="utf-8") == RULES


def test_coverage_lists_each_missed_part_once(cli):
    assert cli("test", "game.rules", "-k", "elan", "--coverage").out.splitlines() == [
        "game.rules: tests reach 4 of 13 parts (30%)",
        "  game.rules:2: not reached: the band `miss` of `Outcome`",
        "  game.rules:12: not reached: `if hero.might == 0` in `check`",
        "  game.rules:14: not reached: the value `9` in `check`",
        "  game.rules:16: not reached: action `rest`",
        "  game.rules:21: not reached: the modifier of ability `ward`",
        "  game.rules:22: not reached: ability `ward`, on `before check when hero == self`",
        "1 passed, 0 failed",
    ]


def test_coverage_counts_odds_and_the_tests_of_a_file_that_uses_this_one(cli):
    Path("house.rules").write_text(
        'use "game.rules"\ntest "odds":\n  expect chance(check(Ada) == hit) > 0'
    )
    out = cli("test", ".", "-k", "odds", "--coverage").out
    assert "game.rules: tests reach 5 of 13" in out
    assert "band" not in out


def test_a_test_may_set_options_for_itself_alone(cli):
    rules = (
        "option tarot = false\nfunction cards() -> int:\n  return 78 if tarot else 52\n"
        'test "tarot" with tarot = true:\n  expect cards() == 78\n'
        'test "plain":\n  expect cards() == 52\n'
    )
    assert cli("test", "-", "--coverage", stdin=rules).out.splitlines() == [
        "<stdin>: tests reach 3 of 3 parts (100%)",
        "2 passed, 0 failed",
    ]


@pytest.fixture
def empty(tmp_path_factory):
    return tmp_path_factory.mktemp("rules")


def test_finding_no_test_at_all_fails(cli, empty):
    (empty / "bare.rules").write_text("option cap = 3\n")
    done = cli("test", empty)
    assert done.code == 1
    assert "there is no test to run" in done.err
    assert cli("test", empty, "--allow-no-tests").code == 0
    assert cli("test", empty, "--allow-no-tests", "-k", "cap").code == 1
    (empty / "tested.rules").write_text('test "sums":\n  expect 1 + 1 == 2\n')
    assert cli("test", empty)[:2] == (0, "1 passed, 0 failed\n")


@pytest.mark.parametrize("command", ["check", "test"])
def test_a_setting_goes_to_the_files_that_have_it(cli, empty, command):
    (empty / "a.rules").write_text('option cap = 3\ntest "a":\n  expect cap == 5\n')
    (empty / "b.rules").write_text('use "a.rules"\ntest "b":\n  expect cap == 5\n')
    (empty / "c.rules").write_text('constant cap = 1\ntest "c":\n  expect cap == 1\n')
    assert cli(command, empty, "--set", "cap=5").code == 0
    assert cli(command, empty, "--set", "cap=true").code == 1
    done = cli(command, empty, "--set", "cap=5", "--set", "cup=5")
    assert done.code == 1
    assert "no option called `cup`" in done.out
