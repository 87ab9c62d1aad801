"""What the commands do, asked for from Python. Each is held to the command's own output."""

import json
from fractions import Fraction

import pytest

import rulewright
from rulewright import RulewrightError

GAP = """
bands outcome:
  6 or less: miss
  8 or more: hit
action attempt() -> outcome:
  return outcome(roll 2d6)
"""
RULES = """
option edge = 0
periods round
kind Hero:
  stat max_health = 6
  track health: 0..max_health = max_health
preset Ada is Hero
action hurt(hero: Hero):
  hero.health -= roll d4 + edge
action fall(hero: Hero):
  while hero.health > 0:
    hurt(hero)
action rest(hero: Hero):
  hero.health = choose from 1..3 by hero
chart "A hit": roll d6 + bonus >= 6 for bonus in 0..2
test "a blow lands":
  dice 3
  hurt(Ada)
  expect Ada.health == 3
test "a wrong sum":
  dice 1
  hurt(Ada)
  expect Ada.health == 3
"""


@pytest.fixture(scope="module")
def rules():
    return rulewright.loads(RULES)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "game.rules").write_text(RULES)
    return str(tmp_path / "game.rules")


def test_check_finds_what_loading_does_not(cli, tmp_path):
    (path := tmp_path / "gap.rules").write_text(GAP)
    found = rulewright.check(path)
    assert "7" in found[0].message
    assert [each.to_json() for each in found] == json.loads(cli("check", "--json", str(path)).out)
    for upload in (GAP, GAP.encode(), GAP.encode("utf-16")):
        assert [each.code for each in rulewright.check_text(upload)] == [p.code for p in found]


