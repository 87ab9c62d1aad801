"""Checks the sheets in files: against their kind's JSON Schema, then by the ruleset's own rules."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from jsonschema import Draft202012Validator

from rulewright.checker.program import Family, Kind, Record
from rulewright.checker.types import ANYONE, ListOf, Maybe, Type
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, Span, suggestion
from rulewright.errors import RulewrightError
from rulewright.ir import lower
from rulewright.probability.measures import measure
from rulewright.runtime.play import Play
from rulewright.sheets import keys
from rulewright.sheets.files import sheets_in
from rulewright.sheets.files.written import Written
from rulewright.sheets.keys import Fault, Trail, brief
from rulewright.sheets.reader import MOST_FAULTS, Sheet, SheetReader
from rulewright.sheets.schema import sheet_schema
from rulewright.sheets.trial import trial_faults
from rulewright.values.entities import fields_in
from rulewright.values.text import normal

_MOST_PER_FILE = 1000


class Character(NamedTuple):
    name: str
    sheet: Sheet
    written: Written

    @property
    def span(self) -> Span:
        """The place of its name."""
        key = "$name" if "$name" in self.written.data else keys.key_for(self.sheet.kind, "name")
        return self.written.place((key,), False)


class SheetChecker:
    """`kind` names the kind of the sheets that give none. Problems gather in `found`."""

    def __init__(self, machine: Machine, kind: str | None = None) -> None:
        self._machine = machine
        self._kind = None if kind is None else keys.kind_named(machine.program, kind)
        self._validators: dict[Kind, Draft202012Validator] = {}
        self._state = [machine.layout.blank_table]
        setting = machine.procedure(lower.table_setting)
        Play(machine, Random(0), measure).run(setting, self._state, ((),))
        self.found: list[Diagnostic] = []

    def characters(self, path: str) -> list[Character]:
        """Those of the file's characters that have no error."""
        found: list[Diagnostic] = []
        sound: list[Character] = []
        try:
            self._read(path, found, sound)
        except RulewrightError as error:
            if not error.diagnostics:
                raise
            found += error.diagnostics
        self.found += sorted(dict.fromkeys(found), key=lambda problem: problem.span.start)
        return sound

    def _read(self, path: str, found: list[Diagnostic], sound: list[Character]) -> None:
        named: dict[str, Character] = {}
        told: dict[tuple[Span, str], Diagnostic] = {}
        for written in sheets_in(self._machine, path, self._kind, found):
            sheet, faults = self._checked(written)
            who = ", ".join(filter(None, (written.position, sheet.name if sheet else None)))
            for fault in faults:
                span = written.place(fault.trail, fault.in_key)
                is_header = who.startswith("row") and span.end < written.place((), False).start
                message = f"{who}: {fault.message}" if who and not is_header else fault.message
                if (span, message) not in told:
                    told[span, message] = _diagnostic(fault, message, span)
                    found.append(told[span, message])
            if len(told) > _MOST_PER_FILE:
                message = "there are too many problems above, so the file is not read from here on"
                hint, span = "Mend those, then check again.", written.place((), False)
                raise RulewrightError(message, hint, span, code="sheet-file")
            if sheet is None or (written.position and not sheet.name):
                continue
            character = Character(sheet.name or normal(Path(path).stem), sheet, written)
            if (first := named.setdefault(character.name, character)) is not character:
                message = f"{who}: {first.written.position} has the same name"
                found.append(Diagnostic("duplicate-name", message, character.span, "Rename one."))
            elif all(fault.is_warning for fault in faults):
                sound.append(character)

    def _checked(self, written: Written) -> tuple[Sheet | None, list[Fault]]:
        kind = written.kind
        if isinstance(kind, Fault):
            return None, [kind]
        faults = list(written.faults)
        data = _without_entities(kind, written.data, (), faults)
        rejected = list(self._schema_faults(kind, data))
        reader = SheetReader(self._machine, self._state, kind)
        reader.read(data)
        # The reader words a fault better than the schema can, so its account is preferred.
        explained = {fault.trail[:1] for fault in reader.faults}
        faults += reader.faults
        faults += [f for f in rejected if f.trail[:1] not in explained and (f.trail or not faults)]
        sheet = reader.sheet
        if all(fault.is_warning for fault in faults):
            faults += trial_faults(self._machine, self._state, sheet)
            if written.position and not sheet.name:
                hint = f"Give it one under `{keys.key_for(kind, 'name')}`."
                faults.append(Fault((), "sheet-value", "this character has no name", hint))
        return sheet, faults

    def _schema_faults(self, kind: Kind, data: dict[str, object]) -> Iterator[Fault]:
        if kind not in self._validators:
            self._validators[kind] = Draft202012Validator(sheet_schema(self._machine, kind))
        for error in islice(self._validators[kind].iter_errors(data), MOST_FAULTS):
            trail = tuple(error.absolute_path)
            subject = f"`{'.'.join(map(str, trail))}`" if trail else "a sheet"
            hint = f"`rulewright schema` shows what a `{kind}` takes."
            if error.validator == "enum" and isinstance(error.validator_value, list):
                hint = suggestion(str(error.instance), map(str, error.validator_value))
            message = f"{subject} cannot be written as {brief(error.instance)}"
            yield Fault(trail, "sheet-value", message, hint)


def _diagnostic(fault: Fault, message: str, span: Span) -> Diagnostic:
    return Diagnostic(
        fault.code, message, span, fault.hint, "warning" if fault.is_warning else "error"
    )


def _without_entities(
    kind: Kind, data: dict[str, object], trail: Trail, faults: list[Fault]
) -> dict[str, object]:
    """Leaves out the fields that name other characters, who exist only in a game."""
    kept: dict[str, object] = {}
    for key, value in data.items():
        member = keys.member_for(kind, key)
        field = member and fields_in(member)[0]
        if not trail and keys.own_word(kind, key) == "current" and isinstance(value, dict):
            kept[key] = _without_entities(kind, value, (key,), faults)
        elif field and _names_entity(field.type, value, isinstance(member, Family)):
            message = f"`{key}` names another character, so it is left out"
            hint = "Only a game can follow it: set it in an action, or add the sheet to a game."
            faults.append(Fault((*trail, key), "sheet-skipped", message, hint, is_warning=True))
        else:
            kept[key] = value
    return kept


def _names_entity(of: Type, value: object, is_family: bool = False) -> bool:
    parts: Iterable[tuple[Type, object]] = ()
    if is_family:
        parts = ((of, item) for item in value.values()) if isinstance(value, dict) else ()
    elif isinstance(of, Maybe):
        parts = [(of.item, value)]
    elif isinstance(of, ListOf) and isinstance(value, list):
        parts = ((of.item, item) for item in value)
    elif isinstance(of, Record) and isinstance(value, dict):
        parts = ((part.type, value.get(part.name)) for part in of.parameters)
    elif isinstance(of, Kind) or of is ANYONE:
        return isinstance(value, str) and (of, value) != (ANYONE, "gm")
    return any(_names_entity(*part) for part in parts)
