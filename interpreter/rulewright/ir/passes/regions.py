"""Cuts a body at its draws, so that the odds can follow every outcome and merge equal ones.

Dead locals are dropped at each cut, which is what lets ten rolls in a row add up and not multiply.
"""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from rulewright.diagnostics import Span
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Const, Goto, Procedure, Region, Stmt, Var, op
from rulewright.syntax.tree import Tree, walk

#: A set, in the order that its members were found.
Live = dict[Var, None]


class _Targets(NamedTuple):
    again: Region
    after: Region


def is_cut(node: Tree) -> bool:
    is_call = isinstance(node, ir.Call) and node.procedure.footprint.draws
    return is_call or isinstance(node, ir.Draw)


class Regions:
    """The first region is given the procedure's arguments."""

    def __init__(self, procedure: Procedure, body: ir.Body) -> None:
        self.regions: list[Region] = []
        #: Whether it has a loop that draws, and a `while` loop, whose states may have no end.
        self.loops = self.unbounded = False
        #: The locals that hold what a loop has yet to go through, each with the loop's variable.
        self.queues: dict[Var, Var] = {}
        ending = ir.Return(procedure.span, ir.NONE)
        self._lay(self._region(procedure.span).body, (*body, ending), None)
        growing = True
        while growing:
            growing = False
            for region in reversed(self.regions):
                live = [v for v in live_before(region.body, {}, None) if v is not region.receives]
                if len(live) > len(region.carried):
                    region.carried, growing = live, self.loops
        self.regions[0].carried = list(procedure.parameters)

    def _region(self, span: Span, receives: Var | None = None) -> Region:
        self.regions.append(Region(len(self.regions), span, receives))
        return self.regions[-1]

    def _lay(self, out: list[Stmt], body: ir.Body, loop: _Targets | None) -> list[Stmt]:
        """Adds the statements to `out`, and gives the list where the following ones belong."""
        for node in body:
            span = node.span
            if isinstance(node, ir.Draw | ir.Call) and is_cut(node):
                following = self._region(span, node.target)
                out.append(Goto(span, following, node))
                out = following.body
            elif loop and isinstance(node, ir.Break | ir.Continue):
                out.append(Goto(span, loop.after if isinstance(node, ir.Break) else loop.again))
                return []
            elif isinstance(node, ir.If):
                out = self._lay_if(out, node, loop)
            elif isinstance(node, ir.Loop | ir.ForEach) and any(map(is_cut, walk(node))):
                out = self._lay_loop(out, node)
            else:
                out.append(node)
                if isinstance(node, ir.Return):
                    return []
        return out

    def _lay_if(self, out: list[Stmt], node: ir.If, loop: _Targets | None) -> list[Stmt]:
        regions_before = len(self.regions)
        then: list[Stmt] = []
        otherwise: list[Stmt] = []
        ends = [self._lay(then, node.then, loop), self._lay(otherwise, node.otherwise, loop)]
        following = out
        if len(self.regions) > regions_before:
            join = self._region(node.span)
            for end in ends:
                end.append(Goto(node.span, join))
            following = join.body
        out.append(ir.If(node.span, node.condition, tuple(then), tuple(otherwise)))
        return following

    def _lay_loop(self, out: list[Stmt], node: ir.Loop | ir.ForEach) -> list[Stmt]:
        span, body = node.span, node.body
        if isinstance(node, ir.ForEach):
            left = Var(node.values.type, False)
            self.queues[left] = node.target
            out.append(ir.Assign(span, left, node.values))
            body = (
                ir.If(span, op("not", left), (ir.Break(span),), ()),
                ir.Assign(span, node.target, op("at", left, Const(0))),
                ir.Assign(span, left, op("rest", left)),
                *body,
            )
        self.loops = True
        self.unbounded |= isinstance(node, ir.Loop)
        targets = _Targets(self._region(span), self._region(span))
        out.append(Goto(span, targets.again))
        self._lay(targets.again.body, body, targets).append(Goto(span, targets.again))
        return targets.after.body


def _reads(node: Stmt) -> Live:
    parts = list(walk(*ir.operands(node)))
    bound = {part.variable for part in parts if type(part) is ir.Comprehension}
    return {part: None for part in parts if type(part) is Var and part not in bound}


def live_before(body: Sequence[Stmt], live: Live, loop: tuple[Live, Live] | None) -> Live:
    """The locals needed before some statements, given those needed after them."""
    live = dict(live)
    for node in reversed(body):
        match node:
            case Goto():
                live = dict.fromkeys(node.region.carried) | (_reads(node.cut) if node.cut else {})
            case ir.Return():
                live = {}
            case ir.Break() | ir.Continue():
                assert loop
                live = dict(loop[isinstance(node, ir.Break)])
            case ir.If():
                live = live_before(node.then, live, loop) | live_before(node.otherwise, live, loop)
            case ir.Loop():
                # One pass is enough: a second could only find what the first needs at its start.
                live = live_before(node.body, {}, ({}, live))
            case ir.ForEach():
                again = live_before(node.body, {}, ({}, live))
                again.pop(node.target, None)
                live = again | live
            case ir.Assign() | ir.Ask() | ir.Call() | ir.Draw() | ir.Face():
                live.pop(node.target, None)
            case ir.Store() | ir.Do() | ir.Note() | ir.Charge():
                pass
            case _:
                assert_never(node)
        live |= _reads(node)
    return live


def is_tail(goto: Goto) -> bool:
    """Whether it makes a call whose value is returned as it is."""
    call, region, seen = goto.cut, goto.region, set()
    if not isinstance(call, ir.Call) or call.mode != "plain":
        return False
    while region.body and isinstance(first := region.body[0], Goto) and not first.cut:
        if region in seen:
            return False
        seen.add(region)
        region = first.region
    if not region.body or not isinstance(ending := region.body[0], ir.Return):
        return False
    if ending.value is not ir.NONE:
        return ending.value is call.target
    return all(n.value is ir.NONE for n in walk(*call.procedure.body) if isinstance(n, ir.Return))
