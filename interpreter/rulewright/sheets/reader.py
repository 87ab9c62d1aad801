"""Reads a sheet's keys and values, and finds every fault that shows without making the entity."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rulewright.checker.program import Family, Field, Kind, Preset
from rulewright.checker.types import BOOL, BOXES, INT, TEXT, present
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import closest, printable, suggestion
from rulewright.errors import RulewrightError
from rulewright.runtime.importer import Importer
from rulewright.sheets import keys
from rulewright.sheets.fixed import fixed_bounds, needs_value
from rulewright.sheets.keys import Fault, Trail, brief
from rulewright.values.display import show
from rulewright.values.entities import LONGEST_NAME
from rulewright.values.state import PLAYED, Row, Value
from rulewright.values.text import key_text, normal

#: A sheet with this many faults is read no further.
MOST_FAULTS = 50


class Entry(NamedTuple):
    value: Value
    trail: Trail


@dataclass
class Sheet:
    kind: Kind
    starts: dict[Field, Entry]
    current: dict[Field, Entry]
    name: str | None = None
    preset: Preset | None = None
    abilities: tuple[str, ...] = ()
    exempt: str | None = None

    def arguments(self, *, with_current: bool = True) -> tuple[Value, ...]:
        """What `lower.maker` takes."""
        current, starts = (
            tuple((field.name, part[field].value) for field in self.kind.fields if field in part)
            for part in (self.current if with_current else {}, self.starts)
        )
        current += (PLAYED,) if current else ()
        return self.preset and self.preset.name, current, starts, self.abilities, self.name


class SheetReader:
    """Leaves in `sheet` what could be read, and in `faults` what could not."""

    def __init__(self, machine: Machine, state: Sequence[Row], kind: Kind) -> None:
        self._machine = machine
        self._state = state
        self._importer = Importer(machine, state)
        self._kind = kind
        self.sheet = Sheet(kind, {}, {})
        self.faults: list[Fault] = []

    def read(self, mapping: Mapping[str, object]) -> None:
        seen: set[str] = set()
        for key, value, trail in self._entries(mapping, ()):
            word = keys.own_word(self._kind, key)
            if word is None:
                self._member(self.sheet.starts, key, value, trail)
            elif word in seen:
                self._twice(word, trail)
            else:
                seen.add(word)
                self._own(word, value, trail)
        sheet = self.sheet
        given = {*sheet.starts, *(sheet.preset.values if sheet.preset else ())}
        missing = [f"`{f}`" for f in self._kind.fields if f not in given and needs_value(f)]
        if missing and not self.faults:
            message = f"a `{self._kind}` needs a value for {', '.join(missing)}"
            self._fault((), message, "Give it on the sheet, or name a preset that does.")

    def _entries(
        self, mapping: Mapping[str, object], trail: Trail
    ) -> Iterator[tuple[str, object, Trail]]:
        for key, value in mapping.items():
            if len(self.faults) < MOST_FAULTS and not keys.is_remark(name := normal(key_text(key))):
                yield name, value, (*trail, key_text(key))

    def _fault(
        self, trail: Trail, message: str, hint: str | None, code: str = "sheet-value"
    ) -> None:
        self.faults.append(Fault(trail, code, message, hint))

    def _key_fault(self, trail: Trail, message: str, hint: str, code: str = "sheet-field") -> None:
        self.faults.append(Fault(trail, code, message, hint, in_key=True))

    def _twice(self, name: str, trail: Trail) -> None:
        self._key_fault(trail, f"`{name}` is given twice", "Keep one of them.", "duplicate-name")

    def _own(self, word: str, value: object, trail: Trail) -> None:
        if word == "has":
            self._abilities(value, trail)
        elif word == "current":
            if isinstance(value, Mapping):
                for entry in self._entries(value, trail):
                    self._member(self.sheet.current, *entry)
            else:
                message = f"`current` must give fields their values, not {brief(value)}"
                self._fault(trail, message, 'Write it like {"health": 2}.')
        elif not isinstance(value, str) or not value.strip():
            hint = "Write it in quotes, or leave it out."
            self._fault(trail, f"`{word}` must be a text, not {brief(value)}", hint)
        elif word == "name":
            self._name(value, trail)
        elif word == "exempt":
            self.sheet.exempt = value
        elif word == "preset":
            presets = {p.name: p for p in keys.presets_of(self._machine.program, self._kind)}
            self.sheet.preset = presets.get(normal(value))
            if not self.sheet.preset:
                message = f"`{self._kind}` has no preset called {brief(value)}"
                self._fault(trail, message, suggestion(value, presets), "unknown-name")
        elif normal(value) != self._kind.name:
            message = f"this is read as a `{self._kind}`, not {brief(value)}"
            self._fault(trail, message, "Name one kind.", "sheet-kind")

    def _name(self, given: str, trail: Trail) -> None:
        name = normal(" ".join(given.split()))
        if len(given) > LONGEST_NAME:
            self._fault(trail, f"a name has at most {LONGEST_NAME} characters", "Shorten it.")
        elif name == "gm":
            self._fault(trail, "`gm` is the game master's name", "Choose another.")
        elif printable(name) != name:
            self._fault(trail, f"the name {brief(name)} holds a control character", "Retype it.")
        else:
            self.sheet.name = name

    def _abilities(self, names: object, trail: Trail) -> None:
        if not isinstance(names, list | tuple):
            example = f'["{names}"]' if isinstance(names, str) and len(names) < 40 else "a list"
            self._fault(trail, f"`has` must be a list, not {brief(names)}", f"Write {example}.")
            return
        known = {each.name: each for each in self._machine.program.holdable(self._kind)}
        held: dict[str, int] = {}
        for position, name in enumerate(names):
            if isinstance(name, str) and (ability := known.get(normal(name))):
                held[ability.name] = held.get(ability.name, 0) + 1 if ability.stacks else 1
            elif len(self.faults) < MOST_FAULTS:
                message = f"{brief(name)} is not an ability that a `{self._kind}` can start with"
                hint = suggestion(brief(name).strip('"'), known)
                self._fault((*trail, position), message, hint, "unknown-name")
        self.sheet.abilities = tuple(name for name, times in held.items() for _ in range(times))

    def _member(self, into: dict[Field, Entry], key: str, value: object, trail: Trail) -> None:
        member = keys.member_for(self._kind, key)
        if member is None:
            self._key_fault(trail, f"`{self._kind}` has no field {brief(key)}", self._nearest(key))
        elif isinstance(member, Field):
            self._field(into, member, value, trail)
        elif not isinstance(value, Mapping):
            message = f"`{member}` has a value for each `{member.enum}`, not just {brief(value)}"
            self._fault(
                trail, message, f"Name each, as in `{member}[{next(iter(member.fields))}]`."
            )
        else:
            for label, item, inner in self._entries(value, trail):
                if label in member.fields:
                    self._field(into, member.fields[label], item, inner)
                else:
                    message = f"`{member.enum}` has no label {brief(label)}"
                    self._key_fault(inner, message, suggestion(label, member.fields))

    def _nearest(self, key: str) -> str:
        known = {field.name: field.name for field in self._kind.fields}
        for member in keys.members(self._kind):
            known[member.name] = member.name
            known.setdefault(member.label or member.name, member.name)
            if isinstance(member, Family):
                known = {label: field.name for label, field in member.fields.items()} | known
        known = {word: keys.key_for(self._kind, word) for word in keys.OWN_WORDS} | known
        meant = known.get(key) or known.get(closest(key, known) or "")
        if meant and meant != key:
            return f"Did you mean `{meant}`?"
        names = suggestion("", (member.name for member in keys.members(self._kind)))
        return f"To keep it as a remark, put `#` before its name. {names}"

    def _field(self, into: dict[Field, Entry], field: Field, given: object, trail: Trail) -> None:
        if field.form == "derived":
            hint = "Leave it out or, to keep it as a remark, put `#` before its name."
            self._key_fault(trail, f"`{field}` is worked out from other fields", hint)
            return
        if field in into:
            self._twice(field.name, trail)
            return
        try:
            value = self._importer.value(field.type, given, f"`{field}`")
        except RulewrightError as error:
            message, hint = error.message, error.hint or self._advice(field, given)
            # For these types the importer has a hint only where the value is too large.
            if present(field.type) in (INT, BOOL, TEXT) and not error.hint:
                message = f"`{field}` must be {field.type.phrase()}, not {brief(given)}"
            self._fault(trail, message, hint)
            return
        if field.type is BOXES and value.ticked and into is self.sheet.starts:
            hint = "Give their sizes here, and which are ticked under `current`."
            self._fault(trail, f"the boxes of `{field}` start unticked", hint)
        elif fault := self._out_of_range(field, Entry(value, trail)):
            self.faults.append(fault)
        else:
            into[field] = Entry(value, trail)

    def _advice(self, field: Field, given: object) -> str:
        if field.name in keys.OWN_WORDS:
            return f"`{field}` is a field of `{self._kind}`. The sheet's own is `${field}`."
        if present(field.type) is TEXT:
            return "Write it in quotes."
        if present(field.type) is BOOL:
            return "Write true or false."
        if present(field.type) is INT and isinstance(given, str) and given.lstrip("+-").isdigit():
            return "Write it without quotes."
        return f"Give {field.type.phrase()}, or leave it out for its usual starting value."

    def _out_of_range(self, field: Field, entry: Entry) -> Fault | None:
        if field.rungs and entry.value not in (rungs := self._machine.constants[field.rungs]):
            shown = [show(self._state, field.type, rung) for rung in (entry.value, *rungs[:13])]
            message = f"`{field}` must be {keys.either(shown[1:])}, not {shown[0]}"
            return Fault(entry.trail, "sheet-range", message, "Give one of its ladder's rungs.")
        return range_fault(field, entry, *fixed_bounds(self._machine, field))


def range_fault(field: Field, entry: Entry, low: int | None, high: int | None) -> Fault | None:
    if (low is None or entry.value >= low) and (high is None or entry.value <= high):
        return None
    bounds = f"from {low} to {high}"
    if low is None or high is None:
        bounds = f"at most {high}" if low is None else f"at least {low}"
    message = f"`{field}` must be {bounds}, not {brief(entry.value)}"
    return Fault(entry.trail, "sheet-range", message, f"Its range is set at {field.span}.")
