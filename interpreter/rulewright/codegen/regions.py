"""Cuts a procedure at its draws, so that the odds can follow every outcome and merge equal ones.

A region is the code from one cut to the next. Its function takes the state and the locals that are
still live, and returns `(stop, state, live locals, payload)`; the `Stop` says what to do next.
Dead locals are dropped at each cut, which is what lets ten rolls in a row add up and not multiply.
Code between cuts is emitted exactly as it is for a simulation.
"""

import ast
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from rulewright.codegen.emitter import Emitter, weight
from rulewright.diagnostics import Span
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Const, Procedure, Var, op
from rulewright.ir.operations import OPERATIONS
from rulewright.syntax.nodes import Tree, walk

StopKind = Literal["jump", "total", "roll", "pick", "call", "return", "refused", "failed", "lost"]


class Stop:
    """Why a region ended. `resume` runs the next, given the live locals and the value drawn.

    The payload of a draw is (source, detail, reading), of a call its arguments, and of a return
    its value.
    """

    resume: Callable[..., "Point"]
    callee: Procedure
    mode: ir.CallMode = "plain"

    def __init__(self, kind: StopKind, span: Span | None = None, title: str | None = None) -> None:
        self.kind, self.span, self.title = kind, span, title
        self.is_end = kind in ("return", "refused", "failed", "lost")
        #: The value of the call is returned as it is, so there is nothing to resume.
        self.is_tail = False
        #: Resuming it only works out the value to return: it draws nothing and changes nothing.
        self.only_answers = False
        #: Where there is no loop, a stop leads only to those of higher rank.
        self.rank = 0


Point = tuple[Stop, Any, tuple[Any, ...], Any]

RETURN = Stop("return")


class _Region:
    def __init__(self, span: Span, receives: Var | None = None) -> None:
        self.span = span
        self.receives = receives
        self.body: list[ir.Stmt] = []
        self.live: dict[Var, None] = {}
        self.steps = 0


class _Goto(ir.Stmt):
    region: _Region
    #: The draw or the call that comes first, if any.
    cut: ir.Draw | ir.Call | None = None


class _Targets(NamedTuple):
    again: _Region
    after: _Region


def is_cut(node: Tree) -> bool:
    return isinstance(node, ir.Draw) or (isinstance(node, ir.Call) and node.procedure.draws)


class _Cutter:
    def __init__(self, procedure: Procedure) -> None:
        self.regions = [_Region(procedure.span)]
        self.loops = self.unbounded = False
        ending = ir.Return(procedure.span, ir.NONE)
        self._lay(self.regions[0].body, (*procedure.body, ending), None)

    def _region(self, span: Span, receives: Var | None = None) -> _Region:
        self.regions.append(_Region(span, receives))
        return self.regions[-1]

    def _lay(self, out: list[ir.Stmt], body: ir.Body, loop: _Targets | None) -> list[ir.Stmt]:
        """Adds the statements to `out`, and gives the list where the following ones belong."""
        for node in body:
            span = node.span
            if isinstance(node, ir.Draw | ir.Call) and is_cut(node):
                following = self._region(span, node.target)
                out.append(_Goto(span, following, node))
                out = following.body
            elif loop and isinstance(node, ir.Break | ir.Continue):
                out.append(_Goto(span, loop.after if isinstance(node, ir.Break) else loop.again))
                return []
            elif isinstance(node, ir.If):
                out = self._lay_if(out, node, loop)
            elif isinstance(node, ir.Loop | ir.ForEach) and any(map(is_cut, walk(node))):
                out = self._lay_loop(out, node)
            elif not isinstance(node, ir.Note):
                out.append(node)
                if isinstance(node, ir.Return):
                    return []
        return out

    def _lay_if(self, out: list[ir.Stmt], node: ir.If, loop: _Targets | None) -> list[ir.Stmt]:
        regions_before = len(self.regions)
        then: list[ir.Stmt] = []
        otherwise: list[ir.Stmt] = []
        ends = [self._lay(then, node.then, loop), self._lay(otherwise, node.otherwise, loop)]
        following = out
        if len(self.regions) > regions_before:
            join = self._region(node.span)
            for end in ends:
                end.append(_Goto(node.span, join))
            following = join.body
        out.append(ir.If(node.span, node.condition, tuple(then), tuple(otherwise)))
        return following

    def _lay_loop(self, out: list[ir.Stmt], node: ir.Loop | ir.ForEach) -> list[ir.Stmt]:
        span, body = node.span, node.body
        if isinstance(node, ir.ForEach):
            left = Var(False)
            out.append(ir.Assign(span, left, node.values))
            body = (
                ir.If(span, op("not", left), (ir.Break(span),), ()),
                ir.Assign(span, node.target, op("part", left, Const(0))),
                ir.Assign(span, left, op("rest", left)),
                *body,
            )
        self.loops = True
        self.unbounded |= isinstance(node, ir.Loop)
        targets = _Targets(self._region(span), self._region(span))
        targets.again.steps = weight(body)
        out.append(_Goto(span, targets.again))
        self._lay(targets.again.body, body, targets).append(_Goto(span, targets.again))
        return targets.after.body


