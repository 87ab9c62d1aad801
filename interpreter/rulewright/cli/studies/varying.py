"""Reads `--vary NAME=VALUES`."""

import argparse
import re
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.checker.program import Enum, Program
from rulewright.values.text import normal

MOST_CASES = 1000

_SIGNED = r"([-+−–]?\d{1,100})"
_RANGE = re.compile(rf"{_SIGNED}\s*(?:\.\.|…)\s*{_SIGNED}")
_MISTAKEN_RANGE = re.compile(r"(\d+)(?:[-–:]|\.\.\.)(\d+)")
_PIECES = re.compile(r'"(?:\\.|[^"\\])*"|.', re.DOTALL)


class Varied(NamedTuple):
    name: str
    values: tuple[str, ...]


def _items(text: str) -> Iterator[str]:
    """Splits at the commas that are in no brackets and no text."""
    depth, start = 0, 0
    for piece in _PIECES.finditer(text):
        depth += (piece[0] in "([{") - (piece[0] in ")]}")
        if piece[0] == "," and depth == 0:
            yield text[start : piece.start()].strip()
            start = piece.end()
    yield text[start:].strip()


def _expanded(item: str) -> list[str]:
    if mistaken := _MISTAKEN_RANGE.fullmatch(item):
        raise argparse.ArgumentTypeError(f"write {mistaken[1]}..{mistaken[2]}, not {item!r}")
    if not (ends := _RANGE.fullmatch(item)):
        return [item]
    first, last = (int(re.sub("[−–]", "-", end)) for end in ends.groups())
    if abs(last - first) >= MOST_CASES:
        raise argparse.ArgumentTypeError(f"{item} has more than {MOST_CASES:,} values")
    step = 1 if first <= last else -1
    return [str(number) for number in range(first, last + step, step)]


def varied(text: str) -> Varied:
    name, _, values = text.partition("=")
    items = list(_items(values))
    if not name.strip() or not all(items):
        raise argparse.ArgumentTypeError(f"write NAME=1..5 or NAME=a,b, not {text!r}")
    expanded = (value for item in items for value in _expanded(item))
    return Varied(normal(name.strip()), tuple(dict.fromkeys(expanded)))


def with_labels(vary: Varied, program: Program) -> Varied:
    """An enum's name stands for each of its labels."""
    values: list[str] = []
    for value in vary.values:
        declared = program.names.get(normal(value))
        values += declared.labels if isinstance(declared, Enum) else [value]
    return Varied(vary.name, tuple(dict.fromkeys(values)))
