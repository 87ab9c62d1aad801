"""The odds of a call as a host asks for them."""

from fractions import Fraction

from rulewright.checker.types import Type
from rulewright.codegen.machine import Machine
from rulewright.codegen.regions import Point
from rulewright.diagnostics import Span
from rulewright.errors import LimitError
from rulewright.ir.nodes import Procedure
from rulewright.probability.conditions import closely, kept, scaled
from rulewright.probability.ends import Reached
from rulewright.probability.envelopes import Proof
from rulewright.probability.measures import MeasuringExplorer
from rulewright.probability.odds import Odds, odds_of_ends
from rulewright.probability.solver import TOLERANCE, solve
from rulewright.rolling import Budget, Weights
from rulewright.values.state import State, Value


def odds_of_call(
    machine: Machine,
    procedure: Procedure,
    state: State,
    arguments: tuple[Value, ...],
    of: Type,
    budget: Budget,
    tolerance: Fraction = TOLERANCE,
    given: Span | None = None,
) -> Odds:
    """A `LimitError` from it carries the odds that had been reached, if any.

    `given` is the place of the call's condition, if it has one.
    """

    def prove() -> Proof:
        from rulewright.probability.abstract_run import proved

        return proved(machine, procedure, start, arguments)

    def within(tolerance: Fraction) -> Weights[Point]:
        return solve(machine, procedure, state, arguments, budget, tolerance, MeasuringExplorer)

    def odds_of(ends: Weights[Point], budget: Budget) -> Odds:
        if given:
            return odds_of_ends(of, kept(ends), budget, lambda: scaled(prove(), ends))
        return odds_of_ends(of, ends, budget, prove)

    # The proof is made only if it is wanted, by when a game may have moved on.
    start = list(state)
    try:
        ends = within(tolerance)
        ends = closely(within, ends, tolerance, given) if given else ends
    except LimitError as error:
        if isinstance(reached := error.__cause__, Reached):
            error.partial = odds_of(reached.ends, Budget(machine.limits))
        raise error from None
    return odds_of(ends, budget)
