"""Follows every draw of a compiled procedure with its exact weight.

A point is where a region stopped: the stop, the state, the live locals and what is drawn or called.
Equal points are one. A call is solved on its own, once for each state and arguments, and then acts
as one draw. With no loop, its mass is pushed forward one stop at a time, and points are dropped
once passed. With a loop, its points form a Markov chain whose absorbing points are its ways to end.
A recursive call whose value is returned as it is carries on in the caller's chain, so a rule that
repeats by calling itself is a cycle like any loop.

Three things are cut short, and their mass ends at a "lost" point: a `while` loop whose points never
stop coming, a recursion deeper than `reach`, and exploding dice whose high totals are told apart.

Hashing a point walks its whole state, so each is hashed once, where it is merged.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import lcm
from operator import attrgetter

from rulewright.codegen.machine import Machine, extend_chain, locate
from rulewright.codegen.regions import RETURN, Point, Stop
from rulewright.errors import LimitError, Refused, RulewrightError
from rulewright.ir.host import Declined, Host
from rulewright.ir.nodes import Call, Procedure
from rulewright.ir.operations.forgetting import Recalled, Thinned
from rulewright.ir.planning.plans import Plan
from rulewright.ir.planning.sorting import Sort
from rulewright.probability.calls import Traces
from rulewright.probability.causes import SAMPLE, add_cause
from rulewright.probability.collector import collector_paused
from rulewright.probability.draws import Draws
from rulewright.probability.ends import (
    FAILED,
    LOST,
    REFUSED,
    RETURN_TAIL,
    TOO_DEEP,
    Ends,
    Reached,
    merged,
    reduced,
)
from rulewright.probability.forgetting import EVERYTHING, Forgetting
from rulewright.probability.ledger import Ledger
from rulewright.probability.loops import PATIENCE, Chain, Frames, Node
from rulewright.probability.orders import orders
from rulewright.probability.tails import Tail, Undecided
from rulewright.rolling import Budget, Weights
from rulewright.rolling.budget import is_over_budget
from rulewright.rolling.weights import entry_bytes, missing, trimmed
from rulewright.values.state import Frozen, Value

_MOST_ERRORS = 1000
#: The clock is read after this many steps, and running a region counts as a few.
_STEPS_BETWEEN_CHECKS, _STEPS_A_REGION = 5_000, 50
#: A loop with more ends than this is stepped into by a loop around it, where its points merge.
_MOST_ENDS = 16
#: A host that allows a remainder above this is given bounds for a large loop.
_FINEST_BOUNDS = Fraction(1, 10**10)
#: The share of the time limit that is spent, once a limit is passed, on finding bounds.
_OVERTIME = 0.05

#: Points and their weights, perhaps with repeats, and the weights' denominator.
_Successors = tuple[Iterable[tuple[Point, int]], int]


__all__ = ["FAILED", "LOST", "REFUSED", "RETURN_TAIL", "TOO_DEEP", "Explorer"]


class Explorer(Host):
    _plan: Plan
    _traces: Traces
    _forgetting: Forgetting | None

    def __init__(self, machine: Machine, budget: Budget, tolerance: Fraction, reach: int) -> None:
        super().__init__(machine.layout, machine.limits)
        self.machine = machine
        self.tolerance = tolerance
        self.reach = reach
        self.ledger = Ledger(budget)
        self._draws = Draws(tolerance, budget, self.ledger)
        #: For a procedure, a state and arguments, its ends: at any depth under None, else by depth.
        self._calls: dict[Hashable, dict[int | None, Ends]] = {}
        self._errors: dict[Hashable, RulewrightError] = {}
        #: Procedures whose loops have been seen not to close.
        self._endless: set[Procedure] = set()
        #: Procedures that have been seen to have many ends.
        self._wide: set[Procedure] = set()
        self._open_chains = 0
        #: The limit that was passed, if the ends are only what had been reached by then.
        self._overrun: LimitError | None = None
        #: Some points of the largest call under way when a limit was passed, and how many it had.
        self._crowd: tuple[list[Point], int] = [], 0
        self._most_steps, self._most_depth = self.limits.steps, self.limits.depth
        self._until_check = _STEPS_BETWEEN_CHECKS

    @property
    def budget(self) -> Budget:
        return self.ledger.budget

    def ends(
        self, procedure: Procedure, state: Frozen, arguments: tuple[Value, ...], depth: int
    ) -> Ends:
        """Every way that one call can end. `depth` counts the recursive calls around it."""
        reached = None
        try:
            with collector_paused():
                ends = self._planned(self.machine.plan(procedure), state, arguments, depth)
            if not (overrun := self._overrun):
                return ends
            if any(end.stop in (RETURN, REFUSED) for end, _ in ends.weights):
                reached = Reached(ends)
        except LimitError as error:
            if not is_over_budget(error):
                raise
            overrun = self._overrun or error
        add_cause(overrun, self._crowd[0], self.layout)
        raise overrun from reached

    def _planned(self, plan: Plan, state: Frozen, arguments: tuple[Value, ...], depth: int) -> Ends:
        """Begins again whenever a rule needs something that was forgotten."""
        kept: set[Hashable] = set()
        while True:
            self._plan, self._traces, self._forgetting = plan, Traces(plan.traceable), None
            if plan.survey and EVERYTHING not in kept:
                self._forgetting = Forgetting(self.machine, plan.survey, kept)
            try:
                return self._ends(plan.root, state, arguments, depth)
            except Recalled as recalled:
                if self._overrun:
                    raise self._overrun from None
                kept.add(recalled.what)
                self._drop_spare()
                self.ledger.points = self.ledger.bytes = 0

    def _drop_spare(self) -> None:
        self._calls.clear()
        self._traces.forget()
        self._draws.forget()
        self.ledger.spare_points = self.ledger.spare_bytes = 0

    def _ends(
        self, procedure: Procedure, state: Frozen, arguments: tuple[Value, ...], depth: int
    ) -> Ends:
        if self.ledger.has_too_much_spare():
            self._drop_spare()
        if state and self._traces.takes(procedure):
            return self._traces.ends(
                procedure, state, arguments, lambda s: self._afresh(procedure, s, arguments, depth)
            )
        by_depth = self._calls.setdefault((procedure, state, arguments), {})
        if known := by_depth.get(None) or by_depth.get(depth):
            return known
        if depth > self.reach:
            return Ends([(TOO_DEEP, 1)], 1)
        known = self._afresh(procedure, state, arguments, depth)
        by_depth[depth if any(end is TOO_DEEP for end, _ in known.weights) else None] = known
        return known

    def _afresh(
        self, procedure: Procedure, state: Frozen, arguments: tuple[Value, ...], depth: int
    ) -> Ends:
        ledger = self.ledger
        held = ledger.points, ledger.bytes
        start, cut = self._enter(procedure, state, arguments), self.machine.regions(procedure)
        sort = self._plan.sorts.get(procedure)
        if start.stop.is_end:
            known = Ends([(start, 1)], 1)
        elif sort and (ordered := self._sorted(sort, state, arguments, depth)):
            known = ordered
        elif start.stop.is_tail and not procedure.recursive:
            # It only hands on its callee's ends, which are distinct already.
            successors, ways = self._successors(start, depth)
            known = Ends(list(successors), ways)
        elif cut.loops or procedure.recursive:
            known = self._as_chain(procedure, start, depth)
            if len(known.weights) > _MOST_ENDS and procedure.footprint.writes:
                self._wide.add(procedure)
        else:
            known = self._forward(start, depth)
        if procedure.recursive and any(end is TOO_DEEP for end, _ in known.weights):
            known = self._trimmed(known)
        ledger.points, ledger.bytes = held
        kept = 1 + len(known.weights)
        ledger.spare_points += kept
        ledger.spare_bytes += kept * (ledger.bytes_each + known.denominator.bit_length() // 7)
        return known

    def _sorted(
        self, sort: Sort, state: Frozen, arguments: tuple[Value, ...], depth: int
    ) -> Ends | None:
        """None unless every key is found without changing anything, and so apart from the rest."""
        items, *others = arguments
        if isinstance(items, Thinned):
            return None
        seen = state if sort.key.footprint.touches_state else ()
        keys, denominator = [], 1
        for item in items:
            weights, ways = self._ends(sort.key, seen, (item, *others), depth)
            found = [
                (end, n) for end, n in weights if end is not LOST and end.stop is not RETURN_TAIL
            ]
            if any(end.stop is not RETURN or end.state != seen for end, _ in found):
                return None
            keys.append({end.payload: weight for end, weight in found})
            denominator *= ways
            self.budget.hold(len(keys), len(found) * entry_bytes(ways))
        ends = [
            (Point(RETURN, state, (), tuple([items[place] for place in order])), weight)
            for order, weight in orders(keys, sort.descending, self.budget).items()
        ]
        lost = denominator - sum(weight for _, weight in ends)
        return merged(ends + [(LOST, lost)] * bool(lost), denominator)

    def _trimmed(self, ends: Ends) -> Ends:
        """Stops following the rarest results, which double with each level of "roll twice"."""
        results = {n: weight for n, (end, weight) in enumerate(ends.weights) if end.stop is RETURN}
        kept = trimmed(Weights(results, ends.denominator), self.tolerance / 2**self.reach).outcomes
        weights = [
            (end, weight)
            for n, (end, weight) in enumerate(ends.weights)
            if n in kept or (n not in results and end is not TOO_DEEP)
        ]
        rest = ends.denominator - sum(weight for _, weight in weights)
        return reduced([*weights, (TOO_DEEP, rest)], ends.denominator)

    def _enter(self, procedure: Procedure, state: Frozen, arguments: tuple[Value, ...]) -> Point:
        return self._run(self.machine.regions(procedure).entry, state, arguments, None)

    def _run(self, stop: Stop, state: Frozen, live: tuple[Value, ...], value: Value) -> Point:
        """Resumes after a stop, as far as the next draw, call or end."""
        self.steps = steps = self._most_steps
        try:
            point = stop.resume(state, self, self._most_depth, live, value)
            while point.stop.kind == "jump":
                point = point.stop.resume(point.state, self, self._most_depth, point.live, None)
        except Refused as refusal:
            point = Point(REFUSED, (), (), refusal.message)
        except (RulewrightError, RecursionError) as error:
            self.budget.check()
            return self._failure(locate(error))
        self._until_check -= steps - self.steps + _STEPS_A_REGION
        if self._until_check < 0:
            self._until_check = _STEPS_BETWEEN_CHECKS
            self.budget.check()
        return point

    def _run_tail(self, stop: Stop, state: Frozen, live: tuple[Value, ...], tail: Tail) -> Point:
        """Where every total in the tail leads, or LOST if they may not all lead to one point."""
        try:
            point = self._run(stop, state, live, tail)
            if point.stop is RETURN and isinstance(value := point.payload, Tail):
                point = Point(RETURN_TAIL, point.state, (), (value.bound, value.direction))
            hash(point)
        except Undecided:
            return LOST
        return LOST if point.stop is FAILED else point

    def _failure(self, error: RulewrightError) -> Point:
        if is_over_budget(error):
            raise error
        # A message may quote the roll, so past a point one error stands for all at its place.
        wording = error.message if len(self._errors) < _MOST_ERRORS else error.code
        return Point(FAILED, (), (), self._errors.setdefault((error.span, wording), error))

    def _successors(self, point: Point, depth: int) -> _Successors:
        stop, state, _, payload = point
        if stop.kind != "call":
            drawn = self._draws.of(stop.kind, *payload)
            lost = missing(drawn)
            if lost and stop.kind == "total" and (whole := self._with_tail(point, drawn)):
                return whole
            return self._after_draw(point, drawn, LOST, lost), drawn.denominator
        callee = stop.call.procedure
        # A procedure that never looks at the state is solved once for all states.
        ends = self._ends(
            callee,
            state if callee.footprint.touches_state else (),
            payload,
            depth + callee.recursive,
        )
        return self._after_call(point, ends), ends.denominator

    def _with_tail(self, point: Point, drawn: Weights[int]) -> _Successors | None:
        """The successors with nothing left out, if all the high totals lead to one point."""
        stop, state, live, (dice, bonus, _) = point
        cap = max(drawn.outcomes) - bonus + 1
        beyond = self._run_tail(stop, state, live, Tail(cap + bonus))
        if beyond is LOST:
            return None
        while cap > 1 and self._run_tail(stop, state, live, Tail(cap // 2 + bonus)) == beyond:
            cap //= 2
        if not (capped := self._draws.capped(dice, cap)):
            return None
        below = {total + bonus: weight for total, weight in capped.outcomes.items() if total < cap}
        drawn = Weights(below, capped.denominator)
        return self._after_draw(point, drawn, beyond, missing(drawn)), drawn.denominator

    def _after_draw(
        self, point: Point, drawn: Weights[Value], last: Point, gathered: int
    ) -> Iterator[tuple[Point, int]]:
        """The weight that `drawn` leaves out is given as `gathered`, and goes to `last`."""
        stop, state, live, _ = point
        run = self._run
        # Neighbouring outcomes often lead to one point, and comparing is cheaper than hashing.
        for value, weight in drawn.outcomes.items():
            target = run(stop, state, live, value)
            if target == last:
                gathered += weight
                continue
            if gathered:
                yield last, gathered
            last, gathered = target, weight
        yield last, gathered

    def _after_call(self, point: Point, ends: Ends) -> Iterator[tuple[Point, int]]:
        stop, state, live, _ = point
        for end, weight in ends.weights:
            yield self._resumed(stop, state, live, end), weight

    def _resumed(self, stop: Stop, state: Frozen, live: tuple[Value, ...], end: Point) -> Point:
        """Goes on from a call that was made in `state`, after one of its ends."""
        call = stop.call
        if end.stop is RETURN or end.stop is RETURN_TAIL:
            after = end.state if call.procedure.footprint.writes and call.mode != "trial" else state
            if stop.is_tail:
                return Point(end.stop, after, (), end.payload)
            if end.stop is RETURN:
                return self._run(stop, after, live, end.payload)
            return self._run_tail(stop, after, live, Tail(*end.payload))
        if end.stop is REFUSED and call.mode != "plain":
            return self._run(stop, state, live, Declined(end.payload))
        if end.stop is FAILED and stop.site:
            extend_chain(end.payload, [stop.site])
        return end

    def _forward(self, start: Point, depth: int) -> Ends:
        # Each weight is in a list of its own, to be added to without hashing again.
        waiting = {start.stop: {start: [1]}}
        try:
            return self._drained(waiting, depth)
        except LimitError:
            for group in waiting.values():
                self._note_crowd(group, len(group))
            raise

    def _note_crowd(self, points: Iterable[Point], count: int) -> None:
        if count > self._crowd[1]:
            self._crowd = list(islice(points, 0, None, 1 + count // SAMPLE)), count

    def _drained(self, waiting: dict[Stop, dict[Point, list[int]]], depth: int) -> Ends:
        ledger = self.ledger
        points_before, bytes_before = ledger.points, ledger.bytes
        ended: dict[Point, list[int]] = {}
        denominator = 1
        while waiting:
            stop = min(waiting, key=attrgetter("rank"))
            batch, unit = waiting[stop], denominator
            for point, (mass,) in batch.items():
                ledger.check()
                successors, ways = self._successors(point, depth)
                if denominator % (unit * ways):
                    growth = lcm(denominator, unit * ways) // denominator
                    denominator *= growth
                    self._scale([ended, *(g for g in waiting.values() if g is not batch)], growth)
                factor = mass * (denominator // (unit * ways))
                weight_bytes = denominator.bit_length() // 7
                for target, weight in successors:
                    merged = ended if target.stop.is_end else waiting.setdefault(target.stop, {})
                    new = [weight * factor if factor > 1 else weight]
                    if (known := merged.setdefault(target, new)) is new:
                        ledger.add(target, point, weight_bytes)
                    else:
                        known[0] += new[0]
            # The batch is passed, and takes its share of the memory with it.
            del waiting[stop]
            left = len(ended) + sum(map(len, waiting.values()))
            share = (ledger.bytes - bytes_before) * left // (ledger.points - points_before)
            ledger.points, ledger.bytes = points_before + left, bytes_before + share
        return reduced([(end, cell[0]) for end, cell in ended.items()], denominator)

    def _scale(self, groups: list[dict[Point, list[int]]], growth: int) -> None:
        for group in groups:
            self.ledger.bytes += len(group) * growth.bit_length() // 7
            self.ledger.check()
            for cell in group.values():
                cell[0] *= growth

    def _as_chain(self, procedure: Procedure, start: Point, depth: int) -> Ends:
        if self._overrun and not self._open_chains:
            return Ends([(LOST, 1)], 1)
        chain = Chain((start, ()), lambda node: self._step(procedure, node, depth), self.ledger)
        self._open_chains += 1
        try:
            return self._solved(procedure, chain)
        except LimitError as error:
            self._note_crowd((point for point, _ in chain.nodes), len(chain.nodes))
            if self._open_chains > 1 or not is_over_budget(error):
                raise
            return self._in_overtime(error, chain)
        finally:
            self._open_chains -= 1

    def _solved(self, procedure: Procedure, chain: Chain) -> Ends:
        may_be_bounded = self.tolerance > _FINEST_BOUNDS and self._open_chains == 1
        if (
            may_be_bounded
            and not chain.closes(PATIENCE)
            and (ends := chain.bounds(3 * self.tolerance))
        ):
            return ends
        limit = None
        if procedure.recursive or self.machine.regions(procedure).unbounded:
            if limit := chain.cut_off(self.tolerance, is_hopeless=procedure in self._endless):
                self._endless.add(procedure)
        else:
            chain.closes()
        return chain.absorbed(limit, self._failure)

    def _in_overtime(self, error: LimitError, chain: Chain) -> Ends:
        """What the outermost loop has reached, with the rest as lost."""
        self._overrun = error.with_traceback(None)
        limits = replace(self.limits, odds_seconds=self.limits.odds_seconds * _OVERTIME)
        self.ledger.budget = self._draws.budget = Budget(limits)
        ends = chain.bounds(self.tolerance, as_they_stand=True)
        # The callers have yet to read their answers off these ends.
        self.ledger.budget = self._draws.budget = Budget(limits)
        assert ends
        return ends

    def _step(
        self, procedure: Procedure, node: Node, depth: int
    ) -> tuple[list[tuple[Node, int]], int]:
        point, frames = node
        stop = point.stop
        if stop.is_tail and procedure.recursive and stop.call.procedure.recursive and not frames:
            entered = self._enter(stop.call.procedure, point.state, point.payload)
            return [(self._settled(entered, ()), 1)], 1
        successors, ways = self._successors(point, depth)
        nodes = [(self._settled(target, frames), weight) for target, weight in successors]
        if self._forgetting and (judges := self._plan.judges.get(procedure)):
            forget = self._forgetting.node
            nodes = [(n if n[0].stop.is_end else forget(n, judges), weight) for n, weight in nodes]
        return nodes, ways

    def _settled(self, point: Point, frames: Frames) -> Node:
        """Steps into wide calls, and out of those that have ended."""
        while True:
            stop, state, live, payload = point
            if stop.is_end and frames:
                (stop, live), frames = frames[-1], frames[:-1]
                point = self._resumed(stop, state, live, point)
            elif stop.kind == "call" and self._is_stepped_into(stop.call):
                frames += ((stop, live),)
                point = self._enter(stop.call.procedure, state, payload)
            else:
                return point, frames

    def _is_stepped_into(self, call: Call) -> bool:
        callee = call.procedure
        if callee not in self._wide or call.mode != "plain" or callee.recursive:
            return False
        return not self.machine.regions(callee).unbounded
