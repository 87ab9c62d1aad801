"""Operations that only tests and queries use."""

from fractions import Fraction
from functools import singledispatch
from typing import NoReturn

from rulewright.checker.types import BOOL, NEVER, NOTHING, NUMBER, TEXT, Type
from rulewright.diagnostics import Span
from rulewright.errors import RulewrightError
from rulewright.ir.host import Declined, Host
from rulewright.ir.nodes import Procedure
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, DYNAMIC
from rulewright.values.display import fraction_text
from rulewright.values.state import State, Value

operation([DATA, DATA], NOTHING, "reach", records=True)(set.add)


@operation([TEXT, DYNAMIC, DATA, DATA], NOTHING, host=True, records=True)
def script(host: Host, word: str, value: Value, of: Type, span: Span) -> None:
    host.script(word, value, of, span)


@operation([TEXT], NEVER, fails=True)
def unexpected(account: str) -> NoReturn:
    hint = "Mend the rule, or the expectation."
    raise RulewrightError(f"the expectation fails: {account}", hint, code="test-failed")


@operation([NUMBER], TEXT)
@singledispatch
def figure(number: int | Fraction) -> str:
    """A side of a comparison that fails. One that has bounds is shown by them."""
    return fraction_text(number)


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
