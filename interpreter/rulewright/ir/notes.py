"""Events as compiled code records them. `runtime.narration` puts them into words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, Literal, TypeVar, dataclass_transform

from rulewright.checker.program import Ability, Deck, Field, Period, Routine
from rulewright.checker.types import TEXT, Type
from rulewright.diagnostics import Span
from rulewright.ir.signatures import operation
from rulewright.ir.types import DATA, DYNAMIC, ENTITY, NOTE, T
from rulewright.rolling import Throw
from rulewright.values.state import Value

C = TypeVar("C")


@dataclass_transform()
def _note(*parts: Type) -> Callable[[type[C]], type[C]]:
    """Makes a dataclass, and the operation that builds one from values of these types."""
    return lambda sort: operation(parts, NOTE)(dataclass(slots=True, eq=False, repr=False)(sort))


@_note(DATA, DYNAMIC)
class Action:
    kind: ClassVar[Literal["action"]] = "action"
    action: Routine
    arguments: tuple[Value, ...]


@dataclass(slots=True)
class Roll:
    kind: ClassVar[Literal["roll"]] = "roll"
    throw: Throw
    bonus: int


@_note(TEXT, DATA, DYNAMIC, DYNAMIC)
class Lookup:
    kind: Literal["band", "table"]
    table: Routine
    total: int
    value: Value


@_note(TEXT, ENTITY, DATA)
class Effect:
    kind: Literal["ability", "cancel", "redo"]
    owner: int
    ability: Ability


@dataclass(slots=True)
class Undone:
    kind: ClassVar[Literal["undone"]] = "undone"
    reason: str


@_note(ENTITY, DATA, T, T)
class Change:
    kind: ClassVar[Literal["change"]] = "change"
    entity: int
    field: Field
    old: Value
    new: Value


@_note(ENTITY, DATA, DYNAMIC)
class Grant:
    kind: ClassVar[Literal["grant", "amend"]] = "grant"
    entity: int
    ability: Ability
    arguments: tuple[Value, ...]


@_note(ENTITY, DATA, DYNAMIC)
class Amend(Grant):
    """A grant now has these arguments."""

    kind = "amend"


@_note(ENTITY, TEXT)
class Revoke:
    kind: ClassVar[Literal["revoke"]] = "revoke"
    entity: int
    ability: str


@_note(TEXT, DATA, ENTITY)
class Time:
    kind: Literal["start", "end"]
    period: Period
    entity: int | None


@_note(TEXT, ENTITY)
class Cast:
    kind: Literal["join", "leave"]
    entity: int


@_note(TEXT, DATA, DYNAMIC)
class Cards:
    kind: Literal["draw", "discard", "shuffle"]
    deck: Deck
    card: Value


@_note(TEXT)
class Say:
    kind: ClassVar[Literal["say"]] = "say"
    text: str


@_note(TEXT, DATA)
class Advice:
    kind: ClassVar[Literal["advice"]] = "advice"
    text: str
    span: Span


@dataclass(slots=True)
class Answer:
    kind: ClassVar[Literal["answer"]] = "answer"
    who: int
    prompt: str
    type: Type
    value: Value


@_note(ENTITY)
class Audience:
    """A `secretly` block begins or, with no entity, ends. It is no event."""

    kind: ClassVar[Literal["audience"]] = "audience"
    entity: int | None


OfRules = Action | Lookup | Effect | Change | Grant | Revoke | Time | Cast | Cards | Say | Advice
Happening = OfRules | Roll | Undone | Answer
Note = Happening | Audience
