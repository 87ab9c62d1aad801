"""Places in a source text, and the one record from which every report format is drawn."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal, NamedTuple

from rulewright.languages import Message

_WIDEST_EXCERPT = 120


@dataclass(frozen=True, eq=False)
class Source:
    """A decoded text whose lines end in a line feed, and the name that messages give it."""

    path: str
    text: str

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of a character, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def line_text(self, line: int) -> str:
        start = self.line_starts[line - 1]
        end = self.text.find("\n", start)
        return self.text[start : end if end >= 0 else None]


class Span(NamedTuple):
    """The characters of a source from `start` up to, but not including, `end`."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.position(self.start)[0]

    @property
    def column(self) -> int:
        return self.source.position(self.start)[1]

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}:{self.column}"

    def __repr__(self) -> str:
        return f"<{self}>"


@dataclass(frozen=True)
class Diagnostic:
    """A problem at a place. `replacement`, put in place of the span, mends it."""

    code: str
    message: str
    span: Span
    hint: str | None = None
    severity: Literal["error", "warning"] = "error"
    replacement: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return self.span.source.path

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column

    def to_json(self) -> dict[str, object]:
        """As `schemas/check.schema.json` describes it."""
        end_line, end_column = self.span.source.position(self.span.end)
        return {
            "path": self.path,
            "line": self.line,
            "column": self.column,
            "end_line": end_line,
            "end_column": end_column,
            "severity": self.severity,
            "code": self.code,
            "message": self.message,
            "hint": self.hint,
            "notes": list(self.notes),
            "replacement": self.replacement,
        }

    def __str__(self) -> str:
        lines = [printable(f"{self.span}: {self.severity}[{self.code}]: {self.message}")]
        lines += underlined(self.span)
        lines += [f"  {printable(note)}" for note in self.notes]
        if self.hint:
            lines.append(f"  hint: {printable(self.hint)}")
        return "\n".join(lines)


def problem_json(problem: Diagnostic) -> dict[str, object]:
    """A problem as results and the protocol give it."""
    keys = ("path", "line", "column", "severity", "code", "message", "hint")
    return {key: getattr(problem, key) for key in keys}


def underlined(span: Span) -> list[str]:
    """The span's first line with carets beneath it, cut down to a readable width."""
    text = span.source.line_text(span.line).replace("\t", " ")
    if not span.source.text:
        return []
    start = span.column - 1
    if len(text) > _WIDEST_EXCERPT:
        cut = max(0, start - _WIDEST_EXCERPT // 2)
        text, start = text[cut : cut + _WIDEST_EXCERPT], start - cut
    indent = display_width(printable(text[:start]))
    carets = max(1, display_width(printable(text[start : start + span.end - span.start])))
    number = str(span.line)
    return [
        f"  {number} | {printable(text)}",
        f"  {' ' * len(number)} | {' ' * indent}{'^' * carets}",
    ]


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else f"{text[: most - 3]}..."


def printable(text: str) -> str:
    """Spells out control characters, so that users' text cannot drive a terminal."""
    if text.isprintable():
        return text
    return "".join(f"<U+{ord(c):04X}>" if _is_control(c) else c for c in text)


def _is_control(character: str) -> bool:
    return unicodedata.category(character) in ("Cc", "Cs", "Zl", "Zp") or (
        unicodedata.bidirectional(character)
        in ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")
    )


def display_width(text: str) -> int:
    """How many terminal cells a text takes."""
    if text.isascii():
        return len(text)
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
        if unicodedata.category(c) not in ("Mn", "Me", "Cf")
    )


def folded(name: str) -> str:
    """A name without case or accents, for forgiving comparisons."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(c for c in letters if not unicodedata.combining(c))


def closest(name: str, candidates: Iterable[str]) -> str | None:
    """The candidate that a mistyped name most likely meant."""
    from difflib import get_close_matches

    by_folded = {folded(candidate): candidate for candidate in candidates if candidate != name}
    matches = get_close_matches(folded(name[:80]), by_folded, n=1, cutoff=0.7)
    return by_folded[matches[0]] if matches else None


def suggestion(name: str, candidates: Iterable[str]) -> str:
    """A hint for an unknown name: the nearest candidate, else the first few of them."""
    known = list(candidates)
    if match := closest(name, known):
        return Message("Did you mean `{name}`?", name=match)
    if not known:
        return Message("There are none to choose from.")
    if len(known) > 12:
        return Message("Choose from: {names} and more.", names=", ".join(known[:12]))
    return Message("Choose from: {names}.", names=", ".join(known))
