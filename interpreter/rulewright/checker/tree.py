"""What a declaration needs to hold checked code. The nodes in `checked` refer to declarations."""

from __future__ import annotations

from enum import Flag, auto
from typing import ClassVar, Literal

from rulewright.checker.types import Type
from rulewright.diagnostics import Span
from rulewright.syntax.nodes import Tree


class Variable:
    """A parameter or a local. Two are the same only if they are one object."""

    #: What a `let` calls it for players.
    label: str | None = None
    known_by: None = None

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


class Statement(Checked, effects=Effect.NONE):
    #: At the head of an action, it decides whether the action may begin.
    is_guard = False


Block = tuple[Statement, ...]


class Conditioned:
    """A node that tests something. Each such sort declares the field in its own order."""

    condition: Expression | None


class Require(Statement, Conditioned, effects=Effect.TESTS):
    strength: Literal["require", "always", "advise"]
    condition: Expression
    message: Expression
    is_guard = True
