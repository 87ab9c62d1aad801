"""A checked ruleset: what it declares, with bodies in the checked tree.

The checker fills these in; nothing changes them afterwards.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from rulewright import metering
from rulewright.checker.tree import (
    Block,
    Checked,
    Conditioned,
    Effect,
    Expression,
    Require,
    Variable,
)
from rulewright.checker.types import INT, NEVER, NOTHING, EntityType, RecordType, Type, is_compound
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.languages import AS_WRITTEN, Language
from rulewright.languages.language import Template
from rulewright.rolling.symbols import SymbolDie
from rulewright.syntax import nodes


class Declared:
    """Anything with a name. `word` is the keyword that declares it, `span` the name's place."""

    #: For one field of a family: the family and the enum's label, which together name it.
    known_by: tuple[Declared, Declared] | None = None
    #: For an override that says `replaced`: what it takes the place of.
    replaces: Declared | None = None

    def __init__(self, word: str, heading: nodes.Heading, node: nodes.Node | None = None) -> None:
        self.word = word
        self.name = heading.name.text
        self.span = heading.name.span
        self.label = heading.label
        self.documentation = heading.documentation
        self.assumed = heading.assumed
        self.overrides = heading.override
        self.node = node or heading
        self.prepare()

    def prepare(self) -> None:
        """Gives a subclass's collections their empty values."""

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<{self.word} {self.name}>"


class Period(Declared):
    #: Some rule starts or ends it for one entity alone.
    is_personal = False

    def prepare(self) -> None:
        #: Its own name and those of all shorter periods: what its end expires and resets.
        self.covers = frozenset({self.name})


class Option(Declared):
    """An `option`, a `constant`, or a ladder's or a deck's list."""

    type: Type
    value: Expression
    #: False where its own declaration has a mistake.
    has_value = False


class Enum(Declared, Type):
    """An `enum`, or `bands`, whose `lookup` takes a number to its label."""

    lookup: Routine | None = None
    #: If its labels are symbol dice, the type of what they show.
    face: FaceRecord | None = None

    def prepare(self) -> None:
        self.labels: dict[str, Declared] = {}

    def phrase(self) -> str:
        return f"a label of `{self.name}`"


class Parameter(Declared):
    variable: Variable
    default: Expression | None = None
    has_default = False
    #: A list of what it may be: its range, or what follows `from`.
    values: Expression | None = None

    @property
    def type(self) -> Type:
        return self.variable.type


class Record(Declared, RecordType):
    def prepare(self) -> None:
        self.parameters: list[Parameter] = []


class FaceRecord(Record):
    """What one symbol die shows. It goes by the name of its dice, which also makes one."""

    enum: Enum
    symbols: Enum

    def prepare(self) -> None:
        super().prepare()
        self.dice: dict[str, SymbolDie] = {}

    def __str__(self) -> str:
        return f"face of {self.name}"


class Deck(Declared):
    cards: Option
    card_type: Type
    #: No rule discards to it, so each card goes to the discards as it is drawn.
    discards_itself = True


class Field(Declared):
    """A stat, a track or a derived value. `stat skill[Skill]` makes one for each label."""

    form: Literal["stat", "counter", "boxes", "ladder", "derived"]
    #: None for a field of the whole table.
    kind: Kind | None = None
    type: Type = INT
    secret = False
    #: The declared name and the label, for one of a family.
    family: tuple[str, str] | None = None
    low: Expression | None = None
    high: Expression | None = None
    rungs: Option | None = None
    #: The starting value (for boxes, the list of their sizes), or a derived field's formula.
    value: Expression | None = None
    resets: Period | None = None

    def prepare(self) -> None:
        self.modifiers: list[Modifier] = []
        self.triggers: list[Trigger] = []
        #: Where sub-kinds override it, the field as each of them and its own kind declare it.
        self.variants: dict[Kind, Field] = {}

    def as_in(self, kind: Kind | None) -> Field:
        """The field with the range and the value that hold for one kind."""
        while kind and self.variants and kind not in self.variants:
            kind = kind.parent
        return self.variants.get(kind, self) if kind else self


class Family(Declared):
    enum: Enum

    def prepare(self) -> None:
        self.fields: dict[str, Field] = {}


