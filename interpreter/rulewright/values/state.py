"""The state of a game, and the values that only it holds.

The state is one list of rows, and a row is a tuple of immutable values, so a copy costs one pointer
for each entity. Row 0 is the table's own; each entity is the index of its row.
"""

from typing import Any, NamedTuple, TypeAlias

from rulewright.checker.types import BOOL, BOXES, INT, NUMBER, TEXT, ListOf, Type

#: A value as a game holds it. Only its `Type` says what it is: a label or a preset is its name, an
#: entity is its index, and lists and records are tuples.
Value: TypeAlias = Any
Row = tuple[Value, ...]
State = list[Row]
#: A state that can be hashed, for the odds.
Frozen = tuple[Row, ...]
#: The slots that begin every row. STARTS holds a sheet's own starting values, as (field name,
#: value) pairs. A removed entity keeps its row, with PRESENT false, as values may still name it.
KIND, NAME, PRESET, STARTS, PRESENT = range(5)
#: The table's further slots. TIMED lists the (entity, ability name) pairs whose grants can end;
#: RUNNING those whose effect is under way; UNCHECKED the entities whose `require always` lines are
#: due; MADE counts the entities made under each name, as (name, count) pairs.
TIMED, RUNNING, UNCHECKED, MADE = range(5, 9)
#: Among a new entity's current values, this pair says that they came from play: the kind's plain
#: `require` and `advise` lines then look at its starting values instead.
PLAYED = ("", True)


class Boxes(NamedTuple):
    free: tuple[int, ...]
    ticked: tuple[int, ...]


class Ending(NamedTuple):
    """One `until` of a grant.

    For a period, `subject` is its name, `data` whose it is (or None), and `stage` 1 while it waits
    for the next one to start. For an action, `subject` is the clause's name, `data` the values it
    captured, and `stage` the number of calls under way that began after the grant. A duration's
    `timing` is "for", and its `stage` the number of periods left.
    """

    timing: str
    subject: str
    data: Value
    stage: int

    def at(self, stage: int) -> "Ending":
        return Ending(self.timing, self.subject, self.data, stage)


class Grant(NamedTuple):
    arguments: tuple[Value, ...]
    endings: tuple[Ending, ...]

    @property
    def is_conferred(self) -> bool:
        return self.endings == CONFERRED


#: The endings of a grant that lasts while a `gets` or a `brings` line says so.
CONFERRED = (Ending("while", "", None, 0),)
FOR_GOOD = (Grant((), ()),)


def blank_value(of: Type) -> Value:
    if isinstance(of, ListOf):
        return ()
    blanks: dict[Type, Value] = {INT: 0, NUMBER: 0, BOOL: False, TEXT: "", BOXES: Boxes((), ())}
    return blanks.get(of)


class TrackedRow(tuple[Value, ...]):
    """A row with which the odds see what is read and written."""

    __slots__ = ()

    def changing(self, place: int, value: Value) -> None:
        raise NotImplementedError


def store(state: State, entity: int, slot: int, value: Value) -> None:
    old = state[entity]
    if isinstance(old, TrackedRow):
        old.changing(slot, value)
    row = list(old)
    row[slot] = value
    state[entity] = type(old)(row)
