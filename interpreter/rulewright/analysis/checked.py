"""The checked tree: every name resolved, every expression typed, every conversion spelt out."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from rulewright.analysis.types import Type
from rulewright.diagnostics import Span
from rulewright.syntax.nodes import Tree

if TYPE_CHECKING:
    from rulewright.analysis import program


class Variable:
    """A parameter or a local. Two are the same only if they are one object."""

    def __init__(self, name: str, type: Type, span: Span, *, assignable: bool = False) -> None:
        self.name = name
        self.type = type
        self.span = span
        self.assignable = assignable

    def __repr__(self) -> str:
        return self.name


class Checked(Tree):
    span: Span


class Expression(Checked):
    type: Type


class Constant(Expression):
    value: Any


class Local(Expression):
    variable: Variable


class Shared(Expression):
    """A value worked out once, when the ruleset loads."""

    option: program.Option


class Operation(Expression):
    """A built-in without effects; `compiler.operations` defines each name."""

    name: str
    arguments: tuple[Expression, ...]


class Logic(Expression):
    operator: Literal["and", "or"]
    operands: tuple[Expression, ...]


class Conditional(Expression):
    condition: Expression
    then: Expression
    otherwise: Expression


class Each(Expression):
    """The list of `item` for each of `values` that meets the condition."""

    variable: Variable
    values: Expression
    condition: Expression | None
    item: Expression


class Bind(Expression):
    """Sets each variable to its value in turn, then gives `body`."""

    variables: tuple[Variable, ...]
    values: tuple[Expression, ...]
    body: Expression


class Invoke(Expression):
    routine: program.Routine
    arguments: tuple[Expression, ...]


class Can(Expression):
    call: Invoke


class Place(Checked):
    """A field of an entity, or of the table where `entity` is None.

    With a `key`, it is the one of `fields` whose entry in `labels` equals the key.
    """

    type: Type
    entity: Expression | None
    fields: tuple[program.Field, ...]
    key: Expression | None = None
    labels: tuple[str, ...] = ()


Aspect = Literal["value", "unmodified", "initial", "minimum", "maximum"]


class Read(Expression):
    place: Place
    aspect: Aspect = "value"


class Throw(Expression):
    dice: Expression


class Pick(Expression):
    """One item of a list at random or, with `every`, all of them in a random order."""

    values: Expression
    every: bool = False


class DrawCard(Expression):
    deck: program.Deck


class Pile(Expression):
    deck: program.Deck
    discards: bool


class Ask(Expression):
    """A choice of one option or, given `least` and `most`, of several."""

    options: Expression
    least: Expression | None
    most: Expression | None
    chooser: Expression
    prompt: Expression
    default: Expression | None


class Spawn(Expression):
    """`new`: `fields` take `values` as their current values, which may have come from play."""

    kind: program.Kind
    preset: Expression
    fields: tuple[program.Field, ...]
    values: tuple[Expression, ...]
    played: bool = False


class Members(Expression):
    kind: program.Kind


class Holding(Expression):
    entity: Expression
    ability: program.Ability
    aspect: Literal["has", "stacks", "uses_left"]


class Absorb(Expression):
    places: tuple[Place, ...]
    amount: Expression


class Advice(Expression):
    entity: Expression


class Measure(Expression):
    word: Literal["chance", "mean"]
    value: Expression


class Statement(Checked):
    pass


Block = tuple[Statement, ...]


class Set(Statement):
    variable: Variable
    value: Expression


class Write(Statement):
    """Stores `value`, in which `current` stands for the place's unmodified value."""

    place: Place
    value: Expression
    current: Variable | None = None


class Reset(Statement):
    place: Place


class Step(Statement):
    place: Place
    rungs: Expression


class Cost(Statement):
    amount: Expression
    place: Place


class Require(Statement):
    strength: Literal["require", "always", "advise"]
    condition: Expression
    message: Expression


class Evaluate(Statement):
    value: Expression


class Branch(Checked):
    condition: Expression
    body: Block


class If(Statement):
    branches: tuple[Branch, ...]
    otherwise: Block


class While(Statement):
    condition: Expression
    body: Block


class For(Statement):
    variable: Variable
    values: Expression
    body: Block


class Jump(Statement):
    word: Literal["break", "continue", "redo", "return", "cancel"]
    value: Expression | None


class Say(Statement):
    text: Expression


class Secretly(Statement):
    audience: Expression
    body: Block


class PeriodEnding(Checked):
    timing: Literal["start", "end"]
    period: program.Period
    next: bool
    who: Expression | None


class ActionEnding(Checked):
    """`until after check when ...`. A grant stores `name` and the values of `captured`."""

    timing: Literal["before", "after"]
    action: program.Routine
    name: str
    heard: tuple[Variable, ...]
    holder: Variable
    captured: tuple[Variable, ...]
    condition: Expression | None


class Grant(Statement):
    ability: program.Ability
    arguments: tuple[Expression, ...]
    target: Expression
    endings: tuple[PeriodEnding | ActionEnding, ...]


class Revoke(Statement):
    ability: program.Ability
    arguments: tuple[Expression, ...] | None
    target: Expression


class Pass(Statement):
    """Time passes: `start`, `end` or `during` a period."""

    word: Literal["start", "end", "during"]
    period: program.Period
    who: Expression | None
    body: Block


class Leave(Statement):
    entity: Expression


class Discard(Statement):
    card: Expression
    deck: program.Deck


class Reshuffle(Statement):
    deck: program.Deck


class Script(Statement):
    word: Literal["dice", "cards", "answers", "seed"]
    values: tuple[Expression, ...]


class Expect(Statement):
    """`account` is a text that shows the values compared, for when the condition fails."""

    condition: Expression
    account: Expression


class ExpectRefused(Statement):
    attempt: Expression
    reason: Expression
