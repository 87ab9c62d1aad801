"""Writes a game as JSON text."""

from __future__ import annotations

import json
import struct
from base64 import b64encode
from collections import Counter
from typing import TYPE_CHECKING, Any

from rulewright.api.names import fields_of, kind_of
from rulewright.api.saves import VERSION
from rulewright.api.saves.options import set_options
from rulewright.api.saves.tapes import filled, written_step
from rulewright.api.saves.values import all_written, written
from rulewright.api.views import slots_of
from rulewright.checker.checked import ActionEnding
from rulewright.checker.program import Ability, Kind, Preset, Program
from rulewright.checker.types import ListOf
from rulewright.codegen.machine import Machine
from rulewright.errors import LimitError, RulewrightError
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
)

if TYPE_CHECKING:
    from rulewright.api.game import Game

#: The Mersenne Twister's 624 words, and its place among them.
GENERATOR = struct.Struct(">625I")


def save_text(game: Game) -> str:
    later, undo = game._state, []
    for state in reversed(game._earlier):
        undo.append(_Writer(game._machine, state).position(later))
        later = state
    position = _Writer(game._machine, game._state).position([])
    return _document(game, "save", {"position": position, **filled(undo=undo, log=game._log)})


def log_text(game: Game) -> str:
    if game._log is None:
        hint = "Start it with `new_game(log=True)`."
        raise RulewrightError("this game keeps no log", hint, code="wrong-arguments")
    return _document(game, "log", {"steps": game._log})


def _document(game: Game, noun: str, parts: dict[str, Any]) -> str:
    pending = game._pending
    document = {
        "format": f"rulewright-{noun}",
        "version": VERSION,
        "ruleset": game.ruleset.title,
        **filled(options=set_options(game._machine)),
        "game": game._identity,
        **parts,
        **filled(waiting=pending and written_step(game._state, pending.step, pending.tape)),
        "generator": b64encode(GENERATOR.pack(*game._generator.getstate()[1])).decode(),
    }
    text = json.dumps(document, separators=(",", ":"))
    if len(text) > (most := game._machine.limits.document_bytes):
        message = f"this {noun} would take more than {most:,} bytes, and could not be opened again"
        raise LimitError("document_bytes", message, "Keep less in one game.")
    return text


def clauses_of(program: Program) -> dict[str, ActionEnding]:
    return {ending.name: ending for action in program.actions for ending in action.endings}


def born_with(program: Program, row: Row) -> list[Ability]:
    kind, preset = kind_of(program, row), program.names.get(row[PRESET])
    assert isinstance(kind, Kind)
    inborn = [ability for ancestor in kind.lineage for ability in ancestor.abilities]
    return list(dict.fromkeys(inborn + (preset.abilities if isinstance(preset, Preset) else [])))


class _Writer:
    def __init__(self, machine: Machine, state: State) -> None:
        self._machine = machine
        self._state = state

    def position(self, later: State) -> dict[str, Any]:
        """An entity that is the same in the later state is only named."""
        state = self._state
        entities = [
            row[NAME] if index < len(later) and later[index] == row else self._entity(row)
            for index, row in enumerate(state)
            if index
        ]
        rest = filled(decks=self._decks(), made=dict(state[0][MADE]))
        return {"table": self._holder(state[0]), "entities": entities, **rest}

    def _decks(self) -> dict[str, Any]:
        table, decks = self._state[0], {}
        for name, (deck, pile, discards) in self._machine.layout.decks.items():
            drawn = Counter(self._machine.constants[deck.cards])
            drawn.subtract(table[pile] + table[discards])
            of = ListOf(deck.card_type)
            decks[name] = filled(
                drawn=written(self._state, of, list(drawn.elements())),
                discards=written(self._state, of, table[discards]),
            )
        return filled(**decks)

    def _holder(self, row: Row) -> dict[str, Any]:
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
            fields[field.name] = written(self._state, field.type, value)
            if field in layout.rolled_starts:
                start = row[layout.rolled_starts[field]]
                rolled[field.name] = written(self._state, field.type, start)
        spent = {s.ability.name: row[s.spent] for s in slots_of(self._machine, row) if row[s.spent]}
        return {"fields": fields, **filled(rolled=rolled, repeats=repeats, spent=spent)}

    def _entity(self, row: Row) -> dict[str, Any]:
        program, layout = self._machine.program, self._machine.layout
        types = {field.name: field.type for field in fields_of(program, row)} if row[STARTS] else {}
        starts = {name: written(self._state, types[name], value) for name, value in row[STARTS]}
        # A rule is no part of a game: it holds for as long as the ruleset has it.
        has = {
            ability.name: [self._grant(ability, grant) for grant in row[grants]]
            for ability, grants, _, _ in slots_of(self._machine, row)
            if row[grants] and (ability.word != "rule" or row[grants] != FOR_GOOD)
        }
        inborn = born_with(program, row) if row[PRESENT] else []
        revoked = [a.name for a in inborn if not row[layout.abilities[a.name].grants]]
        return {
            "name": row[NAME],
            "kind": row[KIND],
            **filled(preset=row[PRESET]),
            **({} if row[PRESENT] else {"in_play": False}),
            **self._holder(row),
            **filled(starts=starts, has=has, revoked=revoked),
        }

    def _grant(self, ability: Ability, grant: Grant) -> dict[str, Any]:
        parameters = ((parameter.name, parameter.type) for parameter in ability.parameters)
        arguments = all_written(self._state, parameters, grant.arguments)
        return filled(arguments=arguments, until=[self._ending(e) for e in grant.endings])

    def _ending(self, ending: Ending) -> dict[str, Any]:
        if ending.timing in ("start", "end"):
            of = None if ending.data is None else self._state[ending.data][NAME]
            return filled(timing=ending.timing, period=ending.subject, of=of, next=ending.stage > 0)
        captured = clauses_of(self._machine.program)[ending.subject].captured
        values = all_written(self._state, ((v.name, v.type) for v in captured), ending.data)
        return filled(clause=ending.subject, values=values)
