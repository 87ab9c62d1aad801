"""Statements, and the moments that they and triggers name."""

from __future__ import annotations

from typing import Literal

from rulewright.syntax.nodes.expressions import (
    Argument,
    Expression,
    Name,
    Node,
    Text,
    TypeSyntax,
)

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
