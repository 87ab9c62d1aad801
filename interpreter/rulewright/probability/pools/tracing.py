"""Runs the code after a draw on symbols, taking both sides of every branch that depends on them."""

from collections.abc import Callable
from typing import assert_never

from rulewright.checker.types import BOOL, INT, ROLL, ListOf
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Procedure, Var
from rulewright.ir.operations.lists import finished
from rulewright.ir.passes.pools import Stretch, assigned, reads_decks
from rulewright.ir.signatures import Part
from rulewright.ir.types import DraftOf
from rulewright.probability.pools.evaluating import Drawn, Evaluator, Exit, Frame, Locals, TooLong
from rulewright.probability.pools.lists import Bag, Partly, Row, as_row, is_single
from rulewright.probability.pools.operations import need
from rulewright.probability.pools.parts import split
from rulewright.probability.pools.sources import MOST_FACES, Rest, Source, Throw, Urn, single
from rulewright.probability.pools.terms import Linear, Term, Unfollowed, Unknown, is_known, total
from rulewright.rolling import Weights
from rulewright.rolling.weights import missing
from rulewright.syntax.tree import walk
from rulewright.values.state import Value

_MOST_PASSES, _MOST_WHILE_PASSES = 2_000, 100
_DEEPEST_CALL = 12


class Unfinished(Exception):
    """A call's draws could be followed only in part."""

    def __init__(self, call: ir.Call) -> None:
        self.call = call