Live = dict[Var, None]


def _reads(*roots: Tree) -> Live:
    read: Live = {}
    bound = []
    pending = list(roots)
    for node in pending:
        if type(node) is Var:
            read[node] = None
        elif type(node) is ir.Op:
            pending += node.arguments
        elif type(node) is not Const:
            pending += node.children()
            if type(node) is ir.Comprehension:
                bound.append(node.variable)
    for variable in bound:
        read.pop(variable, None)
    return read


def _payload(cut: ir.Draw | ir.Call) -> tuple[ir.Expr, ...]:
    return cut.arguments if isinstance(cut, ir.Call) else (cut.source, cut.detail, cut.reading)


def _live_before(body: ir.Body | list[ir.Stmt], live: Live, loop: tuple[Live, Live] | None) -> Live:
    """The locals needed before some statements, given those needed after them."""
    live = dict(live)
    for node in reversed(body):
        match node:
            case _Goto():
                live = {v: None for v in node.region.live if v is not node.region.receives}
                live.update(_reads(*_payload(node.cut)) if node.cut else {})
            case ir.Return():
                live = _reads(node.value)
            case ir.Break() | ir.Continue():
                assert loop
                live = dict(loop[isinstance(node, ir.Break)])
            case ir.If():
                either = (
                    _live_before(node.then, live, loop),
                    _live_before(node.otherwise, live, loop),
                )
                live = {**either[0], **either[1], **_reads(node.condition)}
            case ir.Loop() | ir.ForEach():
                # One pass is enough: a second could only find what the first needs at its start.
                again = _live_before(node.body, {}, ({}, live))
                if isinstance(node, ir.ForEach):
                    again.pop(node.target, None)
                    again.update({**live, **_reads(node.values)})
                live = again
            case ir.Assign() | ir.Ask() | ir.Call():
                live.pop(node.target, None)
                inputs = [node.default] if isinstance(node, ir.Ask) else node.children()[1:]
                live.update(_reads(*inputs))
            case ir.Store() | ir.Do():
                live.update(_reads(node))
    return live


def _find_live(regions: list[_Region], loops: bool) -> None:
    growing = True
    while growing:
        growing = False
        for region in reversed(regions):
            live = _live_before(region.body, {}, None)
            if len(live) > len(region.live):
                region.live, growing = live, loops


def writes_state(node: Tree) -> bool:
    if isinstance(node, ir.Op):
        return node.name in OPERATIONS and OPERATIONS[node.name].state == "writes"
    return isinstance(node, ir.Store) or (isinstance(node, ir.Call) and node.procedure.writes)


class CutProcedure(NamedTuple):
    #: Resumed with the procedure's arguments.
    entry: Stop
    #: It has a loop that draws.
    loops: bool
    #: It has a `while` loop that draws, so its states may have no end.
    unbounded: bool


