"""Gives the cells of a file their meaning, by the types and names that the ruleset declares."""
