"""`chance(...)` and `mean(...)`."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache, partial
from math import inf
from typing import NamedTuple

from rulewright.codegen.machine import Machine
from rulewright.codegen.regions import RETURN
from rulewright.errors import LimitError, Refused, RulewrightError
from rulewright.ir.nodes import Procedure
from rulewright.probability.bounded import Bounded, Doubts
from rulewright.probability.conditions import closely, is_conditioned
from rulewright.probability.exploring import Explorer
from rulewright.probability.intervals import Interval, point
from rulewright.probability.pools.foresight import Foresight
from rulewright.probability.solver import LOST, REFUSED, TOLERANCE, solve
from rulewright.probability.summaries import mean_bounds
from rulewright.rolling import Budget
from rulewright.values.state import State, Value

#: What a test may leave unfollowed, at each look. The solver steers by floats.
_LOOKS = (TOLERANCE, *(Fraction(1, 10**digits) for digits in (30, 54, 100, 190, 280)))
_MOST_RUNS = 64
#: To see whether a mean has settled, it is set beside one that leaves out this much more.
_COARSER = 1000
#: Outside a test, a mean may move by this share of itself.
_SETTLED = Fraction(1, 1000)


class MeasuringExplorer(Foresight):
    def measure(
        self, procedure: Procedure, state: State, arguments: tuple[Value, ...], is_chance: bool
    ) -> Fraction:
        return measure(self.machine, procedure, state, arguments, is_chance, self.budget)


class _Question(NamedTuple):
    machine: Machine
    procedure: Procedure
    state: State
    arguments: tuple[Value, ...]
    is_chance: bool
    budget: Budget
    explorer: type[Explorer]

    def answer(self, tolerance: Fraction) -> tuple[Fraction, Fraction, Fraction]:
        """The figure, the chance of the outcomes behind it, and the remainder."""
        machine, procedure, state, arguments, is_chance, budget, explorer = self
        within = partial(solve, machine, procedure, state, arguments, budget, explorer=explorer)
        if is_conditioned(found := within(tolerance)):
            found = closely(within, found, tolerance, procedure.span)
        ends, ways = found
        values = [(end.payload, weight) for end, weight in ends.items() if end.stop is RETURN]
        if not values:
            raise Refused(next(end.payload for end in ends if end.stop is REFUSED))
        total, followed = sum(value * n for value, n in values), sum(n for _, n in values)
        figure = total * Fraction(1, ways if is_chance else followed)
        return figure, Fraction(followed, ways), Fraction(ends.get(LOST, 0), ways)


def measure(
    machine: Machine,
    procedure: Procedure,
    state: State,
    arguments: tuple[Value, ...],
    is_chance: bool,
    budget: Budget | None = None,
) -> Fraction:
    """`chance(...)`, in which a refusal counts as false, or `mean(...)` of what is not refused.

    A plain number cannot carry bounds, so a mean that the rarest outcomes still move is refused.
    """
    budget = budget or Budget(machine.limits)
    question = _Question(machine, procedure, state, arguments, is_chance, budget, MeasuringExplorer)
    figure, _, lost = question.answer(TOLERANCE)
    if lost and not is_chance:
        moved = _drift(question, figure, lost).width
        if moved < inf and moved > _SETTLED * max(Fraction(1), abs(figure)):
            message = "this mean depends on outcomes too rare to follow, so it has no sure value"
            raise RulewrightError(message, "Ask `odds` for what is inside it: that gives bounds.")
    return figure


class Judge:
    """Measures for one test, with bounds, and runs the test until they decide it."""

    def __init__(self) -> None:
        self._doubts = Doubts()
        self._tolerance = TOLERANCE

    def measure(
        self,
        machine: Machine,
        procedure: Procedure,
        state: State,
        arguments: tuple[Value, ...],
        is_chance: bool,
        budget: Budget | None = None,
    ) -> Fraction:
        from rulewright.probability.abstract_run import proved

        judge = self

        class Nested(Foresight):
            def measure(
                self, inner: Procedure, state: State, given: tuple[Value, ...], is_chance: bool
            ) -> Fraction:
                return judge.measure(machine, inner, state, given, is_chance, self.budget)

        budget = budget or Budget(machine.limits)
        question = _Question(machine, procedure, state, arguments, is_chance, budget, Nested)
        figure, followed, lost = question.answer(self._tolerance)
        if not lost:
            return figure
        tail = proved(machine, procedure, state, arguments).result
        if is_chance:
            bounds = point(figure) + (tail.values & Interval(0, 1)) * Interval(0, lost)
        elif isinstance(figure, Bounded):
            return Bounded(0, Interval(), Interval, self._doubts)
        else:
            bounds = mean_bounds(figure, followed, lost, tail)
        if not bounds.width:
            return figure
        question = question._replace(state=list(state))

        @cache
        def likely() -> Interval:
            return bounds if bounds.width < inf else bounds & _drift(question, figure, lost)

        return Bounded(figure, bounds, likely, self._doubts)

    def verdict(self, run: Callable[[], RulewrightError | None]) -> RulewrightError | None:
        """Why the test fails, or None if it passes. `run` gives that for one run."""
        undecided = None
        for self._tolerance in _LOOKS:
            self._doubts = doubts = Doubts()
            has_passed, first = False, None
            for _ in range(_MOST_RUNS):
                failure = run()
                if failure and not doubts.asked:
                    return undecided if undecided and isinstance(failure, LimitError) else failure
                if failure and not first:
                    first = doubts.undecided()
                    first.span, first.chain = failure.span, failure.chain
                has_passed = has_passed or not failure
                last = doubts.undecided() if doubts.asked else None
                if not doubts.advance():
                    if not first:
                        return None
                    # It fails whatever is answered, so the doubt is not to blame.
                    if failure and not has_passed and last and failure.message != last.message:
                        return failure
                    break
                if first and has_passed:
                    break
            before, undecided = undecided, first or last
            # Looking further gives no missing bound, and the other has stopped moving.
            if doubts.is_open and before and undecided and before.message == undecided.message:
                break
        return undecided


def _drift(question: _Question, figure: Fraction, lost: Fraction) -> Interval:
    """The figure, give or take as much as the last outcomes to be followed moved it."""
    question = question._replace(budget=Budget(question.machine.limits))
    tolerance = lost * _COARSER
    while tolerance < Fraction(1, 100):
        rough, _, more = question.answer(tolerance)
        if more >= 10 * lost:
            moved = abs(figure - rough)
            return Interval(figure - moved, figure + moved)
        tolerance *= _COARSER
    return Interval()
