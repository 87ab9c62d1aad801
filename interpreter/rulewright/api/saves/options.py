"""The options that a game was played under, each written as `--set` would take it."""

from collections.abc import Collection, Mapping
from typing import Any

from rulewright.checker import check_files, has_errors
from rulewright.checker.program import Option, Record
from rulewright.checker.types import INT, TEXT, ListOf, Type, present
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import shortened
from rulewright.errors import RulewrightError
from rulewright.values.display import show
from rulewright.values.order import is_run

_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "\n": "\\n", "{": "{{", "}": "}}"})
#: A longer run of numbers is written by its ends.
_LONGEST_RUN = 20
_LONGEST_SHOWN = 80


def set_options(machine: Machine) -> dict[str, str]:
    """Those that were given their values from outside the ruleset."""
    return _values(machine, machine.program.settings)


def option_losses(machine: Machine, saved: Mapping[str, str]) -> list[str]:
    """Values are compared, so setting an option to what it already was changes nothing."""
    settings = machine.program.settings
    now = _values(machine, {*saved, *settings})
    losses = []
    for name, value in saved.items():
        if now.get(name) != value:
            why = f"it is now {_cut(now[name])}" if name in now else "there is no such option"
            losses.append(f"the option {_cut(name)} = {_cut(value)} ({why})")
    if newly_set := [name for name in settings if name not in saved]:
        own = _own_values(machine, newly_set)
        losses += (
            f"the ruleset's own value of the option {name} (it is now set to {_cut(now[name])})"
            for name in newly_set
            if own.get(name) != now[name]
        )
    return losses


def _own_values(machine: Machine, names: Collection[str]) -> dict[str, str]:
    """What these options would be if they had not been set."""
    others = {name: node for name, node in machine.program.settings.items() if name not in names}
    program, found = check_files(machine.program.files, others, machine.limits)
    try:
        return {} if has_errors(found) else _values(Machine(program, machine.limits), names)
    except RulewrightError:
        return {}


def _values(machine: Machine, names: Collection[str]) -> dict[str, str]:
    declared = (machine.program.names.get(name) for name in sorted(names))
    return {o.name: _typed(o.type, machine.constants[o]) for o in declared if isinstance(o, Option)}


def _typed(of: Type, value: Any) -> str:
    of = present(of)
    if value is None:
        return "none"
    if of is TEXT:
        return f'"{value.translate(_ESCAPES)}"'
    if isinstance(of, ListOf):
        if of.item is INT and value[_LONGEST_RUN:] and is_run(value):
            return f"{_typed(of.item, value[0])}..{_typed(of.item, value[-1])}"
        return f"[{', '.join(_typed(of.item, item) for item in value)}]"
    if isinstance(of, Record):
        parts = zip(of.parameters, value, strict=True)
        return f"{of.name}({', '.join(_typed(part.type, item) for part, item in parts)})"
    return show((), of, value)


def _cut(text: str) -> str:
    return shortened(text, _LONGEST_SHOWN)
