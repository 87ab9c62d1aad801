"""Code that is emitted or run in a shorter way gives the values and the errors of the long way."""

import operator
import warnings
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulewright
from rulewright import LimitError, Limits, RulewrightError

COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def ruleset(*lines, word="function", **named):
    body = "".join(f"  {line}\n" for line in lines)
    return rulewright.loads(f"{word} f() -> int:\n{body}", **named)


def assert_gives(rules, value):
    found = [rules.roll("f()").value, *rules.odds("f()").outcomes]
    found += rules.simulate("f()", 2, jobs=1).outcomes
    assert found == [value] * 3
    assert set(map(type, found)) == {int}


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.integers(0, 3), min_size=1, max_size=6),
    st.sampled_from(sorted(COMPARISONS)),
    st.integers(0, 3),
)
def test_a_count_of_any_length(items, sign, target):
    passing = sum(COMPARISONS[sign](item, target) for item in items)
    for values in (items, "held"):
        for test in (f"it {sign} {target}", f"it {sign} n", f"it {sign} n and it < 9"):
            lines = f"let held = {items}", f"let n = {target}"
            assert_gives(ruleset(*lines, f"return count({values} where {test})"), passing)


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("count([1, none, 2] where it is none)", 1),
        ("count([true, false, true] where it)", 2),
        ('count(["a", "b"] where it == "b")', 1),
        ("count([1, 2, 3] where it >= it)", 3),
        ("count([1, 2, 3] where 2 > it)", 1),
        ("count([a for a in [1, 2, 3] if count([1, 2, 3] where it < a) == 1])", 1),
        ("count([[1, 5], [2, 3]] where count(it where it > 2) == 1)", 2),
        ("count([1, 2] where count([1, 2] where it > 0) > it)", 1),
    ],
)
def test_counts_of_a_few_constants(expression, value):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert_gives(ruleset(f"return {expression}"), value)


def test_a_count_is_charged_for_its_items():
    lines = "let held = 1..50", "let n = 0", "for pass in 1..30: n += count(held where it > 3)"
    with pytest.raises(LimitError, match="1,000 steps"):
        ruleset(*lines, "return n", limits=Limits(steps=1000)).roll("f()")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["let pool = roll 3d6kh2", "return pool.dice[3]"], "no item 3 in a list of 2"),
        (["let pool = roll 3d6dl2", "return pool.dice[2]"], "no item 2 in a list of 1"),
        (["let pool = roll 2d6", "return pool.dice[0]"], "no item 0"),
        (["let pool = roll 2d6", "return pool.dice[-3]"], "no item -3 in a list of 2"),
        (["let pool = roll 2d6", "return count([0, 1] where pool.dice[it] > 0)"], "no item 0"),
        (["let pool = roll 2d6", "return sum([pool.dice[n] for n in 1..3])"], "no item 3"),
        (["let pool = roll 3d6", "pool = roll 2d6", "return pool.dice[3]"], "no item 3"),
        (["let pool = roll 2d6", "if false: pool = roll 3d6", "return pool.dice[3]"], "no item 3"),
    ],
)
def test_a_die_that_is_not_there(lines, message):
    rules = ruleset(*lines)
    for run in (rules.roll, rules.odds):
        with pytest.raises(RulewrightError, match=message):
            run("f()")


def test_a_parameter_may_hold_fewer_dice_than_it_is_later_given():
    text = "function g(pool: roll) -> int:\n  if false: pool = roll 3d6\n  return pool.dice[3]\n"
    with pytest.raises(RulewrightError, match="no item 3"):
        rulewright.loads(text).roll("g(roll 2d6)")


def test_rolls_in_a_row_each_keep_their_own_value():
    lines = [f"let {name} = roll d2" for name in ("a", "unused", "b", "c")]
    odds = ruleset(*lines, "return 100 * c + 10 * a + b").odds("f()")
    digits = (1, 2)
    assert odds.outcomes == {
        100 * c + 10 * a + b: Fraction(1, 8) for a in digits for b in digits for c in digits
    }


def test_an_error_after_the_last_draw_has_its_chance():
    rules = ruleset("let a = roll d4", "let b = roll d2", "return [1, 2, 3, 4][a + b]")
    with pytest.raises(RulewrightError, match=r"no item 5 in a list of 4, with chance 3/8"):
        rules.odds("f()")


def test_a_refusal_after_the_last_draw_has_its_chance():
    lines = "let a = roll d4", 'require a > 1 else "too low"', "return a"
    odds = ruleset(*lines, word="action").odds("f()")
    assert (odds.refused, list(odds.outcomes)) == (Fraction(1, 4), [2, 3, 4])


def test_each_run_after_the_last_draw_has_all_its_steps():
    rules = ruleset("let a = roll d100", "return count(1..a)", limits=Limits(steps=300))
    assert rules.odds("f()").outcomes == dict.fromkeys(range(1, 101), Fraction(1, 100))


CALLED = """
function pick(n: int) -> int:
  return [1, 2, 3][roll d4 - n]
function many(n: int) -> int:
  return sum([die * die * n for die in (roll 9d9).dice])
"""


@pytest.mark.parametrize("name", ["pick", "many"])
def test_a_query_that_is_one_call_fails_as_any_other(name):
    rules = rulewright.loads(CALLED, limits=Limits(odds_states=100))
    errors = []
    for argument in ("1      ", "(0 + 1)"):
        with pytest.raises(RulewrightError) as caught:
            rules.odds(f"{name}({argument})")
        errors.append((caught.value.message, str(caught.value.span), caught.value.chain))
    assert errors[0] == errors[1]


def test_a_query_that_is_one_call_reads_the_table():
    text = "stat pot: 0..9 = 3\nfunction f() -> int:\n  return pot + (roll d1)\n"
    rules = rulewright.loads(f"{text}action stake():\n  pot += 2\n")
    game = rules.new_game()
    game.do("stake")
    assert (rules.odds("f()").outcomes, game.odds("f()").outcomes) == ({4: 1}, {6: 1})
