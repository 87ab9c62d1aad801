"""Proves an envelope for what a call gives, by running it on abstract values.

Calls are followed in line. A loop is run until the intervals of its variables stop growing, and
then once more to see what one pass can add to each. A variable that only has things added to it
is bounded by their sum over the passes. The passes of a `while` loop are bounded by looking ahead:
if, from wherever it stands, it ends within k passes with some chance, their number is geometric.

Whatever is not understood may be anything, so the answer is sound, though it may say nothing.
"""

from collections.abc import Hashable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from math import inf
from typing import NamedTuple, assert_never

from rulewright.codegen.machine import Machine
from rulewright.errors import LimitError, RulewrightError
from rulewright.graphs import components
from rulewright.ir import nodes as ir
from rulewright.ir.host import Host
from rulewright.ir.signatures import Part
from rulewright.probability.abstract_expressions import Evaluator, Facts, given
from rulewright.probability.abstract_values import (
    ANYTHING,
    MOST_OPTIONS,
    NEVER,
    Abstract,
    Options,
    Shape,
    either,
    known,
    one_of,
    shape,
    truths,
    widened,
)
from rulewright.probability.envelopes import Envelope, Proof, envelope, exactly, tries
from rulewright.probability.intervals import Interval
from rulewright.rolling import Budget, as_fractions, totals
from rulewright.rolling.recipes import Dice
from rulewright.syntax.tree import walk
from rulewright.values.state import State, Value

#: Work is counted in nodes and not in seconds, so that every machine proves the same.
_MOST_WORK, _MOST_WORK_AHEAD = 200_000, 30_000
_MOST_TOTALS = 200
_LIKELY = Fraction(1, 8)
_ENDLESS = Envelope(Interval(0, inf))
#: Among the facts, what is being returned.
_RESULT = "result"


class _OutOfReach(Exception):
    pass


class _SetUp(Host):
    def measure(self, *_: object, **named: object) -> Fraction:
        raise _OutOfReach


@dataclass
class _Jumps:
    """The facts at each jump out of a block."""

    returns: list[Facts] = field(default_factory=list)
    breaks: list[Facts] = field(default_factory=list)
    continues: list[Facts] = field(default_factory=list)


@dataclass
class _Tape:
    """Which outcome each draw of one pass takes. It steps through all of them, as a dial does."""

    places: list[int] = field(default_factory=list)
    sizes: list[int] = field(default_factory=list)
    chance: Fraction = Fraction(1)

    def draw(self, outcomes: list[tuple[Value, Fraction]]) -> Value:
        if len(self.sizes) == len(self.places):
            self.places.append(0)
        value, chance = outcomes[self.places[len(self.sizes)]]
        self.sizes.append(len(outcomes))
        self.chance *= chance
        return value

    def next(self) -> "_Tape | None":
        for n in reversed(range(len(self.sizes))):
            if self.places[n] + 1 < self.sizes[n]:
                return _Tape([*self.places[:n], self.places[n] + 1])
        return None


class _Carried(NamedTuple):
    """One part of a variable's shape, as a pass of a loop begins."""

    loop: ir.Stmt
    key: Hashable
    part: int


def proved(
    machine: Machine, procedure: ir.Procedure, state: State, arguments: tuple[Value, ...]
) -> Proof:
    *set_up, (last, _) = machine.stages(procedure)
    state, host = list(state), _SetUp(machine.layout, machine.limits)
    try:
        for stage, _ in set_up:
            run = machine.resolver(stage, "silent")
            arguments = run(state, host, machine.limits.depth, *arguments)
        machine.stages(last)  # Which links it.
        runner = _Runner(machine, state, last.footprint.writes)
        pairs = zip(arguments, last.parameters, strict=True)
        result = runner.call(last, [given(v, p.type) for v, p in pairs], {})
    except (_OutOfReach, RulewrightError, RecursionError):
        return Proof(may_refuse=procedure.footprint.refuses)
    return Proof(shape(result[_RESULT] if result else NEVER).number, runner.may_refuse)


def _fields(facts: Facts) -> Facts:
    return {key: value for key, value in facts.items() if isinstance(key, tuple)}


