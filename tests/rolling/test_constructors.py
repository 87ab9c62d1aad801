import pickle
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given

from rolling.brute_force import every_roll, recipes, seeded
from rolling.notation import parsed, problems
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS as LIMITS
from rulewright.limits import Limits
from rulewright.rolling import (
    Roll,
    Thrower,
    add,
    dice_only,
    group,
    max_roll,
    min_roll,
    modified,
    pool,
    scale,
)


@pytest.mark.parametrize(
    ("typed", "canonical"),
    [
        ("1D6", "d6"),
        ("3 + 2d6kh", "2d6kh1 + 3"),
        ("d%", "d100"),
        ("d66", "d(66)"),
        ("4d[-1,0,1]", "4dF"),
        ("d[1,2,3]", "d3"),
        ("3d6x=6", "3d6!"),
        ("2d6ro<2", "2d6ro<=1"),
        ("dFro(-1)", "dFro(-1)"),
        ("(d6!)!!", "d6!6!!"),
        ("2 * (d6 - d4 + 1)", "2 * d6 - 2 * d4 + 2"),
        ("-(d6 + 1)", "-d6 - 1"),
        ("d6 + 2 - 2", "d6"),
        ("(2d6 + d8 + 1)!", "2d6! + d8! + 1"),
        ("(2d20 + 5)kh", "2d20kh1 + 5"),
        ("1d8 [fire] + 1 + 2 [might]", "d8 [fire] + 2 [might] + 1"),
    ],
)
def test_one_recipe_has_one_form(typed, canonical):
    assert str(parsed(typed)) == canonical
    assert parsed(typed) == parsed(canonical)
    assert hash(parsed(typed)) == hash(parsed(canonical))


def test_different_recipes_differ():
    texts = ["2d6", "d6 + d6", "2 * d6", "2d6 [fire]", "2d6!", "2d6!!", "{2d6}", "2d6 + 1", "2"]
    assert len(set(map(parsed, texts))) == len(texts)


@seeded(120)
@given(recipes)
def test_a_recipe_survives_printing_and_pickling(dice):
    assert parsed(str(dice)) == dice
    assert {problem.code for problem in problems(str(dice))} <= {"no-face-matches"}
    assert pickle.loads(pickle.dumps(dice)) == dice


def test_a_thrown_recipe_is_pickled_without_its_caches():
    dice = parsed("4d6kh3 [fire] + 1")
    Thrower(Random(1), LIMITS).throw(dice)
    copy = pickle.loads(pickle.dumps(dice))
    assert copy.sampler is None
    assert {dice: "found"}[copy] == "found"


def test_a_roll_is_a_value():
    roll = Roll(7, (4, 3), (4, 3, 1), 7)
    assert {roll.plus(2): "found"}[pickle.loads(pickle.dumps(Roll(9, (4, 3), (4, 3, 1), 7)))]
    assert roll != Roll(7, (4, 3), (4, 3, 1), 6)


@pytest.mark.parametrize(
    ("count", "faces"),
    [(1, 0), (1, -6), (-1, 6), (Fraction(3, 2), 6), (1, Fraction(1, 2)), (1, ())],
)
def test_impossible_pools_are_refused(count, faces):
    with pytest.raises(RulewrightError) as refusal:
        pool(count, faces, LIMITS)
    assert refusal.value.code == "bad-dice"
    assert refusal.value.hint


