"""Written by `python -m rulewright.models`, from `models/description.py`. Do not edit."""

from typing import Any, Literal, NotRequired, TypedDict

from rulewright.documents import shapes


class Period(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    covers: list[str]


class Option(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    shape: shapes.Shape
    type: str
    value: Any
    text: str


class Named(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None


class Face(TypedDict):
    symbols: list[str]
    number: int


class Enum(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    labels: list[Named]
    symbols: NotRequired[str]
    faces: NotRequired[dict[str, list[Face]]]


class Formula(TypedDict):
    text: str
    value: NotRequired[Any]


class Interval(TypedDict):
    low: Formula | None
    high: Formula | None


class Row(TypedDict):
    keys: list[Interval]
    result: Formula


class Bands(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    labels: list[Named]
    symbols: NotRequired[str]
    faces: NotRequired[dict[str, list[Face]]]
    rows: list[Row]


class Cost(TypedDict):
    amount: Formula
    place: str


class Requirement(TypedDict):
    strength: Literal["require", "always", "advise"]
    condition: str
    message: str | None


class Parameter(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    shape: shapes.Shape
    type: str
    default: Formula | None
    minimum: Formula | None
    maximum: Formula | None
    values: Formula | None


class Table(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    costs: list[Cost]
    requirements: list[Requirement]
    parameters: list[Parameter]
    returns: str | None
    returns_shape: shapes.Shape | None
    access: Literal["internal", "gm"] | None
    dice: Formula | None
    rows: list[Row]


class Record(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    fields: list[Parameter]


class Deck(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    shape: shapes.Shape
    type: str
    cards: Any


class Field(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    form: Literal["stat", "counter", "boxes", "ladder", "derived"]
    shape: shapes.Shape
    type: str
    each: str | None
    secret: bool
    minimum: Formula | None
    maximum: Formula | None
    rungs: Any
    default: Formula | None
    resets: str | None


class Kind(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    parent: str | None
    fields: list[Field]
    has: list[str]
    gets: list[str]
    requirements: list[Requirement]


class Preset(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    kind: str
    values: dict[str, Formula]
    has: list[str]
    exempt: str | None


class Routine(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    costs: list[Cost]
    requirements: list[Requirement]
    parameters: list[Parameter]
    returns: str | None
    returns_shape: shapes.Shape | None
    access: Literal["internal", "gm"] | None


class Trigger(TypedDict):
    costs: list[Cost]
    requirements: list[Requirement]
    timing: Literal["before", "after", "start", "end", "change"]
    subject: str
    when: str | None
    optional: bool
    priority: int


class Signature(TypedDict):
    costs: list[Cost]
    requirements: list[Requirement]
    parameters: list[Parameter]
    returns: str | None
    returns_shape: shapes.Shape | None
    access: Literal["internal", "gm"] | None


class Ability(TypedDict):
    name: str
    label: str | None
    documentation: str | None
    assumed: str | None
    form: Literal["ability", "condition", "rule"]
    owner: str | None
    parameters: list[Parameter]
    uses: Formula | None
    per: str | None
    stacks: bool
    modifies: list[str]
    brings: list[str]
    triggers: list[Trigger]
    use: Signature | None


class ChartCase(TypedDict):
    label: str
    query: str
    values: dict[str, str]


class Chart(TypedDict):
    name: str
    title: str
    documentation: str | None
    text: str
    cases: list[ChartCase]
    error: str | None


class Assumption(TypedDict):
    subject: str
    reason: str
    path: str
    line: int


class Description(TypedDict):
    title: str | None
    documentation: str | None
    details: dict[str, str]
    periods: list[Period]
    options: list[Option]
    constants: list[Option]
    enums: list[Enum]
    bands: list[Bands]
    tables: list[Table]
    records: list[Record]
    decks: list[Deck]
    fields: list[Field]
    kinds: list[Kind]
    presets: list[Preset]
    actions: list[Routine]
    functions: list[Routine]
    abilities: list[Ability]
    charts: list[Chart]
    assumptions: list[Assumption]