class RegionEmitter(Emitter):
    """The silent emitter, which can also emit a procedure as regions."""

    _procedure: Procedure | None = None
    #: Whether the region being emitted works on a list of its own, in place of the state's tuple.
    _thawed = False

    def regions(self, procedure: Procedure) -> tuple[list[ast.stmt], Callable[[], CutProcedure]]:
        """The definitions, and what to call once they have been run in the namespace."""
        cutter = _Cutter(procedure)
        _find_live(cutter.regions, cutter.loops)
        self._procedure = procedure
        self._ranks = {region: rank for rank, region in enumerate(cutter.regions)}
        entry = Stop("jump")
        stops = self._stops = [entry]
        self._skipped: set[_Region] = set()
        passing: dict[int, Callable[..., Point]] = {}
        answering: set[int] = set()
        definitions = []
        for region, rank in self._ranks.items():
            if region in self._skipped:
                continue
            given = _carried(region) if rank else procedure.parameters
            if resume := self._passing(region, given):
                passing[rank] = resume
                continue
            self.begin(procedure)
            self.at(region.span)
            stops_before = len(stops)
            body = self.toll(region.steps) if region.steps else []
            if given:
                body.append(self.unpack(map(self.variable, given), self.name("live")))
            self._thawed = procedure.writes and any(map(writes_state, walk(*region.body)))
            if self._thawed:
                body.append(self.assign("s", self.call(self.constant(list), self.name("s"))))
            body += self.body(region.body)
            names = ["s", "x", "d", "live", self.variable(region.receives or Var())]
            if len(stops) == stops_before and not self._thawed:
                answering.add(rank)
            definitions.append(self.define(f"{procedure.name}r{rank}", names, body))
        self._procedure = None

        def finish() -> CutProcedure:
            for stop in stops:
                if not stop.is_tail:
                    name = f"{procedure.name}r{stop.rank}"
                    stop.resume = passing.get(stop.rank) or self.namespace[name]
                    stop.only_answers = stop.rank in answering
            return CutProcedure(entry, cutter.loops, cutter.unbounded)

        return definitions, finish

    def _passing(self, region: _Region, given: Sequence[Var]) -> Callable[..., Point] | None:
        """A region that works nothing out, and only leads to the next cut, needs no compiling."""
        if region.steps or len(region.body) != 1 or not isinstance(goto := region.body[0], _Goto):
            return None
        constant = ir.packed(*_payload(goto.cut) if goto.cut else ())
        if not isinstance(constant, Const):
            return None
        stop, payload, known = self._stop_at(goto), constant.value, [*given, region.receives]
        places = [known.index(variable) for variable in _carried(goto.region)]
        # Given a single place, `itemgetter` would not give a tuple.
        few = slice(places[0], places[0] + 1) if places else slice(0)
        pick = itemgetter(*places) if len(places) > 1 else itemgetter(few)
        return lambda state, _host, _depth, live, value: (
            stop,
            state,
            pick((*live, value)),
            payload,
        )

    def statement(self, node: ir.Stmt) -> list[ast.stmt]:
        if self._procedure and isinstance(node, ir.Return):
            return self._stop(RETURN, [], self.value(node.value))
        if not isinstance(node, _Goto):
            return super().statement(node)
        payload = self.tuple(map(self.value, _payload(node.cut) if node.cut else ()))
        return self._stop(self._stop_at(node), _carried(node.region), payload)

    def _stop_at(self, node: _Goto) -> Stop:
        assert self._procedure
        cut = node.cut
        kind: StopKind = "jump" if cut is None else cut.how if isinstance(cut, ir.Draw) else "call"
        stop = Stop(kind, node.span, self._procedure.title)
        stop.rank = self._ranks[node.region]
        if isinstance(cut, ir.Call):
            stop.callee, stop.mode = cut.procedure, cut.mode
            stop.is_tail = cut.mode == "plain" and _only_returns(node.region, cut)
            if stop.is_tail:
                self._skipped.add(node.region)
        self._stops.append(stop)
        return stop

    def _stop(self, stop: Stop, live: list[Var], payload: ast.expr) -> list[ast.stmt]:
        state = self.call(self.constant(tuple), self.name("s")) if self._thawed else self.name("s")
        point = [self.constant(stop), state, self.tuple(map(self.value, live)), payload]
        return [self.node(ast.Return, self.tuple(point))]


def _carried(region: _Region) -> list[Var]:
    return [variable for variable in region.live if variable is not region.receives]


def _only_returns(region: _Region, call: ir.Call) -> bool:
    seen = set()
    while region.body and isinstance(first := region.body[0], _Goto) and not first.cut:
        if region in seen:
            return False
        seen.add(region)
        region = first.region
    if not region.body or not isinstance(ending := region.body[0], ir.Return):
        return False
    if ending.value is not ir.NONE:
        return ending.value is call.target
    return all(n.value is ir.NONE for n in call.procedure.nodes() if isinstance(n, ir.Return))
