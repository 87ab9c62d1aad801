"""Runs the regions of compiled code, from one point to the next."""

from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction

from rulewright.codegen.machine import Machine, extend_chain, locate
from rulewright.codegen.regions import RETURN, Point, Stop
from rulewright.errors import Refused, RulewrightError
from rulewright.ir.host import Declined, Host
from rulewright.ir.nodes import Procedure
from rulewright.probability.draws import Draws
from rulewright.probability.ends import (
    FAILED,
    LOST,
    REFUSED,
    RETURN_TAIL,
)
from rulewright.probability.ledger import Ledger
from rulewright.probability.tails import Tail, Undecided
from rulewright.rolling import Budget, Weights
from rulewright.rolling.budget import is_over_budget
from rulewright.rolling.weights import missing
from rulewright.values.state import Frozen, Value

_MOST_ERRORS = 1000
#: The clock is read after this many steps, and running a region counts as a few.
_STEPS_BETWEEN_CHECKS, _STEPS_A_REGION = 5_000, 50

#: Points and their weights, perhaps with repeats, and the weights' denominator.
Successors = tuple[Iterable[tuple[Point, int]], int]


class Runner(Host):
    def __init__(self, machine: Machine, budget: Budget, tolerance: Fraction) -> None:
        super().__init__(machine.layout, machine.limits)
        self.machine = machine
        self.tolerance = tolerance
        self.ledger = Ledger(budget)
        self._draws = Draws(tolerance, budget, self.ledger)
        self._errors: dict[Hashable, RulewrightError] = {}
        self._most_steps, self._most_depth = self.limits.steps, self.limits.depth
        self._until_check = _STEPS_BETWEEN_CHECKS

    @property
    def budget(self) -> Budget:
        return self.ledger.budget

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

    def _drawn(self, point: Point) -> Successors:
        stop, _, _, payload = point
        drawn = self._draws.of(stop.kind, *payload)
        lost = missing(drawn)
        if lost and stop.kind == "total" and (whole := self._with_tail(point, drawn)):
            return whole
        return self._after_draw(point, drawn, LOST, lost), drawn.denominator

    def _with_tail(self, point: Point, drawn: Weights[int]) -> Successors | None:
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

    def _resumed(self, stop: Stop, state: Frozen, live: tuple[Value, ...], end: Point) -> Point:
        """Goes on from a call that was made in `state`, after one of its ends."""
        call = stop.call
        if end.stop is RETURN or end.stop is RETURN_TAIL:
            after = end.state if stop.takes_state else state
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
