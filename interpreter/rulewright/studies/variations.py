"""Reads the values to try for a name, such as `bonus=1..5` or `edge=none,high`."""

import re
from collections.abc import Iterable, Iterator

from rulewright.checker.program import Enum, Program
from rulewright.errors import RulewrightError
from rulewright.values.text import normal

MOST_CASES = 1000

_SIGNED = r"([-+−–]?\d{1,100})"
_RANGE = re.compile(rf"{_SIGNED}\s*(?:\.\.|…)\s*{_SIGNED}")
_MISTAKEN_RANGE = re.compile(r"(\d+)(?:[-–:]|\.\.\.)(\d+)")
_PIECES = re.compile(r'"(?:\\.|[^"\\])*"|.', re.DOTALL)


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
        raise RulewrightError(f"write {mistaken[1]}..{mistaken[2]}, not {item!r}")
    if not (ends := _RANGE.fullmatch(item)):
        return [item]
    first, last = (int(re.sub("[−–]", "-", end)) for end in ends.groups())
    if abs(last - first) >= MOST_CASES:
        raise RulewrightError(f"{item} has more than {MOST_CASES:,} values")
    step = 1 if first <= last else -1
    return [str(number) for number in range(first, last + step, step)]


def variation(text: str) -> tuple[str, list[str]]:
    name, _, values = text.partition("=")
    items = list(_items(values))
    if not name.strip() or not all(items):
        raise RulewrightError(f"write NAME=1..5 or NAME=a,b, not {text!r}")
    return normal(name.strip()), [value for item in items for value in _expanded(item)]


def with_labels(values: Iterable[str], program: Program) -> list[str]:
    """Each value once. An enum's name stands for each of its labels."""
    found: list[str] = []
    for value in values:
        declared = program.names.get(normal(value))
        found += declared.labels if isinstance(declared, Enum) else [value]
    return list(dict.fromkeys(found))
