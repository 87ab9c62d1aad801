"""What people's words mean whatever their case, accents and spacing, and how to quote them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from rulewright.diagnostics import folded, shortened

T = TypeVar("T")

_GAPS = re.compile(r"[\s_\-.:()\[\]]+")
AS_REMARK = "If it is a heading or a remark, start it with `# `."
#: How a row that sums up the others begins.
SUMS = ("total", "totals", "totaux", "average", "moyenne")


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def is_remark(key: str) -> bool:
    return key.startswith("#") or key == "$schema"


def loose(text: str) -> str:
    return _GAPS.sub(" ", folded(text).replace("’", "'")).strip()


class Vocabulary(Generic[T]):
    """Meanings by their spellings, in ranks: an earlier rank hides a later one."""

    def __init__(self, *ranks: Iterable[tuple[str, T]]) -> None:
        exact: list[dict[str, list[T]]] = [{} for _ in ranks]
        near: list[dict[str, list[T]]] = [{} for _ in ranks]
        for rank, pairs in enumerate(ranks):
            for spelling, meaning in pairs:
                exact[rank].setdefault(spelling, []).append(meaning)
                near[rank].setdefault(loose(spelling), []).append(meaning)
        self._ranks = list(zip(exact, near, strict=True))

    def meanings(self, text: str) -> list[T]:
        """More than one means that the text is ambiguous."""
        nearly = loose(text)
        for exact, near in self._ranks:
            if found := exact.get(text) or near.get(nearly):
                return list(dict.fromkeys(found))
        return []


def either(words: Iterable[str]) -> str:
    *others, last = words
    if len(others) > 11:
        return f"{', '.join(others[:12])}, ..."
    return f"{', '.join(others)} or {last}" if others else last


def brief(value: object) -> str:
    """A value from a sheet, for a message."""
    if isinstance(value, Mapping):
        return "a table of values"
    if isinstance(value, list | tuple):
        return "a list"
    if value is None or isinstance(value, bool):
        return "nothing" if value is None else f"`{str(value).lower()}`"
    if isinstance(value, int) and value.bit_length() > 200:
        return "a huge number"
    try:
        text = str(value)
    except ValueError:
        return "a huge number"
    text = shortened(text, 40)
    return f'"{text}"' if isinstance(value, str) else text
