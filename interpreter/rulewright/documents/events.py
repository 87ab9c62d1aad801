"""Written by `python -m rulewright.models`, from `models/events.py`. Do not edit."""

from typing import Any, Literal, NotRequired, TypedDict

from rulewright.documents import account, shapes


class FieldView(TypedDict):
    form: Literal["stat", "counter", "boxes", "ladder", "derived"]
    label: str | None
    key: NotRequired[account.Named]
    secret: bool
    shape: shapes.Shape
    value: Any
    text: str
    items: NotRequired[list[str]]
    minimum: NotRequired[int]
    maximum: NotRequired[int]
    unmodified: NotRequired[Any]
    rungs: NotRequired[list[Any]]
    error: NotRequired[str]


class Uses(TypedDict):
    left: int
    maximum: int
    per: str | None


class GrantView(TypedDict):
    name: str
    label: str | None
    form: Literal["ability", "condition", "rule"]
    arguments: dict[str, Any]
    until: list[str]
    uses: Uses | None


class EntityView(TypedDict):
    name: str
    label: str
    kind: str | None
    preset: str | None
    fields: dict[str, FieldView]
    abilities: list[GrantView]


class DeckView(TypedDict):
    left: int
    discarded: int
    cards: NotRequired[list[Any]]
    discards: NotRequired[list[Any]]


class Question(TypedDict):
    form: Literal["confirm", "one", "several", "boxes"]
    who: str
    prompt: str
    text: str
    shape: shapes.Shape
    options: list[Any]
    labels: NotRequired[list[str]]
    between: list[int] | None
    default: Any
    least: int
    most: int


class View(TypedDict):
    table: EntityView
    entities: list[EntityView]
    decks: dict[str, DeckView]
    waiting: bool
    waiting_for: str | None
    question: Question | None


class Action(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["action"]
    action: str
    arguments: dict[str, Any]


class Die(TypedDict):
    sides: int
    face: int
    added: list[int]
    value: int
    status: Literal["kept", "dropped", "rerolled"]
    exploded: bool
    symbols: NotRequired[list[str]]


class Member(TypedDict):
    total: int
    value: int
    status: Literal["kept", "dropped", "rerolled"]
    terms: list["Term"]


class Term(TypedDict):
    notation: str
    label: str | None
    factor: int
    total: int
    dice: list[Die]
    members: list[Member]
    die: NotRequired[str]


class Roll(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["roll"]
    notation: str
    total: int
    faces: list[int | str]
    terms: list[Term]
    symbols: NotRequired[dict[str, int]]
    comment: NotRequired[str]


class Band(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["band"]
    bands: str
    total: Any
    value: str
    label: str | None


class Table(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["table"]
    table: str
    total: int
    value: Any


class Ability(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["ability", "cancel", "redo"]
    entity: str | None
    ability: str
    label: str | None


class Undone(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["undone"]
    reason: str


class Change(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["change"]
    entity: str | None
    field: str
    old: Any
    value: Any


class Grant(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["grant"]
    entity: str
    ability: str
    arguments: dict[str, Any]


class Amend(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["amend"]
    entity: str
    ability: str
    arguments: dict[str, Any]


class Revoke(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["revoke"]
    entity: str
    ability: str


class Period(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["start", "end"]
    period: str
    entity: str | None


class Presence(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["join", "leave"]
    entity: str


class Card(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["draw", "discard"]
    deck: str
    card: Any


class Shuffle(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["shuffle"]
    deck: str


class Say(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["say"]


class Advice(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["advice"]
    message: str


class Answer(TypedDict):
    text: str
    secret_to: NotRequired[list[str]]
    kind: Literal["answer"]
    who: str
    prompt: str
    value: Any


Event = (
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
    | Answer
)
EventKind = Literal[
    "action",
    "roll",
    "band",
    "table",
    "ability",
    "cancel",
    "redo",
    "undone",
    "change",
    "grant",
    "amend",
    "revoke",
    "start",
    "end",
    "join",
    "leave",
    "draw",
    "discard",
    "shuffle",
    "say",
    "advice",
    "answer",
]
