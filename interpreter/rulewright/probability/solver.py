"""Follows every draw of a compiled procedure with its exact weight.

A point is where a region stopped: the stop, the state, the live locals and what is drawn or called.
Equal points are one, so the points of one call form a Markov chain whose absorbing points are its
ways to end. A call is solved as a chain of its own, once for each state and arguments, and then
acts as one draw. A call whose value is returned as it is carries on in the caller's chain, so a
rule that repeats by calling itself is a cycle like any loop.

Only two things are cut short, and their mass ends at a "lost" point: a `while` loop whose points
never stop coming, and a recursion deeper than `reach`. `solve` tightens both, and the dice, until
the lost mass is within the tolerance.
"""

from collections.abc import Hashable
from fractions import Fraction
from math import lcm
from typing import Any

from rulewright.compiler.emitting import Site
from rulewright.compiler.host import Declined, Host
from rulewright.compiler.ir import Procedure
from rulewright.compiler.layout import Row, State
from rulewright.compiler.machine import Machine, extend_chain, locate
from rulewright.compiler.regions import RETURN, Point, Stop
from rulewright.errors import LimitError, Refused, RulewrightError
from rulewright.probability import chains
from rulewright.probability.draws import Draws
from rulewright.rolling import Budget, Weights

TOLERANCE = Fraction(1, 10**12)

#: Their payloads are the reason and the error.
REFUSED, FAILED = Stop("refused"), Stop("failed")
LOST: Point = (Stop("lost"), None, (), None)
#: Lost because a recursion was not followed further.
_TOO_DEEP: Point = (Stop("lost"), None, (), None)
_ENDS = frozenset({"return", "refused", "failed", "lost"})

#: A loop is explored this far in the hope that it closes, however little mass is left in it.
_PATIENCE = 2048
_FIRST_LOOK = 32
_FIRST_REACH = 16