class Kind(Declared, EntityType):
    """Its collections hold what it declares itself; `lineage` leads to what it inherits."""

    parent: Kind | None = None
    #: It, and so all that descend from it, takes the arguments of `new` as starting values.
    starts_as_given = False
    #: `self` in its fields, requirements and presets.
    self_variable: Variable

    def prepare(self) -> None:
        self.members: dict[str, Field | Family] = {}
        self.abilities: list[Ability] = []
        self.requirements: list[Require] = []

    @property
    def lineage(self) -> list[Kind]:
        """Its ancestors and itself, the most general first."""
        kinds = [self]
        while kinds[-1].parent:
            kinds.append(kinds[-1].parent)
        return kinds[::-1]

    @property
    def fields(self) -> list[Field]:
        """All its fields, inherited ones first."""
        return [field for kind in self.lineage for field in flattened(kind.members)]

    def member(self, name: str) -> Field | Family | None:
        return self.members.get(name) or (self.parent.member(name) if self.parent else None)

    def accepts(self, other: Type) -> bool:
        return other is NEVER or (isinstance(other, Kind) and self in other.lineage)


def flattened(members: dict[str, Field | Family]) -> Iterator[Field]:
    for member in members.values():
        metering.check()
        yield from member.fields.values() if isinstance(member, Family) else (member,)


class Preset(Declared):
    """Its collections include what it takes from the preset it is based on."""

    kind: Kind
    exempt: str | None = None

    def prepare(self) -> None:
        self.values: dict[Field, Expression] = {}
        #: For a preset made from a sheet, the values that play has changed. Not inherited.
        self.current: dict[Field, Expression] = {}
        self.abilities: list[Ability] = []


class Row(NamedTuple):
    """A row of a table or of bands: each key's lowest and highest value, None where open."""

    span: Span
    bounds: tuple[tuple[Expression | None, Expression | None], ...]
    value: Expression

    @property
    def is_otherwise(self) -> bool:
        return not any(map(any, self.bounds))


class Routine(Declared):
    """An action, function, table, bands' lookup, test, query, or an ability used on purpose."""

    returns: Type = NOTHING
    body: Block = ()
    #: A test's leading script lines, which also script the rolls that set the game up.
    prelude: Block = ()
    #: What `roll TABLE` throws.
    dice: Expression | None = None
    #: The ability that it uses; its first parameter is then `self`.
    ability: Ability | None = None
    #: Set where it is no player's move.
    access: nodes.Access | None = None
    #: It runs only as part of the override that replaces it.
    is_replaced = False
    #: A query's condition. Its odds leave out the runs that are refused.
    given: nodes.Given | None = None

    def prepare(self) -> None:
        self.parameters: list[Parameter] = []
        self.rows: list[Row] = []
        self.triggers: list[Trigger] = []
        self.endings: list[ActionEnding] = []

    @property
    def guards(self) -> Block:
        """The leading `require` and `cost` lines."""
        return tuple(takewhile(lambda statement: statement.is_guard, self.body))

    @cached_property
    def takes_compound(self) -> bool:
        """Whether an argument can be large. It is for a routine that has been checked."""
        return any(is_compound(parameter.type) for parameter in self.parameters)


class Chart(Declared):
    """Its name is its title."""

    node: nodes.Chart
    #: Why a used file's chart cannot be asked of these rules.
    misfit: Diagnostic | None = None


class ActionEnding(Checked, Conditioned, effects=Effect.NONE):
    """`until after check when ...`. A grant stores `name` and the values of `captured`."""

    timing: Literal["before", "after"]
    action: Routine
    name: str
    heard: tuple[Variable, ...]
    holder: Variable
    captured: tuple[Variable, ...]
    condition: Expression | None


@dataclass(eq=False, repr=False)
class Trigger:
    """One moment that an ability listens to, and what it does then."""

    ability: Ability
    node: nodes.Moment
    timing: Literal["before", "after", "start", "end", "change"]
    subject: Routine | Period | Field | Family
    #: An action's parameters, then `result`; or `old` and `value`.
    heard: tuple[Variable, ...]
    condition: Expression | None = None
    #: Its `require` and `cost` clauses.
    guards: Block = ()
    #: The prompt and the default answer, where the owner is asked first.
    optional: tuple[Expression, Expression] | None = None
    priority = 0
    body: Block = ()
    redoes = False

    def __post_init__(self) -> None:
        self.span = self.node.span
        #: Who `self` is: the ability's owner or, for a rule, the entity whose field changed.
        self.self_variable = self.ability.self_variable


class Modifier(NamedTuple):
    ability: Ability
    word: Literal["to", "by", "times", "least", "most"]
    value: Expression
    condition: Expression | None
    #: Of the modifiers with one label, only the greatest each way counts.
    label: Declared | None = None


class Conferral(NamedTuple):
    """A `gets` line of a kind, or a `brings` line of an ability. `body` names what is held."""

    source: Kind | Ability
    span: Span
    body: Block
    #: All that it may confer.
    abilities: frozenset[Ability]


