"""The syntax tree. Each node's docstring shows its spelling; [brackets] mark optional parts.

Names are in NFC. Brackets that only group leave no node.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Literal

from rulewright.diagnostics import Span
from rulewright.syntax.grids import Cell, Grid
from rulewright.syntax.tree import Tree as Tree
from rulewright.syntax.tree import walk as walk


class Node(Tree):
    span: Span


# Expressions, from the tightest binding to the loosest.


class Expression(Node):
    pass


class Name(Expression):
    """Any name, declared or used; also `self`, `it`, `result` and `gm`."""

    text: str


class Number(Expression):
    """`12`, `3.595` or `17%`. `precision` is the unit of the last digit written."""

    value: int | Fraction
    precision: int | Fraction = 1


class Constant(Expression):
    """`true`, `false` or `none`."""

    value: bool | None


class Text(Expression):
    """`"{hero} is down"`: literal pieces and the expressions between braces."""

    parts: tuple[str | Expression, ...]


class ListOf(Expression):
    """`[a, b]`"""

    items: tuple[Expression, ...]


class Source(Node):
    """`for NAME in VALUES`, in a list built with `for`."""

    name: Name
    values: Expression


class ListFor(Expression):
    """`[ITEM for NAME in VALUES [for NAME in VALUES]... [if CONDITION]]`"""

    item: Expression
    sources: tuple[Source, ...]
    condition: Expression | None


class DiceModifier(Node):
    """`kh3`, `!>=8`, `cs>=(n)`. `kind` is a `rolling.ModifierKind`."""

    kind: str
    comparison: Literal["=", "<>", "<", "<=", ">", ">="] | None
    amount: Expression | None


class DiceTerm(Expression):
    """`2d6kh1`, `(n)d(m)`, `d%`, `4dF`, `d[1,1,2]`. A count left out is None."""

    count: Expression | None
    faces: Expression | ListOf | Literal["%", "F", "00"]
    modifiers: tuple[DiceModifier, ...]


class DiceGroup(Expression):
    """`{1d8!, 1d6!}kh1`"""

    members: tuple[Expression, ...]
    modifiers: tuple[DiceModifier, ...]


class DiceModified(Expression):
    """`(hero.die)!`"""

    dice: Expression
    modifiers: tuple[DiceModifier, ...]


class Labelled(Expression):
    """`1d8 [fire]`"""

    value: Expression
    label: str


class Argument(Node):
    """`VALUE`, `NAME = VALUE` or, for `new`, `NAME[LABEL] = VALUE`."""

    name: Name | None
    value: Expression
    key: Name | None = None


class Call(Expression):
    """`strike(a, b)` or `Ada.flare(Brute)`."""

    callee: Expression
    arguments: tuple[Argument, ...]


class Attribute(Expression):
    """`hero.grit`"""

    owner: Expression
    name: Name


class Index(Expression):
    """`hero[trait]`, `hand[1]`"""

    owner: Expression
    key: Expression


class All(Expression):
    """`all Hero`"""

    name: Name


class New(Expression):
    """`new [COUNT] NAME[(ARGUMENTS)]`"""

    name: Name
    arguments: tuple[Argument, ...]
    count: Expression | None = None


class Draw(Expression):
    """`draw DECK`"""

    deck: Name


class Negate(Expression):
    """`-x`"""

    operand: Expression


class Arithmetic(Expression):
    """A flat run of `*`, `/` and `mod`, or of `+` and `-`: one operator between each two terms."""

    terms: tuple[Expression, ...]
    operators: tuple[str, ...]


class Roll(Expression):
    """`roll SUM`"""

    dice: Expression


class RollOn(Expression):
    """`roll COUNT [other | different] on TABLE`"""

    count: Expression
    rows: Literal["other", "different"] | None
    table: Name


class Origin(Expression):
    """`from "FILE[#PART]" [column "HEADER"] [rolling dice]`, after a table or a constant."""

    target: str
    column: str | None = None
    rolling: bool = False
    #: What the file holds, once the loader has read it.
    grid: Grid | None = None


class Range(Expression):
    """`LOW..HIGH`"""

    low: Expression
    high: Expression


class Compare(Expression):
    """One comparison; they do not chain."""

    left: Expression
    operator: Literal["==", "!=", "<", "<=", ">", ">=", "in", "not in"]
    right: Expression


class Has(Expression):
    """`ENTITY has ABILITY`"""

    owner: Expression
    ability: Name


class Is(Expression):
    """`x is [not] KIND`, or `x is [not] none`, where `kind` is None."""

    value: Expression
    kind: Name | None
    negated: bool


class About(Expression):
    """`VALUE is about [-]NUMBER`"""

    value: Expression
    target: Number


class Not(Expression):
    """`not x`"""

    operand: Expression


class Can(Expression):
    """`can CALL`"""

    call: Expression


class Logic(Expression):
    """A flat run of `and`, or of `or`."""

    operator: Literal["and", "or"]
    operands: tuple[Expression, ...]


class Where(Expression):
    """`VALUES where CONDITION`"""

    values: Expression
    condition: Expression


class SortedBy(Expression):
    """`VALUES sorted by KEY [descending]`; it chains with `where`, from the left."""

    values: Expression
    key: Expression
    descending: bool


class Conditional(Expression):
    """`THEN if CONDITION else OTHERWISE`"""

    then: Expression
    condition: Expression
    otherwise: Expression


class Given(Expression):
    """`QUERY given CONDITION`, where the condition is read after the query, with `result`."""

    query: Expression
    condition: Expression


class Choose(Expression):
    """`choose [COUNT] from OPTIONS [by WHO] ["PROMPT"] [default VALUE]`; COUNT may be a range."""

    count: Expression | None
    options: Expression
    chooser: Expression | None
    prompt: Text | None
    default: Expression | None


# Types


class TypeName(Node):
    """`int`, `number`, `bool`, `text`, `dice`, `roll`, or a declared name."""

    name: Name


class ListType(Node):
    """`list of TYPE`"""

    item: TypeSyntax


class OptionalType(Node):
    """`TYPE or none`; it binds more loosely than `list of`, and brackets group."""

    present: TypeSyntax


class PresetType(Node):
    """`preset of KIND`"""

    kind: Name


class FaceType(Node):
    """`face of DICE`. A `roll of DICE` is a list of them."""

    dice: Name


TypeSyntax = TypeName | ListType | OptionalType | PresetType | FaceType


# Moments: what a trigger listens to and what a condition waits for.


class ActionMoment(Node):
    """`before [any] ACTION [when CONDITION]`, or `after`."""

    timing: Literal["before", "after"]
    action: Name
    anyone: bool
    condition: Expression | None


class PeriodMoment(Node):
    """`start of [next] PERIOD [of WHO] [when CONDITION]`, or `end of`."""

    timing: Literal["start", "end"]
    period: Name
    next: bool
    who: Expression | None
    condition: Expression | None


class ChangeMoment(Node):
    """`change of FIELD [when CONDITION]`"""

    field: Name
    condition: Expression | None


Moment = ActionMoment | PeriodMoment | ChangeMoment


class Duration(Node):
    """`for COUNT PERIOD[s] [of WHO]`"""

    count: Expression
    period: Name
    who: Expression | None


# Statements. A block is indented lines, or one simple statement after the colon.


class Statement(Node):
    pass


Block = tuple[Statement, ...]


class Let(Statement):
    """`let NAME ["LABEL"] [: TYPE] = VALUE`"""

    name: Name
    type: TypeSyntax | None
    value: Expression
    label: str | None = None


class Shown(Statement):
    """`shown [as "TEXT"] [against TARGET] [when TEST]`, in a routine, an ability or a record."""

    text: Text | None
    against: Expression | None
    condition: Expression | None


class Assign(Statement):
    """`TARGET = VALUE`"""

    target: Expression
    operator: Literal["=", "+=", "-=", "*="]
    value: Expression


class Evaluate(Statement):
    """An expression on a line of its own."""

    value: Expression


class Branch(Node):
    """`if CONDITION:` or `else if CONDITION:`, with its block."""

    condition: Expression
    body: Block


class If(Statement):
    """Its branches in order, then the block of `else:`, which may be empty."""

    branches: tuple[Branch, ...]
    otherwise: Block


class While(Statement):
    """`while CONDITION:`"""

    condition: Expression
    body: Block


class For(Statement):
    """`for NAME in VALUES:`"""

    name: Name
    values: Expression
    body: Block


class Repeat(Statement):
    """`repeat COUNT [times]:`"""

    count: Expression
    body: Block


class Jump(Statement):
    """`break`, `continue`, `redo`, `return [VALUE]` or `cancel [with VALUE]`."""

    word: Literal["break", "continue", "redo", "return", "cancel"]
    value: Expression | None


class Require(Statement):
    """`require [always] CONDITION [else "MESSAGE"]` or `advise CONDITION [else "MESSAGE"]`.

    Also a member of a kind and a clause of an ability.
    """

    strength: Literal["require", "always", "advise"]
    condition: Expression
    message: Text | None


class Cost(Statement):
    """`cost AMOUNT from PLACE`; also a clause of an ability."""

    amount: Expression
    place: Expression


class Say(Statement):
    """`say VALUE [to WHO]`"""

    value: Expression
    audience: Expression | None


class Secretly(Statement):
    """`secretly [to WHO]:`"""

    audience: Expression | None
    body: Block


class Grant(Statement):
    """`grant NAME[(ARGUMENTS)] to WHO [until MOMENT [, or MOMENT]...]`

    A duration may stand first, in place of `until MOMENT`. NAME may be a field that holds one.
    """

    ability: Expression
    arguments: tuple[Argument, ...]
    target: Expression
    until: tuple[Moment | Duration, ...]


class Revoke(Statement):
    """`revoke [COUNT] NAME[(ARGUMENTS)] from WHO`"""

    ability: Name
    arguments: tuple[Argument, ...]
    target: Expression
    count: Expression | None


class Period(Statement):
    """`start PERIOD [of WHO]`, `end PERIOD [of WHO]` or `during PERIOD [of WHO]:`."""

    word: Literal["start", "end", "during"]
    period: Name
    who: Expression | None
    body: Block


class Step(Statement):
    """`step PLACE up [by COUNT]`, or `down`."""

    place: Expression
    direction: Literal["up", "down"]
    count: Expression | None


class Add(Statement):
    """`add VALUE to PLACE`"""

    value: Expression
    place: Expression


class Remove(Statement):
    """`remove VALUE from PLACE`, or `remove ENTITY`."""

    value: Expression
    place: Expression | None


class Discard(Statement):
    """`discard CARD to DECK`"""

    card: Expression
    deck: Name


class Shuffle(Statement):
    """`shuffle DECK` or `shuffle PLACE`."""

    place: Expression


class Clear(Statement):
    """`clear PLACE`, or `clear BOX from PLACE`."""

    place: Expression
    box: Expression | None


class Reset(Statement):
    """`reset PLACE`"""

    place: Expression


class Script(Statement):
    """`dice 4, 3`, `cards A, B`, `answers true, [3]` or `seed 7`, in a test."""

    word: Literal["dice", "cards", "answers", "seed"]
    values: tuple[Expression, ...]


class Expect(Statement):
    """`expect CONDITION`"""

    condition: Expression


class ExpectRefused(Statement):
    """`expect refused EXPRESSION [with "PART OF THE REASON"]`"""

    attempt: Expression
    reason: Text | None


# Declarations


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

    FIELD is `guard`, `die[bonk]`, `self.guard` or `self[trait]`.
    """

    field: Expression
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