class Solver(Host):
    def __init__(self, machine: Machine, budget: Budget, tolerance: Fraction, reach: int) -> None:
        super().__init__(machine.layout, machine.limits)
        self.machine = machine
        self.budget = budget
        self.tolerance = tolerance
        self.reach = reach
        self._draws = Draws(tolerance, budget)
        self._calls: dict[Hashable, Weights[Point]] = {}
        self._errors: dict[Hashable, RulewrightError] = {}
        #: Procedures whose loops have been seen not to close.
        self._endless: set[Procedure] = set()
        self._held = 0

    def measure(
        self, procedure: Procedure, state: State, arguments: tuple[Any, ...], is_chance: bool
    ) -> Fraction:
        return measure(self.machine, procedure, state, arguments, is_chance, self.budget)

    def ends(
        self, procedure: Procedure, state: tuple[Row, ...], arguments: tuple[Any, ...], depth: int
    ) -> Weights[Point]:
        """Every way that one call can end. `depth` counts the recursive calls around it."""
        key = (procedure, state, arguments)
        known = self._calls.get(key) or self._calls.get((*key, depth))
        if known:
            return known
        if depth > self.reach:
            return Weights({_TOO_DEEP: 1}, 1)
        known = self._explore(procedure, self._enter(procedure, state, arguments), depth)
        self._calls[(*key, depth) if _TOO_DEEP in known.outcomes else key] = known
        self._held += len(known.outcomes)
        return known

    def _enter(self, procedure: Procedure, state: Any, arguments: tuple[Any, ...]) -> Point:
        return self._run(self.machine.regions(procedure).entry, state, arguments)

    def _run(self, stop: Stop, state: Any, values: tuple[Any, ...]) -> Point:
        """Resumes after a stop, as far as the next draw, call or end."""
        self.steps = self.limits.steps
        depth = self.limits.depth
        try:
            point = stop.resume(state, self, depth, *values)
            while point[0].kind == "jump":
                point = point[0].resume(point[1], self, depth, *point[2])
        except Refused as refusal:
            return REFUSED, None, (), refusal.message
        except (RulewrightError, RecursionError) as error:
            self.budget.check()
            return self._failure(locate(error))
        if self.steps < self.limits.steps - 10_000:
            self.budget.check()
        return point

    def _failure(self, error: RulewrightError) -> Point:
        if isinstance(error, LimitError) and error.limit.startswith("odds_"):
            raise error
        return FAILED, None, (), self._errors.setdefault((error.span, error.message), error)

    def _successors(self, point: Point, depth: int) -> Weights[Point]:
        stop, state, live, payload = point
        run = self._run
        following: dict[Point, int] = {}
        if stop.kind != "call":
            outcomes, denominator = self._draws.of(stop.kind, *payload)
            if len(outcomes) > _PATIENCE:
                self.budget.check(self._held + len(outcomes))
            for value, weight in outcomes.items():
                target = run(stop, state, (*live, value))
                following[target] = following.get(target, 0) + weight
            if lost := denominator - sum(outcomes.values()):
                following[LOST] = lost
            return Weights(following, denominator)
        callee = stop.callee
        if stop.is_tail and callee.recursive:
            return Weights({self._enter(callee, state, payload): 1}, 1)
        # A procedure that never looks at the state is solved once for all states.
        ends = self.ends(callee, state if callee.reads else (), payload, depth + callee.recursive)
        for end, weight in ends.outcomes.items():
            target = end
            if end[0] is RETURN:
                changed = callee.writes and stop.mode != "trial"
                target = run(stop, end[1] if changed else state, (*live, end[3]))
            elif end[0] is REFUSED and stop.mode != "plain":
                target = run(stop, state, (*live, Declined(end[3])))
            elif end[0] is FAILED and stop.span:
                extend_chain(end[3], [Site(stop.span, stop.title)])
            following[target] = following.get(target, 0) + weight
        return Weights(following, ends.denominator)

    def _explore(self, procedure: Procedure, start: Point, depth: int) -> Weights[Point]:
        if start[0].kind in _ENDS:
            return Weights({start: 1}, 1)
        first = self._successors(start, depth)
        if all(point[0].kind in _ENDS for point in first.outcomes):
            return first
        points, numbers = [start], {start: 0}
        edges: chains.Edges = {}
        may_not_close = procedure.recursive or self.machine.regions(procedure).unbounded
        next_look = 2 * _FIRST_LOOK if procedure in self._endless else _PATIENCE
        limit = None
        for number, point in enumerate(points):
            if may_not_close and number == next_look:
                if limit := self._enough(edges, points, number // 2):
                    self._endless.add(procedure)
                    break
                next_look *= 2
            if point[0].kind in _ENDS:
                continue
            self.budget.check(self._held + len(points))
            outcomes, denominator = self._successors(point, depth) if number else first
            numbered = {}
            for target, weight in outcomes.items():
                numbered[numbers.setdefault(target, len(points))] = weight
                if len(numbers) > len(points):
                    points.append(target)
            edges[number] = Weights(numbered, denominator)
        return self._absorbed(edges, points, limit or len(points))

    def _enough(self, edges: chains.Edges, points: list[Point], limit: int) -> int | None:
        """The fewest points, by halving, past which no more than the tolerance goes."""
        enough = None
        while limit >= _FIRST_LOOK:
            reached = chains.rough_ends(edges, limit, self.budget)
            beyond = sum(mass for n, mass in reached.items() if points[n][0].kind not in _ENDS)
            if beyond > self.tolerance:
                break
            enough, limit = limit, limit // 2
        return enough

    def _absorbed(self, edges: chains.Edges, points: list[Point], limit: int) -> Weights[Point]:
        absorbed, trapped = chains.exact_ends(edges, limit, self.budget)
        chances: dict[Point, Fraction] = {}
        for number, chance in absorbed.items():
            end = points[number] if points[number][0].kind in _ENDS else LOST
            chances[end] = chances[end] + chance if end in chances else chance
        for number, chance in trapped.items():
            hint = "Give it a way out, such as a limit on the rounds."
            error = RulewrightError("this never ends", hint, points[number][0].span, code="endless")
            end = self._failure(error)
            chances[end] = chances.get(end, 0) + chance
        denominator = lcm(*(chance.denominator for chance in chances.values()))
        weights = {end: c.numerator * (denominator // c.denominator) for end, c in chances.items()}
        return Weights(weights, denominator)


def solve(
    machine: Machine,
    procedure: Procedure,
    state: State,
    arguments: tuple[Any, ...],
    budget: Budget,
    tolerance: Fraction = TOLERANCE,
) -> Weights[Point]:
    """Every way that a call can end: at RETURN, at REFUSED, or at LOST, within the tolerance."""
    share, reach = tolerance / 4, min(_FIRST_REACH, machine.limits.depth)
    while True:
        try:
            ends, denominator = Solver(machine, budget, share, reach).ends(
                procedure, tuple(state), arguments, 0
            )
        except RecursionError as error:
            raise locate(error) from None
        except RulewrightError as error:
            error.span = error.span or procedure.span
            raise
        ends = dict(ends)
        too_deep, lost = ends.pop(_TOO_DEEP, 0), ends.pop(LOST, 0)
        lost += _raise_failures(ends, denominator, tolerance / 4)
        if Fraction(too_deep + lost, denominator) <= tolerance:
            return Weights(
                {**ends, LOST: too_deep + lost} if too_deep + lost else ends, denominator
            )
        if too_deep <= lost:
            share *= tolerance / Fraction(lost, denominator) / 8
        elif reach < machine.limits.depth:
            reach = min(2 * reach, machine.limits.depth)
        else:
            chance = _chance(too_deep, denominator)
            message = f"calls go more than {reach} deep, with chance {chance}"
            hint = "Write the repetition as a `while` loop."
            raise LimitError("depth", message, hint, procedure.span)


def _raise_failures(ends: dict[Point, int], denominator: int, negligible: Fraction) -> int:
    """Raises the likeliest error. Limits that hardly any dice reach count as mass not followed."""
    failures = {end[3]: ends.pop(end) for end in list(ends) if end[0] is FAILED}
    limited = sum(weight for error, weight in failures.items() if isinstance(error, LimitError))
    if not failures or (
        limited == sum(failures.values()) and Fraction(limited, denominator) <= negligible
    ):
        return limited
    error = max(failures, key=failures.__getitem__)
    weight = sum(n for other, n in failures.items() if other.span == error.span)
    error.message += f", with chance {_chance(weight, denominator)}"
    raise error


def _chance(weight: int, denominator: int) -> str:
    chance = Fraction(weight, denominator)
    percent = f"{float(chance) * 100:.4g}%"
    return f"{chance} ({percent})" if chance.denominator < 10**12 else f"about {percent}"


def measure(
    machine: Machine,
    procedure: Procedure,
    state: State,
    arguments: tuple[Any, ...],
    is_chance: bool,
    budget: Budget | None = None,
) -> Fraction:
    """`chance(...)`, in which a refusal counts as false, or `mean(...)` of what is not refused."""
    ends, denominator = solve(
        machine, procedure, state, arguments, budget or Budget(machine.limits)
    )
    values = [(end[3], weight) for end, weight in ends.items() if end[0] is RETURN]
    if not values:
        raise Refused(next(end[3] for end in ends if end[0] is REFUSED))
    total = sum(value * weight for value, weight in values)
    return Fraction(total, denominator if is_chance else sum(weight for _, weight in values))
