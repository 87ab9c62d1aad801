"""The lowest and highest totals of a recipe, with its explosions left out."""

from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from typing import assert_never

from rulewright.limits import DEFAULT_LIMITS
from rulewright.rolling.budget import Budget
from rulewright.rolling.distributions import totals
from rulewright.rolling.modifiers import (
    CLAMPING,
    COMPARING,
    EXPLODING,
    REROLLING,
    kept_ranks,
    score,
)
from rulewright.rolling.recipes import Dice, Group, Pool, Sum, as_sum


def min_roll(dice: Dice) -> int:
    return (dice.extremes or _kept_extremes(dice))[0]


def max_roll(dice: Dice) -> int:
    """The highest total. An exploding die counts as if it did not explode: `d6!` gives 6."""
    return (dice.extremes or _kept_extremes(dice))[1]


def _kept_extremes(dice: Dice) -> tuple[int, int]:
    dice.extremes = _extremes(dice)
    return dice.extremes


@lru_cache(1024)
def _extremes(dice: Dice) -> tuple[int, int]:
    match dice:
        case Pool() if any(step.kind in COMPARING for step in dice.steps):
            # The dice are not free of each other, so they cannot all be at one end.
            return _ends_of_the_odds(dice)
        case Pool():
            start, stop = kept_ranks(dice.steps, dice.count)
            scores = [score(dice.counting, value) for value in _critical_values(dice)]
            return (stop - start) * min(scores), (stop - start) * max(scores)
        case Group():
            if dice.counting:
                # A count need not rise with the members' totals, so their ends do not settle it.
                return _ends_of_the_odds(dice)
            lows, highs = zip(*map(_extremes, dice.members), strict=True)
            return _group_total(dice, lows), _group_total(dice, highs)
        case Sum():
            low = high = dice.bonus
            for factor, term in zip(dice.factors, dice.terms, strict=True):
                ends = [factor * end for end in _extremes(term)]
                low, high = low + min(ends), high + max(ends)
            return low, high
        case _:
            assert_never(dice)


def _ends_of_the_odds(dice: Dice) -> tuple[int, int]:
    found = totals(_unexploded(dice), Fraction(0), Budget(DEFAULT_LIMITS)).outcomes
    return min(found), max(found)


def _critical_values(pool: Pool) -> set[int]:
    """Values that a kept die can have. Nothing changes between them, so they hold its extremes."""
    marks = (pool.lowest, pool.highest, *(modifier.amount for modifier in pool.modifiers))
    # Two on each side, so that an even and an odd face are among them.
    near = {mark + offset for mark in marks for offset in range(-2, 3)}
    if isinstance(pool.faces, tuple):
        faces = set(pool.faces)
    else:
        faces = {face for face in near if face in pool.faces}
    values = faces
    for step in pool.steps:
        if step.kind in CLAMPING:
            values = set(map(step.clamp, values))
        elif step.kind in REROLLING and any(map(step.matches, values)):
            values = {value for value in values | faces if not step.matches(value)}
            if step.kind == "reroll_once":
                values |= faces
    return values


def _group_total(group: Group, member_totals: tuple[int, ...]) -> int:
    start, stop = kept_ranks(group.steps, len(member_totals))
    values = sorted(member_totals, reverse=True)[start:stop]
    for step in group.steps:
        if step.kind in CLAMPING:
            values = list(map(step.clamp, values))
    return sum(values)


def _unexploded(dice: Dice) -> Sum:
    whole = as_sum(dice)
    terms = tuple(
        Group(tuple(map(_unexploded, term.members)), term.modifiers)
        if isinstance(term, Group)
        else replace(term, modifiers=tuple(m for m in term.modifiers if m.kind not in EXPLODING))
        for term in whole.terms
    )
    return Sum(terms, whole.factors, whole.bonus)
