"""Character sheets: an entity as plain data, the way people write it.

    {"name": "Zoé", "kind": "Hero", "might": 2, "has": ["ward"], "current": {"health": 4}}

Fields take starting values, as in a preset. `docs/sheets.md` describes the other keys.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from rulewright.checker.program import Kind
from rulewright.checker.types import BOXES
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.sheets.exporting import exported_sheet
from rulewright.sheets.importing import SheetReader
from rulewright.sheets.keys import Fault, brief, kind_of
from rulewright.sheets.trial import has_moving_range, trial_faults
from rulewright.values.state import Row

__all__ = ["exported_sheet", "maker_arguments"]


def maker_arguments(
    machine: Machine, state: Sequence[Row], mapping: Mapping[str, Any], kind: Kind | None = None
) -> tuple[Kind, tuple[Any, ...]]:
    """The sheet's kind, and the arguments of that kind's `lowering.maker`, or its first fault.

    `kind` serves a sheet that names neither a kind nor a preset. The maker checks `require` lines.
    """
    if not isinstance(mapping, Mapping) or not all(isinstance(key, str) for key in mapping):
        message = f"a sheet gives a value to each field's name, and this is {brief(mapping)}"
        raise RulewrightError(message, 'Write it like {"might": 2}.', code="sheet-value")
    found = kind_of(machine.program, mapping, kind)
    if isinstance(found, Fault):
        _raise(found)
    reader = SheetReader(machine, state, found)
    reader.read(mapping)
    sheet = reader.sheet
    for fault in reader.faults:
        _raise(fault)
    # The maker would clamp such a counter, or take other boxes, without a word.
    given = [*sheet.starts, *sheet.current]
    may_clamp = any(field.form == "counter" and has_moving_range(machine, field) for field in given)
    if may_clamp or any(field.type is BOXES for field in sheet.current):
        for fault in trial_faults(machine, state, sheet):
            if fault.code == "sheet-range":
                _raise(fault)
    return found, sheet.arguments()


def _raise(fault: Fault) -> NoReturn:
    raise RulewrightError(fault.message, fault.hint, code=fault.code)
