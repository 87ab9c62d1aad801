"""Which answers a question allows."""

from collections.abc import Sequence
from functools import partial

from rulewright.checker.types import ListOf, Type
from rulewright.errors import RulewrightError
from rulewright.ir.host import Choice
from rulewright.ir.operations.choices import among
from rulewright.languages import AS_WRITTEN, Language, Message
from rulewright.languages.messages import Deferred
from rulewright.values.display import show, shown
from rulewright.values.state import Row, Value

_OPTIONS_LISTED = 12


def answer_type(choice: Choice) -> Type:
    return ListOf(choice.type) if choice.form in ("several", "boxes") else choice.type


def allowed(state: Sequence[Row], choice: Choice, language: Language) -> str:
    """What may be answered, in words."""
    options = choice.options
    if isinstance(options, range):
        listed = language.say("{low} to {high}", low=options.start, high=options.stop - 1)
    else:
        listed = ", ".join(
            show(state, choice.type, item, language) for item in options[:_OPTIONS_LISTED]
        )
        listed += ", ..." if len(options) > _OPTIONS_LISTED else ""
    if choice.form == "boxes":
        return language.say(
            "a list of boxes from {options} that add up to {least} or more",
            options=listed,
            least=choice.least,
        )
    if choice.form == "several":
        some = Message("{low} to {high}", low=choice.least, high=choice.most)
        count = choice.least if choice.least == choice.most else some
        return language.say("a list of {count} from {options}", count=count, options=listed)
    return language.say("one of {options}", options=listed)


def check_answer(state: Sequence[Row], choice: Choice, answer: Value) -> None:
    """The answer is already known to have the right type."""
    if choice.form == "boxes":
        fine = among(answer, choice.options) and sum(answer) >= choice.least
    elif choice.form == "several":
        fine = choice.least <= len(answer) <= choice.most and among(answer, choice.options)
    else:
        fine = among((answer,), choice.options)
    if not fine:
        raise wrong_answer(state, choice, shown(state, answer_type(choice), answer))


def wrong_answer(state: Sequence[Row], choice: Choice, given: str) -> RulewrightError:
    prompt = Deferred(choice.prompt, lambda language: language.text(choice.prompt))
    options = Deferred(allowed(state, choice, AS_WRITTEN), partial(allowed, state, choice))
    message = Message('{answer} is not an answer to "{prompt}"', answer=given, prompt=prompt)
    hint = Message("Answer with {allowed}.", allowed=options)
    return RulewrightError(message, hint, code="wrong-answer")
