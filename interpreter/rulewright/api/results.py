"""What a roll or an action gives back."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from rulewright.compiler.layout import Row
from rulewright.runtime.events import Event, events_of
from rulewright.runtime.play import Note
from rulewright.runtime.values import as_json

_NUMBERS_LISTED = 1000


class Question(NamedTuple):
    """A choice that an action waits for. `who` is an entity's name, or "gm".

    "confirm" takes true or false, and "one" an option. "several" takes a list of `least` to `most`
    options; "boxes" takes a list of options that add up to `least` or more.
    """

    form: Literal["confirm", "one", "several", "boxes"]
    who: str
    prompt: str
    options: Sequence[Any]
    default: Any
    least: int
    most: int
    #: The whole question in words, with what may be answered.
    text: str

    def to_json(self) -> dict[str, Any]:
        options = self.options
        span = [options.start, options.stop - 1] if isinstance(options, range) else None
        listed = () if span and span[1] - span[0] >= _NUMBERS_LISTED else options
        parts = {"options": as_json(list(listed)), "default": as_json(self.default)}
        return {**self._asdict(), **parts, "between": span}

    def __str__(self) -> str:
        return self.text


class Result:
    """While `question` is set, the action is not over and `value` is None."""

    __slots__ = ("_events", "_notes", "_start", "_state", "question", "value")

    def __init__(
        self,
        value: Any,
        notes: Sequence[Note],
        state: Sequence[Row] = (),
        start: int = 0,
        question: Question | None = None,
    ) -> None:
        self.value = value
        self.question = question
        self._notes = notes
        self._state = state
        self._start = start
        self._events: list[Event] | None = None

    @property
    def events(self) -> list[Event]:
        """What has happened since the last question was asked, in order."""
        if self._events is None:
            self._events = list(events_of(self._notes, self._state, self._start))
        return self._events

    def to_json(self) -> dict[str, Any]:
        return {"value": as_json(self.value), "events": [e.to_json() for e in self.events]}

    def __repr__(self) -> str:
        return f"<Result {self.question or self.value!r}>"
