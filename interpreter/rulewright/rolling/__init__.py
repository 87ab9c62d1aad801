"""Dice: recipes as values, throwing them, and their exact odds."""

from rulewright.rolling.budget import Budget
from rulewright.rolling.constructors import (
    add,
    constant,
    dice_only,
    group,
    labelled,
    modified,
    negate,
    pool,
    scale,
)
from rulewright.rolling.distributions import rolls, totals
from rulewright.rolling.extremes import max_roll, min_roll
from rulewright.rolling.modifiers import Comparison, ModifierKind
from rulewright.rolling.reading import Reading
from rulewright.rolling.recipes import Dice
from rulewright.rolling.roll import Roll
from rulewright.rolling.thrower import Throw, Thrower, repeater
from rulewright.rolling.weights import Weights, as_fractions

__all__ = [
    "Budget",
    "Comparison",
    "Dice",
    "ModifierKind",
    "Reading",
    "Roll",
    "Throw",
    "Thrower",
    "Weights",
    "add",
    "as_fractions",
    "constant",
    "dice_only",
    "group",
    "labelled",
    "max_roll",
    "min_roll",
    "modified",
    "negate",
    "pool",
    "repeater",
    "rolls",
    "scale",
    "totals",
]
