"""The checked tree: every name resolved, every expression typed, every conversion spelt out."""

from __future__ import annotations

from typing import Any, Literal, TypeVar

from rulewright.checker import program
from rulewright.checker.program import ActionEnding as ActionEnding
from rulewright.checker.tree import Block as Block
from rulewright.checker.tree import Checked as Checked
from rulewright.checker.tree import Conditioned
from rulewright.checker.tree import Effect as Effect
from rulewright.checker.tree import Expression as Expression
from rulewright.checker.tree import Require as Require
from rulewright.checker.tree import Statement as Statement
from rulewright.checker.tree import Variable as Variable
from rulewright.checker.tree import does as does
from rulewright.checker.types import NOTHING, Type
from rulewright.diagnostics import Span
from rulewright.syntax.nodes import Tree, walk

T = TypeVar("T", bound=Tree)


class Constant(Expression, effects=Effect.NONE):
    value: Any


class Local(Expression, effects=Effect.NONE):
    variable: Variable


class Shared(Expression, effects=Effect.NONE):
    """A value worked out once, when the ruleset loads."""

    option: program.Option


class Operation(Expression, effects=Effect.NONE):
    """A built-in without effects; `ir.operations` defines each name."""

    name: str
    arguments: tuple[Expression, ...]


class Logic(Expression, effects=Effect.NONE):
    operator: Literal["and", "or"]
    operands: tuple[Expression, ...]


class Conditional(Expression, Conditioned, effects=Effect.NONE):
    condition: Expression
    then: Expression
    otherwise: Expression


class Each(Expression, Conditioned, effects=Effect.NONE):
    """The list of `item` for each of `values` that meets the condition."""

    variable: Variable
    values: Expression
    condition: Expression | None
    item: Expression


class Bind(Expression, effects=Effect.NONE):
    """Sets each variable to its value in turn, then gives `body`."""

    variables: tuple[Variable, ...]
    values: tuple[Expression, ...]
    body: Expression


class Changed(Expression, effects=Effect.NONE):
    """A copy of `whole` with `value` at the end of the path. `current` stands for what was there.

    Each step is a "part", an "item" or a "still". Its one argument says which.
    """

    whole: Expression
    path: tuple[Operation, ...]
    current: Variable
    value: Expression


class Invoke(Expression, effects=Effect.CALLS):
    routine: program.Routine
    arguments: tuple[Expression, ...]


class Can(Expression, effects=Effect.TRIES):
    call: Invoke


class Place(Checked, effects=Effect.NONE):
    """A field of an entity, or of the table where `entity` is None.

    With a `key`, it is the one of `fields` whose entry in `labels` equals the key.
    """

    type: Type
    entity: Expression | None
    fields: tuple[program.Field, ...]
    key: Expression | None = None
    labels: tuple[str, ...] = ()


Aspect = Literal["value", "unmodified", "initial", "minimum", "maximum"]


class Read(Expression, effects=Effect.READS):
    place: Place
    aspect: Aspect = "value"


class Throw(Expression, effects=Effect.ROLLS):
    dice: Expression


class Pick(Expression, effects=Effect.PICKS):
    """One item of a list at random or, with `every`, all of them in a random order."""

    values: Expression
    every: bool = False


class DrawCard(Expression, effects=Effect.PICKS | Effect.CARDS):
    deck: program.Deck


class Pile(Expression, effects=Effect.READS):
    deck: program.Deck
    discards: bool


class Ask(Expression, effects=Effect.ASKS):
    """A choice of one option or, given `least` and `most`, of several."""

    options: Expression
    least: Expression | None
    most: Expression | None
    chooser: Expression
    prompt: Expression
    default: Expression | None


class Spawn(Expression, effects=Effect.CAST | Effect.GRANTS):
    """`new`: `fields` take `values` as their current values, which may have come from play."""

    kind: program.Kind
    preset: Expression
    fields: tuple[program.Field, ...]
    values: tuple[Expression, ...]
    played: bool = False
    name: Expression | None = None
    #: How many of the values are written, and so worked out, before the name.
    name_place: int = 0


class Members(Expression, effects=Effect.READS):
    kind: program.Kind


class Holding(Expression, effects=Effect.READS):
    entity: Expression
    ability: program.Ability
    aspect: Literal["has", "stacks", "uses_left", "grants"]


class Absorb(Expression, effects=Effect.ASKS | Effect.FIELDS):
    places: tuple[Place, ...]
    amount: Expression


class Advice(Expression, effects=Effect.TRIES):
    entity: Expression


class Measure(Expression, effects=Effect.MEASURES):
    word: Literal["chance", "mean"]
    value: Expression


class Set(Statement, effects=Effect.NONE):
    variable: Variable
    value: Expression


class Write(Statement, effects=Effect.FIELDS):
    """Stores `value`, in which `current` stands for the place's unmodified value."""

    place: Place
    value: Expression
    current: Variable | None = None


