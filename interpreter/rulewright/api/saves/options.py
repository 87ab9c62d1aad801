"""The options that a game was played under, each written as `--set` would take it."""

from collections.abc import Collection, Mapping

from rulewright.checker import check_files, has_errors
from rulewright.checker.program import Option
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import shortened
from rulewright.errors import RulewrightError
from rulewright.values.export import literal_form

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
    return {
        o.name: literal_form(o.type, machine.constants[o])
        for o in declared
        if isinstance(o, Option)
    }


def _cut(text: str) -> str:
    return shortened(text, _LONGEST_SHOWN)
