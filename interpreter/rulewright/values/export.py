"""Values on their way out of a game, as plain Python and as JSON data."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from rulewright.checker.program import Enum, Kind, Record
from rulewright.checker.types import ANYONE, BOXES, DICE, INT, NUMBER, ROLL, ListOf, Type, present
from rulewright.values.display import fraction_text
from rulewright.values.state import NAME, Row

#: A value as a host sees it: a number, a truth value, a text, a list, `Fields`, a `Handle` or None.
Exported = Any


class Fields(dict[str, Any]):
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
    value: Any,
    *,
    sequence: Callable[[Any], Sequence[Any]] = list,
    entity: Callable[[int], Any] | None = None,
) -> Any:
    """Labels, dice and presets become text, and so do entities unless `entity` says otherwise."""
    of = present(of)
    if value is None or of is INT or type(of) is Enum:
        return value

    def inner(part_type: Type, part: Any) -> Any:
        return exported(state, part_type, part, sequence=sequence, entity=entity)

    if isinstance(of, Kind) or of is ANYONE:
        if value >= len(state):
            return None  # It was made by an effect that has been undone.
        return entity(value) if entity and value else state[value][NAME]
    if isinstance(of, ListOf):
        return sequence([inner(of.item, item) for item in value])
    if isinstance(of, Record):
        return Fields({p.name: inner(p.type, v) for p, v in zip(of.parameters, value, strict=True)})
    if of is BOXES:
        return Fields(free=sequence(value.free), ticked=sequence(value.ticked))
    if of is NUMBER:
        return value.numerator if value.denominator == 1 else value
    return value.total if of is ROLL else str(value) if of is DICE else value


def as_json(value: Any) -> Any:
    """An exported value as JSON data. A fraction becomes text, such as "7/2"."""
    if isinstance(value, Fraction):
        return fraction_text(value)
    if isinstance(value, Handle):
        return value.name
    if isinstance(value, dict):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return value
