"""Whether best play, which is solved on the whole state, leans on what a chooser cannot see.

Questions are grouped by all that the chooser is sure to see. If each group has an answer that is
best throughout it, an honest player can do as well, and the figure stands. In doubt, a local is
taken to be hidden: one that a `secretly` block or a secret field feeds, or that feeds them.
"""

from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import chain
from math import fabs
from typing import NamedTuple

from rulewright.checker.program import Field, Kind
from rulewright.codegen.machine import Machine
from rulewright.codegen.regions import Stop
from rulewright.diagnostics import Span
from rulewright.graphs import reachable
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.nodes import Body, Expr, Procedure, Var
from rulewright.ir.signatures import Part
from rulewright.probability.best.graph import Node
from rulewright.probability.best.iteration import TIE, Worths
from rulewright.probability.best.sides import Side
from rulewright.rolling import Budget
from rulewright.syntax.tree import Tree, walk
from rulewright.values.entities import fields_of, kind_of
from rulewright.values.state import KIND, RUNNING, STARTS, UNCHECKED, Row, Value

#: What may hold a secret: a local, what a procedure returns, whether a procedure is run (in a
#: tuple), or one of the two names below.
Holder = Var | Procedure | tuple[Procedure] | str
_FIELDS, _GRANTS = "secret fields", "the arguments of conditions"


class _Ask(NamedTuple):
    procedure: Procedure
    #: What decides whether it is come to.
    tests: list[Holder]
    who: Expr