@pytest.mark.parametrize(
    ("dice", "modifier", "said"),
    [
        ("d1", ("explode", None, None), "never stop"),
        ("d[2,2]", ("compound", "=", 2), "never stop"),
        ("d6", ("penetrate", ">", 0), "never stop"),
        ("d6", ("reroll", "<=", 6), "`ro`"),
        ("5d10cs>=8", ("explode", ">=", 9), "`5d10!>=9cs>=8`"),
        ("5d10cs>=8", ("count_successes", "=", 1), "already has `cs`"),
        ("5d10cs>=8df=1", ("deduct_failures", "=", 2), "already has `df`"),
        ("5d10", ("deduct_failures", "=", 1), "5d10cs"),
        ("5d10", ("count_successes", None, None), "needs a number"),
        ("d6rr1", ("reroll", "=", 2), "`d6rr<=2`"),
        ("d6ro1", ("reroll_once", "=", 2), "`d6ro<=2`"),
        ("d6!", ("explode", "=", 5), "`d6!>=5`"),
        ("4d6", ("keep_highest", None, -1), "keep -1 dice"),
        ("4d6", ("keep_highest", ">=", 2), "not a comparison"),
        ("{4d6}", ("keep_highest", None, 3), "`4d6kh3`"),
        ("{d8, d6}", ("explode", None, None), "{d8!, d6!}"),
        ("d8 + d6", ("keep_highest", None, 1), "dice or its totals"),
        ("d20 + 5", ("count_successes", ">=", 15), "dice or its totals"),
        ("5", ("explode", None, None), "plain number"),
    ],
)
def test_modifiers_without_one_meaning_are_refused(dice, modifier, said):
    with pytest.raises(RulewrightError) as refusal:
        modified(parsed(dice), *modifier, LIMITS)
    assert refusal.value.code == "bad-dice"
    assert said in str(refusal.value)


@pytest.mark.parametrize(
    ("start", "grow", "limit"),
    [
        ("d6", lambda dice: pool(dice.size * 10, 6, LIMITS), "dice"),
        ("d6", lambda dice: pool(1, max_roll(dice) * 10, LIMITS), "sides"),
        ("d6", lambda dice: add(dice, dice, LIMITS), "terms"),
        ("0d6", lambda dice: group((dice, dice), LIMITS), "terms"),
        ("1 [luck]", lambda dice: add(dice, dice, LIMITS), "terms"),
        ("d6", lambda dice: group((dice,), LIMITS), "nested_brackets"),
        ("d6", lambda dice: modified(dice, "minimum", None, 2, LIMITS), "nested_brackets"),
        ("10000d6", lambda dice: add(dice, dice, LIMITS), "draws"),
        ("d6", lambda dice: scale(dice, 10**100), "digits"),
    ],
)
def test_a_recipe_grown_in_a_loop_meets_a_limit(start, grow, limit):
    dice = parsed(start)
    with pytest.raises(LimitError) as stop:
        for _ in range(100):
            dice = grow(dice)
    assert stop.value.limit == limit


def test_a_cached_recipe_is_checked_against_each_hosts_limits():
    three = pool(3, 6, LIMITS)
    add(three, three, LIMITS)
    with pytest.raises(LimitError):
        pool(3, 6, Limits(dice=2))
    with pytest.raises(LimitError):
        add(three, three, Limits(terms=1))


@pytest.mark.parametrize(
    ("dice", "bare"),
    [
        ("2d6 + 3 - d4 + 1 [luck]", "2d6 - d4"),
        ("{d8 + 1, d6 + 2}kh1 + 3", "{d8, d6}kh1"),
        ("{d20 + 5, d20 + 5}cs>=15 + 1", "{d20 + 5, d20 + 5}cs>=15"),
        ("7", "0"),
    ],
)
def test_dice_only(dice, bare):
    assert dice_only(parsed(dice)) == parsed(bare)


@pytest.mark.parametrize(
    ("dice", "low", "high"),
    [
        ("2d6!", 2, 12),
        ("2d6rr1", 4, 12),
        ("d1000000000rr>=7", 1, 6),
        ("3d6!!cs>=10", 0, 0),
        ("{d8!, d6!}cs>=7", 0, 1),
    ],
)
def test_extremes_leave_out_explosions(dice, low, high):
    assert (min_roll(parsed(dice)), max_roll(parsed(dice))) == (low, high)


@seeded(80)
@given(recipes.filter(lambda dice: not any(m in str(dice) for m in ("!", "xo", "rr"))))
def test_extremes_are_the_least_and_greatest_totals(dice):
    found = [roll.total for roll in every_roll(dice)[0]]
    assert (min_roll(dice), max_roll(dice)) == (min(found), max(found))