class _Runner(Evaluator):
    def __init__(self, machine: Machine, state: State, written: Part) -> None:
        super().__init__(machine, state, written)
        #: What each recursive procedure under way is taken to give.
        self._assumed: dict[ir.Procedure, Abstract] = {}
        #: Whether only intervals are wanted.
        self._is_rough = False
        self._tape: _Tape | None = None
        self._totals: dict[Dice, list[tuple[Value, Fraction]]] = {}

    def call(self, callee: ir.Procedure, arguments: list[Abstract], facts: Facts) -> Facts | None:
        """The fields and the result after it, or None if it never returns."""
        if not callee.recursive:
            return self._body(callee, arguments, _fields(facts))
        unknown = _fields(facts) | self._all_that_is_stored(callee)
        if callee in self._assumed:
            return unknown | {_RESULT: self._assumed[callee]}
        # By induction, it is never negative if it is not where the calls inside it are not.
        tape, self._tape = self._tape, None
        for self._assumed[callee] in (Shape(_ENDLESS), ANYTHING):
            after = self._body(callee, [ANYTHING] * len(arguments), dict(unknown))
            if after is None or shape(after[_RESULT]).number.values.low >= 0:
                break
        del self._assumed[callee]
        self._tape = tape
        return after

    def _all_that_is_stored(self, callee: ir.Procedure) -> Facts:
        reached = [p for group in components([callee], lambda p: p.callees) for p in group]
        nodes = list(walk(*(node for procedure in reached for node in procedure.body)))
        self.work += len(nodes) // 8
        stores = [n for n in nodes if isinstance(n, ir.Store) and n.slot.part is Part.FIELDS]
        return {(n.slot, owner): ANYTHING for n in stores for owner in self.owners(n, ANYTHING)}

    def _body(self, callee: ir.Procedure, arguments: list[Abstract], facts: Facts) -> Facts | None:
        jumps = _Jumps()
        facts.update(zip(callee.parameters, arguments, strict=True))
        end = self._block(callee.body, facts, jumps)
        ends = jumps.returns + ([] if end is None else [end | {_RESULT: known(None)}])
        return self.merged(*(_fields(end) | {_RESULT: end[_RESULT]} for end in ends))

    def _block(self, body: ir.Body, facts: Facts, jumps: _Jumps) -> Facts | None:
        """The facts at its end, or None if that is never reached. It uses up those given."""
        for node in body:
            self.work += 1
            if self.work > _MOST_WORK:
                raise _OutOfReach
            if (after := self._statement(node, facts, jumps)) is None:
                return None
            facts = after
        return facts

    def _statement(self, node: ir.Stmt, facts: Facts, jumps: _Jumps) -> Facts | None:
        match node:
            case ir.Assign() | ir.Ask():
                value = node.value if isinstance(node, ir.Assign) else node.default
                facts[node.target] = self.value(value, facts)
                return None if facts[node.target] is NEVER else facts
            case ir.Store():
                self._store(node, facts)
            case ir.Do():
                return None if self.value(node.value, facts) is NEVER else facts
            case ir.Draw(how="answer"):
                facts[node.target] = self._any_answer(node.source, facts)
            case ir.Draw():
                facts[node.target] = self._drawn(node, facts)
            case ir.Call():
                return self._call(node, facts)
            case ir.If():
                holds = truths(self.value(node.condition, facts))
                sides = [node.then if truth else node.otherwise for truth in sorted(holds)]
                return self.merged(*[self._block(side, dict(facts), jumps) for side in sides])
            case ir.Loop():
                return self._loop(node, facts, jumps, None)
            case ir.ForEach():
                return self._for_each(node, facts, jumps)
            case ir.Return():
                facts[_RESULT] = self.value(node.value, facts)
                jumps.returns.append(facts)
                return None
            case ir.Break() | ir.Continue():
                (jumps.breaks if isinstance(node, ir.Break) else jumps.continues).append(facts)
                return None
            case ir.Note() | ir.Charge():
                pass
            case ir.Face() | ir.Goto():
                raise AssertionError("only passes make these")
            case _:
                assert_never(node)
        return facts

    def _store(self, node: ir.Store, facts: Facts) -> None:
        entity, value = self.value(node.entity, facts), self.value(node.value, facts)
        if node.slot.part is Part.FIELDS:
            owners = self.owners(node, entity)
            is_sure = isinstance(entity, Options) and len(entity.values) == 1
            for key in ((node.slot, owner) for owner in owners):
                facts[key] = value if is_sure else either(self.fact(facts, key), value)

    def _call(self, node: ir.Call, facts: Facts) -> Facts | None:
        arguments, refused = [self.value(part, facts) for part in node.arguments], self.may_refuse
        after = self.call(node.procedure, arguments, facts)
        if after is not None:
            after[node.target] = after.pop(_RESULT)
            after = facts | after
        if node.mode == "plain":
            return after
        self.may_refuse = refused
        undone = facts | {node.target: ANYTHING}
        return undone if node.mode == "trial" else self.merged(undone, after)

    def _any_answer(self, question: ir.Expr, facts: Facts) -> Abstract:
        match question:
            case ir.Op(arguments=(ir.Const(value="one" | "confirm"), _, _, _, options, *_)):
                return _any_item(self.value(options, facts))
        return ANYTHING

    def _drawn(self, node: ir.Draw, facts: Facts) -> Abstract:
        source = self.value(node.source, facts)
        whole, outcomes = shape(source), self._outcomes(node, source)
        if node.how == "pick":
            if self._tape and outcomes:
                return known(self._tape.draw(outcomes))
            return one_of(value for value, _ in outcomes) if outcomes else Shape(whole.item)
        bonus = shape(self.value(node.detail, facts)).number
        total = exactly(self._tape.draw(outcomes)) if self._tape and outcomes else whole.number
        total = total.plus(bonus)
        low, high = total.values.low, total.values.high
        if node.how == "total" and total.values.width < MOST_OPTIONS:
            return Options(tuple(range(int(low), int(high) + 1)))
        return whole._replace(number=total)

    def _outcomes(self, node: ir.Draw, source: Abstract) -> list[tuple[Value, Fraction]]:
        """A pick's, or the likely totals of dice in a look ahead. Empty unless they are few."""
        if node.how == "pick":
            items = [item.values[0] for item in self.items(source) or ()]
            return [(item, Fraction(1, len(items))) for item in items]
        if not (self._tape and isinstance(source, Options) and len(source.values) == 1):
            return []
        if (dice := source.values[0]) not in self._totals:
            self._totals[dice] = []
            reach = shape(source)
            if min(reach.number.values.width, reach.item.values.width * dice.size) < _MOST_TOTALS:
                try:
                    found = totals(dice, Fraction(1, 1000), Budget(self.machine.limits))
                except LimitError:
                    raise _OutOfReach from None
                self._totals[dice] = list(as_fractions(found).items())
        return self._totals[dice]

    def _for_each(self, node: ir.ForEach, facts: Facts, jumps: _Jumps) -> Facts | None:
        values = self.value(node.values, facts)
        if (items := self.items(values)) is None:
            return self._loop(node, facts, jumps, values)
        inner = _Jumps(jumps.returns)
        for item in items:
            if (after := self._pass(node, facts, inner, item)) is None:
                return self.merged(*inner.breaks)
            facts = after
        return self.merged(facts, *inner.breaks)

    def _pass(
        self, node: ir.Loop | ir.ForEach, facts: Facts, jumps: _Jumps, item: Abstract
    ) -> Facts | None:
        """The facts with which the next pass begins."""
        start = facts | {node.target: item} if isinstance(node, ir.ForEach) else dict(facts)
        inner = _Jumps(jumps.returns, jumps.breaks)
        after = self.merged(self._block(node.body, start, inner), *inner.continues)
        if after is None:
            return None
        return {key: v for key, v in after.items() if key in facts or isinstance(key, tuple)}

    def _invariant(self, node: ir.Loop | ir.ForEach, entry: Facts, item: Abstract) -> Facts:
        """For whatever the loop changes, what it may be as any pass begins."""
        changed: Facts = {}
        while True:
            head = entry | changed
            after = self._pass(node, head, _Jumps(), item) or {}
            grown = changed | {
                key: widened(self.fact(head, key), value)
                for key, value in after.items()
                if value is not head.get(key)
            }
            if _extents(grown) == _extents(changed):
                # Widening overshoots, and what one pass then gives is often tighter.
                return {
                    key: either(self.fact(entry, key), after.get(key, NEVER)) for key in changed
                }
            changed = grown

    def _loop(
        self, node: ir.Loop | ir.ForEach, entry: Facts, jumps: _Jumps, values: Abstract | None
    ) -> Facts | None:
        item = ANYTHING if values is None else _any_item(values)
        tape, is_rough = self._tape, self._is_rough
        self._tape, self._is_rough = None, True
        changed = self._invariant(node, entry, item)
        head = entry | {key: _carrying(node, key, value) for key, value in changed.items()}
        if values is not None:
            passes = shape(values).length
        else:
            passes = _ENDLESS if is_rough else self._passes(node, head)
        self._tape, self._is_rough = None, is_rough
        inner = _Jumps()
        after = self._pass(node, head, inner, item) or {}
        self._tape = tape

        def at_any_pass(own: Envelope) -> Envelope:
            """The size of what one pass adds, summed over all of them."""
            added = Envelope(Interval(), own.scale, own.degree).repeated(passes)
            return own._replace(scale=added.scale, degree=added.degree)

        def settled(part: Envelope) -> Envelope:
            carried = part.carried
            if part.values.size < inf or part.scale == inf:
                return part
            if not isinstance(carried, _Carried) or carried.loop is not node:
                return at_any_pass(part) if part.degree else part
            step = shape(after.get(carried.key, NEVER))[carried.part]
            if step.carried not in (None, carried):
                return envelope(part.values)
            start = shape(self.fact(entry, carried.key))[carried.part]
            terms = [at_any_pass(e._replace(values=Interval(), carried=None)) for e in (step, part)]
            return reduce(Envelope.plus, terms, start).within(part.values)

        def left(facts: Facts) -> Facts:
            return {
                key: value
                if isinstance(value, Options) or value is entry.get(key)
                else Shape(*map(settled, value))
                for key, value in facts.items()
            }

        jumps.returns += map(left, inner.returns)
        return self.merged(*map(left, inner.breaks + [head] * (values is not None)))

    def _passes(self, node: ir.Loop | ir.ForEach, head: Facts) -> Envelope:
        """Looks ahead from any pass, with every outcome of the draws, until the loop may end."""
        deadline = min(self.work + _MOST_WORK_AHEAD, _MOST_WORK * 3 // 4)
        frontier, ended, count = [(head, Fraction(1))], Fraction(0), 0
        while frontier and ended < _LIKELY and self.work < deadline:
            count += 1
            onward: dict[Hashable, tuple[Facts, Fraction]] = {}
            for facts, chance in frontier:
                self._tape = _Tape()
                while (tape := self._tape) and ended < _LIKELY and self.work < deadline:
                    if (after := self._pass(node, facts, _Jumps(), ANYTHING)) is None:
                        ended += chance * tape.chance
                    else:
                        key = frozenset(_extents(after, head).items())
                        so_far = onward[key][1] if key in onward else 0
                        onward[key] = after, so_far + chance * tape.chance
                    self._tape = tape.next()
            frontier = sorted(onward.values(), key=lambda found: -found[1])
        return tries(ended).times(exactly(count)) if ended else _ENDLESS


def _any_item(values: Abstract) -> Abstract:
    if isinstance(values, Options) and all(not v[MOST_OPTIONS:] for v in values.values):
        return one_of(item for items in values.values for item in items)
    return Shape(shape(values).item)


def _extents(facts: Facts, unchanged: Facts | None = None) -> dict[Hashable, Hashable]:
    """The facts without their bounds on moments, to be compared."""
    return {
        key: value if isinstance(value, Options) else tuple(part.values for part in value)
        for key, value in facts.items()
        if not unchanged or value is not unchanged.get(key)
    }


def _carrying(loop: ir.Stmt, key: Hashable, value: Abstract) -> Abstract:
    if isinstance(value, Options):
        return value
    return Shape(*(envelope(e.values, 0, 0, _Carried(loop, key, n)) for n, e in enumerate(value)))
