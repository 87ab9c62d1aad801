"""Dice that show symbols. Such a die is thrown as a numbered one: a number stands for each face."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from rulewright.diagnostics import folded
from rulewright.languages import Language, Term
from rulewright.languages.messages import Heading

BLANK = "blank"
BLANK_WORD = Term("face", "blank")
#: The most symbols on one face.
MOST_SYMBOLS = 99


class Face(NamedTuple):
    """Its symbols are in the order of their enum."""

    symbols: tuple[str, ...]
    number: int = 0

    def __str__(self) -> str:
        number = [str(self.number)] if self.number else []
        return "+".join([*number, *self.symbols]) or BLANK


def loosely(text: str) -> str:
    """A symbol's name or label, without its case, accents, spaces and joining signs."""
    return re.sub(r"""[-\s_'’"]""", "", folded(text))


@dataclass(frozen=True)
class SymbolDie:
    name: str
    #: Each different face, once.
    faces: tuple[Face, ...]
    #: For each side, the place of its face in `faces`.
    sides: tuple[int, ...]
    #: The name and the label of each symbol of its set.
    symbols: tuple[tuple[str, str | None], ...]
    label: str | None = None

    def title(self, language: Language) -> str:
        return language.name(Heading(self.name, self.label))

    def symbol_title(self, name: str, language: Language) -> str:
        return language.name(Heading(name, dict(self.symbols)[name]))

    def face_title(self, face: Face, language: Language) -> str:
        titled = Face(tuple(self.symbol_title(s, language) for s in face.symbols), face.number)
        return str(titled) if face.symbols or face.number else language.text(BLANK_WORD)

    def place_of(self, given: int | str) -> int | None:
        """The face that was typed: `hit+surge`, `2*hit`, or a number that only one face has."""
        if (typed := self._read(str(given))) is None:
            return None
        places = [n for n, face in enumerate(self.faces) if face == typed]
        if not places and not typed.symbols and typed.number:
            places = [n for n, face in enumerate(self.faces) if face.number == typed.number]
        return places[0] if len(places) == 1 else None

    def _read(self, text: str) -> Face | None:
        symbols: list[str] = []
        number = 0
        for part in map(str.strip, text.split("+")):
            if re.fullmatch("-?[0-9]{1,100}", part):
                number += int(part)
                continue
            several = re.fullmatch(r"([0-9]{1,2})\s*\*(.*)", part)
            symbol = self._symbol(several[2] if several else part)
            if symbol is None:
                return None
            symbols += [symbol] * (int(several[1]) if several else 1)
        return face_of(symbols, number, [name for name, _ in self.symbols])

    def _symbol(self, word: str) -> str | None:
        """A name wins over a label, and that over the first letters of either."""
        known, key = (*self.symbols, (BLANK, None)), loosely(word)
        spellings = [
            (name, loosely(text)) for name, label in known for text in (name, label or name)
        ]
        ranks = (
            {name for name, _ in known if name == word},
            {name for name, _ in known if loosely(name) == key},
            {name for name, text in spellings if text == key},
            {name for name, text in spellings if key and text.startswith(key)},
        )
        found = next(filter(None, ranks), set[str]())
        return found.pop() if len(found) == 1 else None


def face_of(symbols: Iterable[str], number: int, order: list[str]) -> Face:
    """The one form of a face. Where `blank` is itself a symbol, an empty face shows it."""
    shown = tuple(sorted((symbol for symbol in symbols if symbol in order), key=order.index))
    return Face((BLANK,) if BLANK in order and not shown and not number else shown, number)
