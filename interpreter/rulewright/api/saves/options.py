"""The settings that a game was played under, each written as `--set` would take it."""

from collections.abc import Collection, Mapping

from rulewright.checker import check_files, has_errors
from rulewright.checker.checked import Constant
from rulewright.checker.program import Field, Option, Preset, Program
from rulewright.checker.starts import set_starts, start_named, starting_code
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import shortened
from rulewright.errors import RulewrightError
from rulewright.values.export import literal_form

_LONGEST_SHOWN = 80


def set_options(machine: Machine) -> dict[str, str]:
    """Those that were given their values from outside the ruleset."""
    return _values(machine, _set_names(machine.program))


def _set_names(program: Program) -> list[str]:
    return [*(name for name in program.settings if not start_named(name)), *set_starts(program)]


def option_losses(machine: Machine, saved: Mapping[str, str]) -> list[str]:
    """Values are compared, so setting an option to what it already was changes nothing."""
    settings = _set_names(machine.program)
    now = _values(machine, {*saved, *settings})
    losses = []
    for name, value in saved.items():
        if now.get(name) != value:
            why = f"it is now {_cut(now[name])}" if name in now else "there is no such option"
            losses.append(f"the {_noun(name)} {_cut(name)} = {_cut(value)} ({why})")
    if newly_set := [name for name in settings if name not in saved]:
        own = _own_values(machine, newly_set)
        losses += (
            f"the ruleset's own value of the {_noun(name)} {name} "
            f"(it is now set to {_cut(now[name])})"
            for name in newly_set
            if own.get(name) != now[name]
        )
    return losses


def _own_values(machine: Machine, names: Collection[str]) -> dict[str, str]:
    """What these options would be if they had not been set."""
    others = {
        name: node
        for name, node in machine.program.settings.items()
        if name not in names and not any(each.startswith(f"{name}[") for each in names)
    }
    program, found = check_files(machine.program.files, others, machine.limits)
    try:
        return {} if has_errors(found) else _values(Machine(program, machine.limits), names)
    except RulewrightError:
        return {}


def _values(machine: Machine, names: Collection[str]) -> dict[str, str]:
    declared = (machine.program.names.get(name) for name in sorted(names))
    values = {
        o.name: literal_form(o.type, machine.constants[o])
        for o in declared
        if isinstance(o, Option)
    }
    for start in filter(None, map(start_named, sorted(names))):
        values |= {f"{p}.{f}": _start_text(p, f) for p, f in start.fields(machine.program)}
    return values


def _start_text(preset: Preset, field: Field) -> str:
    """A starting value may roll or read other fields, and is then compared as it is written."""
    code = starting_code(preset, field)
    if isinstance(code, Constant):
        return literal_form(code.type, code.value)
    return code.span.text if code else "left out"


def _noun(name: str) -> str:
    return "starting value" if start_named(name) else "option"


def _cut(text: str) -> str:
    return shortened(text, _LONGEST_SHOWN)
