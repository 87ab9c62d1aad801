"""Declarations, their parts, and a file of them."""

from __future__ import annotations

from typing import Literal

from rulewright.diagnostics import Span
from rulewright.syntax.grids import Cell
from rulewright.syntax.nodes.expressions import (
    Expression,
    Name,
    Node,
    Origin,
    Range,
    Source,
    Text,
    TypeSyntax,
)
from rulewright.syntax.nodes.statements import (
    Block,
    Cost,
    Moment,
    Require,
    Shown,
)


class Heading(Node):
    """What all named declarations share; its span is the name's.

        [## DOCUMENTATION]...
        [assumed "WHY"]
        [override] KEYWORD NAME ["LABEL"] ...

    Where brackets follow the name, the label may also come after them.
    """

    name: Name
    label: str | None = None
    documentation: str | None = None
    assumed: str | None = None
    override: bool = False


class Declaration(Node):
    pass


class Named(Declaration):
    heading: Heading


class Detail(Node):
    """`version "1.0"`: any name and a text."""

    name: Name
    value: str


class Header(Declaration):
    """`ruleset "TITLE"[:` and a block of details`]`"""

    title: str
    documentation: str | None
    details: tuple[Detail, ...]


class Use(Declaration):
    """`[override] use "FILE OR BUNDLED NAME" [as KIND]`"""

    target: str
    base: Name | None = None
    override: bool = False


class Periods(Declaration):
    """`periods turn ["LABEL"] < round ["LABEL"]`; each takes the line's documentation."""

    chain: tuple[Heading, ...]


class Option(Named):
    """`option NAME [: TYPE] = VALUE`, or `constant`, which is not set from outside."""

    settable: bool
    type: TypeSyntax | None
    value: Expression


class SymbolDie(Node):
    """`NAME ["LABEL"]: FACE, FACE`, on one line or in a block."""

    heading: Heading
    faces: tuple[Expression, ...]


class Enum(Named):
    """`enum NAME: a ["LABEL"], b`, on one line or in a block, where each may have `##` lines.

    `extend enum NAME:` adds labels to one.
    """

    labels: tuple[Heading, ...]
    extends: bool = False
    #: `dice NAME of SYMBOLS:` and a block of dice is an enum of those dice.
    symbols: Name | None = None
    dice: tuple[SymbolDie, ...] = ()


class Pattern(Node):
    """`V` (both ends are the same node), `A..B`, `A or more`, `B or less` or `otherwise`.

    An end is a signed number, a name, `Enum.label`, a text, `true` or `false`.
    A line with several, joined by `or`, makes a row or a band for each. These share its span.
    """

    low: Expression | None
    high: Expression | None


class Band(Node):
    """`PATTERN: NAME ["TEXT"]`"""

    pattern: Pattern
    heading: Heading


class Bands(Named):
    """`bands NAME:` and a block of bands."""

    rows: tuple[Band, ...]


class Parameter(Node):
    """`NAME ["LABEL"]: TYPE [from VALUES] [= DEFAULT]`

    `NAME: LOW..HIGH` is short for `NAME: int from LOW..HIGH`.
    """

    heading: Heading
    type: TypeSyntax
    default: Expression | None
    values: Expression | None = None


class Row(Node):
    """`PATTERN[, PATTERN]: VALUE`"""

    patterns: tuple[Pattern, ...]
    value: Expression


class Table(Named):
    """`table NAME(KEYS) [-> TYPE]:` or `table NAME on DICE [-> TYPE]:`, and a block of rows.

    `extend table NAME [on DICE]:` adds rows to one.
    """

    keys: tuple[Parameter, ...]
    dice: Expression | None
    returns: TypeSyntax | None
    rows: tuple[Row, ...]
    extends: bool = False
    origin: Origin | None = None


class Deck(Named):
    """`deck NAME: LIST`"""

    cards: Expression


class Record(Named):
    """`record NAME:` and a block with one parameter a line, each of which may have `##` lines."""

    fields: tuple[Parameter, ...]
    wording: tuple[Shown, ...] = ()


class Field(Named):
    """A value of a kind or, at top level, of the whole table.

        [secret] stat NAME[[ENUM]] [: LOW..HIGH | : TYPE] [= START] [, resets each PERIOD]
        [secret] track NAME[[ENUM]]: LOW..HIGH | boxes LIST | ladder LIST [= START] [, resets ...]
        [secret] derived NAME[[ENUM]] [: TYPE] = VALUE

    `items` is the list after `boxes` or `ladder`. A range may also be `LOW or more`.
    """

    form: Literal["stat", "counter", "boxes", "ladder", "derived"]
    secret: bool
    each: Name | None
    bounds: Range | Pattern | None
    type: TypeSyntax | None
    items: Expression | None
    value: Expression | None
    resets: Name | None


