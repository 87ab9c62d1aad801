"""Which answers a question allows."""

from collections.abc import Sequence

from rulewright.checker.types import ListOf, Type
from rulewright.errors import RulewrightError
from rulewright.ir.host import Choice
from rulewright.ir.operations.choices import among
from rulewright.values.display import show
from rulewright.values.state import Row, Value

_OPTIONS_LISTED = 12


def answer_type(choice: Choice) -> Type:
    return ListOf(choice.type) if choice.form in ("several", "boxes") else choice.type


def allowed(state: Sequence[Row], choice: Choice) -> str:
    """What may be answered, in words."""
    options = choice.options
    if isinstance(options, range):
        listed = f"{options.start} to {options.stop - 1}"
    else:
        listed = ", ".join(show(state, choice.type, item) for item in options[:_OPTIONS_LISTED])
        listed += ", ..." if len(options) > _OPTIONS_LISTED else ""
    if choice.form == "boxes":
        return f"a list of boxes from {listed} that add up to {choice.least} or more"
    if choice.form == "several":
        count = choice.least if choice.least == choice.most else f"{choice.least} to {choice.most}"
        return f"a list of {count} from {listed}"
    return f"one of {listed}"


def check_answer(state: Sequence[Row], choice: Choice, answer: Value) -> None:
    """The answer is already known to have the right type."""
    if choice.form == "boxes":
        fine = among(answer, choice.options) and sum(answer) >= choice.least
    elif choice.form == "several":
        fine = choice.least <= len(answer) <= choice.most and among(answer, choice.options)
    else:
        fine = among((answer,), choice.options)
    if not fine:
        raise wrong_answer(state, choice, show(state, answer_type(choice), answer))


def wrong_answer(state: Sequence[Row], choice: Choice, shown: str) -> RulewrightError:
    message = f'{shown} is not an answer to "{choice.prompt}"'
    return RulewrightError(message, f"Answer with {allowed(state, choice)}.", code="wrong-answer")
