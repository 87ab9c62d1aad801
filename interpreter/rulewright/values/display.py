"""Values as text, for `{...}` in a ruleset's texts, for events and for messages."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from rulewright.checker.checked import Constant
from rulewright.checker.program import Field, Record
from rulewright.checker.types import (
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
from rulewright.values.state import NAME, Row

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


def owned(state: Sequence[Row], field: Field, entity: int) -> str:
    """`Ada's grit`, or the bare name of one of the table's fields."""
    return f"{state[entity][NAME]}'s {field.name}" if entity else field.name


def written(value: Any, of: Type | None = None) -> str:
    """An exported value as a ruleset would write it. Given its type, records go by their names."""
    of = of and present(of)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Fraction):
        return fraction_text(value)
    if isinstance(value, dict):
        parts = {p.name: p.type for p in of.parameters} if isinstance(of, Record) else {}
        if parts.get("name") is TEXT and value["name"]:
            return str(value["name"])
        return f"({', '.join(f'{n} = {written(v, parts.get(n))}' for n, v in value.items())})"
    if isinstance(value, list | tuple):
        item = of.item if isinstance(of, ListOf) else None
        return f"[{', '.join(written(part, item) for part in value)}]"
    return str(value)


def told_apart(values: Iterable[Any], of: Type) -> dict[Any, str]:
    """Each outcome as written. Records that differ but share a name are written in full."""
    texts = {value: written(value, of) for value in values}
    uses = Counter(texts.values())
    return {value: text if uses[text] == 1 else written(value) for value, text in texts.items()}
