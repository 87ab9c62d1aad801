"""Writes an entity as a sheet.

A starting value is written out where that changes nothing. One that is a formula, such as
`maximum(health)`, stays with the ruleset so that a reset still follows it, and the field's value
goes under `current`.
"""

from collections.abc import Sequence
from typing import Any

from rulewright.analysis.program import Enum, Field, Kind, Preset
from rulewright.analysis.types import BOXES, Maybe
from rulewright.compiler import lowering
from rulewright.compiler.layout import FOR_GOOD, KIND, NAME, PRESET, STARTS, Boxes, Row, blank_value
from rulewright.compiler.machine import Machine
from rulewright.runtime.values import as_json, exported
from rulewright.sheets import keys
from rulewright.sheets.fixed import VARIES, fixed_bounds, fixed_value


def exported_sheet(machine: Machine, state: Sequence[Row], entity: int) -> dict[str, Any]:
    """JSON data. Grants that end, spent uses and modifiers belong to a game, not to a sheet."""
    row, names = state[entity], machine.program.names
    kind, preset = names[row[KIND]], names.get(row[PRESET])
    assert isinstance(kind, Kind) and (preset is None or isinstance(preset, Preset))
    starts: dict[str, Any] = {}
    current: dict[str, Any] = {}
    for field in kind.fields:
        if field.form == "derived":
            continue
        reader = machine.procedure(lowering.reader, field, "unmodified")
        value = machine.inspect(reader, list(state), entity)
        start = _start(machine, row, preset, field)
        if start is not VARIES:
            _put(starts, state, field, start)
        if start is VARIES or start != value:
            _put(current, state, field, value)
    inborn = {ability for ancestor in kind.lineage for ability in ancestor.abilities}
    held = [
        ability.name
        for ability in keys.holdable(machine.program, kind)
        if FOR_GOOD[0] in row[machine.layout.abilities[ability.name].grants]
        if ability not in inborn
    ]

    def own(**values: Any) -> dict[str, Any]:
        return {keys.key_for(kind, word): value for word, value in values.items() if value}

    heading = own(name=row[NAME], kind=kind.name, preset=row[PRESET])
    return heading | starts | own(has=held, current=current)


def _start(machine: Machine, row: Row, preset: Preset | None, field: Field) -> Any:
    if field.name in (own := dict(row[STARTS])):
        return own[field.name]
    formula = preset.values.get(field, field.value) if preset else field.value
    start = fixed_value(machine, formula) if formula else usual_start(machine, field)
    if start is not VARIES and field.type is BOXES:
        return Boxes(tuple(sorted(start)), ())
    if start is VARIES and field in machine.layout.rolled_starts and not field.resets:
        start = row[machine.layout.rolled_starts[field]]
    if start is VARIES or not field.low:
        return start
    # A preset's counter may start out of its range and be clamped, but a sheet's may not.
    low, high = fixed_bounds(machine, field)
    if low is None or high is None:
        return start if field.form == "stat" else VARIES
    return min(max(start, low), high)


def usual_start(machine: Machine, field: Field) -> Any:
    """What a field with no written starting value begins as, or `VARIES`."""
    if field.rungs:
        return machine.constants[field.rungs][0]
    if field.low:
        low, high = fixed_bounds(machine, field)
        return VARIES if low is None or high is None else min(max(0, low), high)
    if isinstance(field.type, Enum):
        return next(iter(field.type.labels))
    blank = blank_value(field.type)
    return VARIES if blank is None and not isinstance(field.type, Maybe) else blank


def _put(part: dict[str, Any], state: Sequence[Row], field: Field, value: Any) -> None:
    data = as_json(exported(state, field.type, value))
    if field.type is BOXES and not value.ticked:
        data = data["free"]
    if field.family:
        part.setdefault(field.family[0], {})[field.family[1]] = data
    else:
        part[field.name] = data
