from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rolling.brute_force import (
    every_roll,
    is_even,
    is_high,
    pools,
    readings,
    recipes,
    seeded,
    what_is_read,
)
from rolling.notation import parsed
from rulewright.errors import LimitError
from rulewright.limits import DEFAULT_LIMITS as LIMITS
from rulewright.limits import Limits
from rulewright.rolling import Budget, Reading, as_fractions, rolls, totals
from rulewright.rolling import budget as budget_module
from rulewright.rolling.modifiers import CLAMPING, COUNTING, SELECTING
from rulewright.rolling.weights import missing

TOTAL = Reading(total=True)
TINY = Fraction(1, 10**12)


def assert_as_brute_force(dice, some_readings, tolerance=Fraction(1, 300), scripts=500):
    """Brute force stops somewhere too, so each side may lack only what it says that it lacks."""
    truth, unreached = every_roll(dice, scripts)
    for reading in some_readings:
        found = as_fractions(rolls(dice, reading, tolerance, Budget(LIMITS)))
        odds = {what_is_read(roll, reading): chance for roll, chance in found.items()}
        assert len(odds) == len(found), "two representatives read alike"
        assert min(odds.values()) > 0
        remainder = 1 - sum(odds.values())
        assert 0 <= remainder <= (tolerance if unreached else 0)
        expected = Counter()
        for roll, chance in truth.items():
            expected[what_is_read(roll, reading)] += chance
        assert (
            sum(max(0, chance - odds.get(read, 0)) for read, chance in expected.items())
            <= remainder
        )


@seeded(110)
@given(recipes.filter(lambda dice: dice.size <= 3), st.lists(readings, min_size=2, max_size=2))
def test_any_recipe_under_any_reading(dice, some_readings):
    assert_as_brute_force(dice, [TOTAL, *some_readings])


@seeded(50)
@given(
    pools(most_dice=4, kinds=sorted(SELECTING | CLAMPING | COUNTING)),
    st.lists(readings, min_size=8, max_size=8),
)
def test_pools_of_independent_dice_under_any_reading(dice, some_readings):
    assert_as_brute_force(dice, [TOTAL, *some_readings])


SINGLE_READS = [
    TOTAL,
    Reading(natural=True),
    Reading(tests=(is_high, is_even)),
    Reading(tests=(is_even,), total=True),
    Reading(highest=2),
    Reading(lowest=2, size=True),
    Reading(highest=1, lowest=1),
    Reading(sets=True),
    Reading(sets=True, highest=1),
    Reading(dice=True),
    Reading(dice=True, total=True),
    Reading(size=True),
    Reading(all_dice=True),
]


@pytest.mark.parametrize(
    "text",
    [
        "3d6",
        "5d3dh1dl1",
        "4d4kl3",
        "3d[1,1,2,5]kh2",
        "3d[1,2,1000]kl2",
        "2d4ro1kh1",
        "2d3 + d4 + d3 - 2d2kh1",
        "{d4 + 1, d4, 2d2 - 1}kh2",
        "{d4 + 1, d4, d2}kl1 + 2",
        "2d4!kh2",
        "2d4!dl1",
        "2d4!dh1cs>=2",
        "2d4kh1!p",
        "{d4!, d3!!}kl1",
    ],
)
def test_each_method_under_each_read(text):
    assert_as_brute_force(parsed(text), SINGLE_READS, Fraction(1, 10**5), scripts=700)


@pytest.mark.parametrize(
    "text",
    [
        "2d6rr1",
        "2d4!kh2",
        "2d4!kl3",
        "2d4!>=3kh2",
        "2d4!pkh1",
        "2d4!!cs>=10",
        "d4!!cs>=200",
        "2d4!!kh1max9",
        "2d4!!rr>=4",
        "d4!!ro7cs>=5",
        "d4!!xo9max6",
        "2d4!cs=1",
        "2dF!!cs>=3",
        "2dF!!(-1)cs<=(-3)",
        "2d[0,1,2]!0",
        "2d[0,1,2]!!0",
        "{d4! + 1, 2 * d4!!}cs>=9",
        "{d4! - d2, d4 - d2 + d3!}cs>=6",
        "{d4!, d6rr1}kl1",
        "{d4!p, d4!}max9",
    ],
)
def test_finite_outcomes_are_exact_however_long_the_draws(text):
    assert missing(totals(parsed(text), Fraction(1, 2), Budget(LIMITS))) == 0
    assert_as_brute_force(parsed(text), [TOTAL], Fraction(0))


