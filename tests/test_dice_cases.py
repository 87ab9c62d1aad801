import json
import os
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

import rulewright

CASES = json.loads((Path(__file__).parent / "examples" / "dice-cases.json").read_text())


@pytest.mark.parametrize("case", CASES["odds"], ids=lambda case: case["query"])
def test_odds(case):
    odds = rulewright.odds(case["query"])
    found = {"mean": odds.mean, **{k: odds.at_least(int(k)) for k in case["at_least"]}}
    wanted = {k: Fraction(v) for k, v in {"mean": case["mean"], **case["at_least"]}.items()}
    assert sum(odds.outcomes.values()) + odds.remainder == 1
    if case["bounded"]:
        assert (found, odds.remainder) == (wanted, 0)
    else:
        assert 0 < odds.remainder <= Fraction(1, 10**12)
        assert all(abs(found[key] - wanted[key]) < 1e-9 for key in wanted)


@pytest.mark.parametrize("case", CASES["rolls"], ids=lambda case: case["query"])
def test_rolls(case):
    assert rulewright.roll(case["query"], dice=case["dice"]).value == case["value"]


@pytest.mark.parametrize(
    ("query", "dice", "value"),
    [
        ("1d20>=15", [15], True),
        ("3d6>=10", [3, 3, 3], False),
        ("d%", [100], 100),
        ("d66", [66], 66),
        ("3d6kh5", [1, 2, 3], 6),
        ("0d6", [], 0),
        ("/r 1d8 [fire] + 2", [5], 7),
        ("1d4 + floor(1d20 / 2) + 1d6", [4, 19, 6], 19),
        ("1d4 + (1d2)d20", [4, 2, 20, 19], 43),
        ("[1d4, 1d20 + 1]", [4, 20], [4, 21]),
        ("1d4 * 1d20", [4, 20], 80),
        ("max(1d4, 1d20) - 1d6", [4, 20, 6], 14),
    ],
)
def test_dice_are_drawn_from_the_left(query, dice, value):
    assert rulewright.roll(query, dice=dice).value == value


def test_a_pasted_label_is_kept_in_the_events():
    assert "fire" in rulewright.roll("/r 1d8 [fire] + 2", seed=1).events[0].text


@pytest.mark.parametrize("query", ["d0", "(-1)d6", "(1/2)d6", "1d1!", "1d6rr<=6", "d20 + d0"])
def test_impossible_dice_are_refused_before_any_is_thrown(query):
    with pytest.raises(rulewright.CheckError) as caught:
        rulewright.dice(query)
    assert caught.value.diagnostics[0].hint


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_process_rolls_its_own_dice():
    program = (
        "import os, rulewright; dice = rulewright.dice('100d1000'); child = os.fork();"
        "os.write(1, dice.roll().events[0].text.encode() + b'\\n'); child and os.wait()"
    )
    lines = subprocess.check_output([sys.executable, "-c", program], text=True).splitlines()
    assert len(set(lines)) == 2
