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
from fractions import Fraction
from math import gcd, lcm
from operator import attrgetter
from typing import NamedTuple

from rulewright.codegen.machine import Machine, extend_chain, locate
from rulewright.codegen.regions import RETURN, Point, Stop
from rulewright.errors import Refused, RulewrightError
from rulewright.ir.host import Declined, Host
from rulewright.ir.nodes import Procedure
from rulewright.probability import chains
from rulewright.probability.draws import Draws
from rulewright.probability.ledger import Ledger
from rulewright.probability.tails import Tail, Undecided
from rulewright.rolling import Budget, Weights
from rulewright.rolling.budget import is_over_budget
from rulewright.rolling.weights import missing, trimmed
from rulewright.values.state import Frozen, Value

#: Their payloads are the reason and the error.
REFUSED, FAILED = Stop("refused"), Stop("failed")
LOST = Point(Stop("lost"), (), (), None)
#: Lost because a recursion was not followed further.
TOO_DEEP = Point(Stop("lost"), (), (), None)
#: Returns a `Tail`, whose fields are the payload. The caller may yet be able to decide it.
RETURN_TAIL = Stop("return")

#: A loop is explored this far in the hope that it closes, however little mass is left in it.
_PATIENCE = 2048
#: One that comes back to a point is counting no rounds, so there is more hope for it.
_PATIENCE_WITH_CYCLES = 16_384
_FIRST_LOOK = 32
_MOST_ERRORS = 1000
#: The clock is read after this many steps, and running a region counts as a few.
_STEPS_BETWEEN_CHECKS, _STEPS_A_REGION = 5_000, 50
_BYTES_A_STATE, _BYTES_AN_EDGE = 200, 50


class Ends(NamedTuple):
    """The ways that a call can end, each once."""

    weights: list[tuple[Point, int]]
    denominator: int


#: Points and their weights, perhaps with repeats, and the weights' denominator.
_Successors = tuple[Iterable[tuple[Point, int]], int]


