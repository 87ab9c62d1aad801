"""What a second run of a step finds out. Each fact has a `time`, which puts them in order."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple, Self

from rulewright.checker.program import Ability, Declared, Routine, Trigger
from rulewright.checker.tree import Variable
from rulewright.ir import notes
from rulewright.runtime.secrecy.expressions import Traced
from rulewright.runtime.secrecy.traces import Trace
from rulewright.values.state import State


@dataclass(eq=False)
class Call:
    """One run of a routine or of a trigger's effect. The step itself has no subject."""

    subject: Routine | Trigger | None
    parent: Call | None
    given: list[Traced]
    #: The game at its first roll, or else as it began.
    state: State
    #: The latest value of each parameter and local.
    values: dict[Variable, Traced] = field(default_factory=dict)
    has_rolled: bool = False
    #: These are set once it has returned.
    result: Traced | None = None
    last_state: State = field(default_factory=list)
    time: int = 0

    @property
    def declared(self) -> Routine | Ability | None:
        subject = self.subject
        if isinstance(subject, Trigger):
            return subject.ability
        return (subject.ability or subject) if subject else None

    @property
    def is_move(self) -> bool:
        subject = self.subject
        if isinstance(subject, Routine):
            return subject.word in ("action", "ability") and not subject.is_replaced
        return subject is not None

    def upwards(self) -> Iterator[Call]:
        call: Call | None = self
        while call:
            yield call
            call = call.parent

    def moves(self) -> Iterator[Call]:
        """The actions and effects that it is part of, the innermost first."""
        return (call for call in self.upwards() if call.is_move)


class Amount(NamedTuple):
    value: int
    name: Declared | Variable | None
    trace: Trace


class Margin(NamedTuple):
    """A difference, read as a score against a target. `sign` is -1 where low scores are good."""

    score: int
    target: Amount
    sign: int
    #: The target was taken off the dice's bonus, so it may be only a penalty.
    is_bonus: bool = False


class Number(int):
    """A whole number that knows where it came from. It acts as the plain one in any rule."""

    rolls: tuple[Rolled, ...]
    name: Declared | Variable | None
    margin: Margin | None
    #: Whose field it was read from.
    holder = 0

    def __new__(
        cls,
        value: int,
        rolls: tuple[Rolled, ...] = (),
        name: Declared | Variable | None = None,
        margin: Margin | None = None,
    ) -> Self:
        self = int.__new__(cls, value)
        self.rolls, self.name, self.margin = rolls, name, margin
        return self


class Rank(IntEnum):
    """How well a meeting says what a roll was for, the best first."""

    TABLE = 0
    MARGIN = 1
    COMPARISON = 2
    DIFFERENCE = 3
    #: It is added to a later roll, which meets something.
    PART = 4
    EQUALITY = 5


@dataclass(eq=False)
class Meeting:
    """A roll is compared with something, or looked up."""

    rank: Rank
    call: Call
    time: int
    score: Amount
    #: What led to it, and the audience of any `secretly` block.
    context: tuple[Trace, ...]
    target: Amount | None = None
    comparison: str | None = None
    holds: bool | None = None
    #: The run of a table or of bands.
    lookup: Call | None = None
    #: The score is of several rolls.
    is_sum: bool = False


@dataclass(eq=False)
class Rolled:
    note: notes.Roll
    call: Call
    control: Trace
    #: The first local that holds it, or the first with a label.
    name: Variable | None = None
    #: Whose field its bonus is, and whether it is what another roll is against.
    holder: int = 0
    opposes: bool = False
    meetings: list[Meeting] = field(default_factory=list)


class Noted(NamedTuple):
    note: notes.Note
    call: Call
    time: int
    #: A period's end is putting fields back.
    is_reset: bool
    state: State
