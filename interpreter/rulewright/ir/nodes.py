"""The intermediate form: procedures over flat state, with no notion of abilities or periods.

Expressions never draw, ask or call. Those are statements, so that a procedure can be cut at them.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

from rulewright.checker.program import Option
from rulewright.diagnostics import Span
from rulewright.syntax.nodes import Tree, walk


class Expr(Tree):
    pass


class Const(Expr):
    value: Any


class Var(Expr):
    """A local, known by identity. One that is `fixed` keeps its value while it is in use."""

    fixed: bool = True


class Global(Expr):
    option: Option


class Op(Expr):
    """One of `operations.OPERATIONS`. `span` is where an error in it points."""

    name: str
    arguments: tuple[Expr, ...]
    span: Span | None = None


class Load(Expr):
    entity: Expr
    slot: int


class Late(Expr):
    """Reads the state when it is used, even if something written after it runs first."""

    value: Expr


class IfElse(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


class Logic(Expr):
    operator: Literal["and", "or"]
    operands: tuple[Expr, ...]


class Comprehension(Expr):
    variable: Var
    values: Expr
    condition: Expr | None
    item: Expr


NONE, TRUE, FALSE, TABLE = Const(None), Const(True), Const(False), Const(0)


def op(name: str, *arguments: Expr) -> Op:
    return Op(name, arguments)


def packed(*parts: Expr) -> Expr:
    """A tuple, which is itself a constant if all its parts are."""
    values = [part.value for part in parts if type(part) is Const]
    return Const(tuple(values)) if len(values) == len(parts) else Op("tuple", parts)


class Stmt(Tree):
    span: Span


Body = tuple[Stmt, ...]


class Assign(Stmt):
    target: Var
    value: Expr


class Store(Stmt):
    entity: Expr
    slot: int
    value: Expr


class Do(Stmt):
    value: Expr


class Note(Stmt):
    """Records an event. Only play runs it."""

    parts: tuple[Expr, ...]


class If(Stmt):
    condition: Expr
    then: Body
    otherwise: Body


class Loop(Stmt):
    """Repeats until a `Break` or a `Return`."""

    body: Body


class ForEach(Stmt):
    target: Var
    values: Expr
    body: Body


class Break(Stmt):
    pass


class Continue(Stmt):
    pass


class Return(Stmt):
    value: Expr


class Draw(Stmt):
    """Throws dice for their "total" or the whole "roll", or does a "pick" from a list.

    For dice, `detail` is a flat bonus; for a pick, the items' type. `reading` tells the odds what
    is read from a roll; see `lowering.readings`.
    """

    target: Var
    how: Literal["total", "roll", "pick"]
    source: Expr
    detail: Expr
    reading: Expr = NONE


class Ask(Stmt):
    """Play asks the `question`; odds and simulation take the default."""

    target: Var
    question: Expr
    default: Expr


#: On a refusal, "attempt" undoes the call and gives a `Declined`; "trial" undoes it in any case.
CallMode = Literal["plain", "attempt", "trial"]


class Call(Stmt):
    target: Var
    procedure: Procedure
    arguments: tuple[Expr, ...]
    mode: CallMode = "plain"


class Procedure:
    """`title` is set for what an author wrote: it shows in errors and counts towards depth."""

    parameters: tuple[Var, ...] = ()
    body: Body = ()

    # What it may do, with all that it calls; set by `linker`.
    draws = False
    reads = False
    writes = False
    refuses = False
    recursive = False
    #: The steps that one run is charged, apart from its loops and the calls that charge themselves.
    weight = 1

    def __init__(self, number: int, span: Span, title: str | None) -> None:
        self.name = f"p{number}"
        self.span = span
        self.title = title
        self.callees: list[Procedure] = []

    def nodes(self) -> Iterator[Tree]:
        return walk(*self.body)
