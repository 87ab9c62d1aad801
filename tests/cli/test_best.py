import json
from fractions import Fraction

import pytest
from jsonschema import validate

from rulewright import resources
from rulewright.cli.progress import ProgressLine
from rulewright.rolling import budget

SCHEMA = json.loads((resources.SCHEMAS / "best.schema.json").read_text(encoding="utf-8"))


@pytest.fixture
def pig(cli, examples):
    rules = examples / "best" / "pig.rules"
    return lambda *words: cli("best", "game(Ann, Bob)", "-r", rules, "--for", "Ann", *words)


def test_json_fits_its_schema(pig):
    run = pig("--against", "Bob", "--set", "goal=10", "--set", "hold_at=4", "--json")
    found = json.loads(run.out)
    validate(found, SCHEMA)
    assert (run.code, found["low"], found["high"]) == (0, "7776/10961", "7776/10961")
    assert found["default"] != found["low"]
    assert (found["sees_secrets"], found["mistakes"][0]["better"]) == (False, "yes")


def test_a_value_read_afterwards_and_a_count(pig):
    # One roll of 2 or more reaches the goal, and Ann rolls first.
    assert "best play  1.7143 (exactly 12/7)" in pig("--set", "goal=2", "--then", "Ann.score").out
    assert "best play  1.2" in pig(
        "--set", "goal=2", "--count", "play_turn", "--least"
    ).out.replace("about ", "")


def test_the_answer_in_words(pig):
    out = pig("--against", "Bob,gm", "--set", "goal=10", "--set", "hold_at=4").out
    assert "for Ann against Bob and gm\n  best play  70.94% (exactly 7776/10961)" in out
    assert "gm is asked nothing" in out
    assert "answer yes: the default, no, loses" in out
    assert "Never worth taking" in out


def test_a_figure_that_needs_a_secret_is_called_a_bound(cli, examples):
    rules = examples / "best" / "stopping.rules"
    assert "an upper bound" in cli("best", "three_doors(Ann)", "-r", rules, "--for", "Ann").out


def test_play_that_never_ends_is_pointed_out(cli, examples):
    words = "best", "dither(Ann)", "-r", examples / "best" / "stopping.rules", "--for", "Ann"
    assert "for ever" in cli(*words, "--least").out
    assert "for ever" not in cli(*words).out


def test_a_limit_shows_the_bounds_reached(pig):
    run = pig("--against", "Bob", "--set", "goal=25", "--limit", "odds_states=300")
    assert (run.code, run.out.startswith("Not finished")) == (1, True)
    assert "--limit odds_states=" in run.err


def test_ctrl_c_shows_the_bounds_so_far(pig, monkeypatch):
    def interrupt(line, states):
        if states > 250:
            raise KeyboardInterrupt

    monkeypatch.setattr(budget, "_PROGRESS_SECONDS", 0)
    monkeypatch.setattr(ProgressLine, "states", interrupt)
    run = pig("--against", "Bob", "--set", "goal=25", "--json")
    found = json.loads(run.out)
    validate(found, SCHEMA)
    assert (run.code, found["value"]) == (130, None)
    assert (
        0
        < Fraction(found["low"])
        < Fraction(13060694016, 22207938913)
        < Fraction(found["high"])
        < 1
    )


def test_wrong_usage(cli, pig):
    assert cli("best", "d6", "--for", "gm").code == 2
    assert pig("--against", "Bob,").code == 2
    run = pig("--against", "Bobb")
    assert (run.code, "`Bob`" in run.err) == (1, True)
