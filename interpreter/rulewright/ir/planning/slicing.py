"""Drops all that cannot reach a question's answer, nor refuse it, fail or go on for ever.

Liveness runs backwards from the answer, over locals and over the state. A field is one thing
whoever owns it, so a store never ends its life, and the other parts of the state are each one
thing. A procedure is sliced once, for all the calls to it that are kept.

What was set by chance and will not be read again is then blanked, so that states merge.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple, assert_never

from rulewright.checker.program import Kind
from rulewright.ir import nodes as ir
from rulewright.ir.layout import RUNNING, TIMED, UNCHECKED, Layout, Slot
from rulewright.ir.lower.code import Lowering
from rulewright.ir.nodes import Body, Const, Procedure, Stmt, Var, op
from rulewright.ir.operations import forgetting  # noqa: F401 (importing registers them)
from rulewright.ir.passes.regions import is_cut
from rulewright.ir.planning.variants import callees_first, variants
from rulewright.ir.signatures import Part
from rulewright.syntax.tree import walk

#: A field or a count of uses, by its place and name, or else a whole part of the state.
Key = tuple[int, str] | Part
Keys = frozenset[Key]
Live = frozenset[Key | Var]

_BY_SLOT = Part.FIELDS | Part.USES


def _key(slot: Slot) -> Key:
    return (slot.place, slot.name) if slot.part & _BY_SLOT else slot.part


class _Facts(NamedTuple):
    """About a statement itself, apart from its blocks and its callee."""

    reads: Live
    writes: Keys
    #: It may refuse, fail or leave a mark, or it writes what no key stands for.
    must_run: bool


@dataclass
class _Needs:
    """What is asked of a procedure, and what it asks in turn. Each only grows."""

    is_called: bool = False
    gives_value: bool = False
    after: Keys = frozenset()
    reads: Keys = frozenset()
    parameters: frozenset[Var] = frozenset()
    #: Each statement that is kept, and what is live before it.
    kept: dict[Stmt, Live] = field(default_factory=dict)


def is_opaque(root: Procedure) -> bool:
    """Whether an operation, as `chance(...)` does, reads fields where no pass can see which."""
    bodies = (node for group in callees_first(root) for p in group for node in p.body)
    return Part.FIELDS in root.footprint.reads and any(map(_reads_fields, walk(*bodies)))


def _reads_fields(node: object) -> bool:
    if not isinstance(node, ir.Op):
        return False
    footprint = node.operation.footprint
    return Part.FIELDS in footprint.reads & ~footprint.writes


def sliced(lowering: Lowering, root: Procedure) -> Procedure:
    """It ends with the same value as the root, and in a state that has the same names."""
    slicer = _Slicer(root, lowering.layout)
    return variants(lowering, root, slicer.plan, slicer.rewritten)[root]


def _operands(node: Stmt) -> list[ir.Expr]:
    return [node.default] if isinstance(node, ir.Ask) else ir.operands(node)


def _facts_of(parts: list[ir.Expr]) -> _Facts:
    reads: set[Key | Var] = set()
    writes: set[Key] = set()
    must_run = False
    for part in walk(*parts):
        if type(part) is Var:
            reads.add(part)
        elif type(part) is ir.Load:
            reads.add(_key(part.slot))
        elif type(part) is ir.Op:
            does = part.operation.footprint
            must_run = must_run or does.refuses or does.fails or does.records
            if does.reads:
                reads.update(does.reads & ~_BY_SLOT)
                writes.update(does.writes & ~_BY_SLOT)
                must_run = must_run or bool(does.writes & _BY_SLOT)
    return _Facts(frozenset(reads), frozenset(writes), must_run)


class _Slicer:
    def __init__(self, root: Procedure, layout: Layout) -> None:
        self._layout = layout
        self._procedures = [procedure for group in callees_first(root) for procedure in group]
        self._facts: dict[Stmt, _Facts] = {}
        self._arguments = cache(lambda argument: _facts_of([argument]))
        #: What each procedure may write, and those that must run whatever is read afterwards.
        self._writes: dict[Procedure, Keys] = {}
        self._must_run: set[Procedure] = set()
        for group in callees_first(root):
            self._survey(group)
        #: The rest is set before any draw. It multiplies nothing, so it is left as it is.
        self._varying = self._written_after_draws() - {Part.CAST}
        self._needs = {procedure: _Needs() for procedure in self._procedures}
        self._needs[root].is_called = self._needs[root].gives_value = True
        self._stale = {root}
        self._callers: dict[Procedure, set[Procedure]] = {p: set() for p in self._procedures}
        while self._stale:
            for procedure in reversed(self._procedures):
                if procedure in self._stale:
                    self._stale.remove(procedure)
                    self._analyse(procedure)

    def _survey(self, group: list[Procedure]) -> None:
        writes: set[Key] = set()
        must_run = group[0].recursive
        for node in _statements(*(node for procedure in group for node in procedure.body)):
            facts = _facts_of([] if isinstance(node, ir.Note) else _operands(node))
            if isinstance(node, ir.Store):
                facts = facts._replace(writes=frozenset([_key(node.slot)]))
            self._facts[node] = facts
            writes |= self._written_by(node)
            is_bound = isinstance(node, ir.Call) and node.procedure in self._must_run
            must_run = must_run or facts.must_run or is_bound or isinstance(node, ir.Loop)
        self._writes |= dict.fromkeys(group, frozenset(writes))
        self._must_run.update(group if must_run else ())

    def _written_by(self, node: Stmt) -> Keys:
        if isinstance(node, ir.Call) and node.mode != "trial":
            return self._writes.get(node.procedure, frozenset())
        return self._facts[node].writes

    def _written_after_draws(self) -> Keys:
        found: set[Key] = set()
        for procedure in self._procedures:
            body = procedure.body if procedure.footprint.draws else ()
            first = next((n for n, s in enumerate(body) if any(map(is_cut, _statements(s)))), None)
            if first is not None:
                for node in _statements(*body[first + isinstance(body[first], ir.Call) :]):
                    found |= self._written_by(node)
        return frozenset(found)

    def _matters(self, writes: Keys, live: Live) -> bool:
        return not (writes <= self._varying and writes.isdisjoint(live))

    def _analyse(self, procedure: Procedure) -> None:
        self._procedure, needs = procedure, self._needs[procedure]
        self._own = needs
        self._reads: set[Key | Var] = set()
        live = self._block(procedure.body, needs.after, None)
        reads = self._varying & self._reads
        parameters = frozenset(p for p in procedure.parameters if p in live)
        if (reads, parameters) != (needs.reads, needs.parameters):
            needs.reads, needs.parameters = reads, parameters
            self._stale |= self._callers[procedure]

    def _block(self, body: Body, live: Live, jumps: tuple[Live, Live] | None) -> Live:
        """What is live before a body. `jumps` are the same for `continue` and `break`."""
        for node in reversed(body):
            if (before := self._statement(node, live, jumps)) is not None:
                self._own.kept[node] = live = before
        return live

    def _reading(self, live: Live, reads: Live) -> Live:
        self._reads |= reads
        return live if reads <= live else live | reads

    def _statement(self, node: Stmt, live: Live, jumps: tuple[Live, Live] | None) -> Live | None:
        """What is live before it, or None if it can be dropped."""
        facts, own = self._facts[node], self._own
        is_needed = facts.must_run
        match node:
            case ir.Note():
                return None
            case ir.Call():
                return self._call(node, live)
            case ir.Assign() | ir.Ask() | ir.Draw() | ir.Face():
                is_needed = is_needed or node.target in live or self._matters(facts.writes, live)
                live = live - {node.target} if node.target in live else live
            case ir.Store() | ir.Do():
                is_needed = is_needed or self._matters(facts.writes, live)
            case ir.If():
                live = self._block(node.then, live, jumps) | self._block(
                    node.otherwise, live, jumps
                )
                is_needed = is_needed or any(s in own.kept for s in node.then + node.otherwise)
            case ir.Loop() | ir.ForEach():
                is_each = isinstance(node, ir.ForEach)
                head = live if is_each else frozenset(own.after)
                bound = {ir.target_of(node)}
                while not (again := self._block(node.body, head, (head, live)) - bound) <= head:
                    head |= again
                is_needed = is_needed or not is_each or any(s in own.kept for s in node.body)
                live = head
            case ir.Break() | ir.Continue():
                assert jumps
                return jumps[isinstance(node, ir.Break)]
            case ir.Return():
                is_read = own.gives_value or is_needed
                return self._reading(own.after, facts.reads) if is_read else own.after
            case ir.Charge() | ir.Goto():
                raise AssertionError("slicing comes before the passes that make these")
            case _:
                assert_never(node)
        return self._reading(live, facts.reads) if is_needed else None

    def _call(self, node: ir.Call, live: Live) -> Live | None:
        callee, needs = node.procedure, self._needs[node.procedure]
        is_read = node.target in live
        if not (
            is_read
            or callee in self._must_run
            or self._facts[node].must_run
            or self._matters(self._written_by(node), live)
        ):
            return None
        # A recursion that is a loop is known by the values that it hands on.
        gives_value = needs.gives_value or is_read or callee.recursive or callee.is_tried
        after = needs.after
        if node.mode != "trial" and callee.footprint.writes:
            after |= self._varying & live
        if (True, gives_value, after) != (needs.is_called, needs.gives_value, needs.after):
            needs.is_called, needs.gives_value, needs.after = True, gives_value, after
            self._stale.add(callee)
        self._callers[callee].add(self._procedure)
        live = self._reading(live - {node.target} if is_read else live, needs.reads)
        for argument in self._arguments_of(node):
            live = self._reading(live, self._arguments(argument).reads)
        return live

    def _arguments_of(self, node: ir.Call) -> tuple[ir.Expr, ...]:
        needed = self._needs[node.procedure].parameters
        return tuple(
            given if parameter in needed or self._arguments(given).must_run else ir.NONE
            for parameter, given in zip(node.procedure.parameters, node.arguments, strict=True)
        )

    def _deaths(self, procedure: Procedure) -> dict[Stmt | None, Keys]:
        """What to blank before each statement that draws or returns, and under None at the end."""
        needs, found = self._needs[procedure], dict[Stmt | None, Keys]()
        if procedure.recursive or not (procedure.footprint.draws and procedure.footprint.writes):
            return found
        held, has_drawn = needs.after | needs.reads, False
        for node in procedure.body:
            if node not in needs.kept:
                continue
            inner = [part for part in _statements(node) if part in needs.kept]
            draws = any(map(is_cut, inner))
            if has_drawn and draws and (dead := held - needs.kept[node]):
                found[node], held = dead, held - dead
            has_drawn = has_drawn or draws
            if draws and isinstance(node, ir.Call) and node.procedure.footprint.writes:
                held &= self._needs[node.procedure].after
            for ending in inner:
                if has_drawn and isinstance(ending, ir.Return) and held - needs.after:
                    found[ending] = held - needs.after
        if has_drawn and held - needs.after and not isinstance(procedure.body[-1], ir.Return):
            found[None] = held - needs.after
        return found

    def plan(self, procedure: Procedure) -> Hashable:
        needs = self._needs[procedure]
        deaths = frozenset(self._deaths(procedure).items())
        return frozenset(needs.kept), needs.gives_value, needs.parameters, deaths

    def rewritten(self, procedure: Procedure, redirect: Callable[[Body], Body]) -> Body:
        needs, deaths = self._needs[procedure], self._deaths(procedure)

        def blanking(node: Stmt | None) -> Body:
            if node not in deaths:
                return ()
            places = Const(_places(self._layout, deaths[node]))
            return (ir.Do((node or procedure).span, op("blank", places)),)

        def block(body: Body) -> Body:
            return tuple(made for node in body if node in needs.kept for made in statement(node))

        def statement(node: Stmt) -> Body:
            before = blanking(node)
            match node:
                case ir.If():
                    node = replace(node, then=block(node.then), otherwise=block(node.otherwise))
                case ir.Loop() | ir.ForEach():
                    node = replace(node, body=block(node.body))
                case ir.Ask():
                    node = ir.Assign(node.span, node.target, node.default)
                case ir.Call():
                    node = replace(node, arguments=self._arguments_of(node))
                case ir.Return() if not (needs.gives_value or self._facts[node].must_run):
                    node = replace(node, value=ir.NONE)
                case ir.Return() if before and not isinstance(node.value, Var | Const):
                    held = ir.Assign(node.span, Var(node.value.type), node.value)
                    return (held, *before, replace(node, value=held.target))
            return (*before, node)

        return redirect(block(procedure.body) + blanking(None))


def _statements(*body: Stmt) -> list[Stmt]:
    found = list(body)
    for node in found:
        if isinstance(node, ir.If):
            found += node.then + node.otherwise
        elif isinstance(node, ir.Loop | ir.ForEach):
            found += node.body
    return found


def _places(layout: Layout, keys: Keys) -> dict[str | None, list[int]]:
    """Where the keys are held, by the name of each kind, and under None for the table."""
    return {
        kind.name if kind else None: [
            slot.place for slot in _slots(layout, kind) if _key(slot) in keys
        ]
        for kind in (None, *layout.blank_rows)
    }


def _slots(layout: Layout, kind: Kind | None) -> list[Slot]:
    fields = [
        f for f in (kind.fields if kind else layout.program.table_fields) if f in layout.fields
    ]
    found = [
        *map(layout.value, fields),
        *(layout.start(f) for f in fields if f in layout.rolled_starts),
    ]
    for ability, *_ in layout.abilities.values():
        if ability.owner in (kind.lineage if kind else [None]):
            found += layout.grants(ability), layout.spent(ability)
        if not kind:
            found.append(layout.holders(ability))
    if not kind:
        found += TIMED, RUNNING, UNCHECKED
        for deck, *_ in layout.decks.values():
            found += layout.pile(deck), layout.pile(deck, "discards")
    return found
