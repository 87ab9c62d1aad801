"""What `rulewright describe --json` prints."""

from typing import Literal

from rulewright.models.base import Document, Value
from rulewright.models.shapes import Shape


class Formula(Document):
    """An expression of the ruleset."""

    text: str
    value: Value = None
    """Left out where it depends on the game, on the entity or on dice."""


class Named(Document):
    name: str
    label: str | None
    """Its display name."""
    documentation: str | None
    assumed: str | None
    """Why it is there, where the game's own text does not state it."""


class Period(Named):
    covers: list[str]
    """The periods that end with it, itself included."""


class Option(Named):
    shape: Shape
    type: str
    value: Value
    """The value in force, with any setting from outside."""
    text: str
    """The value as the ruleset writes it."""


class Face(Document):
    symbols: list[str]
    number: int


class Enum(Named):
    labels: list[Named]
    symbols: str | None = None
    """If its labels are symbol dice, the enum of their symbols."""
    faces: dict[str, list[Face]] | None = None
    """For each of those dice, what each of its sides shows."""


class Interval(Document):
    """Both ends are included, and null is an open end."""

    low: Formula | None
    high: Formula | None


class Row(Document):
    keys: list[Interval]
    result: Formula


class Bands(Enum):
    rows: list[Row]


class Parameter(Named):
    shape: Shape
    type: str
    """As the language spells it: `int`, `Hero`, `list of Card`, `text or none`."""
    default: Formula | None
    minimum: Formula | None
    maximum: Formula | None
    values: Formula | None
    """The list that it must come from, where that is not a range."""


class Record(Named):
    fields: list[Parameter]


class Deck(Named):
    shape: Shape
    type: str
    cards: Value


class Field(Named):
    form: Literal["stat", "counter", "boxes", "ladder", "derived"]
    shape: Shape
    type: str
    each: str | None
    """An enum, where there is one such field for each of its labels."""
    secret: bool
    minimum: Formula | None
    maximum: Formula | None
    rungs: Value
    """A ladder's values, from the first; otherwise null."""
    default: Formula | None
    """The starting value, the sizes of boxes, or how a derived value is worked out."""
    resets: str | None
    """The period at whose end it starts again."""


class Requirement(Document):
    strength: Literal["require", "always", "advise"]
    condition: str
    message: str | None


class Cost(Document):
    amount: Formula
    place: str


class Guarded(Document):
    costs: list[Cost]
    requirements: list[Requirement]


class Kind(Named):
    """Its lists include what it inherits."""

    parent: str | None
    fields: list[Field]
    has: list[str]
    gets: list[str]
    requirements: list[Requirement]


class Preset(Named):
    kind: str
    values: dict[str, Formula]
    has: list[str]
    exempt: str | None


class Signature(Guarded):
    parameters: list[Parameter]
    returns: str | None
    returns_shape: Shape | None
    access: Literal["internal", "gm"] | None
    """Set where it is no player's move: a step of other rules, or the game master's."""


class Routine(Signature, Named):
    pass


class Table(Routine):
    dice: Formula | None
    rows: list[Row]


class Trigger(Guarded):
    timing: Literal["before", "after", "start", "end", "change"]
    subject: str
    """An action, a period or a field."""
    when: str | None
    optional: bool
    priority: int


class Ability(Named):
    form: Literal["ability", "condition", "rule"]
    owner: str | None
    parameters: list[Parameter]
    """What is given when it is granted."""
    uses: Formula | None
    per: str | None
    stacks: bool
    modifies: list[str]
    brings: list[str]
    triggers: list[Trigger]
    use: Signature | None
    """How it is used on purpose, if it can be."""


class ChartCase(Document):
    label: str
    query: str
    """What `odds` takes."""
    values: dict[str, str]
    """What each name after `for` stands for."""


class Chart(Document):
    name: str
    """Its title as written, which is the same in every language."""
    title: str
    documentation: str | None
    text: str
    """The question as the ruleset writes it."""
    cases: list[ChartCase]
    error: str | None
    """Why it has no cases, if it has none."""


class Assumption(Document):
    subject: str
    """What is assumed, after what holds it: `Hero.luck`."""
    reason: str
    path: str
    line: int


class Description(Document):
    """All that a ruleset declares, in the order written."""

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
    """The stats and tracks that belong to the whole table."""
    kinds: list[Kind]
    presets: list[Preset]
    actions: list[Routine]
    functions: list[Routine]
    abilities: list[Ability]
    charts: list[Chart]
    assumptions: list[Assumption]


class BundledRuleset(Document):
    name: str
    """What `-r` and `use` take."""
    title: str | None
    documentation: str | None


DOCUMENTS = {"describe": Description, "describe-bundled": list[BundledRuleset]}
