"""`chance(...)` and `mean(...)`."""

from fractions import Fraction

from rulewright.codegen.machine import Machine
from rulewright.codegen.regions import RETURN
from rulewright.errors import Refused
from rulewright.ir.nodes import Procedure
from rulewright.probability.exploring import Explorer
from rulewright.probability.solver import REFUSED, solve
from rulewright.rolling import Budget
from rulewright.values.state import State, Value


class MeasuringExplorer(Explorer):
    def measure(
        self, procedure: Procedure, state: State, arguments: tuple[Value, ...], is_chance: bool
    ) -> Fraction:
        return measure(self.machine, procedure, state, arguments, is_chance, self.budget)


def measure(
    machine: Machine,
    procedure: Procedure,
    state: State,
    arguments: tuple[Value, ...],
    is_chance: bool,
    budget: Budget | None = None,
) -> Fraction:
    """`chance(...)`, in which a refusal counts as false, or `mean(...)` of what is not refused."""
    ends, denominator = solve(
        machine,
        procedure,
        state,
        arguments,
        budget or Budget(machine.limits),
        explorer=MeasuringExplorer,
    )
    values = [(end.payload, weight) for end, weight in ends.items() if end.stop is RETURN]
    if not values:
        raise Refused(next(end.payload for end in ends if end.stop is REFUSED))
    total = sum(value * weight for value, weight in values)
    return Fraction(total, denominator if is_chance else sum(weight for _, weight in values))
