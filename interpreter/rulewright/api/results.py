"""What a roll or an action gives back."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.runtime.events import Event, Story
from rulewright.runtime.flows import Owners
from rulewright.runtime.play import Note
from rulewright.runtime.secrecy import Origin, may_see
from rulewright.values.export import Handle, as_json
from rulewright.values.state import NAME, Row
from rulewright.values.text import brief, key_text, normal

if TYPE_CHECKING:
    from rulewright.api.asking import Question
    from rulewright.api.entity import Entity


class Result:
    """While `question` is set, the action is not over and `value` is None."""

    __slots__ = ("_events", "_notes", "_origin", "_start", "_state", "_story", "question", "value")

    def __init__(
        self,
        value: Any,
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
        self._events: list[Event] | None = None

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

    def seen_by(self, *viewers: Entity | str) -> Result:
        """A copy without what is secret from these entities' player. "gm" sees everything.

        With no viewers, it holds what the whole table may see. Only whoever is asked gets the
        question.
        """
        return self._seen_by(_indexes(self._state, viewers))

    def _seen_by(self, viewers: Owners) -> Result:
        story, question = self._told(), self.question
        if question and not may_see(viewers, frozenset({question._choice.who})):
            question = None
        if question and not may_see(viewers, story.secrecy.default):
            question = question._with_plain_default()
        value = self.value if may_see(viewers, story.secrecy.value) else None
        seen = _Seen(value, (), question=question)
        seen._events = story.events(self._start, viewers)
        return seen

    def to_json(self) -> dict[str, Any]:
        data = {"value": as_json(self.value), "events": [e.to_json() for e in self.events]}
        return {**data, "question": self.question.to_json()} if self.question else data

    def __repr__(self) -> str:
        return f"<Result {self.question or self.value!r}>"


class _Seen(Result):
    __slots__ = ()

    def seen_by(self, *viewers: Entity | str) -> Result:
        message = "this result is already one player's"
        raise RulewrightError(message, "Call `seen_by` on the whole one.", code="wrong-arguments")


def _indexes(state: Sequence[Row], viewers: Iterable[Entity | str]) -> Owners:
    known = {"gm": 0} | {row[NAME]: index for index, row in enumerate(state)}
    found = set()
    for viewer in viewers:
        name = viewer.name if isinstance(viewer, Handle) else viewer
        if not isinstance(name, str) or normal(name) not in known:
            message = f"nobody in this game is called {brief(name)}"
            raise RulewrightError(message, suggestion(key_text(name), known), code="unknown-name")
        found.add(known[normal(name)])
    return frozenset(found)
