"""What happened in an action, as data and in words."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from rulewright.analysis.program import Ability, Deck, Field, Parameter, Period, Routine
from rulewright.analysis.types import ANYONE, Type
from rulewright.compiler.layout import Row
from rulewright.compiler.operations.boxes import owned
from rulewright.compiler.showing import show
from rulewright.diagnostics import Span
from rulewright.rolling import Throw
from rulewright.runtime.play import Note
from rulewright.runtime.values import as_json, exported


class Event:
    """One thing that happened. `data` is JSON data whose keys depend on `kind`.

    `secret_to` is None if everyone may see it; else it lists who may, apart from the game master.
    """

    __slots__ = ("data", "kind", "secret_to", "text")

    def __init__(
        self, kind: str, text: str, data: dict[str, Any], secret_to: tuple[str, ...] | None = None
    ) -> None:
        self.kind = kind
        self.text = text
        self.data = data
        self.secret_to = secret_to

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

    def __init__(self, state: Sequence[Row]) -> None:
        self._state = state

    def _show(self, of: Type, value: Any) -> str:
        return show(self._state, of, value)

    def _json(self, of: Type, value: Any) -> Any:
        return as_json(exported(self._state, of, value))

    def _name(self, entity: int | None) -> str | None:
        return self._show(ANYONE, entity) if entity else None

    def _given(self, parameters: list[Parameter], values: Sequence[Any]) -> Told:
        pairs = list(zip(parameters, values, strict=True))
        text = ", ".join(self._show(p.type, value) for p, value in pairs)
        return text, {p.name: self._json(p.type, value) for p, value in pairs}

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


def events_of(notes: Sequence[Note], state: Sequence[Row], start: int = 0) -> Iterator[Event]:
    """The events from note number `start` on. Earlier notes still decide what is secret."""
    teller = _Teller(state)
    audiences: list[int] = []
    for number, (kind, *parts) in enumerate(notes):
        if kind == "hide":
            audiences.append(parts[0])
        elif kind == "show":
            audiences.pop()
        elif number >= start:
            tell: Callable[..., Told] = getattr(teller, kind)
            audience = audiences[-1] if audiences else None
            if kind == "change" and parts[1].secret:
                audience = parts[0] if audience in (None, parts[0]) else 0
            secret_to = None if audience is None else (show(state, ANYONE, audience),)
            yield Event(kind, *tell(*parts), () if audience == 0 else secret_to)
