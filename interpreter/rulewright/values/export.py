"""Values on their way out of a game: as plain Python, as JSON data, and as a rule writes them."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from sys import getsizeof
from typing import Any

from rulewright import metering
from rulewright.checker.program import Enum, Kind, Record
from rulewright.checker.types import (
    ANYONE,
    BOXES,
    DICE,
    INT,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Type,
    present,
)
from rulewright.values.display import fraction_text, show
from rulewright.values.order import is_run
from rulewright.values.state import NAME, Row, Value

#: A value as a host sees it: a number, a truth value, a text, a list, `Fields`, a `Handle` or None.
Exported = Any

#: What a save keeps of a roll, in the order that `Roll` takes.
ROLL_PARTS: dict[str, Type] = {
    "total": INT,
    "dice": ListOf(INT),
    "all_dice": ListOf(INT),
    "natural": INT,
}
#: And of each of its terms, in the order that `Part` takes.
TERM_PARTS: dict[str, Type] = {"label": TEXT, "sides": INT, "top_face": INT, **ROLL_PARTS}
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "{": "{{", "}": "}}"})
#: A longer run of numbers is written by its ends.
_LONGEST_RUN = 20
#: JSON data is copied on its way out: into pieces of text, into one text, and into bytes.
_COPIES = 4
_LONG_TEXT = 200


class Fields(dict[str, Exported]):
    """A record's fields by name. It is hashable, so that it can be an outcome."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(tuple((k, tuple(v) if isinstance(v, list) else v) for k, v in self.items()))


class Handle:
    """What a host holds for an entity."""

    __slots__ = ()
    name: str


def exported(
    state: Sequence[Row],
    of: Type,
    value: Value,
    *,
    sequence: Callable[[Sequence[Exported]], Sequence[Exported]] = list,
    entity: Callable[[int], Handle] | None = None,
    whole_rolls: bool = False,
) -> Exported:
    """Labels, dice and presets become text, and so do entities unless `entity` says otherwise."""
    of = present(of)
    if value is None or of is INT or type(of) is Enum:
        return value

    def inner(part_type: Type, part: Value) -> Exported:
        return exported(
            state, part_type, part, sequence=sequence, entity=entity, whole_rolls=whole_rolls
        )

    if isinstance(of, Kind) or of is ANYONE:
        if value >= len(state):
            return None  # It was made by an effect that has been undone.
        return entity(value) if entity and value else state[value][NAME]
    if isinstance(of, ListOf):
        metering.check()
        return sequence([inner(of.item, item) for item in value])
    if isinstance(of, Record):
        return Fields({p.name: inner(p.type, v) for p, v in zip(of.parameters, value, strict=True)})
    if of is BOXES:
        return Fields(free=sequence(value.free), ticked=sequence(value.ticked))
    if of is NUMBER:
        return value.numerator if value.denominator == 1 else value
    if of is ROLL and whole_rolls:
        terms = {"terms": [part._asdict() for part in value.parts]} if value.parts else {}
        return Fields({name: getattr(value, name) for name in ROLL_PARTS} | terms)
    return value.total if of is ROLL else str(value) if of is DICE else value


def as_json(value: Exported) -> Exported:
    """An exported value as JSON data. A fraction becomes text, such as "7/2"."""
    if isinstance(value, int):
        return value
    if isinstance(value, str):
        if len(value) > _LONG_TEXT:
            metering.hold(_COPIES * len(value))
        return value
    if isinstance(value, Fraction):
        return fraction_text(value)
    if isinstance(value, Handle):
        return value.name
    if isinstance(value, dict):
        metering.hold(_COPIES * sum(map(len, value)))
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        metering.hold(_COPIES * sum(map(getsizeof, value)))
        return [as_json(item) for item in value]
    return value


def json_form(state: Sequence[Row], of: Type, value: Value) -> Exported:
    return as_json(exported(state, of, value))


def saved_form(state: Sequence[Row], of: Type, value: Value) -> Exported:
    """As `json_form`, except that a roll keeps its dice."""
    return as_json(exported(state, of, value, whole_rolls=True))


def literal_form(of: Type, value: Value) -> str:
    """As a ruleset, or `--set`, would write it."""
    of = present(of)
    if value is None:
        return "none"
    if of is TEXT:
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(of, ListOf):
        if of.item is INT and value[_LONGEST_RUN:] and is_run(value):
            return f"{value[0]}..{value[-1]}"
        return f"[{', '.join(literal_form(of.item, item) for item in value)}]"
    if isinstance(of, Record):
        parts = zip(of.parameters, value, strict=True)
        return f"{of.name}({', '.join(literal_form(part.type, item) for part, item in parts)})"
    return show((), of, value)
