"""Follows every draw of a compiled procedure with its exact weight.

A point is where a region stopped: the stop, the state, the live locals and what is drawn or called.
Equal points are one. A call is solved on its own, once for each state and arguments, and then acts
as one draw. With no loop, its mass is pushed forward one stop at a time, and points are dropped
once passed. With a loop, its points form a Markov chain whose absorbing points are its ways to end.
A recursive call whose value is returned as it is carries on in the caller's chain, so a rule that
repeats by calling itself is a cycle like any loop.

The code that is followed is a `Plan`, which has lost all that the answer does not need. `calls`
shares a call's ends between states, and `forgetting` merges the states of a fight.

Three things are cut short, and their mass ends at a "lost" point: a `while` loop whose points never
stop coming, a recursion deeper than `reach`, and exploding dice whose high totals are told apart.

Each level of a rule's recursion takes six of Python's frames, and there is room for no more.

Hashing a point walks its whole state, so each is hashed once, where it is merged.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import lcm
from operator import attrgetter

from rulewright.codegen.machine import Machine
from rulewright.codegen.regions import RETURN, Point, Stop
from rulewright.errors import LimitError
from rulewright.ir.nodes import Call, Procedure
from rulewright.ir.operations.forgetting import Recalled, Thinned
from rulewright.ir.passes.pools import looks_inside_rolls
from rulewright.ir.planning.plans import Plan
from rulewright.ir.planning.sorting import Sort
from rulewright.probability.calls import Traces
from rulewright.probability.causes import SAMPLE, add_cause
from rulewright.probability.collector import collector_paused
from rulewright.probability.ends import (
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
from rulewright.probability.loops import PATIENCE, Chain, Frames, Node, Step
from rulewright.probability.orders import orders
from rulewright.probability.running import Runner, Successors
from rulewright.rolling import Budget, Weights
from rulewright.rolling.budget import is_over_budget
from rulewright.rolling.weights import entry_bytes, trimmed
from rulewright.values.state import Frozen, Value

#: A loop with more ends than this is stepped into by a loop around it, where its points merge.
_MOST_ENDS = 48
_MOST_REMEMBERED = 30_000
#: A host that allows a remainder above this is given bounds for a large loop.
_FINEST_BOUNDS = Fraction(1, 10**10)
#: The share of the time limit that is spent, once a limit is passed, on finding bounds.
_OVERTIME = 0.05
#: Rounding loses about this many times less than a recursion may.
_FINE = 2**64


class Explorer(Runner):
    _plan: Plan
    _traces: Traces
    _forgetting: Forgetting | None

    def __init__(self, machine: Machine, budget: Budget, tolerance: Fraction, reach: int) -> None:
        super().__init__(machine, budget, tolerance)
        self.reach = reach
        #: For a procedure, a state and arguments, its ends: at any depth under None, else by depth.
        self._calls: dict[Hashable, dict[int | None, Ends]] = {}
        #: Procedures whose loops have been seen not to close.
        self._endless: set[Procedure] = set()
        #: Procedures that have been seen to have many ends.
        self._wide: set[Procedure] = set()
        self._open_chains = 0
        #: The limit that was passed, if the ends are only what had been reached by then.
        self._overrun: LimitError | None = None
        #: Some points of the largest call under way when a limit was passed, and how many it had.
        self._crowd: tuple[list[Point], int] = [], 0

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
        self._wide.update(plan.rounds)
        self._draws.needs_terms |= looks_inside_rolls(plan.root)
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
        denominator = ends.denominator
        # Their digits double too, so long weights are rounded down.
        if denominator > (fine := _FINE * self.tolerance.denominator << self.reach) ** 8:
            rounded = [(end, weight * fine // denominator) for end, weight in weights]
            weights, denominator = [(end, weight) for end, weight in rounded if weight], fine
        rest = denominator - sum(weight for _, weight in weights)
        return reduced([*weights, (TOO_DEEP, rest)], denominator)

    def _successors(self, point: Point, depth: int) -> Successors:
        stop, state, live, _ = point
        if stop.kind != "call":
            return self._drawn(point)
        weights, ways = self._called(point, depth)
        return ((self._resumed(stop, state, live, end), weight) for end, weight in weights), ways

    def _called(self, point: Point, depth: int) -> Ends:
        callee = point.stop.call.procedure
        # A procedure that never looks at the state is solved once for all states.
        state = point.state if point.stop.lends_state else ()
        return self._ends(callee, state, point.payload, depth + callee.recursive)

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
        chain = Chain((start, ()), self._stepper(procedure, depth), self.ledger)
        self._open_chains += 1
        try:
            if bounds := self._bounds(chain):
                return bounds
            may_not_close = procedure.recursive or self.machine.regions(procedure).unbounded
            tolerance = self.tolerance if may_not_close else None
            for number in chain.breadth_first(tolerance, is_hopeless=procedure in self._endless):
                chain.expand(number)
            if chain.limit:
                self._endless.add(procedure)
            return chain.absorbed(self._failure)
        except LimitError as error:
            self._note_crowd((point for point, _ in chain.nodes), len(chain.nodes))
            if self._open_chains > 1 or not is_over_budget(error):
                raise
            return self._in_overtime(error, chain)
        finally:
            self._open_chains -= 1

    def _bounds(self, chain: Chain) -> Ends | None:
        """For a large outermost loop, where the host allows a remainder."""
        if self.tolerance <= _FINEST_BOUNDS or self._open_chains > 1 or chain.closes(PATIENCE):
            return None
        # The tolerance is a quarter of the host's, and the calls in the loop lose far less.
        return chain.bounds(3 * self.tolerance)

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

    def _stepper(self, procedure: Procedure, depth: int) -> Step:
        forgetting, judges = self._forgetting, self._plan.judges.get(procedure)
        #: Where each end of a call has led. Many states come to the same end.
        after: dict[Hashable, dict[Point, int]] = {}
        remembered = 0

        def settled(point: Point, frames: Frames) -> Node:
            node = self._settled(procedure, point, frames)
            if forgetting and judges and not node[0].stop.is_end:
                return forgetting.node(node, judges)
            return node

        def step(node: Node, number: Callable[[Node], int]) -> tuple[list[tuple[int, int]], int]:
            nonlocal remembered
            point, frames = node
            stop, state, live, payload = point
            if stop.kind != "call":
                successors, ways = self._drawn(point)
                return [(number(settled(to, frames)), weight) for to, weight in successors], ways
            callee = stop.call.procedure
            if stop.is_tail and procedure.recursive and callee.recursive and not frames:
                return [(number(settled(self._enter(callee, state, payload), ())), 1)], 1
            # The callee has turned out wide since this node was found.
            if self._steps_into(procedure, stop.call):
                return [(number(settled(point, frames)), 1)], 1
            if remembered > _MOST_REMEMBERED:
                after.clear()
                remembered = 0
            weights, ways = self._called(point, depth)
            # An end holds the whole state, unless the caller goes on from its own.
            is_whole = stop.takes_state and stop.call.mode == "plain"
            known, onward = after.setdefault((stop, live, frames), {}) if is_whole else {}, []
            for end, weight in weights:
                if (found := known.get(end)) is None:
                    found = number(settled(self._resumed(stop, state, live, end), frames))
                    known[end] = found
                    remembered += is_whole
                onward.append((found, weight))
            return onward, ways

        return step

    def _settled(self, procedure: Procedure, point: Point, frames: Frames) -> Node:
        """Steps into wide calls, and out of those that have ended."""
        # A loop that makes the same call again with no draw between may be doing so for ever.
        entered = []
        while True:
            stop, state, live, payload = point
            if stop.is_end and frames:
                (stop, live), frames = frames[-1], frames[:-1]
                point = self._resumed(stop, state, live, point)
            elif (
                stop.kind == "call"
                and self._steps_into(procedure, stop.call)
                and stop not in entered
            ):
                entered.append(stop)
                frames += ((stop, live),)
                point = self._enter(stop.call.procedure, state, payload)
            else:
                return point, frames

    def _steps_into(self, procedure: Procedure, call: Call) -> bool:
        callee = call.procedure
        if callee not in self._wide or call.mode != "plain" or callee.recursive:
            return False
        if not self.machine.regions(callee).unbounded:
            return True
        # Only a fight's own loop forgets the fallen, and only a `while` loop is ever cut short.
        return procedure in self._plan.judges and callee not in self._endless
