"""Dice as players type them."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest

import rulewright

SPELLINGS = (Path(__file__).parent / "dice_spellings.txt").read_text(encoding="utf-8")
NAMES = """
constant x = 2
constant u = 3
constant s = 5
constant d6s = 7
constant even = 11
constant d6even = 13
constant d6rol1 = 17
constant bonus = 1
"""


def cases(heading):
    section = SPELLINGS.partition(f"\n[{heading}]\n")[2].partition("\n\n")[0]
    return [line.partition(" => ")[::2] for line in section.splitlines()]


def have_the_same_odds(*queries):
    a, b = (rulewright.odds(q, tolerance=Fraction(1, 10**6)).outcomes for q in queries)
    return all(abs(a.get(value, 0) - b.get(value, 0)) < 1e-5 for value in {*a, *b})


def offered(hint):
    return [spelling for spelling in re.findall("`([^`]+)`", hint) if "(n)" not in spelling]


@pytest.mark.parametrize(("typed", "meaning"), cases("read"))
def test_a_spelling_with_one_meaning_is_read(typed, meaning):
    assert rulewright.roll(typed, seed=1).warnings == []
    assert not meaning or have_the_same_odds(typed, meaning)


@pytest.mark.parametrize("typed", [typed for typed, _ in cases("warned")])
def test_a_spelling_that_others_read_differently_is_warned_of(typed):
    result = rulewright.roll(typed, seed=1)
    assert {warning.severity for warning in result.warnings} == {"warning"}
    assert [w["code"] for w in result.to_json()["warnings"]] == [w.code for w in result.warnings]


@pytest.mark.parametrize(("typed", "meaning"), cases("respelt"))
def test_a_refusal_offers_spellings_that_work(typed, meaning):
    with pytest.raises(rulewright.RulewrightError) as refusal:
        rulewright.roll(typed, seed=1)
    spellings = offered(refusal.value.hint)
    assert spellings
    for spelling in spellings:
        rulewright.roll(spelling, seed=1)
    assert not meaning or any(have_the_same_odds(way, meaning) for way in spellings)


@pytest.mark.parametrize("typed", ["{d20, d20, d20}>10", "{3d20+5}>21", "[[1d20+5]]"])
def test_a_warning_offers_spellings_that_work(typed):
    [warning] = rulewright.roll(typed).warnings
    codes = [other.code for way in offered(warning.hint) for other in rulewright.roll(way).warnings]
    assert warning.code not in codes


@pytest.mark.parametrize("dice", [None, [12]])
@pytest.mark.parametrize("mark", ["", "# ", "// "])
def test_a_comment_is_kept_in_the_roll_event(mark, dice):
    for _ in range(2):
        [event] = rulewright.roll(f"1d20+5 {mark}to climb", dice=dice).events
        assert event.data["comment"] == "to climb"
        assert event.text.endswith("# to climb")
    assert "comment" not in rulewright.roll("1d20+5", dice=dice).events[0].data


@pytest.mark.parametrize("typed", ["2d6 + 1 bonsu", "2d6 bonus", "2d6 + bonus to hit"])
def test_a_slip_in_a_rulesets_query_is_no_comment(typed):
    with pytest.raises(rulewright.CheckError):
        rulewright.loads(NAMES).roll(typed)


@pytest.mark.parametrize("typed", ["2d6 + 1 to climb", "2d6 + bonus // to climb"])
def test_a_rulesets_query_takes_a_comment(typed):
    result = rulewright.loads(NAMES).roll(typed, dice=[3, 4])
    assert (result.value, result.events[0].data["comment"]) == (8, "to climb")


@pytest.mark.parametrize(
    "typed", ["2d6 3", "2d6 d8", "2d6 x 3", "2d6 plus 3", "4d6 kh", "1d6 if 1 > 2", "2d6 + to hit"]
)
def test_part_of_a_roll_is_no_comment(typed):
    with pytest.raises(rulewright.CheckError):
        rulewright.roll(typed)


def test_names_that_look_like_the_new_dice_are_names():
    rules = rulewright.loads(NAMES)
    assert rules.roll("x * u * s * d6s * even * d6even * d6rol1").value == 510510


def test_a_repeated_roll_is_a_list():
    result = rulewright.roll("2x 4d6kh3", dice=[1, 2, 3, 4, 6, 6, 1, 5])
    assert (result.value, len(result.events)) == ([9, 17], 2)


def test_a_rule_file_is_offered_its_own_dice():
    with pytest.raises(rulewright.CheckError) as refusal:
        rulewright.loads("constant damage = 1 + 4d8rr1rr3kh2")
    assert offered(refusal.value.hint) == ["4d[2,4,5,6,7,8]kh2"]


@pytest.mark.parametrize(
    "dice", ["1d6s", "1d6rol1", "1d6even", "3d6uo>=4sd", "2d6ro<>6", "d[0..999]", "{d6, d8}odds"]
)
def test_new_dice_come_back_from_a_save(dice):
    rules = rulewright.loads("kind Hero:\n  stat die: dice = d4\n")
    game = rules.new_game()
    game.add("Hero", name="Ada")
    game.run(f"Ada.die = {dice}")
    held = game.run("Ada.die == d4").value, game.entity("Ada")["die"]
    assert (False, rules.restore(game.save()).entity("Ada")["die"]) == held


def test_json_has_warnings_only_when_there_are_some(cli):
    assert "warnings" not in json.loads(cli("roll", "2d6ro<=2", "--json").out)
    [warning] = json.loads(cli("roll", "2d6ro<2", "--json").out)["warnings"]
    assert warning["code"] == "strict-comparison"


@pytest.mark.parametrize("words", ["DC15", "1st attack", "to hit, 2d6 damage"])
def test_words_that_are_refused_are_offered_as_a_comment(words):
    with pytest.raises(rulewright.CheckError) as refusal:
        rulewright.roll(f"1d20 {words}")
    assert rulewright.roll(offered(refusal.value.hint)[-1]).events[0].data["comment"] == words
