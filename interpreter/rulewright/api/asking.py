"""Puts a rule's choice to a host, and reads the answer."""

from collections.abc import Sequence
from typing import Any

from rulewright.analysis.types import ANYONE
from rulewright.api.results import Question
from rulewright.compiler.host import Choice
from rulewright.compiler.layout import Row
from rulewright.compiler.showing import show
from rulewright.errors import RulewrightError
from rulewright.runtime.play import Waiting
from rulewright.runtime.questions import allowed, answer_type, check_answer, wrong_answer
from rulewright.runtime.values import Importer, brief, exported


def question_of(waiting: Waiting) -> Question:
    state, choice = waiting.state, waiting.choice
    form, who, prompt, of, options, least, most = choice
    if not isinstance(options, range):
        options = [exported(state, of, option) for option in options]
    default = exported(state, answer_type(choice), waiting.default)
    name = show(state, ANYONE, who)
    text = f"{name}: {prompt} ({allowed(state, choice)})"
    return Question(form, name, prompt, options, default, least, most, text)


def answer_from(importer: Importer, choice: Choice, given: Any) -> Any:
    state = importer.state
    try:
        answer = importer.value(answer_type(choice), given, "the answer")
    except RulewrightError:
        raise wrong_answer(state, choice, brief(given)) from None
    if not isinstance(choice.options, range):
        if choice.form in ("several", "boxes"):
            answer = _as_offered(state, choice, answer)
        else:
            (answer,) = _as_offered(state, choice, (answer,))
    check_answer(state, choice, answer)
    return answer


def _as_offered(state: Sequence[Row], choice: Choice, items: Sequence[Any]) -> tuple[Any, ...]:
    """The options that look like these items: a host sees only the total of a roll."""
    offered: dict[Any, list[Any]] = {}
    for option in reversed(choice.options):
        offered.setdefault(exported(state, choice.type, option, sequence=tuple), []).append(option)
    alike = (offered.get(exported(state, choice.type, item, sequence=tuple)) for item in items)
    return tuple(found.pop() if found else item for item, found in zip(items, alike, strict=True))
