"""What a roll or an action gives back, and the question that it may wait on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from rulewright.checker.types import ANYONE
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, problem_json, suggestion
from rulewright.errors import RulewrightError
from rulewright.ir.host import Choice
from rulewright.ir.notes import Note
from rulewright.runtime.events import Event, Story
from rulewright.runtime.questions import allowed, answer_type
from rulewright.runtime.secrecy.origin import Origin, Owners, may_see
from rulewright.values.display import show
from rulewright.values.export import Exported, Handle, as_json, exported
from rulewright.values.state import NAME, Row, Value
from rulewright.values.text import brief, key_text, normal

if TYPE_CHECKING:
    from rulewright.account.lines import Line
    from rulewright.documents.shapes import Shape

_NUMBERS_LISTED = 1000


def options_json(options: Sequence[Exported]) -> dict[str, object]:
    between = [options.start, options.stop - 1] if isinstance(options, range) else None
    listed = () if between and between[1] - between[0] >= _NUMBERS_LISTED else options
    return {"options": as_json(list(listed)), "between": between}


class Question:
    """A choice that an action waits for. It stays readable after the game has moved on.

    "confirm" takes true or false, and "one" an option. "several" takes a list of `least` to `most`
    options; "boxes" takes a list of options that add up to `least` or more.
    """

    __slots__ = ("_choice", "_default", "_machine", "_state")

    def __init__(
        self, state: Sequence[Row], choice: Choice, default: Value, machine: Machine
    ) -> None:
        self._state = state
        self._choice = choice
        self._default = default
        self._machine = machine

    @property
    def form(self) -> Literal["confirm", "one", "several", "boxes"]:
        return self._choice.form

    @property
    def who(self) -> str:
        """The name of the entity that is asked, or "gm"."""
        return show(self._state, ANYONE, self._choice.who)

    @property
    def shape(self) -> Shape:
        """The type of the answer."""
        from rulewright.api.shapes import shape_of

        return shape_of(answer_type(self._choice))

    @property
    def prompt(self) -> str:
        return self._machine.program.language.text(self._choice.prompt)

    @property
    def options(self) -> Sequence[Exported]:
        """A list or, for a choice among the numbers between two, a `range`."""
        options = self._choice.options
        if isinstance(options, range):
            return options
        return [exported(self._state, self._choice.type, option) for option in options]

    @property
    def labels(self) -> list[str]:
        """What players call each option. It is empty where the options are a `range`."""
        from rulewright.account.wording import speaking

        choice, language = self._choice, speaking(self._machine)
        options = () if isinstance(choice.options, range) else choice.options
        with self._machine.request():
            return [show(self._state, choice.type, option, language) for option in options]

    @property
    def default(self) -> Exported:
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
        state, language = self._state, self._machine.program.language
        who = show(state, ANYONE, self._choice.who, language)
        options = allowed(state, self._choice, language)
        return language.say(
            "{who}: {prompt} ({allowed})", who=who, prompt=self.prompt, allowed=options
        )

    def _with_plain_default(self) -> Question:
        """For when the rule's own default would give a secret away."""
        options = self._choice.options
        some = tuple(options if self.form == "boxes" else options[: max(0, self.least)])
        plain = options[0] if self.form in ("confirm", "one") else some
        return Question(self._state, self._choice, plain, self._machine)

    def to_json(self) -> dict[str, Any]:
        return {
            **{part: getattr(self, part) for part in ("form", "who", "prompt", "text", "shape")},
            **options_json(self.options),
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


def choice_of(question: Question) -> tuple[Sequence[Row], Choice, Value]:
    """Its state, its choice and its default as the game holds them, for this package's tools."""
    return question._state, question._choice, question._default


class Result:
    """While `question` is set, the action is not over and `value` is None."""

    __slots__ = (
        "_events",
        "_notes",
        "_origin",
        "_start",
        "_state",
        "_story",
        "_viewers",
        "_warnings",
        "question",
        "value",
    )

    def __init__(
        self,
        value: Exported,
        notes: Sequence[Note],
        state: Sequence[Row] = (),
        start: int = 0,
        question: Question | None = None,
        origin: Origin | None = None,
    ) -> None:
        self.value = value
        self.question = question
        self._notes = notes
        self._state = state
        self._start = start
        self._origin = origin
        self._story: Story | None = None
        self._viewers: Owners | None = None
        self._events: list[Event] | None = None
        self._warnings: Sequence[Diagnostic] = ()

    @property
    def warnings(self) -> list[Diagnostic]:
        """Spellings in the query that other dice rollers read differently."""
        return list(self._warnings)

    @property
    def waiting(self) -> bool:
        """Whether the action waits for an answer, even to a question that is not shown."""
        return self.question is not None

    @property
    def waiting_for(self) -> str | None:
        """Who is asked. None if nobody is, or if even that is secret."""
        return self.question.who if self.question else None

    def _told(self) -> Story:
        if self._story is None:
            self._story = Story(self._notes, self._state, self._origin)
        return self._story

    @property
    def events(self) -> list[Event]:
        """What has happened since the last question was asked, in order, secrets included."""
        if self._events is None:
            self._events = self._told().events(self._start)
        return self._events

    @property
    def account(self) -> list[Line]:
        """The same stretch of play as a table would tell it. It is worked out at each reading."""
        from rulewright.account.teller import account

        return account(self._told(), self._start, self._viewers)

    def seen_by(self, *viewers: Handle | str) -> Result:
        """A copy without what is secret from these entities' player. "gm" sees everything.

        With no viewers, it holds what the whole table may see. Only whoever is asked gets the
        question.
        """
        indexes = _indexes(self._state, viewers)
        story, question = self._told(), self.question
        if question and not may_see(indexes, frozenset({question._choice.who})):
            question = None
        if question and not may_see(indexes, story.secrecy.default):
            question = question._with_plain_default()
        value = self.value if may_see(indexes, story.secrecy.value) else None
        seen = _Seen(value, (), question=question)
        seen._events = story.events(self._start, indexes)
        seen._story, seen._start, seen._viewers = story, self._start, indexes
        seen._warnings, seen._waiting = self._warnings, self.waiting
        is_known = question or may_see(indexes, story.secrecy.chooser)
        seen._waiting_for = self.waiting_for if is_known else None
        return seen

    def to_json(self, *, account: bool = False) -> dict[str, Any]:
        """With `account` it has that too, and its question has `labels`."""
        data: dict[str, Any] = {
            "value": as_json(self.value),
            "events": [e.to_json() for e in self.events],
        }
        if self._warnings:
            data["warnings"] = [problem_json(warning) for warning in self._warnings]
        if account:
            data["account"] = [line.to_json() for line in self.account]
        if question := self.question:
            data["question"] = question.to_json() | ({"labels": question.labels} if account else {})
        if self.waiting:
            data["waiting_for"] = self.waiting_for
        return data

    def __repr__(self) -> str:
        return f"<Result {self.question or self.value!r}>"


class _Seen(Result):
    __slots__ = ("_waiting", "_waiting_for")
    _waiting: bool
    _waiting_for: str | None

    @property
    def waiting(self) -> bool:
        return self._waiting

    @property
    def waiting_for(self) -> str | None:
        return self._waiting_for

    def seen_by(self, *viewers: Handle | str) -> Result:
        message = "this result is already one player's"
        raise RulewrightError(message, "Call `seen_by` on the whole one.", code="wrong-arguments")


def _indexes(state: Sequence[Row], viewers: Iterable[Handle | str]) -> Owners:
    known = {"gm": 0} | {row[NAME]: index for index, row in enumerate(state)}
    found = set()
    for viewer in viewers:
        name = viewer.name if isinstance(viewer, Handle) else viewer
        if not isinstance(name, str) or normal(name) not in known:
            message = f"nobody in this game is called {brief(name)}"
            raise RulewrightError(message, suggestion(key_text(name), known), code="unknown-name")
        found.add(known[normal(name)])
    return frozenset(found)