class Ability(Declared):
    """An `ability`, a `condition` or a `rule`. Only a rule may have no owner."""

    owner: Kind | None = None
    self_variable: Variable | None = None
    uses: Expression | None = None
    per: Period | None = None
    stacks = False
    #: Some rule changes the arguments of its grants.
    is_amended = False
    #: Some rule revokes only so many of its stacks.
    is_thinned = False
    #: How it is used on purpose.
    routine: Routine | None = None

    def prepare(self) -> None:
        #: Given when it is granted. Those of an ability used on purpose belong to `routine`.
        self.parameters: list[Parameter] = []
        self.triggers: list[Trigger] = []
        #: Where the grant whose effect is running stands among its holder's.
        self.position = Variable("position", INT, self.span)

    @cached_property
    def record(self) -> Record:
        """The type of one grant's arguments. It is for an ability that has been resolved."""
        record = Record("record", nodes.Heading(self.span, nodes.Name(self.span, self.name)))
        record.parameters = self.parameters
        return record


class Shown(NamedTuple):
    """A `shown` line. It is kept apart from the code, which it must not affect."""

    span: Span
    text: Expression | None
    against: Expression | None
    condition: Expression | None
    result: Variable | None

    @property
    def code(self) -> list[Expression]:
        return [part for part in (self.text, self.against, self.condition) if part]


#: An ability's own lines word its being granted.
Worded = Routine | Trigger | Ability | Record


D = TypeVar("D", bound=Declared)


class Program:
    title: str | None = None
    documentation: str | None = None
    #: The language that it is shown in, which no rule can tell.
    language = AS_WRITTEN

    def __init__(self) -> None:
        #: The ruleset's own file comes last.
        self.files: list[nodes.File] = []
        #: Where each file is, and the folder under which more may be read.
        self.paths: dict[Source, Path] = {}
        self.root: Path | None = None
        #: Each text from a file of content, with what was written in each of its holes.
        self.cell_texts: list[tuple[nodes.Text, list[str]]] = []
        #: How to translate the engine's messages that rules fill in, by their place and words.
        self.messages: dict[Hashable, Callable[[Language], Template]] = {}
        #: The values given to options from outside.
        self.settings: dict[str, nodes.Expression] = {}
        self.details: dict[str, str] = {}
        self.names: dict[str, Declared] = {}
        self.periods: dict[str, Period] = {}
        self.labels: dict[str, list[Enum]] = {}
        self._sorted: dict[type, list[Any]] = {}
        self.tests: list[Routine] = []
        self.charts: dict[str, Chart] = {}
        #: What each override takes the place of, and those of them that it still uses.
        self.overridden: dict[nodes.Heading, nodes.Named] = {}
        self.replaced: list[Declared] = []
        #: Each `extend enum` and `extend table`. The node of what it extends holds its lines too.
        self.extensions: list[nodes.Enum | nodes.Table | nodes.Preset] = []
        self.conferrals: list[Conferral] = []
        #: The type `ability`, if the ruleset uses it. Its labels are the abilities and conditions.
        self.ability_type: Enum | None = None
        self.wordings: dict[Worded, list[Shown]] = {}
        #: Each use of a name, with what it names.
        self.references: dict[Span, Declared | Variable] = {}
        #: The type of each expression written, for editors.
        self.expressions: dict[Span, Expression] = {}
        #: What has a reported mistake, and so may lack any of its parts.
        self.broken: set[Declared | Variable] = set()

    @property
    def span(self) -> Span:
        """The start of the ruleset's own file, for what has no better place."""
        return Span(self.files[-1].span.source if self.files else Source("<query>", ""), 0, 0)

    def all(self, sort: type[D]) -> list[D]:
        """The declarations of one sort, in order. It is asked only once all are named."""
        if sort not in self._sorted:
            self._sorted[sort] = [d for d in self.names.values() if isinstance(d, sort)]
        return self._sorted[sort][:]

    @property
    def routines(self) -> list[Routine]:
        """Actions, functions and tables, with those that an override still calls."""
        return self.all(Routine) + [old for old in self.replaced if isinstance(old, Routine)]

    @property
    def actions(self) -> list[Routine]:
        return [routine for routine in self.all(Routine) if routine.word == "action"]

    @property
    def lookups(self) -> list[Routine]:
        return [enum.lookup for enum in self.all(Enum) if enum.lookup]

    def holdable(self, kind: Kind) -> list[Ability]:
        """What a sheet's `has` may list."""
        return [
            ability
            for ability in self.all(Ability)
            if ability.word != "rule" and not ability.parameters
            if ability.owner and ability.owner.accepts(kind)
        ]

    @property
    def table_members(self) -> dict[str, Field | Family]:
        return {name: d for name, d in self.names.items() if isinstance(d, Field | Family)}

    @property
    def table_fields(self) -> list[Field]:
        return list(flattened(self.table_members))

    @property
    def fields(self) -> list[Field]:
        """Every field of the table and of every kind, once."""
        return self.table_fields + [f for k in self.all(Kind) for f in flattened(k.members)]
