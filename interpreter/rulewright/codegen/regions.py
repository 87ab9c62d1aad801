"""Emits a procedure's regions, each a function from one `Point` to the next."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple

from rulewright.codegen.emitter import Emitter, Site
from rulewright.ir import nodes as ir
from rulewright.ir.host import Host
from rulewright.ir.nodes import Procedure, Var
from rulewright.ir.passes.regions import Regions, is_tail
from rulewright.values.state import Frozen, Value, store

StopKind = Literal[
    "jump", "total", "roll", "pick", "answer", "call", "return", "refused", "failed", "lost"
]


@dataclass(eq=False, slots=True)
class Stop:
    """Why a region ended."""

    kind: StopKind
    site: Site | None = None
    #: That of the region that comes next.
    rank: int = 0
    call: ir.Call = field(init=False)
    #: Whether the callee is given the state, and whether the caller goes on from the callee's.
    lends_state: bool = False
    takes_state: bool = False
    #: The value of the call is returned as it is, so there is nothing to resume.
    is_tail: bool = False
    #: Runs the next region, given the state, the host, the depth, the live locals and the value.
    resume: Callable[[Frozen, Host, int, tuple[Value, ...], Value], "Point"] = field(init=False)
    is_end: bool = field(init=False)
    #: The locals whose values a point keeps, and the procedure's `Regions.queues`.
    carried: list[Var] = field(init=False)
    queues: dict[Var, Var] = field(init=False)
    #: The region that comes next, and whose it is.
    region: ir.Region = field(init=False)
    procedure: Procedure = field(init=False)

    def __post_init__(self) -> None:
        self.is_end = self.kind in ("return", "refused", "failed", "lost")


class Point(NamedTuple):
    """Where a run stands between two regions. Equal points have equal futures."""

    stop: Stop
    state: Frozen
    live: tuple[Value, ...]
    #: For a draw, its source, detail and reading; for a call, its arguments; for an end, the value
    #: returned, the reason for refusing or the error.
    payload: Value


RETURN = Stop("return")
#: Takes the parts as one tuple, and is twice as quick as calling the class.
new_point = partial(tuple.__new__, Point)


class CutProcedure(NamedTuple):
    #: Resumed with the procedure's arguments.
    entry: Stop
    loops: bool
    unbounded: bool


class RegionEmitter(Emitter):
    """The silent emitter, which can also emit a procedure as regions."""

    #: Those of the procedure being emitted as regions, if one is.
    _stops: list[Stop] | None = None
    #: Whether the region being emitted works on a list of its own, in place of the state's tuple.
    _copies_state = False

    def regions(self, procedure: Procedure, cut: Regions) -> CutProcedure:
        stops = self._stops = [Stop("jump")]
        try:
            self.run([self._region(procedure, region) for region in cut.regions])
        finally:
            self._stops = None
        for stop in stops:
            stop.resume = self.namespace[f"{procedure.name}r{stop.rank}"]
            stop.region, stop.procedure = cut.regions[stop.rank], procedure
            stop.carried, stop.queues = stop.region.carried, cut.queues
        return CutProcedure(stops[0], cut.loops, cut.unbounded)

    def _region(self, procedure: Procedure, region: ir.Region) -> ast.stmt:
        self.begin(procedure)
        self.at(region.span)
        body = []
        if region.carried:
            body.append(self.unpack(map(self.variable, region.carried), self.name("live")))
        self._copies_state = bool(procedure.footprint.writes and ir.footprint(region.body).writes)
        if self._copies_state:
            body.append(self.assign("s", self.call(self.constant(list), self.name("s"))))
        received = self.variable(region.receives) if region.receives else "_"
        names = ["s", "x", "d", "live", received]
        return self.define(f"{procedure.name}r{region.rank}", names, body + self.body(region.body))

    def _store(self, node: ir.Store) -> list[ast.stmt]:
        """Through `store`, which tells a tracked row."""
        place = self.constant(node.slot.place)
        given = self.name("s"), self.value(node.entity), place, self.value(node.value)
        return [self.node(ast.Expr, self.call(self.constant(store), *given))]

    def leave(self, node: ir.Return | ir.Goto) -> ast.stmt:
        if self._stops is None:
            return super().leave(node)
        if isinstance(node, ir.Return):
            return self._point(RETURN, [], self.value(node.value))
        cut = node.cut
        kind: StopKind = "jump" if cut is None else cut.how if isinstance(cut, ir.Draw) else "call"
        stop = Stop(kind, self.sites[-1], node.region.rank, is_tail=is_tail(node))
        if isinstance(cut, ir.Call):
            does = cut.procedure.footprint
            stop.call, stop.lends_state = cut, does.touches_state
            stop.takes_state = bool(does.writes) and cut.mode != "trial"
        self._stops.append(stop)
        payload = self.tuple(map(self.value, ir.operands(cut) if cut else ()))
        return self._point(stop, node.region.carried, payload)

    def _point(self, stop: Stop, live: list[Var], payload: ast.expr) -> ast.stmt:
        state = self.name("s")
        if self._copies_state:
            state = self.call(self.constant(tuple), state)
        parts = self.constant(stop), state, self.tuple(map(self.value, live)), payload
        return self.node(ast.Return, self.call(self.constant(new_point), self.tuple(parts)))