class Tracer(Evaluator):
    def trace(self, stretch: Stretch, inputs: Locals, needs_terms: bool) -> list[Drawn]:
        """Gives the draws that are made together, in their order."""
        for local, value in inputs.items():
            is_draft = isinstance(local.type, DraftOf) and is_known(value)
            self._top.locals[local] = finished(value) if is_draft else value
        #: How many of the loops around this place go through a list that was drawn.
        self._reading = 0
        self._escapes = stretch.escapes
        self._needs_terms = needs_terms
        if self._block(stretch.body):
            self._leave()
        return self._drawn

    def _leave(self, *values: Value) -> None:
        """Control leaves the stretch. Later draws can still be joined, as they will go unused."""
        was_closed, known = self.is_closed, self._frame.locals
        self.effect(*(values or [known[local] for local in self._escapes if local in known]))
        self.observe(*self._piles.values() if self._keeps_decks else ())
        self.is_closed = was_closed

    def _block(self, body: Body) -> bool:
        """Whether control may come out at its end."""
        return all(map(self._statement, body))

    def _statement(self, node: ir.Stmt) -> bool:
        frame = self._frame
        match node:
            case ir.Assign():
                frame.locals[node.target] = self._value(node.value)
            case ir.Store():
                self.effect(self._value(node.entity), self._value(node.value))
                self._stored.add(node.slot.place)
                if node.slot.part is Part.DECKS:
                    self._written |= Part.DECKS
            case ir.Do():
                self._value(node.value)
            case ir.If():
                return self._branch(
                    self.test(self._value(node.condition)), node.then, node.otherwise
                )
            case ir.Loop() | ir.ForEach():
                return self._loop(node)
            case ir.Return() if frame is self._top:
                self._leave(self._value(node.value))
                return False
            case ir.Return() | ir.Break() | ir.Continue():
                is_return = isinstance(node, ir.Return)
                if not is_return and type(node) not in frame.exits:
                    self._leave()
                    return False
                value = (
                    self._value(node.value) if isinstance(node, ir.Return) else dict(frame.locals)
                )
                frame.exits[type(node)].append(Exit(frame.guard, frame.doubt, value))
                return False
            case ir.Draw():
                if node.ahead is ir.NONE:
                    frame.locals[node.target] = self._draw(node)
            case ir.Call():
                frame.locals[node.target] = self._call(node)
            case ir.Charge() | ir.Note():
                pass
            case ir.Ask() | ir.Face() | ir.Goto():
                raise TooLong
            case _:
                assert_never(node)
        return True

    def _branch(self, test: Value, then: Body, otherwise: Body) -> bool:
        if is_known(test):
            return self._block(then if test else otherwise)
        frame, ends = self._frame, []
        if self._reading:
            need(test)
        start = Exit(frame.guard, frame.doubt, frame.locals)
        is_whole = True
        for holds, body in ((test, then), (self._opposite(test), otherwise)):
            frame.locals = dict(start.value)
            with self._under(holds):
                guard, doubt = frame.guard, frame.doubt
                if guard is not False and self._block(body):
                    ends.append(Exit(frame.guard, frame.doubt, frame.locals))
                is_whole &= bool(ends) and ends[-1].value is frame.locals
                is_whole &= frame.guard is guard and frame.doubt is doubt
        if not is_whole:
            return self._join(ends)
        frame.locals = self._either(test, ends[0].value, ends[1].value)
        return True

    def _either(self, test: Value, then: Locals, otherwise: Locals) -> Locals:
        return {v: self.merged(test, then[v], otherwise[v]) for v in then if v in otherwise}

    def _gathered(self, exits: list[Exit], merge: Callable[..., Value]) -> Exit:
        """Several ways to one place, as one."""
        guard, doubt, value = exits[-1]
        for other in exits[-2::-1]:
            guard = self.terms.any_of(other.guard, guard)
            self._go(guard, doubt)
            if doubt or other.doubt:
                doubt = self.observe(doubt, other.doubt, other.guard)
            value = merge(doubt or other.guard, other.value, value)
        return Exit(guard, doubt, value)

    def _join(self, exits: list[Exit]) -> bool:
        if exits:
            guard, doubt, self._frame.locals = self._gathered(exits, self._either)
            self._go(guard, doubt)
        return bool(exits)

    def _pass(self, body: Body) -> bool:
        """One pass of a loop. Gives whether there may be another."""
        frame = self._frame
        again = frame.exits[ir.Continue] = []
        if self._block(body):
            again.append(Exit(frame.guard, frame.doubt, frame.locals))
        return self._join(again)

    def _loop(self, node: ir.Loop | ir.ForEach) -> bool:
        frame = self._frame
        values = self._value(node.values) if isinstance(node, ir.ForEach) else None
        is_pending = self._is_pending
        self._forks += is_pending
        outer, frame.exits = frame.exits, frame.exits | {ir.Break: []}
        before = set(frame.locals)
        guard, doubt, returns = frame.guard, frame.doubt, len(outer.get(ir.Return, ()))
        self._looping += 1
        self._listed = len(self._drawn)
        if isinstance(node, ir.ForEach):
            is_drawn = isinstance(values, Bag | Row)
            self._reading += is_drawn
            goes_on = self._for(node, self._shortened(values))
            self._reading -= is_drawn
        else:
            passes, goes_on = _MOST_WHILE_PASSES if self._is_brief else 0, True
            while (
                goes_on
                and frame.guard is guard
                and frame.doubt is doubt
                and passes < _MOST_WHILE_PASSES
            ):
                goes_on, passes = self._pass(node.body), passes + 1
            if goes_on:
                frame.locals = {v: frame.locals[v] for v in frame.locals if v in before}
                self._blindly(node, Unknown())
            goes_on = False
        self._looping -= 1
        self._forks -= is_pending
        ends, frame.exits = frame.exits[ir.Break], outer
        is_left = self._join(ends + [Exit(frame.guard, frame.doubt, frame.locals)] * goes_on)
        if is_left and frame is not self._top and returns == len(outer[ir.Return]):
            self._go(guard, doubt)
        return is_left

    def _for(self, node: ir.ForEach, values: Value) -> bool:
        if isinstance(values, Bag) and (
            self._listed_again(node, values) or self._added_up(node, values)
        ):
            return True
        try:
            row = self.lists.spelt_out(values) if isinstance(values, Bag) else as_row(values)
        except Unfollowed:
            row = None
        if row is None or len(row.items) > _MOST_PASSES:
            self._need_for_draws(values)
            return self._blindly(node, self.observe(values))
        for item, there in zip(row.items, row.tests, strict=True):
            self._frame.locals[node.target] = item
            skip = ir.If(node.span, test := Var(BOOL), node.body, ())
            self._frame.locals[test] = there
            if not self._pass(node.body if there is True else (skip,)):
                return False
            self._frame.locals.pop(test, None)
        return True

    def _listed_again(self, node: ir.ForEach, bag: Bag) -> bool:
        """Follows a `where` or a list `for` that was lowered to a loop, if this is one."""
        frame, footprint = self._frame, ir.footprint(node.body)
        before = frame.locals
        changed = [local for local in assigned(node.body) if local in before]
        if len(changed) != 1 or footprint.draws or footprint.writes:
            return False
        if not isinstance((draft := changed[0]).type, DraftOf) or before[draft] != ():
            return False
        items, tests = [], []
        for face, count in bag.counts.items():
            frame.locals = before | {node.target: face}
            with self._under(self.terms.truth(count)):
                self._pass(node.body)
            made, frame.locals = frame.locals[draft], before
            need(made)
            if isinstance(made, Unknown) or not is_known(*(row := as_row(made)).items):
                return False
            items.append(row.items[0] if row.items else face)
            tests.append(row.tests[0] if row.items else False)
        before[draft] = self.lists.mapped(bag, items, tests)
        return True

    def _added_up(self, node: ir.ForEach, bag: Bag) -> bool:
        """Follows a loop in which each item only adds to some numbers, if this is one."""
        frame, footprint = self._frame, ir.footprint(node.body)
        jumps = any(isinstance(n, ir.Break | ir.Return) for n in walk(*node.body))
        if jumps or footprint.draws or footprint.writes:
            return False
        before, changed = frame.locals, assigned(node.body)
        sums = {v: Linear({Term(None, (), 0): 1}, 0) for v in changed if v in before}
        if any(local.type is not INT for local in sums):
            return False
        saved, self.observed = (self.observed, self.is_closed, frame.guard, frame.doubt), {}
        gains: dict[Var, list[Value]] = {local: [] for local in sums}
        for face, count in bag.counts.items():
            frame.locals = before | sums | {node.target: face}
            with self._under(self.terms.truth(count)):
                self._pass(node.body)
            for local, start in sums.items():
                need(value := frame.locals[local])
                gains[local].append(
                    total((value, start), (1, -1)) if type(value) is Linear else None
                )
        is_sum = not self.observed and all(type(n) is int for ns in gains.values() for n in ns)
        (self.observed, self.is_closed, *place), frame.locals = saved, before
        self._go(*place)
        for local in sums if is_sum else ():
            gain, start = total(bag.counts.values(), gains[local]), before[local]
            before[local] = total((start, gain)) if is_single(start) else self.observe(start, gain)
        return is_sum

    def _blindly(self, node: ir.Loop | ir.ForEach, cause: Unknown) -> bool:
        """Any number of passes, with nothing known of what they change."""
        frame, changed = self._frame, assigned((node,))
        guard, footprint = frame.guard, ir.footprint(node.body)
        # The others are set in each pass before they are read.
        carried = [local for local in changed if local in frame.locals]
        unknown = self.effect(cause, frame.doubt, *(frame.locals[local] for local in carried))
        if footprint.writes & Part.DECKS:
            self.effect(*self._piles.values())
        self._written |= footprint.writes
        start = frame.locals | dict.fromkeys(changed, unknown)
        frame.locals = dict(start)
        with self._under(unknown):
            if self._pass(node.body):
                self.effect(*(frame.locals[local] for local in carried))
        frame.locals = start
        self._go(guard, unknown)
        return True

    def _may_draw(self, *given: Value) -> bool:
        """Whether a draw here is the next one on every path that has not left the stretch."""
        if not self.is_closed:
            if not self._drawn or self._looping or self._depth:
                need(self._frame.doubt)
            need(*given)
        if self._forks or self._is_pending or not is_known(*given):
            self.is_closed = True
        return not self.is_closed

    @property
    def _is_pending(self) -> bool:
        """Whether some path may have jumped past this place, to go on elsewhere in the stretch."""
        return bool(self._frame.doubt) or any(self._frame.exits.values())

    def _miss(self, *given: Value) -> Unknown:
        self.is_closed, self._missed = True, self._missed + 1
        return self.effect(*given)

    def _single(self, die: Weights[Value] | None) -> Source | None:
        """A lone total with no end is left to the solver, which may do without a remainder."""
        if not die or len(die.outcomes) > MOST_FACES or (missing(die) and not self._looping):
            return None
        self._drawn.append(source := single(die))
        return source

    def _draw(self, node: ir.Draw) -> Value:
        source, detail = self._value(node.source), self._value(node.detail)
        if node.how == "answer":
            return self._miss(source, detail)
        if isinstance(source, Rest) and self._may_draw():
            urn = source.urn
            is_current = source.drawn == len(urn.drawn) < urn.copies.denominator
            if is_current and (card := self._single(urn.copies)):
                card.urn, self._picked = urn, (source, card)
                urn.drawn.append(card)
                return card.value
        elif not self._may_draw(source, detail):
            pass
        elif node.how == "roll" and self._needs_terms:
            throws, roll = split(source, detail)
            self._drawn += throws
            return roll
        elif node.how == "roll":
            self._drawn.append(throw := Throw(source, detail))
            return throw
        elif node.how == "total":
            if drawn := self._single(self._world.totals(source, detail)):
                return drawn.value
        elif source and not source[MOST_FACES:] and (card := self._single(Urn(source).copies)):
            self._picked = source, card
            return card.value
        return self._miss(source, detail)

    def _call(self, node: ir.Call) -> Value:
        callee, given = node.procedure, list(map(self._value, node.arguments))
        footprint = callee.footprint
        is_plain = node.mode == "plain" and not callee.recursive and self._depth < _DEEPEST_CALL
        reads_lists = any(isinstance(value, Bag | Row | Throw | Partly) for value in given)
        is_open = node not in self._shut and not self._world.is_sort(callee)
        if footprint.draws and is_plain and is_open and self._may_draw():
            gives_list = callee.returns is ROLL or isinstance(callee.returns, ListOf)
            if gives_list or reads_lists or footprint.touches_state:
                if gives_list or reads_lists or self._looping:
                    self._drawn.append(None)
                    missed = self._missed
                    value = self._enter(callee, given)
                    if self._missed > missed:
                        raise Unfinished(node)
                    return value
            elif self._may_draw(*given) and (
                drawn := self._single(self._world.results(callee, given))
            ):
                return drawn.value
        is_light = not (footprint.draws or footprint.writes or self._is_brief)
        if is_plain and (reads_lists or is_light) and (not footprint.draws or reads_lists):
            if footprint.draws:
                self._miss()
            return self._enter(callee, given)
        if self._piles and reads_decks((node,)):
            self.effect(*self._piles.values())
        self._written |= footprint.writes
        return self._miss(*given) if footprint.draws else self.effect(*given)

    def _enter(self, callee: Procedure, given: list[Value]) -> Value:
        caller, is_pending = self._frame, self._is_pending
        self._forks += is_pending
        frame = self._frame = Frame(dict(zip(callee.parameters, given, strict=True)), self.guard)
        returns = frame.exits[ir.Return] = []
        self._depth += 1
        if self._block(self._world.body(callee)):
            returns.append(Exit(frame.guard, frame.doubt, None))
        value = self._gathered(returns, self.merged).value if returns else Unknown()
        self._depth -= 1
        self._forks -= is_pending
        self._frame = caller
        self._go(caller.guard, caller.doubt)
        return value
