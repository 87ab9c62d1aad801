"""Operations that only tests and queries use."""

from fractions import Fraction
from typing import Any, NoReturn

from rulewright.checker.types import Type
from rulewright.diagnostics import Span
from rulewright.errors import RulewrightError
from rulewright.ir.host import Declined, Host
from rulewright.ir.nodes import Procedure
from rulewright.ir.operations.registry import operation
from rulewright.values.state import State


@operation(host=True)
def script(host: Host, word: str, value: Any, of: Type, span: Span) -> None:
    host.script(word, value, of, span)


@operation()
def reach(reached: set[Span], span: Span) -> None:
    reached.add(span)


@operation()
def unexpected(account: str) -> NoReturn:
    hint = "Mend the rule, or the expectation."
    raise RulewrightError(f"the expectation fails: {account}", hint, code="test-failed")


@operation()
def near_miss(left: Fraction, right: Fraction) -> str:
    if 0 < abs(left - right) < Fraction(1, 10**9):
        return "; dice that have no end are followed only so far, so write `is about` and a decimal"
    return ""


@operation()
def expect_refused(outcome: Any, reason: str) -> None:
    if not isinstance(outcome, Declined):
        unexpected("it was not refused")
    if reason not in outcome.reason:
        unexpected(f"it was refused for another reason: {outcome.reason}")


@operation(state="reads", host=True)
def measure(
    state: State, host: Host, procedure: Procedure, is_chance: bool, arguments: tuple[Any, ...]
) -> Fraction:
    return host.measure(procedure, state, arguments, is_chance)
