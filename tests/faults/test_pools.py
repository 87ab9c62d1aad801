"""A roll that is handed on through many functions is compiled at once."""

import pytest

import rulewright


def handed_on(times):
    lines = ["function f0(r: roll) -> int:", "  return r.total"]
    for n in range(1, 5):
        calls = " + ".join([f"f{n - 1}(r)"] * times)
        lines += [f"function f{n}(r: roll) -> int:", f"  return {calls}"]
    return "\n".join([*lines, "action go() -> int:", "  return f4(roll 2d6)", ""])


def test_a_roll_handed_on_a_hundred_million_times_meets_the_limit_on_steps():
    rules = rulewright.loads(handed_on(100), limits=rulewright.Limits(steps=20_000))
    for run in (rules.roll, rules.odds):
        with pytest.raises(rulewright.LimitError, match="20,000 steps"):
            run("go()")


def test_a_roll_handed_on_keeps_its_odds():
    assert rulewright.loads(handed_on(3)).odds("go()").mean == 7 * 3**4
