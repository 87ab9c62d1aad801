"""What `rulewright new` writes."""

from pathlib import Path
from typing import NamedTuple


class Starter(NamedTuple):
    text: str
    #: Something to roll in it, where there is one.
    query: str | None


def quoted(text: str) -> str:
    """As a title or a path is written in a rule file, where braces mean nothing special."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def new_game(title: str) -> Starter:
    text = Path(__file__).with_name("game.rules").read_text(encoding="utf-8")
    return Starter(text.replace('"TITLE"', quoted(title)), "attempt(Robin)")
