import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.diagnostics import Source
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lints import diagnose
from rulewright.resources import bundled_rulesets

LANTERN = (Path(__file__).parent.parent / "examples" / "lantern.rules").read_text(encoding="utf-8")
GAP = "bands B:\n  1: low\n  3 or more: high"


@pytest.mark.parametrize("name", bundled_rulesets())
def test_no_false_alarm_on_a_bundled_ruleset(cli, name):
    assert cli("check", "--strict", name)[:2] == (0, "")


def test_no_false_alarm_on_the_examples(cli, examples):
    files = len(list(examples.rglob("*.rules")))
    assert cli("check", "--strict", examples) == (0, "", f"No problems in {files} files.\n")


def test_all_sorts_of_problem_come_in_one_run(codes):
    kind = "kind K:\n  stat n: 0..5\npreset P is K:\n  n = 9"
    found = codes("option a = 2 d 6", "option b = nothing", GAP, kind)
    assert found == ["dice-notation!", "unknown-name!", "gap!", "broken-preset!"]


def test_a_broken_line_brings_no_warnings_in_its_wake(codes):
    assert codes(LANTERN.replace("grant dazzled to target", "grant dazzled to")) == ["syntax!"]
    assert codes(LANTERN.replace("7..9: partial", "7..nine: partial")) == ["unknown-name!"]
    assert codes(LANTERN.replace("when target == self", "when taget == self")) == ["unknown-name!"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("constant c = d66  # allow: digit-dice", []),
        ("# allow: digit-dice (a real one)\nconstant c = d66", []),
        ('# allow: digit-dice\n## Omens.\nassumed "lost"\nconstant c = d66', []),
        ("constant c = d66 + d6!7  # allow: digit-dice, no-face-matches", []),
        ("constant c = d66 + d6!7  # allow: digit-dice", ["no-face-matches"]),
        ("constant c = d66  # allow: digit-dice\nconstant e = d66", ["digit-dice"]),
        ("# allow: digit-dice\n\nconstant c = d66", ["unused-allow", "digit-dice"]),
        ('constant c = "{d66} # allow: digit-dice"', ["digit-dice"]),
        ("constant c = 1  # allow:", ["bad-allow"]),
        ("constant c = x  # allow: unknown-name", ["unknown-name!", "bad-allow"]),
        ("constant c = x  # allow: unused", ["unknown-name!"]),
        ("# We allow: anything\nconstant c = 1", []),
        ("constant c = 1\n# allow: gap", ["unused-allow"]),
    ],
)
def test_silencing(codes, text, expected):
    assert codes(text) == expected


@pytest.fixture
def house(tmp_path):
    def run(base, changes=""):
        (tmp_path / "base.rules").write_text(base, encoding="utf-8")
        source = Source("house.rules", f'use "base.rules"\n{changes}')
        return diagnose(source, tmp_path / "house.rules", DEFAULT_LIMITS)[1]

    return run


def test_a_used_file_keeps_its_warnings_and_passes_on_its_errors(house):
    assert house("constant c = d66\nkind K:\n  stat n: 0..1 = 2\ncondition x") == []
    assert [(p.path, p.code, p.severity) for p in house(GAP)] == [("base.rules", "gap", "error")]
    assert house(GAP + "  # allow: gap") == []


def test_what_a_house_rule_breaks_is_shown_at_its_use_line(house):
    [problem] = house(LANTERN, "extend kind Hero:\n  require might < 3")
    assert (problem.path, problem.line, problem.code) == ("house.rules", 1, "broken-preset")
    assert "`Brute`" in problem.message


WORDS = [match.span() for match in re.finditer(r"\w+", LANTERN.partition("# In a test")[0])]
SWAPS = ["0", "-3", "9" * 40, "1.5", "d6!", "4dF", "none", "self", "might", "miss", "[]", '"x"', ""]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(SWAPS)), min_size=1, max_size=2))
@settings(derandomize=True, deadline=None, max_examples=60)
def test_a_mutated_ruleset_gives_problems_and_never_an_exception(edits):
    text = LANTERN
    for (start, end), word in sorted(edits, reverse=True):
        text = text[:start] + word + text[end:]
    for problem in diagnose(Source("game.rules", text), None, DEFAULT_LIMITS)[1]:
        assert f"[{problem.code}]" in str(problem)
