"""The game as JSON data, with what is secret from the viewers left out."""

from collections.abc import Iterable
from functools import partial

from rulewright.api.session import Reference, Session
from rulewright.checker.checked import Aspect
from rulewright.checker.program import Field, Period
from rulewright.checker.types import INT, ListOf, present
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.ir import lower
from rulewright.ir.layout import AbilitySlots
from rulewright.languages import Message, Plural
from rulewright.runtime.secrecy.origin import Owners, until
from rulewright.values.display import called, entity_name, show
from rulewright.values.entities import fields_of
from rulewright.values.export import Exported, json_form
from rulewright.values.state import KIND, NAME, PRESENT, PRESET, Ending, Grant, Row, State, Value


def read_field(
    machine: Machine, state: State, entity: int, field: Field, aspect: Aspect = "value"
) -> Value:
    """As a rule would read it."""
    return machine.inspect(machine.procedure(lower.reader, field, aspect), state, entity)


def slots_of(machine: Machine, row: Row) -> list[AbilitySlots]:
    """The abilities that an entity, or the table, has room for."""
    layout = machine.layout
    return [
        slots
        for slots in layout.abilities.values()
        if row[KIND] in (layout.families[slots.ability.owner] if slots.ability.owner else (None,))
    ]


def held_by(machine: Machine, row: Row) -> list[AbilitySlots]:
    return [slots for slots in slots_of(machine, row) if row[slots.grants]]


def view(session: Session, viewers: Iterable[Reference | str]) -> dict[str, object]:
    indexes = frozenset(session.index(viewer, absent_too=True) for viewer in viewers)
    viewer, state, pending = _Viewer(session, indexes), session.visible, session.pending
    seen = session.latest().seen_by(*(state[n][NAME] for n in indexes)) if pending else None
    return {
        "table": viewer.entity(0),
        "entities": [viewer.entity(n) for n in range(1, len(state)) if state[n][PRESENT]],
        "decks": viewer.decks(),
        "waiting": pending is not None,
        "waiting_for": seen.waiting_for if seen else None,
        "question": seen.question.to_json() if seen and seen.question else None,
    }


def _moment(is_start: bool, period: Period, *, is_next: bool) -> str:
    if is_start and is_next:
        return Message("start of next {period}", period=period)
    if is_start:
        return Message("start of {period}", period=period)
    if is_next:
        return Message("end of next {period}", period=period)
    return Message("end of {period}", period=period)


def _time_left(count: int, period: Period, who: str | None) -> str:
    if who is None:
        return Plural(
            "{count} {period} has ended", "{count} {period}s have ended", count, period=period
        )
    return Plural(
        "{count} {period} of {who} has ended",
        "{count} {period}s of {who} have ended",
        count,
        period=period,
        who=who,
    )