class Reset(Statement, effects=Effect.FIELDS):
    place: Place


class Step(Statement, effects=Effect.FIELDS):
    place: Place
    rungs: Expression


class Cost(Statement, effects=Effect.FIELDS):
    amount: Expression
    place: Place
    #: The steps from the field to the part of it that pays, as in a `Changed`.
    path: tuple[Operation, ...] = ()
    #: Once it is paid: the changes to the locals that stand for the items on that path.
    then: tuple[Set, ...] = ()
    is_guard = True


class Evaluate(Statement, effects=Effect.NONE):
    value: Expression


class Branch(Checked, Conditioned, effects=Effect.NONE):
    condition: Expression
    body: Block


class If(Statement, effects=Effect.NONE):
    branches: tuple[Branch, ...]
    otherwise: Block


class While(Statement, Conditioned, effects=Effect.NONE):
    condition: Expression
    body: Block


class For(Statement, effects=Effect.NONE):
    variable: Variable
    values: Expression
    body: Block


class Jump(Statement, effects=Effect.NONE):
    word: Literal["break", "continue", "redo", "return", "cancel"]
    value: Expression | None


class Say(Statement, effects=Effect.TELLS):
    text: Expression


class Secretly(Statement, effects=Effect.TELLS):
    audience: Expression
    body: Block


class PeriodEnding(Checked, effects=Effect.NONE):
    timing: Literal["start", "end"]
    period: program.Period
    next: bool
    who: Expression | None


class Duration(Checked, effects=Effect.NONE):
    count: Expression
    period: program.Period
    who: Expression | None


class Grant(Statement, effects=Effect.GRANTS):
    ability: program.Ability
    arguments: tuple[Expression, ...]
    target: Expression
    endings: tuple[PeriodEnding | ActionEnding | Duration, ...]


class Revoke(Statement, effects=Effect.GRANTS):
    ability: program.Ability
    arguments: tuple[Expression, ...] | None
    target: Expression
    count: Expression | None = None


class Amend(Statement, effects=Effect.GRANTS):
    """Sets a parameter in an ability's own effect, and so changes the grant that is running."""

    ability: program.Ability
    change: Set


class AmendListed(Statement, effects=Effect.GRANTS):
    """Changes `grants(x, c)[place]`. In `value`, `current` stands for its arguments."""

    grants: Holding
    place: Expression
    value: Expression
    current: Variable


class Confer(Statement, effects=Effect.NONE):
    """In a conferral: `self` holds the ability with this name."""

    name: Expression
    arguments: tuple[Expression, ...]


class Pass(Statement, effects=Effect.TIME):
    """Time passes: `start`, `end` or `during` a period."""

    word: Literal["start", "end", "during"]
    period: program.Period
    who: Expression | None
    body: Block


class Leave(Statement, effects=Effect.CAST):
    entity: Expression


class Discard(Statement, effects=Effect.CARDS):
    card: Expression
    deck: program.Deck


class Reshuffle(Statement, effects=Effect.CARDS):
    deck: program.Deck


class Script(Statement, effects=Effect.SCRIPTS):
    word: Literal["dice", "cards", "answers", "seed"]
    values: tuple[Expression, ...]


class Expect(Statement, Conditioned, effects=Effect.TESTS):
    """`account` is a text that shows the values compared, for when the condition fails."""

    condition: Expression
    account: Expression


class ExpectRefused(Statement, effects=Effect.TESTS):
    attempt: Expression
    reason: Expression


def local(variable: Variable, span: Span) -> Local:
    return Local(span, variable.type, variable)


def operation(span: Span, type: Type, name: str, *arguments: Expression) -> Operation:
    return Operation(span, type, name, arguments)


def literal(span: Span, value: object, type: Type = NOTHING) -> Constant:
    return Constant(span, type, value)


def every(sort: type[T], *roots: Tree | None) -> list[T]:
    """The nodes of one sort under the roots, parents first."""
    return [node for node in walk(*filter(None, roots)) if isinstance(node, sort)]


def involves(effects: Effect, *roots: Tree) -> bool:
    """Whether any node under the roots has any of these effects. Calls are not followed."""
    return any(does(node, effects) for node in walk(*roots))


def changes_state(node: Tree) -> bool:
    """Using an ability counts, as it may spend one of its uses."""
    uses_ability = isinstance(node, Invoke) and node.routine.ability is not None
    return uses_ability or does(node, Effect.CHANGE)


def is_fixed(*roots: Tree) -> bool:
    """Whether they are only built-ins applied to constants, and so need no game and no locals."""
    return all(isinstance(node, Constant | Shared | Operation) for node in walk(*roots))


def block_of(node: Tree) -> Block:
    """The statements directly inside a node. Those of an `If` are its `otherwise`."""
    return tuple(child for child in node.children() if isinstance(child, Statement))
