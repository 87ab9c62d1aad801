"""A game at a table, played by loosely typed moves and answers.

A move is put into the ruleset's language, from loose words by `phrases` or from a statement by
`spelling`, and the game then runs it.
"""

from rulewright.table.session import Outcome, Session

__all__ = ["Outcome", "Session"]
