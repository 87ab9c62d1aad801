"""Marks where a pool, a hand or a list of rolls begins, so that the odds can draw it all at once.

A mark is a pick from a list of one. It names the rest of its block, and is given the locals that
this reads; see `probability.pools`. With no marks, the odds go through every roll, in every order.
"""

from dataclasses import dataclass, replace
from functools import cached_property

from rulewright.checker.types import INT, ROLL, ListOf
from rulewright.ir import nodes as ir
from rulewright.ir.layout import DeckSlots, Slot
from rulewright.ir.nodes import Body, Const, Procedure, Stmt, Var
from rulewright.ir.operations.dice import LOOKING_INSIDE
from rulewright.ir.passes.regions import is_cut, live_before
from rulewright.ir.passes.rewriting import Context
from rulewright.ir.signatures import Part
from rulewright.syntax.tree import walk

_ONE = Const((0,), ListOf(INT))
#: A list that is written out, roll by roll, is looked for this many statements ahead.
_LONGEST_LITERAL = 60


@dataclass(eq=False)
class Stretch:
    """The statements from a mark to the end of its block, or of the blocks round its `if`."""

    procedure: Procedure
    body: Body
    inputs: tuple[Var, ...]
    #: What may run after it in its procedure.
    later: Body

    @cached_property
    def escapes(self) -> list[Var]:
        """The locals that it sets, and that may be read after it."""
        read = {local for node in self.later for local in live_before((node,), {}, ({}, {}))}
        return [local for local in assigned(self.body) if local in read]

    @cached_property
    def draws_again(self) -> bool:
        return ir.footprint(self.body[1:]).draws

    def __str__(self) -> str:
        return "the rest of the block"


def assigned(body: Body) -> list[Var]:
    targets = (ir.target_of(node) for node in walk(*body) if isinstance(node, Stmt))
    return list(dict.fromkeys(filter(None, targets)))


def reads_decks(body: Body) -> bool:
    """Every use of a deck loads one of its piles, or is an operation that names the deck."""
    seen: set[Procedure] = set()
    bodies = [body]
    for node in (node for each in bodies for node in walk(*each)):
        match node:
            case ir.Load(slot=Slot(part=Part.DECKS)) | Const(value=DeckSlots()):
                return True
            case ir.Op(name="measure"):
                return True
            case ir.Call(procedure=callee) if callee.footprint.reads & Part.DECKS:
                bodies += [callee.body] * (callee not in seen)
                seen.add(callee)
    return False


def looks_inside_rolls(root: Procedure) -> bool:
    """Whether a linked procedure, or one that it calls, may need a roll to know its terms."""
    if root.needs_terms is None:
        root.needs_terms = _reaches_terms(root)
    return root.needs_terms


def _reaches_terms(root: Procedure) -> bool:
    seen, pending = {root}, [root]
    for node in (node for procedure in pending for node in walk(*procedure.body)):
        match node:
            case ir.Op() if node.name in LOOKING_INSIDE or node.name == "measure":
                return True
            case ir.Call(procedure=callee):
                pending += [callee] * (callee not in seen)
                seen.add(callee)
    return False


def spend_decks(root: Procedure) -> set[Procedure]:
    """The procedures after whose return nothing looks at a deck."""
    seen: set[tuple[Procedure, bool]] = set()

    def visit(body: Body, is_read_later: bool) -> None:
        for node in reversed(body):
            reads = reads_decks((node,))
            if isinstance(node, ir.Call) and reads and (node.procedure, is_read_later) not in seen:
                seen.add((node.procedure, is_read_later))
                visit(node.procedure.body, is_read_later)
            elif isinstance(node, ir.If):
                visit(node.then, is_read_later)
                visit(node.otherwise, is_read_later)
            elif isinstance(node, ir.Loop | ir.ForEach) and reads:
                visit(node.body, True)
            is_read_later |= reads

    visit(root.body, False)
    return {root, *(procedure for procedure, _ in seen)} - {p for p, later in seen if later}


def mark_pools(body: Body, context: Context) -> Body:
    return _marked(context.procedure, body, ()) if any(map(is_cut, walk(*body))) else body


def _marked(procedure: Procedure, body: Body, later: Body, straight: int = 0) -> Body:
    """`straight` counts the statements of `later` that follow with no loop's end before them."""
    made: Body = ()
    for place in reversed(range(len(body))):
        node, after = body[place], (*body[place + 1 :], *later)
        if isinstance(node, ir.If):
            following = len(body) - place - 1 + straight
            then, otherwise = (
                _marked(procedure, node.then, after, following),
                _marked(procedure, node.otherwise, after, following),
            )
            if (then, otherwise) != (node.then, node.otherwise):
                node = replace(node, then=then, otherwise=otherwise)
        elif isinstance(node, ir.Loop | ir.ForEach):
            inner = _marked(procedure, node.body, (node, *after))
            node = node if inner == node.body else replace(node, body=inner)
        if not _begins_pool(body[place], body[place + 1 :]):
            made = (node, *made)
            continue
        before: list[Stmt] = []
        rest = body[place:]
        if isinstance(node, ir.Draw):
            # Whatever they are worked out from, the dice themselves are known at the mark.
            dice, detail = Var(node.source.type), Var(node.detail.type)
            before += (
                ir.Assign(node.span, dice, node.source),
                ir.Assign(node.span, detail, node.detail),
            )
            node = replace(node, source=dice, detail=detail)
            rest = (node, *rest[1:])
        stretch = _stretch(procedure, rest, later)
        if straight and any(local.type is ROLL for local in stretch.escapes):
            # A roll that leaves its stretch is told apart die by die, whatever is read of it.
            stretch = _stretch(procedure, (*rest, *later[:straight]), later[straight:])
        ahead = ir.packed(Const(stretch), *stretch.inputs)
        mark = ir.Draw(node.span, Var(INT), "pick", _ONE, Const(INT), ahead)
        made = (*before, mark, node, *made)
    return made


def _stretch(procedure: Procedure, body: Body, later: Body) -> Stretch:
    return Stretch(procedure, body, tuple(live_before(body, {}, ({}, {}))), later)


def _begins_pool(node: Stmt, rest: Body) -> bool:
    match node:
        case ir.Draw(how="roll"):
            return True
        case ir.Call() if is_cut(node) and (
            node.target.type is ROLL or isinstance(node.target.type, ListOf)
        ):
            return True
        case ir.ForEach() | ir.Loop():
            parts = list(walk(*node.body))
            names = {part.name for part in parts if isinstance(part, ir.Op)}
            builds = "drafted" in names or ("joined" in names and not _stores(node.body))
            deals = isinstance(node, ir.ForEach) and "take_card" in names
            return (builds or deals) and any(map(is_cut, parts))
        case ir.Draw() | ir.Call() if is_cut(node):
            lists = (n for n in walk(*rest[:_LONGEST_LITERAL]) if isinstance(n, ir.Op))
            return any(n.name == "list" and node.target in n.arguments[:-2] for n in lists)
    return False


def _stores(body: Body) -> bool:
    return bool(ir.footprint(body).writes & ~Part.DECKS)
