"""Expressions, from the tightest binding to the loosest, and types."""

from __future__ import annotations

from fractions import Fraction
from typing import Literal

from rulewright.diagnostics import Span
from rulewright.syntax.grids import Grid
from rulewright.syntax.tree import Tree


class Node(Tree):
    span: Span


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
