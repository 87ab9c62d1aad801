"""What happens in a game, what it asks, and how it looks to a player."""

from typing import Annotated, Literal

from pydantic import Field

from rulewright.models.account import Line, Named
from rulewright.models.base import Document, Value
from rulewright.models.shapes import Shape


class _Event(Document):
    text: str
    secret_to: list[str] | None = None
    """Who may see all of it, apart from the game master. It is left out if everyone may."""


class Action(_Event):
    kind: Literal["action"]
    action: str
    arguments: dict[str, Value]
    """In a player's view, those that are secret from them are left out."""


class Die(Document):
    sides: int
    face: int
    added: list[int]
    """The faces that compounded into it."""
    value: int
    status: Literal["kept", "dropped", "rerolled"]
    exploded: bool
    symbols: list[str] | None = None
    """What a symbol die shows. Its `face` and `value` are the number there, or 0."""


class Member(Document):
    """One roll of a group."""

    total: int
    value: int
    status: Literal["kept", "dropped", "rerolled"]
    terms: "list[Term]"


class Term(Document):
    """A pool, a group or a flat bonus. It adds `factor` times `total`."""

    notation: str
    label: str | None
    factor: int
    total: int
    dice: list[Die]
    members: list[Member]
    die: str | None = None
    """The name of its dice, if they are symbol dice."""


class Roll(_Event):
    kind: Literal["roll"]
    notation: str
    total: int
    faces: list[int | str]
    """In the order that they were drawn."""
    terms: list[Term]
    symbols: dict[str, int] | None = None
    """For symbol dice, how many of each symbol they show."""
    comment: str | None = None
    """What the player wrote after the query. Only its first roll has it."""


class Band(_Event):
    kind: Literal["band"]
    bands: str
    total: Value
    value: str
    label: str | None


class Table(_Event):
    kind: Literal["table"]
    table: str
    total: int
    value: Value


class Ability(_Event):
    """An ability takes effect, cancels the action, or has it done again."""

    kind: Literal["ability", "cancel", "redo"]
    entity: str | None
    ability: str
    label: str | None


class Undone(_Event):
    """The effect of the last ability was refused."""

    kind: Literal["undone"]
    reason: str


class Change(_Event):
    kind: Literal["change"]
    entity: str | None
    field: str
    old: Value
    value: Value


class Grant(_Event):
    kind: Literal["grant"]
    entity: str
    ability: str
    arguments: dict[str, Value]


class Amend(_Event):
    """The arguments of one grant have changed to these."""

    kind: Literal["amend"]
    entity: str
    ability: str
    arguments: dict[str, Value]


class Revoke(_Event):
    kind: Literal["revoke"]
    entity: str
    ability: str


class Period(_Event):
    kind: Literal["start", "end"]
    period: str
    entity: str | None


class Presence(_Event):
    kind: Literal["join", "leave"]
    entity: str


class Card(_Event):
    kind: Literal["draw", "discard"]
    deck: str
    card: Value


class Shuffle(_Event):
    kind: Literal["shuffle"]
    deck: str


class Say(_Event):
    kind: Literal["say"]


class Advice(_Event):
    kind: Literal["advice"]
    message: str


class Answer(_Event):
    kind: Literal["answer"]
    who: str
    prompt: str
    value: Value


Event = Annotated[
    Action
    | Roll
    | Band
    | Table
    | Ability
    | Undone
    | Change
    | Grant
    | Amend
    | Revoke
    | Period
    | Presence
    | Card
    | Shuffle
    | Say
    | Advice
    | Answer,
    Field(discriminator="kind"),
]


class Question(Document):
    form: Literal["confirm", "one", "several", "boxes"]
    who: str
    prompt: str
    text: str
    shape: Shape
    """The type of the answer."""
    options: list[Value]
    """Empty if `between` spans more than 1,000 numbers."""
    labels: list[str] | None = None
    """What players call each option, unless there is a `between`. It comes with an account."""
    between: list[int] | None
    """The lowest and the highest, where the options are a run of whole numbers."""
    default: Value
    least: int
    """The fewest options to give or, for boxes, the least that they must add up to."""
    most: int


class Problem(Document):
    path: str
    line: int
    column: int
    severity: str
    code: str
    message: str
    hint: str | None


class Result(Document):
    value: Value
    events: list[Event]
    account: list[Line] | None = None
    """Given where it was asked for."""
    question: Question | None = None
    waiting_for: str | None = None
    """Given while the step waits: who is asked, or null if even that is secret."""
    warnings: list[Problem] = Field([])
    """Spellings in the query that other dice rollers read differently. Left out if none."""


class FieldView(Document):
    form: Literal["stat", "counter", "boxes", "ladder", "derived"]
    label: str | None
    key: Named | None = None
    """For a field such as `die[wits]`, the label that it is for."""
    secret: bool
    shape: Shape
    value: Value
    text: str
    items: list[str] | None = None
    """For a list, what players call each item."""
    minimum: int | None = None
    maximum: int | None = None
    unmodified: Value = None
    """Given for a field that some ability modifies."""
    rungs: list[Value] | None = None
    error: str | None = None
    """Why its value could not be worked out."""


class Uses(Document):
    left: int
    maximum: int
    per: str | None


class GrantView(Document):
    """An ability or a condition. One that stacks is listed once for each grant."""

    name: str
    label: str | None
    form: Literal["ability", "condition", "rule"]
    arguments: dict[str, Value]
    until: list[str]
    uses: Uses | None


class EntityView(Document):
    name: str
    label: str
    """What players call it."""
    kind: str | None
    preset: str | None
    fields: dict[str, FieldView]
    abilities: list[GrantView]


class DeckView(Document):
    """Only the game master gets the cards themselves."""

    left: int
    discarded: int
    cards: list[Value] | None = None
    discards: list[Value] | None = None


class View(Document):
    """A game as one player may see it."""

    table: EntityView
    entities: list[EntityView]
    decks: dict[str, DeckView]
    waiting: bool
    waiting_for: str | None
    """Who is asked. Null if nobody is, or if even that is secret."""
    question: Question | None
    """Given only to whoever is asked, and to the game master."""


DOCUMENTS = {"event": Event, "view": View}
