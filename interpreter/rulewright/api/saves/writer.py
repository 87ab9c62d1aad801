"""Writes a game as JSON text."""

import json
import struct
from base64 import b64encode
from collections import Counter

from rulewright.api.saves import VERSION
from rulewright.api.saves.options import set_options
from rulewright.api.session import Session
from rulewright.api.tapes import filled, saved_forms
from rulewright.api.views import slots_of
from rulewright.checker.checked import ActionEnding
from rulewright.checker.program import Ability, Kind, Preset, Program
from rulewright.checker.types import ListOf
from rulewright.codegen.machine import Machine
from rulewright.errors import LimitError, RulewrightError
from rulewright.values.entities import born_with, fields_of
from rulewright.values.export import saved_form
from rulewright.values.state import (
    FOR_GOOD,
    KIND,
    MADE,
    NAME,
    PRESENT,
    PRESET,
    STARTS,
    Ending,
    Grant,
    Row,
    State,
    Value,
)

#: The Mersenne Twister's 624 words, and its place among them.
GENERATOR = struct.Struct(">625I")


def save_text(session: Session) -> str:
    later, undo = session.state, []
    for state in reversed(session.earlier):
        undo.append(_Writer(session.machine, state).position(later))
        later = state
    position = position_of(session.machine, session.state)
    rest = filled(undo=undo, log=session.log, kept_secrets=sorted(session.kept_secrets))
    return _document(session, "save", {"position": position, **rest})


def position_of(machine: Machine, state: State) -> dict[str, object]:
    return _Writer(machine, state).position([])


def log_text(session: Session) -> str:
    if session.log is None:
        hint = "Start it with `new_game(log=True)`."
        raise RulewrightError("this game keeps no log", hint, code="wrong-arguments")
    return _document(session, "log", {"steps": session.log})


def _document(session: Session, noun: str, parts: dict[str, object]) -> str:
    document = {
        "format": f"rulewright-{noun}",
        "version": VERSION,
        "ruleset": session.machine.program.title,
        **filled(options=set_options(session.machine)),
        "game": session.identity,
        **parts,
        **filled(waiting=session.waiting_step()),
        "generator": b64encode(GENERATOR.pack(*session.generator.getstate()[1])).decode(),
    }
    text = json.dumps(document, separators=(",", ":"))
    if len(text) > (most := session.machine.limits.document_bytes):
        message = f"this {noun} would take more than {most:,} bytes, and could not be opened again"
        raise LimitError("document_bytes", message, "Keep less in one game.")
    return text


def clauses_of(program: Program) -> dict[str, ActionEnding]:
    return {ending.name: ending for action in program.actions for ending in action.endings}


def inborn_of(program: Program, row: Row) -> list[Ability]:
    source = program.names[row[PRESET] or row[KIND]]
    assert isinstance(source, Kind | Preset)
    return born_with(source)


class _Writer:
    def __init__(self, machine: Machine, state: State) -> None:
        self._machine = machine
        self._state = state

    def position(self, later: State) -> dict[str, object]:
        """An entity that is the same in the later state is only named."""
        state = self._state
        entities = [
            row[NAME] if index < len(later) and later[index] == row else self._entity(row)
            for index, row in enumerate(state)
            if index
        ]
        rest = filled(decks=self._decks(), made=dict(state[0][MADE]))
        return {"table": self._holder(state[0]), "entities": entities, **rest}

    def _decks(self) -> dict[str, object]:
        table, decks = self._state[0], {}
        for name, (deck, pile, discards) in self._machine.layout.decks.items():
            drawn = Counter[Value](self._machine.constants[deck.cards])
            drawn.subtract(table[pile] + table[discards])
            of = ListOf(deck.card_type)
            decks[name] = filled(
                drawn=saved_form(self._state, of, list(drawn.elements())),
                discards=saved_form(self._state, of, table[discards]),
            )
        return filled(**decks)

    def _holder(self, row: Row) -> dict[str, object]:
        layout = self._machine.layout
        fields, rolled, repeats = {}, {}, {}
        for field in fields_of(self._machine.program, row):
            if field.form == "derived":
                continue
            value = row[layout.fields[field]]
            if field.rungs:
                rungs = self._machine.constants[field.rungs]
                if equal_below := rungs[:value].count(rungs[value]):
                    repeats[field.name] = equal_below
                value = rungs[value]
            fields[field.name] = saved_form(self._state, field.type, value)
            if field in layout.rolled_starts:
                start = row[layout.rolled_starts[field]]
                rolled[field.name] = saved_form(self._state, field.type, start)
        spent = {s.ability.name: row[s.spent] for s in slots_of(self._machine, row) if row[s.spent]}
        return {"fields": fields, **filled(rolled=rolled, repeats=repeats, spent=spent)}

    def _entity(self, row: Row) -> dict[str, object]:
        program, layout = self._machine.program, self._machine.layout
        types = {field.name: field.type for field in fields_of(program, row)} if row[STARTS] else {}
        starts = {name: saved_form(self._state, types[name], value) for name, value in row[STARTS]}
        # A rule is no part of a game: it holds for as long as the ruleset has it.
        # Nor is what is conferred, which is worked out again.
        has = {
            ability.name: [self._grant(ability, grant) for grant in own]
            for ability, grants, _, _ in slots_of(self._machine, row)
            if (own := tuple(grant for grant in row[grants] if not grant.is_conferred))
            if ability.word != "rule" or own != FOR_GOOD
        }
        inborn = inborn_of(program, row) if row[PRESENT] else []
        revoked = [
            a.name
            for a in inborn
            if all(g.is_conferred for g in row[layout.abilities[a.name].grants])
        ]
        return {
            "name": row[NAME],
            "kind": row[KIND],
            **filled(preset=row[PRESET]),
            **({} if row[PRESENT] else {"in_play": False}),
            **self._holder(row),
            **filled(starts=starts, has=has, revoked=revoked),
        }

    def _grant(self, ability: Ability, grant: Grant) -> dict[str, object]:
        parameters = ((parameter.name, parameter.type) for parameter in ability.parameters)
        arguments = saved_forms(self._state, parameters, grant.arguments)
        return filled(arguments=arguments, until=[self._ending(e) for e in grant.endings])

    def _ending(self, ending: Ending) -> dict[str, object]:
        if ending.timing in ("start", "end", "for"):
            of = None if ending.data is None else self._state[ending.data][NAME]
            if ending.timing == "for":
                return filled(timing="end", period=ending.subject, of=of, left=ending.stage)
            return filled(timing=ending.timing, period=ending.subject, of=of, next=ending.stage > 0)
        captured = clauses_of(self._machine.program)[ending.subject].captured
        values = saved_forms(self._state, ((v.name, v.type) for v in captured), ending.data)
        return filled(clause=ending.subject, values=values)
