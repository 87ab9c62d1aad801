"""Each limit at its default, in a process whose memory and processor time are capped."""

import json
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import pytest

import rulewright

pytest.importorskip("resource")

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (800_000_000, 800_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
import rulewright
text = sys.stdin.read()
game = None
try:
    game = rulewright.loads(text).new_game(seed=1)
    result = game.do("go")
    while result.question:
        result = game.answer(result.question.default)
    print(json.dumps({"value": str(result.value)[:50]}))
except rulewright.RulewrightError as error:
    unchanged = game is None or game.table["mark"] == 0
    print(json.dumps({"error": str(error), "unchanged": unchanged}))
"""


def go(*body, around=""):
    lines = "".join(f"  {line}\n" for line in body)
    return (
        f"stat mark = 0\nkind Thing\n{around}\naction go() -> int:\n  mark = 1\n{lines}  return 0\n"
    )


def doubling_calls(depth):
    calls = (f"function f{n}() -> int:\n  return f{n + 1}() + f{n + 1}()\n" for n in range(depth))
    return "".join(calls) + f"function f{depth}() -> int:\n  return 0\n"


PAST_A_LIMIT = {
    "an endless loop": ("steps", go("while true:", "  mark = 1")),
    "a loop over a huge range": ("steps", go("for i in 1..10000000000000000000000:", "  mark = 1")),
    "a filter over a huge range": ("steps", go("say count(1..1000000000000 where it < 0)")),
    "calls that double": ("steps", go("say f0()", around=doubling_calls(60))),
    "sorting again and again": (
        "steps",
        go("let xs = 1..90000", "while true:", "  mark = first(sorted(xs))"),
    ),
    "comparing long lists": (
        "steps",
        go("let xs = 1..90000", "let ys = 1..90000", "while xs == ys:", "  mark = 1"),
    ),
    "searching among long lists": (
        "steps",
        go(
            "let xs = [1..9000 for i in 1..9]",
            "let ys = (1..8999) + [0]",
            "while ys not in xs:",
            "  mark = 1",
        ),
    ),
    "showing a long list": ("steps", go("let xs = 1..90000", "while true:", '  let t = "{xs}"')),
    "storing long lists": (
        "steps",
        go("while true:", "  add 1 to pile", around="stat pile: list of int"),
    ),
    "endless recursion": (
        "depth",
        go("say f(0)", around="function f(n: int) -> int:\n  return f(n + 1) + 1"),
    ),
    "too many dice": ("dice", go("let n = 10001", "say roll (n)d6")),
    "too many sides": ("sides", go("let n = 1000000001", "say roll d(n)")),
    "dice that double": ("terms", go("let pool = d6", "while true:", "  pool = pool + pool")),
    "too many draws": ("draws", go("while true:", "  let n = roll 10000d6")),
    "too many questions": ("questions", go("while true:", "  let n = choose from [1, 2]")),
    "too many events": ("events", go("while true:", '  say "again"')),
    "too many entities": ("entities", go("while true:", "  new Thing")),
    "a list that doubles": ("list_items", go("let xs = [1]", "while true:", "  xs = xs + xs")),
    "a huge range as a list": ("list_items", go("say sum(1..1000000000)")),
    "lists within lists": ("list_items", go("let xs = 1..90000", "say count([xs for x in xs])")),
    "a text that doubles": ("text_characters", go('let t = "a"', "while true:", "  t = t + t")),
    "many long texts": (
        "steps",
        go('let t = "a"', "repeat 19:", "  t = t + t", "while true:", '  say "{t}!"'),
    ),
    "a number that squares": ("digits", go("let n = 2", "while true:", "  n = n * n")),
    "a number that doubles": ("digits", go("let n = 2", "while true:", "  n = n + n")),
    "a fraction that shrinks": ("digits", go("let n = 1 / 3", "while true:", "  n = n / 3")),
    "a roll that doubles": (
        "digits",
        go("let n = 2", "while true:", "  let r = roll d2 + n", "  n = roll d2 + r + r"),
    ),
    "an option that never ends": (
        "steps",
        go(around="option x = f()\nfunction f() -> int:\n  while true:\n    let n = 1"),
    ),
}


def capped(text):
    run = subprocess.run([sys.executable, "-c", CAPPED], input=text, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    return json.loads(run.stdout)


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_passing_a_limit_names_it_and_changes_nothing(case):
    limit, text = PAST_A_LIMIT[case]
    outcome = capped(text)
    assert f"Limits.{limit}" in outcome["error"]
    assert outcome["error"].startswith("<ruleset>:")
    assert outcome["unchanged"]


def nested_loops(depth):
    return [f"{'  ' * n}for i{n} in 1..1:" for n in range(depth)] + [
        "  " * depth + "mark += roll d1"
    ]


WITHIN_THE_LIMITS = {
    "the longest sum": (go(f"return {' + '.join(['mark'] * 2000)}"), 2000),
    "the longest sum of rolls": (go(f"return {' + '.join(['(roll d1)'] * 2000)}"), 2000),
    "the longest chain of and": (
        go(f"return 1 if {' and '.join(['roll d1 == 1'] * 2000)} else 2"),
        1,
    ),
    "the deepest brackets": (go(f"return {'(1 + ' * 49}1{')' * 49}"), 50),
    "the deepest loops": (go(*nested_loops(15), "return mark"), 2),
    "a long chain of else if": (
        go(
            "if mark == 0:",
            "  return 0",
            *(f"else if mark == {n}: return {n}" for n in range(1500, 0, -1)),
        ),
        1,
    ),
    "a million steps": (go("let n = 0", "repeat 1000000:", "  n += 1", "return n"), 1000000),
    "a list built item by item": (
        go("let xs: list of int = []", "for i in 1..20000:", "  add i to xs", "return count(xs)"),
        20000,
    ),
    "calls nearly as deep as allowed": (
        go(
            "return f(95)",
            around="function f(n: int) -> int:\n  return 0 if n == 0 else f(n - 1) + 1",
        ),
        95,
    ),
    "huge ranges in bands and tracks": (
        go(
            "wealth += 999999999",
            "return 1 if Rank(wealth) == rich else 0",
            around="track wealth: 0..1000000000\nbands Rank:\n  0: poor\n  1..1000000000: rich",
        ),
        1,
    ),
}


@pytest.mark.parametrize("case", WITHIN_THE_LIMITS)
def test_large_work_within_the_limits_is_done(case):
    text, value = WITHIN_THE_LIMITS[case]
    assert capped(text) == {"value": str(value)}


def test_a_host_changes_a_limit():
    with pytest.raises(rulewright.LimitError, match=r"Limits\.list_items"):
        rulewright.roll("sum(1..11)", limits=rulewright.Limits(list_items=10))
    assert (
        rulewright.roll("count(1..200000)", limits=rulewright.Limits(list_items=200_000)).value
        == 200_000
    )


def test_probabilities_print_past_pythons_limit_on_digits():
    odds = rulewright.odds("6000d6 == 6000").to_json()
    assert len(odds["outcomes"][1]["probability"]) == len("1/") + 4669


def test_the_manual_gives_every_default():
    page = (Path(__file__).parent.parent / "docs" / "limits.md").read_text(encoding="utf-8")
    rows = re.findall(r"(?m)^\| `(\w+)` \| ([\d,]+) \|", page)
    assert {name: int(n.replace(",", "")) for name, n in rows} == asdict(rulewright.Limits())