def test_check_takes_a_folder_as_the_command_does(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gap.rules").write_text(GAP)
    (tmp_path / "house.rules").write_text('use "gap.rules"\noption luck = lukc\n')
    (tmp_path / "draft.rules").write_text("((")
    (tmp_path / "rulewright.toml").write_text('exclude = ["draft.rules"]')
    found = [each.to_json() for each in rulewright.check(".")]
    assert {each["path"] for each in found} == {"gap.rules", "house.rules"}
    assert found == json.loads(cli("check", ".", "--json").out)


def test_check_searches_an_excluded_folder_that_is_named(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rulewright.toml").write_text('exclude = ["drafts"]')
    (tmp_path / "drafts").mkdir()
    (tmp_path / "drafts" / "a.rules").write_text("constant k = nope\n")
    found = [each.to_json() for each in rulewright.check("drafts")]
    assert [each["code"] for each in found] == ["unknown-name"]
    assert found == json.loads(cli("check", "drafts", "--json").out)


@pytest.mark.parametrize("name", ["missing.rules", "no_such_game", "", "a\0b.rules", "."])
def test_check_reports_a_file_that_cannot_be_read(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert [each.severity for each in rulewright.check(name)] == ["error"]


@pytest.mark.parametrize(
    "text", ["kind (", b"\xff\0\1", "\ud800", 'use "secret.rules"', "(" * 9999]
)
def test_check_reports_a_bad_upload(text):
    assert rulewright.check_text(text)[0].severity == "error"


def test_format_text():
    assert rulewright.format_text("option  edge=1") == "option edge = 1\n"
    with pytest.raises(rulewright.CheckError):
        rulewright.format_text("option (")


def test_each_test_has_its_events_and_dice(rules):
    good, bad = rules.test().tests
    assert (good.passed, good.dice, good.problems) == (True, (3,), ())
    assert [event.kind for event in good.events][-2:] == ["roll", "change"]
    assert (bad.passed, bad.dice, bad.problems[0].line) == (False, (1,), bad.line + 3)
    (only,), coverage = rules.test("BLOW", coverage=True)
    assert only.title == "a blow lands"
    assert [part.title for part in coverage.missed] == ["action `fall`", "action `rest`"]


def test_the_rulebook_is_the_page_of_the_command(cli, path, tmp_path):
    cli("book", path, "-o", str(tmp_path / "book.html"))
    assert rulewright.rulebook(rulewright.load(path)) == (tmp_path / "book.html").read_text()


def test_odds_measure_a_value_afterwards_or_a_count(rules):
    health = rules.odds("hurt(Ada)", then="Ada.health")
    assert health.outcomes == dict.fromkeys([2, 3, 4, 5], Fraction(1, 4))
    assert rules.odds("fall(Ada)", count="hurt").outcomes[2] == Fraction(6, 16)
    assert rules.odds("d2", then="result * 2").outcomes.keys() == {2, 4}
    assert rules.simulate("hurt(Ada)", 20, count="hurt").outcomes == {1: 20}


def test_a_study_is_that_of_the_command(cli, path, tmp_path):
    found = rulewright.study(
        "hurt(Ada)",
        {path: rulewright.load(path)},
        vary={"edge": range(2)},
        vary_preset={"Ada.max_health": "8,9"},
        then="Ada.health",
    )
    flags = ["--vary", "edge=0..1", "--vary-preset", "Ada.max_health=8,9", "--then", "Ada.health"]
    asked = ["odds", "hurt(Ada)", "-r", path, *flags, "--at-most"]
    assert found.to_json() == json.loads(cli(*asked, "--json").out)
    assert found.csv("at most") == cli(*asked, "--csv", "--plot", str(tmp_path / "a.svg")).out
    assert found.svg("at most") == (tmp_path / "a.svg").read_text()
    assert found.cases[1].vary == {"edge": "0", "Ada.max_health": "9"}
    assert found.cases[1].answer.mean == Fraction(13, 2)


def test_a_chart_under_two_rulesets(rules):
    found = rulewright.study(rules.charts()[0], {"old": rules, "new": rules})
    assert [(case.vary["bonus"], case.ruleset) for case in found.cases[1:3]] == [
        ("0", "new"),
        ("1", "old"),
    ]
    assert found.cases[2].answer.outcomes[True] == Fraction(1, 3)
    assert "A hit" in found.svg()


def test_a_simulation_starts_from_the_game_and_leaves_it_alone(rules):
    game = rules.new_game(seed=1)
    game.correct(game.add("Ada"), "health", 2)
    game.do("rest", hero="Ada")
    saved = game.save()
    assert game.simulate("Ada.health + d2", 200, seed=1).outcomes.keys() == {3, 4}
    assert game.simulate("hurt(Ada)", 50).runs == 50
    assert game.save() == saved


@pytest.mark.parametrize(
    "call",
    [
        lambda rules: rulewright.check(7),
        lambda rules: rulewright.check_text(None),
        lambda rules: rulewright.rulebook("sharp"),
        lambda rules: rules.test(["a"]),
        lambda rules: rules.odds("d6", then="1", count="hurt"),
        lambda rules: rules.odds("d6", then=1),
        lambda rules: rulewright.study([]),
        lambda rules: rulewright.study("d6", "sharp"),
        lambda rules: rulewright.study("d6 + n", vary={"n": 3}),
        lambda rules: rulewright.study("d6").svg("most"),
    ],
)
def test_wrong_arguments_are_told(rules, call):
    with pytest.raises(RulewrightError) as raised:
        call(rules)
    assert raised.value.code == "wrong-arguments"


@pytest.mark.parametrize(
    ("asked", "said"),
    [
        ({"vary": {"n": [1]}}, "`vary` needs an option"),
        ({"vary": {"Ada.": [1]}}, "<vary>"),
        ({"vary_preset": {"n": [1]}}, "`vary_preset` needs a preset's field"),
        ({"count": "nothing"}, "`count` needs a period"),
        ({"then": "1 +"}, "<then>"),
    ],
)
def test_a_study_names_its_arguments_and_no_flags(asked, said):
    with pytest.raises(rulewright.RulewrightError) as caught:
        rulewright.study("d6", rulewright.loads("option grit_max = 1"), **asked)
    assert said in str(caught.value) and "--" not in str(caught.value)
