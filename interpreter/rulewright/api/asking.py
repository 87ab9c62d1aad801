"""Puts a rule's choice to a host, and reads the answer."""

from collections.abc import Sequence
from typing import Any, Literal

from rulewright.checker.types import ANYONE
from rulewright.errors import RulewrightError
from rulewright.ir.host import Choice
from rulewright.runtime.importer import Importer
from rulewright.runtime.questions import allowed, answer_type, check_answer, wrong_answer
from rulewright.values.display import show
from rulewright.values.export import as_json, exported
from rulewright.values.state import Row
from rulewright.values.text import brief

_NUMBERS_LISTED = 1000


class Question:
    """A choice that an action waits for. It stays readable after the game has moved on.

    "confirm" takes true or false, and "one" an option. "several" takes a list of `least` to `most`
    options; "boxes" takes a list of options that add up to `least` or more.
    """

    __slots__ = ("_choice", "_default", "_state")

    def __init__(self, state: Sequence[Row], choice: Choice, default: Any) -> None:
        self._state = state
        self._choice = choice
        self._default = default

    @property
    def form(self) -> Literal["confirm", "one", "several", "boxes"]:
        return self._choice.form

    @property
    def who(self) -> str:
        """The name of the entity that is asked, or "gm"."""
        return show(self._state, ANYONE, self._choice.who)

    @property
    def prompt(self) -> str:
        return self._choice.prompt

    @property
    def options(self) -> Sequence[Any]:
        """A list or, for a choice among the numbers between two, a `range`."""
        options = self._choice.options
        if isinstance(options, range):
            return options
        return [exported(self._state, self._choice.type, option) for option in options]

    @property
    def default(self) -> Any:
        return exported(self._state, answer_type(self._choice), self._default)

    @property
    def least(self) -> int:
        return self._choice.least

    @property
    def most(self) -> int:
        return self._choice.most

    @property
    def text(self) -> str:
        """The whole question in words, with what may be answered."""
        return f"{self.who}: {self.prompt} ({allowed(self._state, self._choice)})"

    def _with_plain_default(self) -> "Question":
        """For when the rule's own default would give a secret away."""
        options = self._choice.options
        plain = {"one": options[0], "several": tuple(options[: max(0, self.least)])}
        return Question(self._state, self._choice, plain.get(self.form, self._default))

    def to_json(self) -> dict[str, Any]:
        options = self.options
        between = [options.start, options.stop - 1] if isinstance(options, range) else None
        listed = () if between and between[1] - between[0] >= _NUMBERS_LISTED else options
        return {
            **{part: getattr(self, part) for part in ("form", "who", "prompt", "text")},
            "options": as_json(list(listed)),
            "between": between,
            "default": as_json(self.default),
            "least": self.least,
            "most": self.most,
        }

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Question) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.prompt)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Question {self.text}>"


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