@pytest.mark.parametrize(
    "text", ["d6!", "20d6!", "5d10!dl1", "3d6!!kh2", "d4!>=3min2!", "d6! - d6!"]
)
@pytest.mark.parametrize("tolerance", [Fraction(1, 100), Fraction(1, 10**5)])
def test_endless_outcomes_leave_out_no_more_than_the_tolerance(text, tolerance):
    weights = totals(parsed(text), tolerance, Budget(LIMITS))
    assert 0 < Fraction(missing(weights), weights.denominator) <= tolerance


def test_endless_outcomes_need_a_tolerance():
    with pytest.raises(LimitError, match="endlessly many"):
        totals(parsed("d6!"), Fraction(0), Budget(LIMITS))


@pytest.mark.parametrize(
    ("text", "reading", "classes"),
    [
        ("30d10", Reading(tests=(lambda v: v >= 8, lambda v: v == 1)), 496),
        ("10d10", Reading(sets=True), 42),
        ("5d10 + 5d10", Reading(sets=True), 42),
        ("3d6", Reading(highest=2), 21),
        ("2000d10", Reading(lowest=1), 10),
        ("40d20kh30", Reading(tests=(is_high,)), 31),
        ("5d10!", Reading(highest=1), 10),
        ("100d100", Reading(), 1),
    ],
)
def test_large_pools_are_read_without_listing_their_rolls(text, reading, classes):
    weights = rolls(parsed(text), reading, TINY, Budget(Limits(odds_states=2000)))
    assert (len(weights.outcomes), missing(weights)) == (classes, 0)


@pytest.mark.parametrize(
    "text", ["3d6rr1", "3d6min2kh2", "2d6rr1xo2min2", "2d6min2 + 0d1 + 2d1kh0"]
)
def test_a_test_sees_only_values_that_a_kept_die_can_take(text):
    seen = set()
    rolls(parsed(text), Reading(tests=(seen.add,)), TINY, Budget(LIMITS))
    assert seen == {2, 3, 4, 5, 6}


def test_six_thousand_dice():
    odds, denominator = totals(parsed("6000d6"), TINY, Budget(LIMITS))
    assert len(odds) == 30_001
    assert odds[6001] == odds[35_999] == Fraction(6000, 6**6000) * denominator


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        ("d1000000000", TOTAL),
        ("10000d1000000000", TOTAL),
        ("10000d100kh5000", TOTAL),
        ("10000d100", TOTAL),
        ("10000d6dl1", TOTAL),
        ("10000d10", Reading(sets=True)),
        ("10000d10", Reading(tests=(is_high, is_even))),
    ],
)
def test_what_is_too_large_is_refused_by_estimate(text, reading, monkeypatch):
    monkeypatch.setattr(budget_module, "monotonic", lambda: 0.0)
    with pytest.raises(LimitError, match="`simulate`"):
        rolls(parsed(text), reading, TINY, Budget(Limits(odds_seconds=1)))


@pytest.mark.parametrize("text", ["300d6!", "40d20dh5dl5", "9d6kh5!", "d100!!>=2", "40d9ro1kh20"])
def test_long_work_reports_progress_and_stops_on_time(text, monkeypatch):
    ticks = iter(range(10**9))
    monkeypatch.setattr(budget_module, "monotonic", lambda: next(ticks) / 20)
    budget, reports = Budget(Limits(odds_seconds=10)), []
    budget.progress = reports.append
    with pytest.raises(LimitError, match="`simulate`") as stop:
        totals(parsed(text), TINY, budget)
    assert stop.value.limit == "odds_seconds"
    assert 10 <= len(reports) <= 40
    assert reports == sorted(reports)


def test_the_cap_on_states():
    assert len(totals(parsed("2d6"), TINY, Budget(Limits(odds_states=11))).outcomes) == 11
    with pytest.raises(LimitError) as stop:
        totals(parsed("2d6"), TINY, Budget(Limits(odds_states=10)))
    assert stop.value.limit == "odds_states"
