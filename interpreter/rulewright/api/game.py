"""A game's public names."""

from rulewright.api.ruleset import Game as Game
from rulewright.api.session import UNDO_LEVELS as UNDO_LEVELS