class _Viewer:
    def __init__(self, session: Session, viewers: Owners) -> None:
        self._machine = session.machine
        self._state = session.visible
        self._viewers = viewers
        self._language = session.language
        self._json = partial(json_form, self._state)
        self._kept_secrets = session.kept_secrets

    def knows(self, entity: int) -> bool:
        return 0 in self._viewers or entity in self._viewers

    def _hides(self, kept: str) -> bool:
        """Whether some values in grants may be secret. Whose they are is not known."""
        from rulewright.runtime.secrecy.forecast import forecast_of

        return not self.knows(0) and (
            kept in self._kept_secrets or kept in forecast_of(self._machine).kept_secrets
        )

    def entity(self, entity: int) -> dict[str, object]:
        row = self._state[entity]
        fields = fields_of(self._machine.program, row)
        held = [
            s for s in held_by(self._machine, row) if s.ability.word != "rule" or s.ability.uses
        ]
        return {
            "name": row[NAME],
            "label": entity_name(row, self._language),
            "kind": row[KIND],
            "preset": row[PRESET],
            "fields": {
                field.name: self._field(field, entity)
                for field in fields
                if not field.secret or self.knows(entity)
            },
            "abilities": [
                self._grant(slots, grant, entity)
                for slots in held
                for grant in row[slots.grants]
                if self.knows(entity) or not self._tells_a_secret(slots, grant)
            ],
        }

    def _tells_a_secret(self, slots: AbilitySlots, grant: Grant) -> bool:
        from rulewright.runtime.secrecy.forecast import forecast_of

        return grant.is_conferred and slots.ability in forecast_of(self._machine).secretly_conferred

    def _field(self, field: Field, entity: int) -> dict[str, object]:
        from rulewright.api.shapes import shape_of

        language = self._language
        label = language.label_or_none(field)
        data: dict[str, object] = {"form": field.form, "label": label, "secret": field.secret}
        data["shape"] = shape_of(field.type)
        if field.known_by:
            key = field.known_by[1]
            data["key"] = {"name": key.name, "label": language.label(key)}
        read = partial(read_field, self._machine, self._state, entity, field)
        ends: dict[Aspect, object] = {"minimum": field.low, "maximum": field.high}
        try:
            value = read("value")
            data.update(value=self._json(field.type, value))
            data.update(text=show(self._state, field.type, value, language))
            if isinstance(of := present(field.type), ListOf) and value is not None:
                data["items"] = [show(self._state, of.item, v, language) for v in value]
            data.update({end: self._json(INT, read(end)) for end in ends if ends[end]})
            if field.modifiers:
                data["unmodified"] = self._json(field.type, read("unmodified"))
        except RulewrightError as error:
            # One formula that fails must not take the whole sheet with it.
            reason = error.message if self.knows(0) else Message("it cannot be worked out")
            data.update(value=None, text="?", error=language.text(reason))
        if field.rungs:
            data["rungs"] = self._json(ListOf(field.type), self._machine.constants[field.rungs])
        return data

    def _grant(self, slots: AbilitySlots, grant: Grant, entity: int) -> dict[str, object]:
        ability = slots.ability
        given = list(zip(ability.parameters, grant.arguments, strict=True))
        if given and self._hides(ability.name):
            given = []
        endings = () if grant.is_conferred else grant.endings
        return {
            "name": ability.name,
            "label": self._language.label_or_none(ability),
            "form": ability.word,
            "arguments": {parameter.name: self._json(parameter.type, v) for parameter, v in given},
            "until": [self._language.text(self._ending(ending)) for ending in endings],
            "uses": self._uses(slots, entity),
        }

    def _uses(self, slots: AbilitySlots, entity: int) -> dict[str, object] | None:
        ability, machine = slots.ability, self._machine
        if not ability.uses:
            return None
        try:
            left = machine.inspect(
                machine.procedure(lower.uses_reader, ability), self._state, entity
            )
        except RulewrightError:
            return None
        most = left + self._state[entity][slots.spent]
        return {"left": max(0, left), "maximum": most, "per": ability.per and ability.per.name}

    def _ending(self, ending: Ending) -> str:
        if ending.timing in ("before", "after"):
            actions = self._machine.program.actions
            action = next(a for a in actions if any(e.name == ending.subject for e in a.endings))
            if ending.timing == "before":
                return Message("before {action}", action=action)
            return Message("after {action}", action=action)
        period = self._machine.program.periods[ending.subject]
        who = None if ending.data is None else called(self._state[ending.data])
        who = "?" if who and self._hides(until(ending.subject)) else who
        if ending.timing == "for":
            return _time_left(ending.stage, period, who)
        moment = _moment(ending.timing == "start", period, is_next=bool(ending.stage))
        return Message("{moment} of {who}", moment=moment, who=who) if who else moment

    def decks(self) -> dict[str, dict[str, Exported]]:
        """Players get only the sizes: from the piles, they could tell who holds what."""
        decks = {}
        for name, slots in self._machine.layout.decks.items():
            cards, discards = self._state[0][slots.pile], self._state[0][slots.discards]
            decks[name] = data = {"left": len(cards), "discarded": len(discards)}
            if self.knows(0):
                of = ListOf(slots.deck.card_type)
                data.update(cards=self._json(of, cards), discards=self._json(of, discards))
        return decks
