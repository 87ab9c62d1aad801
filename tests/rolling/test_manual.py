"""Runs the tables of docs/dice.md."""

import re
from fractions import Fraction
from pathlib import Path

import pytest

from rolling.notation import parsed, problems
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS as LIMITS
from rulewright.rolling import Budget, Thrower, max_roll, min_roll, totals
from rulewright.rolling.weights import missing

MANUAL = (Path(__file__).parents[2] / "docs" / "dice.md").read_text(encoding="utf-8")


def rows(heading):
    """The rows of every table whose header starts so, as lists of cells."""
    tables = re.findall(rf"^\| {re.escape(heading)} .*\n.*\n((?:\|.*\n)+)", MANUAL, re.MULTILINE)
    assert tables
    return [line[2:-2].split(" | ") for table in tables for line in table.splitlines()]


def quoted(cell):
    return re.findall("`([^`]+)`", cell)


def numbers(cell):
    return [int(number) for number in re.findall(r"-?\d+", cell)]


@pytest.mark.parametrize("row", rows("Spelling | Meaning | Example"), ids=lambda row: row[2])
def test_examples_throw_as_shown(row):
    *_, example, drawn, shown, total = row
    thrower = Thrower(None, LIMITS, numbers(drawn))
    throw = thrower.throw(parsed(*quoted(example)))
    assert (f"`{throw.explain()}`", str(throw.total)) == (shown, total)
    assert not thrower.script


@pytest.mark.parametrize("row", rows("Roll | Faces drawn"), ids=lambda row: row[0])
def test_rolls_hold_what_is_shown(row):
    roll = Thrower(None, LIMITS, numbers(row[1])).throw(parsed(*quoted(row[0]))).roll
    held = [[roll.total], [roll.natural], list(roll.dice), list(roll.all_dice)]
    assert held == list(map(numbers, row[2:]))


@pytest.mark.parametrize("row", rows("Dice | `min_roll`"), ids=lambda row: row[0])
def test_extremes(row):
    dice = parsed(*quoted(row[0]))
    assert [min_roll(dice), max_roll(dice)] == list(map(int, row[1:]))


@pytest.mark.parametrize("row", rows("Refused"), ids=lambda row: row[0])
def test_refused_spellings_and_their_mendings(row):
    for text in quoted(row[0]):
        if not any(problem.severity == "error" for problem in problems(text)):
            with pytest.raises(RulewrightError):
                parsed(text)
    for text in quoted(row[2]):
        assert not problems(text)


@pytest.mark.parametrize("row", rows("Warned"), ids=lambda row: row[0])
def test_warnings(row):
    for text in quoted(row[0]):
        assert [problem.severity for problem in problems(text)] == ["warning"]
    for text in quoted(row[2]):
        assert not problems(text)


@pytest.mark.parametrize("row", rows("Totals"), ids=lambda row: row[0])
def test_remainders(row):
    for text in quoted(row[1]):
        weights = totals(parsed(text), Fraction(1, 10**12), Budget(LIMITS))
        assert (missing(weights) == 0) == (row[2] == "none")
