"""Exact odds of a recipe, within a tolerance for outcomes that have no end."""

from collections.abc import Callable
from fractions import Fraction

from rulewright.rolling.budget import Budget
from rulewright.rolling.modifiers import REPEATING
from rulewright.rolling.reading import Reading
from rulewright.rolling.recipes import Dice
from rulewright.rolling.roll import Roll
from rulewright.rolling.roll_odds import solve_rolls
from rulewright.rolling.total_odds import has_step, solve_totals
from rulewright.rolling.weights import K, Weights, mapped, missing


def may_be_endless(dice: Dice) -> bool:
    """The odds of any other dice leave nothing out."""
    return has_step(dice, REPEATING)


def totals(dice: Dice, tolerance: Fraction, budget: Budget) -> Weights[int]:
    """The odds of each total. At most `tolerance` is left out, and only of endless outcomes."""
    return _within(tolerance, dice, lambda slack: solve_totals(dice, slack, budget))


def capped_totals(dice: Dice, cap: int, budget: Budget) -> Weights[int] | None:
    """The odds of each total below `cap`, and under `cap` of all the others.

    It is None where that leaves something out, as when an explosion may lower the total.
    """
    found = solve_totals(dice, Fraction(1, 2), budget, cap)
    return None if missing(found) else mapped(found, lambda total: min(total, cap))


def rolls(dice: Dice, reading: Reading, tolerance: Fraction, budget: Budget) -> Weights[Roll]:
    """One roll for each class of rolls that agree on all that is read, with the class's odds."""
    return _within(tolerance, dice, lambda slack: solve_rolls(dice, reading, slack, budget))


def _within(tolerance: Fraction, dice: Dice, solve: Callable[[Fraction], Weights[K]]) -> Weights[K]:
    """Share the tolerance among the dice. Explosions add dice, so that may need another try."""
    if not may_be_endless(dice):
        return solve(tolerance)
    tolerance = min(Fraction(tolerance), Fraction(1, 2))
    slack = tolerance / max(1, dice.size)
    while True:
        weights = solve(slack)
        lost = missing(weights) * tolerance.denominator
        allowed = weights.denominator * tolerance.numerator
        if lost <= allowed:
            return weights
        slack /= 2 * (lost // allowed + 1)
