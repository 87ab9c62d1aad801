"""Treating all the high totals of exploding dice as one changes no chance."""

import math
import operator
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rulewright
from rulewright.probability.tails import Tail, Undecided

COMPARISONS = [operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne]
small = st.integers(-6, 6)


@settings(max_examples=300, derandomize=True, deadline=None)
@given(small, small, small, st.sampled_from(COMPARISONS), small)
def test_an_answer_holds_for_the_whole_tail(bound, factor, offset, compare, other):
    def ask(total):
        return compare(other, offset - (factor * total - 1))

    answers = {ask(total) for total in range(bound, bound + 60)}
    try:
        assert answers == {ask(Tail(bound))}
    except Undecided:
        assert len(answers) == 2 or (compare in (operator.eq, operator.ne) and abs(factor) > 1)


#: What follows `let n = ...`, the same in Python, and whether all high totals are alike to it.
USES = [
    ("return 1 if n >= 7 else 0", lambda n: n >= 7, True),
    ("return 1 if n == 5 else 0", lambda n: n == 5, True),
    ("return min(n, 9)", lambda n: min(n, 9), True),
    ("health -= 2 * n\n  return health", lambda n: max(0, min(12, 12 - 2 * n)), True),
    ("return 1 if Size(n) == big else 0", lambda n: n >= 8, True),
    ("return n", lambda n: n, False),
    ("return n mod 2", lambda n: n % 2, False),
    ("return floor(n / 4)", lambda n: n // 4, False),
    ('return 1 if "{n}" == "5" else 0', lambda n: n == 5, False),
    ("kept = n\n  return 1 if kept > 3 else 0", lambda n: n > 3, False),
]
FRAME = """
track health: 0..12 = 12
stat kept = 0
bands Size:
  7 or less: small
  8 or more: big
function thrown() -> int:
  return roll {dice}
action use_it() -> int:
  let n = {source}
  {body}
"""
RISING = ["d4!", "2d3! - 2", "{d4!, d3!}kh1", "d4!! + d2", "2d4!p", "3d3!kh2", "3d4!cs>=3"]


@settings(max_examples=120, derandomize=True, deadline=None)
@given(st.sampled_from([*RISING, "d6 - d3!", "d3! - d3!"]), st.sampled_from(USES), st.booleans())
def test_a_rule_agrees_with_the_dice_followed_much_further(dice, use, through_a_call):
    body, in_python, is_alike = use
    source = "thrown()" if through_a_call else f"(roll {dice}) + 0"
    odds = rulewright.loads(FRAME.format(dice=dice, source=source, body=body)).odds("use_it()")
    further = rulewright.odds(dice, tolerance=Fraction(1, 10**20))
    expected = Counter()
    for total, chance in further.outcomes.items():
        expected[in_python(total)] += chance
    for value in {*expected, *odds.outcomes}:
        assert -odds.remainder <= odds.outcomes.get(value, 0) - expected[value] <= further.remainder
    assert odds.remainder + sum(odds.outcomes.values()) == 1
    assert odds.remainder <= Fraction(1, 10**12)
    if is_alike and dice in RISING[:4]:
        assert odds.remainder == 0


@pytest.mark.parametrize(
    ("query", "chance"), [("{d8!, d6!}kh1 >= 4", "13/16"), ("d6! > 12", "1/36")]
)
def test_a_threshold_on_exploding_dice_is_exact(query, chance):
    assert rulewright.odds(query).outcomes[True] == Fraction(chance)


@pytest.mark.parametrize(
    "use",
    [
        *(abs, bool, float, hash, int, range, round, str, Fraction, math.ceil, math.floor),
        *map(operator.attrgetter, ["numerator", "denominator"]),
        operator.methodcaller("bit_length"),
        lambda n: (1, 2)[n],
        lambda n: 7 % n,
        lambda n: n // 2,
        lambda n: Fraction(1, n),
        lambda n: Fraction(1, 2) < n,
    ],
)
def test_what_needs_the_exact_number_is_undecided(use):
    with pytest.raises(Undecided):
        use(Tail(7))


def test_a_fault_is_not_taken_for_undecided():
    with pytest.raises(TypeError):
        len(Tail(7))
    with pytest.raises(AttributeError):
        _ = Tail(7).total


NUMBERS = """
abs(n); floor(n); ceil(n); round(n); round(n / 2); 12 / n; n mod 3; 30 mod n; (7/2) mod n; n * n;
n + 1/2; (1/2) * n; max(7/2, n); min([n, 3]); clamp(3, n, 9); sum([n, 1]); count(1..n);
first(sorted([n, 1])); count(unique([n, 1])); count(sets([n, 1])); sum(highest([1, 2, 3], n));
count(take(1..5, n)); (1..200)[n]; pick([n, 1]); max_roll((n)d6); max_roll(d(n)); max_roll(d6 + n);
max_roll(n * d2); max_roll(4d6kh(n)); max_roll(d[1, n]); roll d2 + n
"""
CONDITIONS = ["n in 1..4", "3 in n..9", "n == 7/2", '"{n / 2}" == "5"', "absorb(strain, n)"]
PROBE = """
track strain: boxes [1, 2, 3]
action probe() -> bool:
  let n = (roll {dice}) + 0
  return {condition}
"""


@pytest.mark.parametrize(
    "condition", [*(f"({number.strip()}) > 3" for number in NUMBERS.split(";")), *CONDITIONS]
)
def test_each_operation_on_a_tail_agrees_with_a_die_that_ends(condition):
    endless, capped = (
        rulewright.loads(PROBE.format(dice=dice, condition=condition)).odds("probe()")
        for dice in ("d6!", "d6!!max49")
    )
    for value in (False, True):
        apart = endless.outcomes.get(value, 0) - capped.outcomes.get(value, 0)
        assert abs(apart) <= Fraction(1, 6**8)
