"""What happened in an action, as data and in words."""

from collections.abc import Container, Sequence
from typing import Any

from rulewright.checker.checked import Constant
from rulewright.checker.program import Ability, Deck, Field, Parameter, Period, Routine
from rulewright.checker.types import ANYONE, Type
from rulewright.diagnostics import Span
from rulewright.rolling import Throw
from rulewright.runtime.flows import Owners
from rulewright.runtime.play import Note
from rulewright.runtime.secrecy import Origin, Secrecy, may_see
from rulewright.values.display import owned, show
from rulewright.values.export import as_json, exported
from rulewright.values.state import Row


class Event:
    """One thing that happened. Its `text` and `data` are worked out when first read."""

    # There is no __init__: `Story.events` fills the slots, which saves a call for each event.
    __slots__ = ("_number", "_story", "_told", "_viewers", "kind")

    kind: str
    _story: "Story"
    _number: int
    _viewers: Owners | None
    _told: "Told | None"

    def _tell(self) -> "Told":
        if self._told is None:
            self._told = self._story.tell(self._number, self._viewers)
        return self._told

    @property
    def text(self) -> str:
        return self._tell()[0]

    @property
    def data(self) -> dict[str, Any]:
        """JSON data, whose keys depend on `kind`."""
        return self._tell()[1]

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

    def to_json(self) -> dict[str, Any]:
        secret = {} if self.secret_to is None else {"secret_to": list(self.secret_to)}
        return {"kind": self.kind, "text": self.text, **self.data, **secret}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Event) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash((self.kind, self.text))

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Event {self.kind}: {self.text}>"


Told = tuple[str, dict[str, Any]]


