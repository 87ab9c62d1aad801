"""What a spreadsheet's headers and words mean, whatever their case, accents and spacing."""

import re
from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from rulewright.checker.program import Declared, Family, Field, Kind
from rulewright.diagnostics import folded
from rulewright.sheets import keys

T = TypeVar("T")

_GAPS = re.compile(r"[\s_\-.:()\[\]]+")
_OTHER_WORDS = {"name": ["nom"], "has": ["abilities", "capacités"]}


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


def _spellings(declared: Declared) -> list[str]:
    return [declared.name, declared.label] if declared.label else [declared.name]


def names_and_labels(options: Iterable[Declared]) -> Vocabulary[str]:
    return Vocabulary((text, option.name) for option in options for text in _spellings(option))


class Column(NamedTuple):
    """`trail` leads to its place in a sheet; `subject` is a field, or one of the sheet's words."""

    trail: tuple[str, ...]
    subject: Field | str


def headers_of(kind: Kind) -> Vocabulary[Column]:
    full: list[tuple[str, Field]] = []
    short: list[tuple[str, Field]] = []
    for member in keys.members(kind):
        if not isinstance(member, Family):
            full += [(text, member) for text in _spellings(member)]
            continue
        for label, field in member.fields.items():
            for text in _spellings(member.enum.labels[label]):
                full += [(f"{family}[{text}]", field) for family in _spellings(member)]
                short.append((text, field))
    own = [
        (text, Column((keys.key_for(kind, word),), word))
        for word in keys.OWN_WORDS
        if word != "current"
        for text in (word, f"${word}", *_OTHER_WORDS.get(word, ()))
    ]
    current = [
        (f"current {text}", Column((keys.key_for(kind, "current"), field.name), field))
        for text, field in full + short
    ]
    fields, labels = ([(t, Column((f.name,), f)) for t, f in pairs] for pairs in (full, short))
    return Vocabulary(fields, own, labels, current)