class Secrets:
    """It is true if the procedure, which must be linked, has any."""

    def __init__(self, machine: Machine, root: Procedure) -> None:
        self._layout = layout = machine.layout
        self._slots = {layout.value(field) for field in layout.fields if field.secret}
        self._slots |= {layout.start(field) for field in layout.rolled_starts if field.secret}
        self._procedures = list(reachable([root], lambda procedure: procedure.callees))
        self._nodes = list(walk(*chain.from_iterable(p.body for p in self._procedures)))

    def __bool__(self) -> bool:
        return any(self._is_secret_slot(node) or _audience(node) for node in self._nodes)

    def _is_secret_slot(self, node: Tree) -> bool:
        return isinstance(node, ir.Load | ir.Store) and node.slot in self._slots

    def peeking(self, worths: Worths, budget: Budget) -> set[Side]:
        """The sides that may need a secret to play as well as this."""
        graph, found = worths.layers.graph, set()
        self._follow()
        self._telling = _telling_slots(graph.nodes[0][0].stop) if self._is_place_hidden else {}
        fit: dict[Hashable, set[Value]] = {}
        for number, stage in worths.layers.stages.items():
            if not stage.questions or stage.side in found:
                continue
            inside = worths.inside(number)
            policy = dict(zip(stage.questions, worths.policy(number), strict=True))
            for place, asked in graph.questions(number):
                budget.check()
                best = {asked.answers[policy[place]]}
                if number not in worths.delicate:
                    onward = (inside[to] for to in stage.steps[place - stage.exits].places)
                    near = 0 if worths.is_exact else TIE * fabs(inside[place])
                    pairs = zip(asked.answers, onward, strict=True)
                    best |= {a for a, worth in pairs if -near <= worth - inside[place] <= near}
                seen = self._seen(graph.whole(number, asked))
                fit[seen] = fit.get(seen, best) & best
                if not fit[seen]:
                    found.add(stage.side)
        return found

    def _follow(self) -> None:
        self._feeds: dict[Holder, list[Holder]] = {}
        #: What goes into each holder, leaving out the tests that lead to it.
        self._fed_by: dict[Holder, list[Holder]] = {}
        sets = Counter(ir.target_of(node) for node in self._nodes if isinstance(node, ir.Stmt))
        self._set_once = {local for local, count in sets.items() if count == 1}
        #: The parameters that are never set, under themselves and under each copy of them.
        self._same: dict[Expr, Expr] = {
            p: p for procedure in self._procedures for p in procedure.parameters if not sets[p]
        }
        self._asks: dict[Span, list[_Ask]] = {}
        #: For each `secretly` block, the parameter that names who else sees it, if one does.
        self._blocks: dict[Holder, Expr | None] = {_FIELDS: None}
        self._known: set[Var] = {node for node in self._nodes if isinstance(node, Var)}
        for procedure in self._procedures:
            self._known.update(procedure.parameters)
            self._block(procedure, procedure.body, [(procedure,)])
        self._hidden: dict[Holder, set[Holder]] = {}
        for source in self._blocks:
            roots = [source]
            if source == _FIELDS:
                stored = reachable(roots, lambda holder: self._fed_by.get(holder, []))
                roots = list(filter(_may_be_drawn, stored))
            self._hidden[source] = set(reachable(roots, lambda h: self._feeds.get(h, [])))
        self._hidden_at = {span: self._hidden_from(span) for span in (None, *self._asks)}
        #: Whether a secret may decide which of the rules' questions is the one being asked.
        self._is_place_hidden = any(
            not self._hidden_at[span].isdisjoint(ask.tests)
            for span, asks in self._asks.items()
            for ask in asks
        )

    def _read(self, *parts: Expr) -> list[Holder]:
        found: list[Holder] = []
        for node in walk(*parts):
            if isinstance(node, Var):
                found.append(node)
            elif self._is_secret_slot(node):
                found.append(_FIELDS)
            elif isinstance(node, ir.Load) and node.slot.name.startswith("grants("):
                found += [_GRANTS] * self._has_arguments(node.slot.name)
        return found

    def _has_arguments(self, slot: str) -> bool:
        abilities = (held.ability for held in self._layout.abilities.values())
        return any(a.parameters and self._layout.grants(a).name == slot for a in abilities)

    def _flow(self, sources: list[Holder], tests: list[Holder], target: Holder) -> None:
        self._fed_by.setdefault(target, []).extend(sources)
        for source in (*sources, *tests):
            self._feeds.setdefault(source, []).append(target)

    def _block(self, procedure: Procedure, body: Body, tests: list[Holder]) -> list[Holder]:
        """Gives the tests that decide whether control jumps out of it."""
        jumps: list[Holder] = []
        for node in body:
            here, read = [*tests, *jumps], self._read(*ir.operands(node))
            if audience := _audience(node):
                if audience is ir.NONE:
                    tests = tests[:-1] if tests[-1] in self._blocks else tests
                else:
                    self._blocks[block := Var(audience.type)] = self._same.get(audience)
                    tests = [*tests, block]
            elif isinstance(node, ir.If):
                for branch in (node.then, node.otherwise):
                    jumps += self._block(procedure, branch, here + read)
            elif isinstance(node, ir.Loop | ir.ForEach):
                again = Var(ir.TRUE.type)
                inner = self._block(procedure, node.body, [*here, *read, again])
                self._flow([], inner, again)
                if any(isinstance(part, ir.Return) for part in walk(node)):
                    jumps += inner
            elif isinstance(node, ir.Break | ir.Continue | ir.Return):
                jumps += [test for test in here if test != (procedure,)]
            self._statement(procedure, node, read, here)
        return list(dict.fromkeys(jumps))

    def _statement(
        self, procedure: Procedure, node: ir.Stmt, read: list[Holder], tests: list[Holder]
    ) -> None:
        if isinstance(node, ir.Call):
            self._flow([], tests, (node.procedure,))
            for parameter, given in zip(node.procedure.parameters, node.arguments, strict=True):
                self._flow(self._read(given), [], parameter)
            # A refusal tells whatever the callee tested.
            read = [node.procedure, *([_FIELDS] if node.mode != "plain" else [])]
        elif isinstance(node, ir.Return):
            self._flow(read, tests, procedure)
        elif isinstance(node, ir.Store) and node.slot in self._slots:
            self._flow(self._read(node.value), [], _FIELDS)
        elif isinstance(node, ir.Ask) and isinstance(node.question, ir.Op):
            who = node.question.arguments[1]
            self._asks.setdefault(node.span, []).append(
                _Ask(procedure, tests, self._same.get(who, who))
            )
        elif isinstance(node, ir.Assign) and node.target in self._set_once:
            self._same |= {node.target: self._same[node.value]} if node.value in self._same else {}
        if not isinstance(node, ir.Call) and Part.GRANTS in ir.footprint(ir.operands(node)).writes:
            self._flow([], read + tests, _GRANTS)
        if target := ir.target_of(node):
            self._flow(read, tests, target)

    def _hidden_from(self, span: Span | None) -> set[Holder]:
        """What a question's chooser may not see in the procedure that asks it."""
        asks = self._asks.get(span, []) if span else []
        hidden: set[Holder] = set()
        for source, audience in self._blocks.items():
            fed = self._hidden[source]
            # A parameter could bring in what an earlier call showed to someone else.
            if not asks or any(
                ask.who is not audience or not fed.isdisjoint(ask.procedure.parameters)
                for ask in asks
            ):
                hidden |= fed
        return hidden

    def _seen(self, node: Node) -> Hashable:
        (stop, state, live, (choice, *_)), frames = node
        if not choice.who:
            return node
        view = tuple(self._row(row, entity == choice.who) for entity, row in enumerate(state))
        if self._is_place_hidden:
            return choice, view

        def shown(at: Stop, values: Iterable[Value], hidden: set[Holder]) -> Hashable:
            held = zip((at.queues.get(local, local) for local in at.carried), values, strict=True)
            return at, *(value for v, value in held if v in self._known and v not in hidden)

        own = self._hidden_at.get(stop.site.span if stop.site else None, self._hidden_at[None])
        callers = (shown(at, values, self._hidden_at[None]) for at, values, _ in frames)
        return choice, view, shown(stop, live, own), *callers

    def _row(self, row: Row, is_own: bool) -> Row:
        layout, values = self._layout, list(row)
        kind = kind_of(layout.program, row)
        secret: list[Field] = [f for f in fields_of(layout.program, row) if f.secret]
        for field in () if is_own else secret:
            for places in (layout.fields, layout.rolled_starts):
                if field in places:
                    values[places[field]] = values[STARTS] = None
        for deck in () if kind else layout.decks.values():
            for place in (deck.pile, deck.discards):
                values[place] = len(values[place] or ())
        for held in layout.abilities.values() if _GRANTS in self._hidden_at[None] else ():
            if held.ability.owner in (kind.lineage if kind else [None]):
                values[held.grants] = len(values[held.grants] or ())
        for place in self._telling.get(row[KIND], ()) if self._is_place_hidden else ():
            values[place] = None
        return tuple(values)


def _telling_slots(start: Stop) -> dict[str | None, set[int]]:
    """By kind, the places that show where in the rules play is, as slicing blanks them."""
    found: dict[str | None, set[int]] = {None: {RUNNING, UNCHECKED}}
    roots = [] if start.is_end else [start.procedure]
    for procedure in reachable(roots, lambda procedure: procedure.callees):
        for node in walk(*procedure.body):
            match node:
                case ir.Op(name="blank", arguments=(ir.Const(value=blanked),)):
                    for kind, places in blanked.items():
                        found.setdefault(kind, set()).update(places)
    return found


def _may_be_drawn(holder: Holder) -> bool:
    """An entity that a secret is only read from or given to is not hidden by that."""
    return not (isinstance(holder, Var) and isinstance(holder.type, Kind))


def _audience(node: Tree) -> Expr | None:
    """Who sees the block that this begins, or NONE where it ends one."""
    match node:
        case ir.Note(value=ir.Op(name=notes.Audience.__name__, arguments=(audience,))):
            return audience
    return None
