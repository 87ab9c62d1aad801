"""The table that `rulewright play` sets up.

A typed line is a command, an answer or a move. A move is put into the ruleset's language, from
loose words by `phrases` or from a statement by `respelling`, and the game then runs it.
"""
