"""Values as text, for `{...}` in a ruleset's texts, for events and for messages."""

from collections.abc import Sequence
from typing import Any

from rulewright.analysis.program import Record
from rulewright.analysis.types import (
    ANYONE,
    BOOL,
    BOXES,
    NUMBER,
    ROLL,
    TEXT,
    EntityType,
    ListOf,
    Type,
    present,
)
from rulewright.compiler.layout import NAME, Row

#: Python refuses to print an integer of over 4,300 digits in one piece.
_PIECE_DIGITS = 4000
_PIECE = 10**_PIECE_DIGITS


def digits(number: int) -> str:
    if number < 0:
        return "-" + digits(-number)
    pieces = []
    while number >= _PIECE:
        number, low = divmod(number, _PIECE)
        pieces.append(str(low).zfill(_PIECE_DIGITS))
    return str(number) + "".join(reversed(pieces))


def fraction_text(number: Any) -> str:
    """`7/12`, or `3` for a whole number."""
    whole = digits(number.numerator)
    return whole if number.denominator == 1 else f"{whole}/{digits(number.denominator)}"


def show(state: Sequence[Row], of: Type, value: Any) -> str:
    of = present(of)
    if value is None:
        return "none"
    if of is BOOL:
        return "true" if value else "false"
    if isinstance(of, EntityType) or of is ANYONE:
        return str(state[value][NAME]) if value < len(state) else "someone"
    if isinstance(of, ListOf):
        return f"[{', '.join(show(state, of.item, item) for item in value)}]"
    if isinstance(of, Record):
        for part, item in zip(of.parameters, value, strict=True):
            if part.name == "name" and part.type is TEXT:
                return str(item)
        parts = (show(state, p.type, item) for p, item in zip(of.parameters, value, strict=True))
        return f"{of.name}({', '.join(parts)})"
    if of is BOXES:
        boxes = sorted([(size, "") for size in value.free] + [(size, "x") for size in value.ticked])
        return "".join(f"[{size}{mark}]" for size, mark in boxes) or "[]"
    if of is ROLL:
        return str(value.total)
    return fraction_text(value) if of is NUMBER else str(value)
