"""What the headers of a spreadsheet of characters mean."""

from collections.abc import Iterable
from typing import NamedTuple

from rulewright.checker.program import Declared, Family, Field, Kind
from rulewright.checker.types import TEXT, Type, present
from rulewright.content.readings import DASHES
from rulewright.content.spellings import Vocabulary

#: The keys of a sheet that are not fields.
OWN_WORDS = ("name", "kind", "preset", "has", "exempt", "current")
OTHER_WORDS = {"name": ["nom"], "has": ["abilities", "capacités"]}


def key_for(kind: Kind, word: str) -> str:
    return f"${word}" if kind.member(word) else word


def members(kind: Kind) -> list[Field | Family]:
    return [member for ancestor in kind.lineage for member in ancestor.members.values()]


def spellings(declared: Declared) -> list[str]:
    return [declared.name, declared.label] if declared.label else [declared.name]


def names_and_labels(options: Iterable[Declared]) -> Vocabulary[str]:
    return Vocabulary((text, option.name) for option in options for text in spellings(option))


def is_blank(text: str, of: Type) -> bool:
    """A dash stands for an empty cell, except among texts."""
    return text in DASHES and present(of) is not TEXT


class Column(NamedTuple):
    """`trail` leads to its place in a sheet; `subject` is a field, or one of the sheet's words."""

    trail: tuple[str, ...]
    subject: Field | str


def headers_of(kind: Kind) -> Vocabulary[Column]:
    full: list[tuple[str, Field]] = []
    short: list[tuple[str, Field]] = []
    for member in members(kind):
        if not isinstance(member, Family):
            full += [(text, member) for text in spellings(member)]
            continue
        for label, field in member.fields.items():
            for text in spellings(member.enum.labels[label]):
                full += [(f"{family}[{text}]", field) for family in spellings(member)]
                short.append((text, field))
    own = [
        (text, Column((key_for(kind, word),), word))
        for word in OWN_WORDS
        if word != "current"
        for text in (word, f"${word}", *OTHER_WORDS.get(word, ()))
    ]
    current = [
        (f"current {text}", Column((key_for(kind, "current"), field.name), field))
        for text, field in full + short
    ]
    fields, labels = ([(t, Column((f.name,), f)) for t, f in pairs] for pairs in (full, short))
    return Vocabulary(fields, own, labels, current)
