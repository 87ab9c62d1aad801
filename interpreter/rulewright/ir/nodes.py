"""The intermediate form: procedures over flat state, with no notion of abilities or periods.

Expressions never draw, ask or call. Those are statements, so that a procedure can be cut at them.
An operation that writes stands only as the whole value of an `Assign` or a `Do`. A condition may
have any type, and holds unless it is false, 0, none or empty.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import reduce
from typing import Any, Literal, assert_never

from rulewright.checker.program import Option
from rulewright.checker.tree import Variable
from rulewright.checker.types import BOOL, INT, NEVER, NOTHING, TEXT, ListOf, Type
from rulewright.checker.types import NONE as NONE_TYPE
from rulewright.diagnostics import Span
from rulewright.ir.layout import Slot
from rulewright.ir.signatures import OPERATIONS, PURE, Footprint, Operation
from rulewright.ir.types import DATA, DYNAMIC, ENTITY, TupleOf, parts_of
from rulewright.syntax.tree import Tree, walk

_PLAIN_TYPES: dict[type, Type] = {bool: BOOL, int: INT, str: TEXT, type(None): NONE_TYPE}


class Const(Tree):
    """Its type may be left out where the value shows it, or is the compiler's own data."""

    value: Any
    type: Type = NOTHING

    def __post_init__(self) -> None:
        if self.type is NOTHING:
            self.type = _PLAIN_TYPES.get(type(self.value), DATA)


class Var(Tree):
    """A local, known by identity. One that is `fixed` keeps its value while it is in use."""

    type: Type
    fixed: bool = True
    name: str = ""
    #: The ruleset's own parameter or local that it holds.
    variable: Variable | None = None


class Global(Tree):
    option: Option
    type: Type


class Op(Tree):
    """`span` is where an error in it points."""

    operation: Operation
    arguments: tuple[Expr, ...]
    type: Type
    span: Span | None = None

    @property
    def name(self) -> str:
        return self.operation.name


class Load(Tree):
    entity: Expr
    slot: Slot

    @property
    def type(self) -> Type:
        return self.slot.type


class Late(Tree):
    """Reads the state when it is used, even if something written after it runs first."""

    value: Expr
    type: Type


class Named(Tree):
    """Keeps a value for the rest of the expression."""

    target: Var
    value: Expr
    type: Type


class IfElse(Tree):
    condition: Expr
    then: Expr
    otherwise: Expr
    type: Type


class Logic(Tree):
    operator: Literal["and", "or"]
    operands: tuple[Expr, ...]
    type: Type = BOOL


class Comprehension(Tree):
    variable: Var
    values: Expr
    condition: Expr | None
    item: Expr

    @property
    def type(self) -> Type:
        return ListOf(self.item.type)


Expr = Const | Var | Global | Op | Load | Late | Named | IfElse | Logic | Comprehension

NONE, TRUE, FALSE = Const(None), Const(True), Const(False)
TABLE, EMPTY = Const(0, ENTITY), Const((), ListOf(NEVER))


def op(name: str, *arguments: Expr, type: Type | None = None, span: Span | None = None) -> Op:
    """Its type is the one that its signature gives, unless a narrower one is known."""
    operation = OPERATIONS[name]
    type = type or operation.signature.result([part.type for part in arguments]) or DYNAMIC
    return Op(operation, arguments, type, span)


def packed(*parts: Expr) -> Op:
    return op("tuple", *parts, type=TupleOf(tuple(part.type for part in parts)))


def part(whole: Expr, place: int, type: Type | None = None) -> Op:
    """One part of a tuple or a record."""
    parts = parts_of(whole.type)
    return op("part", whole, Const(place), type=type or (parts[place] if parts else None))


class Statement(Tree):
    span: Span


class Assign(Statement):
    target: Var
    value: Expr


class Store(Statement):
    entity: Expr
    slot: Slot
    value: Expr


class Do(Statement):
    value: Expr


class Note(Statement):
    """Records an event."""

    value: Expr


class If(Statement):
    condition: Expr
    then: Body
    otherwise: Body


class Loop(Statement):
    """Repeats until a `Break` or a `Return`."""

    body: Body


class ForEach(Statement):
    target: Var
    values: Expr
    body: Body


class Break(Statement):
    pass


class Continue(Statement):
    pass


class Return(Statement):
    value: Expr


