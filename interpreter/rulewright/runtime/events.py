"""What happened in an action, as data and in words."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from rulewright.checker.types import ANYONE
from rulewright.ir.notes import Audience, Note
from rulewright.languages import AS_WRITTEN
from rulewright.runtime.narration import Narration, narrated
from rulewright.runtime.secrecy.origin import Origin, Owners, may_see
from rulewright.values.display import show
from rulewright.values.state import Row

if TYPE_CHECKING:
    from rulewright.documents import events
    from rulewright.runtime.secrecy.owners import Secrecy


class Event:
    """One thing that happened. Its `text` and `data` are worked out when first read."""

    __slots__ = ("_narration", "_number", "_story", "_viewers", "kind")

    def __init__(
        self, kind: "events.EventKind", story: "Story", number: int, viewers: Owners | None
    ) -> None:
        self.kind = kind
        self._story, self._number, self._viewers = story, number, viewers
        self._narration: Narration | None = None

    def _narrated(self) -> Narration:
        if self._narration is None:
            self._narration = self._story.narrated(self._number, self._viewers)
        return self._narration

    @property
    def text(self) -> str:
        return self._narrated().text

    @property
    def data(self) -> dict[str, Any]:
        """JSON data, whose keys depend on `kind`."""
        return self._narrated().data

    @property
    def secret_to(self) -> tuple[str, ...] | None:
        """None if everyone may see all of it; else who may, apart from the game master."""
        whole, parts = self._story.secrecy.secrets[self._number]
        viewers = self._viewers
        owners = whole.union(*(p for p in parts if viewers is None or may_see(viewers, p)))
        if not owners:
            return None
        (owner,) = owners if len(owners) == 1 else (0,)
        return (show(self._story.state, ANYONE, owner),) if owner else ()

    def to_json(self) -> "events.Event":
        secret = {} if self.secret_to is None else {"secret_to": list(self.secret_to)}
        return cast("events.Event", {"kind": self.kind, "text": self.text, **self.data, **secret})

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Event) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash((self.kind, self.text))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Event {self.kind}: {self.text}>"


class Story:
    """The notes of one step, and what is needed to tell them."""

    __slots__ = ("__weakref__", "_secrecy", "notes", "origin", "state")

    def __init__(
        self, notes: Sequence[Note], state: Sequence[Row], origin: Origin | None = None
    ) -> None:
        self.notes = notes
        self.state = state
        self.origin = origin
        self._secrecy: Secrecy | None = None

    @property
    def secrecy(self) -> "Secrecy":
        if self._secrecy is None:
            from rulewright.runtime.secrecy.owners import Secrecy

            self._secrecy = Secrecy(self.notes, self.origin)
        return self._secrecy

    def events(self, start: int = 0, viewers: Owners | None = None) -> list[Event]:
        """Those from note number `start` on that the viewers may see; all, if none are given."""
        return [
            Event(note.kind, self, number, viewers)
            for number, note in enumerate(self.notes)
            if number >= start and not isinstance(note, Audience)
            if viewers is None or may_see(viewers, self.secrecy.secrets[number].whole)
        ]

    def narrated(self, number: int, viewers: Owners | None) -> Narration:
        note, withheld = self.notes[number], []
        assert not isinstance(note, Audience)
        if viewers is not None:
            arguments = enumerate(self.secrecy.secrets[number].parts)
            withheld = [place for place, owners in arguments if not may_see(viewers, owners)]
        language = self.origin.play.machine.program.language if self.origin else AS_WRITTEN
        return narrated(note, self.state, withheld, language)
