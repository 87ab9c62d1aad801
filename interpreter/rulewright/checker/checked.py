"""The checked tree: every name resolved, every expression typed, every conversion spelt out."""

from __future__ import annotations

from enum import Flag, auto
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from rulewright.checker.types import Type
from rulewright.diagnostics import Span
from rulewright.syntax.nodes import Tree

if TYPE_CHECKING:
    from rulewright.checker import program


class Variable:
    """A parameter or a local. Two are the same only if they are one object."""

    def __init__(self, name: str, type: Type, span: Span, *, assignable: bool = False) -> None:
        self.name = name
        self.type = type
        self.span = span
        self.assignable = assignable

    def __repr__(self) -> str:
        return self.name


class Effect(Flag):
    """What a node does itself, apart from its children and from the code that it calls."""

    NONE = 0
    ROLLS = auto()
    #: A card, or an item of a list, at random.
    PICKS = auto()
    ASKS = auto()
    #: Looks at the game.
    READS = auto()
    CALLS = auto()
    #: Runs other rules' requirements, which may roll, and changes nothing.
    TRIES = auto()
    #: Works out odds.
    MEASURES = auto()
    TELLS = auto()
    #: Refuses, warns or fails unless something holds.
    TESTS = auto()
    #: Fixes the dice, cards or answers of a test.
    SCRIPTS = auto()
    # What it changes: a field, who holds an ability, who is in play, a deck, or the period.
    FIELDS = auto()
    GRANTS = auto()
    CAST = auto()
    CARDS = auto()
    TIME = auto()

    CHANCE = ROLLS | PICKS
    CHANGE = FIELDS | GRANTS | CAST | CARDS | TIME


class Checked(Tree):
    """No sort of node can be defined without its `effects`."""

    effects: ClassVar[Effect]
    span: Span

    def __init_subclass__(cls, effects: Effect) -> None:
        super().__init_subclass__()
        cls.effects = effects


def does(node: Tree, effects: Effect) -> bool:
    """Whether the node itself has any of these effects."""
    return isinstance(node, Checked) and bool(node.effects & effects)


class Expression(Checked, effects=Effect.NONE):
    type: Type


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


class Conditional(Expression, effects=Effect.NONE):
    condition: Expression
    then: Expression
    otherwise: Expression


class Each(Expression, effects=Effect.NONE):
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


class Members(Expression, effects=Effect.READS):
    kind: program.Kind


class Holding(Expression, effects=Effect.READS):
    entity: Expression
    ability: program.Ability
    aspect: Literal["has", "stacks", "uses_left"]


class Absorb(Expression, effects=Effect.ASKS | Effect.FIELDS):
    places: tuple[Place, ...]
    amount: Expression


class Advice(Expression, effects=Effect.TRIES):
    entity: Expression


class Measure(Expression, effects=Effect.MEASURES):
    word: Literal["chance", "mean"]
    value: Expression


class Statement(Checked, effects=Effect.NONE):
    pass


Block = tuple[Statement, ...]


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


class Require(Statement, effects=Effect.TESTS):
    strength: Literal["require", "always", "advise"]
    condition: Expression
    message: Expression


class Evaluate(Statement, effects=Effect.NONE):
    value: Expression


class Branch(Checked, effects=Effect.NONE):
    condition: Expression
    body: Block


class If(Statement, effects=Effect.NONE):
    branches: tuple[Branch, ...]
    otherwise: Block


class While(Statement, effects=Effect.NONE):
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


class ActionEnding(Checked, effects=Effect.NONE):
    """`until after check when ...`. A grant stores `name` and the values of `captured`."""

    timing: Literal["before", "after"]
    action: program.Routine
    name: str
    heard: tuple[Variable, ...]
    holder: Variable
    captured: tuple[Variable, ...]
    condition: Expression | None


class Grant(Statement, effects=Effect.GRANTS):
    ability: program.Ability
    arguments: tuple[Expression, ...]
    target: Expression
    endings: tuple[PeriodEnding | ActionEnding, ...]


class Revoke(Statement, effects=Effect.GRANTS):
    ability: program.Ability
    arguments: tuple[Expression, ...] | None
    target: Expression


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


class Expect(Statement, effects=Effect.TESTS):
    """`account` is a text that shows the values compared, for when the condition fails."""

    condition: Expression
    account: Expression


class ExpectRefused(Statement, effects=Effect.TESTS):
    attempt: Expression
    reason: Expression
