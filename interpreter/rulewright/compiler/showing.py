"""Values as text, for `{...}` in a ruleset's texts, for events and for messages."""

from collections.abc import Sequence
from typing import Any

from rulewright.analysis.checked import Constant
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


def _record(state: Sequence[Row], of: Record, value: tuple[Any, ...]) -> str:
    """By its name if it has one, else as a rule would write it."""
    parts = list(zip(of.parameters, value, strict=True))
    for part, item in parts:
        if part.name == "name" and part.type is TEXT:
            return str(item)
    while parts and isinstance(default := parts[-1][0].default, Constant):
        if default.value != parts[-1][1]:
            break
        parts.pop()
    return f"{of.name}({', '.join(show(state, part.type, item) for part, item in parts)})"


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
        return _record(state, of, value)
    if of is BOXES:
        boxes = sorted([(size, "") for size in value.free] + [(size, "x") for size in value.ticked])
        return "".join(f"[{size}{mark}]" for size, mark in boxes) or "[]"
    if of is ROLL:
        return str(value.total)
    return fraction_text(value) if of is NUMBER else str(value)
