"""Writes an entity as a sheet.

A starting value is written out where that changes nothing. One that is a formula, such as
`maximum(health)`, stays with the ruleset so that a reset still follows it, and the field's value
goes under `current`.
"""

from collections.abc import Sequence

from rulewright.checker.program import Field, Kind, Preset
from rulewright.checker.types import BOXES
from rulewright.codegen.machine import Machine
from rulewright.ir import lower
from rulewright.sheets import keys
from rulewright.sheets.fixed import (
    VARIES,
    clamped,
    fixed_value,
    needs_value,
    usual_start,
)
from rulewright.sheets.reader import Entry, Sheet
from rulewright.sheets.trial import trial_faults
from rulewright.values.entities import born_with, kind_of
from rulewright.values.export import Exported, json_form
from rulewright.values.state import FOR_GOOD, KIND, NAME, PRESET, STARTS, Boxes, Row, Value


def exported_sheet(machine: Machine, state: Sequence[Row], entity: int) -> dict[str, Exported]:
    """JSON data. Grants that end, spent uses and modifiers belong to a game, not to a sheet."""
    rows, row, names = list(state), state[entity], machine.program.names
    kind, preset = names[row[KIND]], names.get(row[PRESET])
    assert isinstance(kind, Kind) and (preset is None or isinstance(preset, Preset))
    values = {
        field: machine.inspect(machine.procedure(lower.reader, field, "unmodified"), rows, entity)
        for field in kind.fields
        if field.form != "derived"
    }
    first = {field: _start(machine, row, preset, field, value) for field, value in values.items()}
    inborn = born_with(kind)
    held: list[str] = []
    for ability in machine.program.holdable(kind):
        times = row[machine.layout.abilities[ability.name].grants].count(FOR_GOOD[0])
        if times > 1 or ability not in inborn:
            held += [ability.name] * times
    blank = Sheet(kind, {}, {}, preset=preset, abilities=tuple(held))
    if not row[STARTS] and first != values and not _could_start(machine, state, blank, first):
        # The arguments of `new` made it fit its kind, and left no trace but its current values.
        first |= {field: value for field, value in values.items() if field.form == "stat"}
    for field in _resized(machine, state, blank, first, values):
        first[field] = Boxes(tuple(sorted(values[field].free + values[field].ticked)), ())
    starts: dict[str, Exported] = {}
    current: dict[str, Exported] = {}
    for field, value in values.items():
        if first[field] is not VARIES:
            _put(starts, state, field, first[field])
        if first[field] != value:
            _put(current, state, field, value)

    def own(**values: object) -> dict[str, Exported]:
        return {keys.key_for(kind, word): value for word, value in values.items() if value}

    heading = own(name=row[NAME], kind=kind.name, preset=row[PRESET])
    return heading | starts | own(has=held, current=current)


def _could_start(
    machine: Machine, state: Sequence[Row], sheet: Sheet, starts: dict[Field, Value]
) -> bool:
    sheet.starts = {field: Entry(v, ()) for field, v in starts.items() if v is not VARIES}
    return all(fault.is_warning for fault in trial_faults(machine, state, sheet))


def _resized(
    machine: Machine,
    state: Sequence[Row],
    sheet: Sheet,
    starts: dict[Field, Value],
    values: dict[Field, Value],
) -> list[Field]:
    """The rows of boxes that these starting values would not give, as after `new` with others."""
    sheet.starts = {field: Entry(v, ()) for field, v in starts.items() if v is not VARIES}
    sheet.current = {f: Entry(v, (f.name,)) for f, v in values.items() if v != starts[f]}
    rows = [field for field in sheet.current if field.type is BOXES]
    faults = trial_faults(machine, state, sheet) if rows else []
    at_fault = {fault.trail for fault in faults if fault.code == "sheet-range"}
    return [field for field in rows if (field.name,) in at_fault]


def _start(machine: Machine, row: Row, preset: Preset | None, field: Field, value: Value) -> Value:
    if field.name in (own := dict(row[STARTS])):
        return own[field.name]
    declared = field.as_in(kind_of(machine.program, row))
    formula = preset.values.get(field, declared.value) if preset else declared.value
    if formula is None and needs_value(field):
        return value
    start = fixed_value(machine, formula) if formula else usual_start(machine, declared)
    if start is not VARIES and field.type is BOXES:
        return Boxes(tuple(sorted(start)), ())
    if start is VARIES and field in machine.layout.rolled_starts and not field.resets:
        start = row[machine.layout.rolled_starts[field]]
    if start is VARIES or not field.low:
        return start
    # A preset's counter may start out of its range and be clamped, but a sheet's may not.
    fitted = clamped(machine, declared, start)
    return start if fitted is VARIES and field.form == "stat" else fitted


def _put(part: dict[str, Exported], state: Sequence[Row], field: Field, value: Value) -> None:
    data = json_form(state, field.type, value)
    if field.type is BOXES and not value.ticked:
        data = data["free"]
    if field.family:
        part.setdefault(field.family[0], {})[field.family[1]] = data
    else:
        part[field.name] = data
