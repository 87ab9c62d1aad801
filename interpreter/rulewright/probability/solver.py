"""The exact odds of a call.

`exploring` cuts short endless loops, deep recursion and exploding dice. `solve` tightens all three
until the mass that they lose is within the tolerance.
"""

from fractions import Fraction

from rulewright.codegen.machine import Machine, locate
from rulewright.codegen.regions import Point
from rulewright.errors import LimitError, RulewrightError
from rulewright.ir.nodes import Procedure
from rulewright.probability.ends import FAILED, RETURN_TAIL, TOO_DEEP
from rulewright.probability.ends import LOST as LOST
from rulewright.probability.ends import REFUSED as REFUSED
from rulewright.probability.exploring import Explorer
from rulewright.probability.pools.foresight import Foresight
from rulewright.rolling import Budget, Weights
from rulewright.values.state import State, Value

TOLERANCE = Fraction(1, 10**12)

_NEGLIGIBLE = TOLERANCE / 4
_FIRST_REACH = 16


def solve(
    machine: Machine,
    procedure: Procedure,
    state: State,
    arguments: tuple[Value, ...],
    budget: Budget,
    tolerance: Fraction = TOLERANCE,
    explorer: type[Explorer] = Foresight,
) -> Weights[Point]:
    """Every way that a call can end: at RETURN, at REFUSED, or at LOST, within the tolerance."""
    span = procedure.span
    negligible = _NEGLIGIBLE if tolerance is TOLERANCE else tolerance / 4
    share, reach = negligible, min(_FIRST_REACH, machine.limits.depth)
    while True:
        solver = explorer(machine, budget, share, reach)
        try:
            weights, denominator = solver.ends(procedure, tuple(state), arguments, 0)
        except RecursionError as error:
            raise locate(error) from None
        except RulewrightError as error:
            error.span = error.span or span
            raise
        finally:
            solver.ledger.close()
        ends = dict(weights)
        too_deep, lost = ends.pop(TOO_DEEP, 0), ends.pop(LOST, 0)
        lost += sum(ends.pop(end) for end, _ in weights if end.stop is RETURN_TAIL)
        lost += _raise_failures(ends, denominator, negligible)
        if not too_deep + lost:
            return Weights(ends, denominator)
        if Fraction(too_deep + lost, denominator) <= tolerance:
            ends[LOST] = too_deep + lost
            return Weights(ends, denominator)
        if too_deep <= lost:
            share *= tolerance / Fraction(lost, denominator) / 8
        elif reach < machine.limits.depth:
            reach = min(2 * reach, machine.limits.depth)
        else:
            chance = _chance(too_deep, denominator)
            message = f"calls go more than {reach} deep, with chance {chance}"
            hint = "Write the repetition as a `while` loop."
            raise LimitError("depth", message, hint, span)


def _raise_failures(ends: dict[Point, int], denominator: int, negligible: Fraction) -> int:
    """Raises the likeliest error. Limits that hardly any dice reach count as mass not followed."""
    failures = {end.payload: ends.pop(end) for end in list(ends) if end.stop is FAILED}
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