class _Teller:
    """Has one method for each kind of note, taking the note's parts."""

    def __init__(self, state: Sequence[Row], withheld: Container[int] = ()) -> None:
        self._state = state
        #: The places of the arguments that are secret from the reader.
        self._withheld = withheld

    def _show(self, of: Type, value: Any) -> str:
        return show(self._state, of, value)

    def _json(self, of: Type, value: Any) -> Any:
        return as_json(exported(self._state, of, value))

    def _name(self, entity: int | None) -> str | None:
        return self._show(ANYONE, entity) if entity else None

    def _given(self, parameters: list[Parameter], values: Sequence[Any]) -> Told:
        """The text leaves out plain defaults, and names the arguments that replace one."""
        texts, data = [], {}
        for place, (parameter, value) in enumerate(zip(parameters, values, strict=True)):
            default = parameter.default
            prefix = f"{parameter.name} = " if default else ""
            if place in self._withheld:
                texts.append(f"{prefix}?")
                continue
            data[parameter.name] = self._json(parameter.type, value)
            if not (isinstance(default, Constant) and default.value == value):
                texts.append(prefix + self._show(parameter.type, value))
        return ", ".join(texts), data

    def action(self, action: Routine, values: Sequence[Any]) -> Told:
        text, arguments = self._given(action.parameters, values)
        return f"{action}({text})", {"action": action.name, "arguments": arguments}

    def roll(self, throw: Throw, bonus: int) -> Told:
        extra = f" {'+' if bonus > 0 else '-'} {abs(bonus)}" if bonus else ""
        data = throw.to_json()
        data.update(notation=data["notation"] + extra, total=throw.total + bonus)
        return f"{throw.explain()}{extra} = {throw.total + bonus}", data

    def band(self, lookup: Routine, total: int, label: str) -> Told:
        meaning = lookup.returns.labels[label].label  # type: ignore[attr-defined]
        text = f"{total} is {label}" + (f": {meaning}" if meaning else "")
        return text, {"bands": lookup.name, "total": total, "value": label, "label": meaning}

    def table(self, table: Routine, total: int, value: Any) -> Told:
        text = f"{total} on {table} is {self._show(table.returns, value)}"
        return text, {
            "table": table.name,
            "total": total,
            "value": self._json(table.returns, value),
        }

    def _of_ability(self, owner: int, ability: Ability, verb: str) -> Told:
        who = self._name(owner)
        text = (
            f"{who}'s {ability} {verb}" if who and ability.word != "rule" else f"{ability} {verb}"
        )
        return text, {"entity": who, "ability": ability.name, "label": ability.label}

    def ability(self, owner: int, ability: Ability) -> Told:
        return self._of_ability(owner, ability, "takes effect")

    def cancel(self, owner: int, ability: Ability) -> Told:
        return self._of_ability(owner, ability, "cancels the action")

    def redo(self, owner: int, ability: Ability) -> Told:
        return self._of_ability(owner, ability, "has the action done again")

    def undone(self, reason: str) -> Told:
        return f"that is undone: {reason}", {"reason": reason}

    def change(self, entity: int, field: Field, old: Any, new: Any) -> Told:
        whose = owned(self._state, field, entity if entity < len(self._state) else 0)
        text = f"{whose}: {self._show(field.type, old)} -> {self._show(field.type, new)}"
        values = {"old": self._json(field.type, old), "value": self._json(field.type, new)}
        return text, {"entity": self._name(entity), "field": field.name, **values}

    def grant(self, entity: int, ability: Ability, values: Sequence[Any]) -> Told:
        given, arguments = self._given(ability.parameters, values)
        text = f"{self._name(entity)} gains {ability}" + (f"({given})" if given else "")
        return text, {"entity": self._name(entity), "ability": ability.name, "arguments": arguments}

    def revoke(self, entity: int, ability: str) -> Told:
        who = self._name(entity)
        return f"{who} loses {ability}", {"entity": who, "ability": ability}

    def _of_period(self, period: Period, entity: int | None, verb: str) -> Told:
        who = self._name(entity)
        text = f"{who}'s {period} {verb}" if who else f"the {period} {verb}"
        return text, {"period": period.name, "entity": who}

    def start(self, period: Period, entity: int | None) -> Told:
        return self._of_period(period, entity, "starts")

    def end(self, period: Period, entity: int | None) -> Told:
        return self._of_period(period, entity, "ends")

    def join(self, entity: int) -> Told:
        return f"{self._name(entity)} joins", {"entity": self._name(entity)}

    def leave(self, entity: int) -> Told:
        return f"{self._name(entity)} leaves", {"entity": self._name(entity)}

    def _of_card(self, deck: Deck, card: Any, verb: str) -> Told:
        text = f"{self._show(deck.card_type, card)} is {verb} {deck}"
        return text, {"deck": deck.name, "card": self._json(deck.card_type, card)}

    def draw(self, deck: Deck, card: Any) -> Told:
        return self._of_card(deck, card, "drawn from")

    def discard(self, deck: Deck, card: Any) -> Told:
        return self._of_card(deck, card, "discarded to")

    def shuffle(self, deck: Deck) -> Told:
        return f"{deck} is shuffled", {"deck": deck.name}

    def say(self, text: str) -> Told:
        return text, {}

    def advice(self, text: str, span: Span) -> Told:
        return f"advice: {text}", {"message": text}

    def answer(self, who: int, prompt: str, of: Type, answer: Any) -> Told:
        name = self._show(ANYONE, who)
        text = f'{name} answers "{prompt}" with {self._show(of, answer)}'
        return text, {"who": name, "prompt": prompt, "value": self._json(of, answer)}


class Story:
    """The notes of one step, and what is needed to tell them."""

    __slots__ = ("_secrecy", "notes", "origin", "state")

    def __init__(
        self, notes: Sequence[Note], state: Sequence[Row], origin: Origin | None = None
    ) -> None:
        self.notes = notes
        self.state = state
        self.origin = origin
        self._secrecy: Secrecy | None = None

    @property
    def secrecy(self) -> Secrecy:
        if self._secrecy is None:
            self._secrecy = Secrecy(self.notes, self.state, self.origin)
        return self._secrecy

    def events(self, start: int = 0, viewers: Owners | None = None) -> list[Event]:
        """Those from note number `start` on that the viewers may see; all, if none are given."""
        events = []
        for number, note in enumerate(self.notes):
            if number >= start and (kind := note[0]) != "hide" and kind != "show":
                event = Event()
                event.kind, event._story, event._number = kind, self, number
                event._viewers, event._told = viewers, None
                events.append(event)
        if viewers is None:
            return events
        return [e for e in events if may_see(viewers, self.secrecy.secrets[e._number].whole)]

    def tell(self, number: int, viewers: Owners | None) -> Told:
        kind, *parts = self.notes[number]
        withheld = []
        if viewers is not None:
            arguments = enumerate(self.secrecy.secrets[number].parts)
            withheld = [place for place, owners in arguments if not may_see(viewers, owners)]
        told: Told = getattr(_Teller(self.state, withheld), kind)(*parts)
        return told


def events_of(notes: Sequence[Note], state: Sequence[Row]) -> list[Event]:
    return Story(notes, state).events()
