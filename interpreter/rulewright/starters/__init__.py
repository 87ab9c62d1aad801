"""First files to start from: a small game, or a house rule on another. Nothing is written here."""

from rulewright.starters.house_rules import house_rule
from rulewright.starters.starter import Starter, new_game

__all__ = ["Starter", "house_rule", "new_game"]