class Draw(Statement):
    """Throws dice for their "total" or the whole "roll", or does a "pick" from a list.

    For dice, `detail` is a flat bonus; for a pick, the items' type. `ahead` tells the odds what
    code follows; see `passes.pools`. Best play alone draws an "answer": `source` is then the
    question, and `detail` its default.
    """

    target: Var
    how: Literal["total", "roll", "pick", "answer"]
    source: Expr
    detail: Expr
    ahead: Expr = NONE


class Face(Statement):
    """Draws a number from 0 to under `sides`, straight from a simulation's generator."""

    target: Var
    sides: int


class Ask(Statement):
    target: Var
    question: Expr
    default: Expr


#: On a refusal, "attempt" undoes the call and gives a `Declined`; "trial" undoes it in any case.
CallMode = Literal["plain", "attempt", "trial"]


class Call(Statement):
    target: Var
    procedure: Procedure
    arguments: tuple[Expr, ...]
    mode: CallMode = "plain"


class Charge(Statement):
    """Counts work against one of the limits: the amount, or that much for `each` item."""

    limit: Literal["steps", "draws"]
    amount: int
    each: Var | None = None


class Goto(Statement):
    """Ends a region. The draw or the call, if any, comes before the next begins."""

    region: Region
    cut: Draw | Call | None = None


Simple = Assign | Store | Do | Note | Draw | Face | Ask | Call | Charge
Stmt = Simple | If | Loop | ForEach | Break | Continue | Return | Goto
Body = tuple[Stmt, ...]


class Region:
    """The code from one cut to the next. It is given the `carried` locals and one value."""

    def __init__(self, rank: int, span: Span, receives: Var | None = None) -> None:
        #: Where there is no loop, a region leads only to those of higher rank.
        self.rank = rank
        self.span = span
        self.receives = receives
        self.body: list[Stmt] = []
        self.carried: list[Var] = []


class Procedure:
    """`title` is set for what an author wrote: it shows in errors and counts towards depth."""

    parameters: tuple[Var, ...] = ()
    body: Body = ()
    #: It is only ever called as a "trial".
    is_tried = False
    #: What it was lowered from, such as a routine, a trigger or a field.
    subject: object = None

    # The linker sets these. The footprint covers all that it calls.
    is_linked = False
    footprint = PURE
    recursive = False
    #: What is left of the footprint in a simulation, once the passes have found it.
    simulated: Footprint | None = None
    #: Whether it may need a roll to know its terms, once that has been asked.
    needs_terms: bool | None = None
    #: The steps that one run is charged, apart from its loops and the calls that charge themselves.
    weight = 1

    def __init__(self, number: int, span: Span, returns: Type, title: str | None) -> None:
        self.name = f"p{number}"
        self.span = span
        self.returns = returns
        self.title = title
        self.callees: list[Procedure] = []
        #: Its body after the passes of each mode that it has been prepared for.
        self.prepared: dict[str, Body] = {}


def target_of(node: Stmt) -> Var | None:
    """The local that a statement sets."""
    return getattr(node, "target", None)


def operands(node: Stmt) -> list[Expr]:
    """The expressions that a statement itself works out."""
    found = [child for child in node.children() if isinstance(child, Expr)]
    return found[1:] if target_of(node) else found


_DRAWS, _ASKS, _RECORDS = Footprint(draws=True), Footprint(asks=True), Footprint(records=True)


def _own_footprint(node: Stmt, simulated: bool) -> Footprint:
    match node:
        case Store():
            return Footprint(node.slot.part, node.slot.part)
        case Draw(how="answer"):
            return _DRAWS | _ASKS
        case Draw() | Face():
            return _DRAWS
        case Ask():
            return _ASKS
        case Note():
            return _RECORDS
        case Call():
            whole = (simulated and node.procedure.simulated) or node.procedure.footprint
            return whole if node.mode == "plain" else replace(whole, refuses=False)
        case Assign() | Do() | Charge() | If() | Loop() | ForEach():
            return PURE
        case Break() | Continue() | Return() | Goto():
            return PURE
        case _:
            assert_never(node)


def footprint(code: Iterable[Stmt | Expr], *, simulated: bool = False) -> Footprint:
    """What some code may do, with the procedures that it calls."""
    found, loaded = {PURE}, set()
    for node in walk(*code):
        if type(node) is Op:
            found.add(node.operation.footprint)
        elif type(node) is Load:
            loaded.add(node.slot.part)
        elif isinstance(node, Stmt):
            found.add(_own_footprint(node, simulated))
    return reduce(Footprint.__or__, [*found, *map(Footprint, loaded)])