class Holds(Node):
    """`has ward, flare`"""

    abilities: tuple[Name, ...]


class Confers(Node):
    """`gets WHAT, ... [for NAME in VALUES] [when CONDITION]` in a kind; `brings` in an ability."""

    abilities: tuple[Expression, ...]
    source: Source | None
    condition: Expression | None


class StartsAsGiven(Node):
    """`starts as given`"""


class Kind(Named):
    """`kind NAME [is PARENT][:` and members`]`, or `extend kind NAME:` and members."""

    extends: bool
    parent: Name | None
    members: tuple[Field | Holds | Confers | Require | StartsAsGiven, ...]


class Setting(Node):
    """`FIELD = VALUE` or `FIELD[LABEL] = VALUE`. Only a sheet gives a `current` value."""

    field: Name
    key: Name | None
    value: Expression
    current: bool = False


class Exempt(Node):
    """`exempt "WHY"`: the preset goes against its kind's advice on purpose."""

    reason: str


class Preset(Named):
    """`preset NAME is KIND_OR_PRESET[:` and members`]`.

    `extend preset NAME:` changes some lines of one, and has that one as its base.
    """

    base: Name
    members: tuple[Setting | Holds | Exempt, ...]
    #: For a sheet, each (preset, field, label) whose starting value it takes, the nearest last.
    follows: tuple[tuple[str, str, str | None], ...] = ()
    #: For a row of a file, each header with its cell. The checker makes `members` of them.
    cells: tuple[tuple[Cell, Cell], ...] = ()
    extends: bool = False


#: Who takes a move that is not a player's: only other rules, or the game master.
Access = Literal["internal", "gm"]


class Routine(Named):
    """`function NAME[(PARAMETERS)] [-> TYPE]:` or `[internal | gm] action`, and a block."""

    word: Literal["function", "action"]
    parameters: tuple[Parameter, ...]
    returns: TypeSyntax | None
    body: Block
    access: Access | None = None


class Trigger(Node):
    """`trigger MOMENT`"""

    moment: Moment


class Effect(Node):
    """`effect:` and a block."""

    body: Block


class Uses(Node):
    """`uses COUNT [per PERIOD]`"""

    count: Expression
    period: Name | None


class Optional(Node):
    """`optional ["PROMPT"] [default CONDITION]`"""

    prompt: Text | None
    default: Expression | None


class Priority(Node):
    """`priority [-]NUMBER`"""

    value: int


class Modifies(Node):
    """`modifies FIELD by VALUE [as LABEL] [when CONDITION]`, or `to`, `times`, `at least`...

    FIELD is `guard`, `die[bonk]`, `self.guard` or `self[trait]`, or several between commas.
    """

    fields: tuple[Expression, ...]
    word: Literal["to", "by", "times", "least", "most"]
    value: Expression
    label: Expression | None
    condition: Expression | None


class Stacks(Node):
    """`stacks`"""


Clause = (
    Trigger
    | Effect
    | Uses
    | Optional
    | Priority
    | Modifies
    | Confers
    | Stacks
    | Cost
    | Require
    | Shown
)


class Ability(Named):
    """`ability NAME[(PARAMETERS)] [-> TYPE] [for KIND][:` and clauses`]`; `condition`; `rule`.

    `-> TYPE` may also follow `for KIND`. `internal` or `gm` may come first.
    """

    word: Literal["ability", "condition", "rule"]
    parameters: tuple[Parameter, ...]
    returns: TypeSyntax | None
    owner: Name | None
    clauses: tuple[Clause, ...]
    access: Access | None = None


class Chart(Declaration):
    """`chart "TITLE": QUERY [for NAME in VALUES]...`; the heading's name is the title.

    The query may have the next line to itself, and its `given` may follow the last `for`.
    """

    heading: Heading
    query: Expression
    sources: tuple[Source, ...]


class Test(Declaration):
    """`test "TITLE" [with OPTION = VALUE, ...]:` and a block."""

    title: str
    options: tuple[Setting, ...]
    body: Block


class Broken(Declaration):
    """A declaration with a syntax error. Its name is kept, so that uses of it raise no more."""

    keyword: str | None
    name: Name | None


class File(Node):
    declarations: tuple[Declaration, ...]
    #: For a file of content, the place in a rule file that names it.
    named_at: Span | None = None