class Explorer(Host):
    def __init__(self, machine: Machine, budget: Budget, tolerance: Fraction, reach: int) -> None:
        super().__init__(machine.layout, machine.limits)
        self.machine = machine
        self.budget = budget
        self.tolerance = tolerance
        self.reach = reach
        self.ledger = Ledger(budget)
        self._draws = Draws(tolerance, budget, self.ledger)
        #: For a procedure, a state and arguments, its ends: at any depth under None, else by depth.
        self._calls: dict[Hashable, dict[int | None, Ends]] = {}
        self._errors: dict[Hashable, RulewrightError] = {}
        #: Procedures whose loops have been seen not to close.
        self._endless: set[Procedure] = set()
        self._most_steps, self._most_depth = self.limits.steps, self.limits.depth
        self._until_check = _STEPS_BETWEEN_CHECKS

    def ends(
        self, procedure: Procedure, state: Frozen, arguments: tuple[Value, ...], depth: int
    ) -> Ends:
        """Every way that one call can end. `depth` counts the recursive calls around it."""
        ledger = self.ledger
        if ledger.has_too_much_spare():
            self._calls.clear()
            self._draws.forget()
            ledger.spare_points = ledger.spare_bytes = 0
        by_depth = self._calls.setdefault((procedure, state, arguments), {})
        if known := by_depth.get(None) or by_depth.get(depth):
            return known
        if depth > self.reach:
            return Ends([(TOO_DEEP, 1)], 1)
        held = ledger.points, ledger.bytes
        start, cut = self._enter(procedure, state, arguments), self.machine.regions(procedure)
        if start.stop.is_end:
            known = Ends([(start, 1)], 1)
        elif start.stop.is_tail and not procedure.recursive:
            # It only hands on its callee's ends, which are distinct already.
            successors, ways = self._successors(start, depth)
            known = Ends(list(successors), ways)
        elif cut.loops or procedure.recursive:
            known = self._as_chain(procedure, start, depth)
        else:
            known = self._forward(start, depth)
        is_cut_short = any(end is TOO_DEEP for end, _ in known.weights)
        if is_cut_short and procedure.recursive:
            known = self._trimmed(known)
        by_depth[depth if is_cut_short else None] = known
        ledger.points, ledger.bytes = held
        kept = 1 + len(known.weights)
        ledger.spare_points += kept
        ledger.spare_bytes += kept * (ledger.bytes_each + known.denominator.bit_length() // 7)
        return known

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
        return self._reduced([*weights, (TOO_DEEP, rest)], ends.denominator)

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
        ends = self.ends(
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
        changes = stop.call.procedure.footprint.writes and stop.call.mode != "trial"
        for end, weight in ends.weights:
            if end.stop is RETURN or end.stop is RETURN_TAIL:
                after = end.state if changes else state
                if stop.is_tail:
                    end = Point(end.stop, after, (), end.payload)
                elif end.stop is RETURN:
                    end = self._run(stop, after, live, end.payload)
                else:
                    end = self._run_tail(stop, after, live, Tail(*end.payload))
            elif end.stop is REFUSED and stop.call.mode != "plain":
                end = self._run(stop, state, live, Declined(end.payload))
            elif end.stop is FAILED and stop.site:
                extend_chain(end.payload, [stop.site])
            yield end, weight

    def _forward(self, start: Point, depth: int) -> Ends:
        ledger = self.ledger
        points_before, bytes_before = ledger.points, ledger.bytes
        # Each weight is in a list of its own, to be added to without hashing again.
        ended: dict[Point, list[int]] = {}
        waiting = {start.stop: {start: [1]}}
        denominator = 1
        while waiting:
            batch, unit = waiting.pop(min(waiting, key=attrgetter("rank"))), denominator
            for point, (mass,) in batch.items():
                ledger.check()
                successors, ways = self._successors(point, depth)
                if denominator % (unit * ways):
                    growth = lcm(denominator, unit * ways) // denominator
                    denominator *= growth
                    self._scale([ended, *waiting.values()], growth)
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
            left = len(ended) + sum(map(len, waiting.values()))
            share = (ledger.bytes - bytes_before) * left // (ledger.points - points_before)
            ledger.points, ledger.bytes = points_before + left, bytes_before + share
        return self._reduced([(end, cell[0]) for end, cell in ended.items()], denominator)

    def _scale(self, groups: list[dict[Point, list[int]]], growth: int) -> None:
        for group in groups:
            self.ledger.bytes += len(group) * growth.bit_length() // 7
            self.ledger.check()
            for cell in group.values():
                cell[0] *= growth

    def _reduced(self, weights: list[tuple[Point, int]], denominator: int) -> Ends:
        common = denominator
        for _, weight in weights:
            if (common := gcd(common, weight)) == 1:
                return Ends(weights, denominator)
        return Ends([(end, weight // common) for end, weight in weights], denominator // common)

    def _as_chain(self, procedure: Procedure, start: Point, depth: int) -> Ends:
        ledger = self.ledger
        points, numbers = [start], {start: 0}
        edges: chains.Edges = {}
        may_not_close = procedure.recursive or self.machine.regions(procedure).unbounded
        next_look = _FIRST_LOOK if procedure in self._endless else _PATIENCE
        limit = None
        for number, point in enumerate(points):
            if may_not_close and number == next_look:
                is_hopeless = limit or procedure in self._endless
                if not (limit := limit or self._enough(edges, points, number)):
                    next_look += next_look // 2
                elif not is_hopeless and chains.has_cycle(edges, number, self.budget):
                    next_look = max(_PATIENCE_WITH_CYCLES, 3 * number)
                else:
                    self._endless.add(procedure)
                    return self._absorbed(edges, points, limit)
            stop = point.stop
            if stop.is_end:
                continue
            ledger.check()
            successors: Iterable[tuple[Point, int]]
            if stop.is_tail and procedure.recursive and stop.call.procedure.recursive:
                successors, ways = (
                    [(self._enter(stop.call.procedure, point.state, point.payload), 1)],
                    1,
                )
            else:
                successors, ways = self._successors(point, depth)
            onward: dict[int, int] = {}
            for target, weight in successors:
                found = numbers.setdefault(target, len(points))
                if found == len(points):
                    points.append(target)
                    ledger.add(target, point)
                onward[found] = onward[found] + weight if found in onward else weight
            edges[number] = Weights(onward, ways)
            ledger.bytes += _BYTES_A_STATE + len(onward) * (_BYTES_AN_EDGE + ways.bit_length() // 7)
        return self._absorbed(edges, points, len(points))

    def _enough(self, edges: chains.Edges, points: list[Point], limit: int) -> int | None:
        """The fewest points, by halving, past which no more than the tolerance goes."""
        enough = None
        while limit >= _FIRST_LOOK:
            reached = chains.approximate_absorption(edges, limit, self.budget)
            beyond = sum(mass for n, mass in reached.items() if not points[n].stop.is_end)
            if beyond > self.tolerance:
                break
            enough, limit = limit, limit // 2
        return enough

    def _absorbed(self, edges: chains.Edges, points: list[Point], limit: int) -> Ends:
        absorbed, trapped = chains.absorption_probabilities(edges, limit, self.budget)
        reached = [(points[n] if points[n].stop.is_end else LOST, p) for n, p in absorbed.items()]
        for number, chance in trapped.items():
            hint = "Give it a way out, such as a limit on the rounds."
            site = points[number].stop.site
            error = RulewrightError("this never ends", hint, site and site.span, code="endless")
            reached.append((self._failure(error), chance))
        denominator = 1
        for below in {below for _, (_, below) in reached}:
            denominator = lcm(denominator, below)
            self.budget.hold(len(reached), denominator.bit_length() // 7)
        weights: dict[Point, int] = {}
        for end, (above, below) in reached:
            self.budget.check()
            weights[end] = weights.get(end, 0) + above * (denominator // below)
        return self._reduced(list(weights.items()), denominator)
