"""A ruleset as a rulebook for players: one HTML page that needs nothing else."""

from rulewright.book.page import Book, page

__all__ = ["Book", "page"]
