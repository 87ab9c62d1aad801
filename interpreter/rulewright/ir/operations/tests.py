"""Operations that only tests and queries use."""

from fractions import Fraction
from typing import NoReturn

from rulewright.checker.types import BOOL, NEVER, NOTHING, NUMBER, TEXT, Type
from rulewright.diagnostics import Span
from rulewright.errors import RulewrightError
from rulewright.ir.host import Declined, Host
from rulewright.ir.nodes import Procedure
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, DYNAMIC
from rulewright.values.state import State, Value

operation([DATA, DATA], NOTHING, "reach", records=True)(set.add)


@operation([TEXT, DYNAMIC, DATA, DATA], NOTHING, host=True, records=True)
def script(host: Host, word: str, value: Value, of: Type, span: Span) -> None:
    host.script(word, value, of, span)


@operation([TEXT], NEVER, fails=True)
def unexpected(account: str) -> NoReturn:
    hint = "Mend the rule, or the expectation."
    raise RulewrightError(f"the expectation fails: {account}", hint, code="test-failed")


@operation([NUMBER, NUMBER], TEXT)
def near_miss(left: Fraction, right: Fraction) -> str:
    if 0 < abs(left - right) < Fraction(1, 10**9):
        return "; dice that have no end are followed only so far, so write `is about` and a decimal"
    return ""


@operation([DYNAMIC, TEXT], NOTHING, fails=True)
def expect_refused(outcome: Value, reason: str) -> None:
    if not isinstance(outcome, Declined):
        unexpected("it was not refused")
    if reason not in outcome.reason:
        unexpected(f"it was refused for another reason: {outcome.reason}")


@operation([DATA, BOOL, DYNAMIC], NUMBER, host=True, reads=Part.ALL, refuses=True, fails=True)
def measure(
    state: State, host: Host, procedure: Procedure, is_chance: bool, arguments: tuple[Value, ...]
) -> Fraction:
    return host.measure(procedure, state, arguments, is_chance)
