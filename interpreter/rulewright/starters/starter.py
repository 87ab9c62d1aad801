"""What a starter is, and the one for a new game."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rulewright.diagnostics import Source


class Starter(NamedTuple):
    text: str
    #: Something to roll in it, where there is one.
    query: str | None
    #: The files to copy along with it, by where they go.
    copies: Mapping[Path, Source]


def quoted(text: str) -> str:
    """As a title or a path is written in a rule file, where braces mean nothing special."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def new_game(title: str) -> Starter:
    text = Path(__file__).with_name("game.rules").read_text(encoding="utf-8")
    return Starter(text.replace('"TITLE"', quoted(title)), "attempt(Robin)", {})
