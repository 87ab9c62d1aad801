"""A ruleset under other values for its options, and for its presets' starting values."""

from collections.abc import Mapping
from contextlib import suppress

from rulewright.api.queries import Query
from rulewright.checker import check_files, has_errors
from rulewright.checker.checked import Constant
from rulewright.checker.starts import set_starts
from rulewright.codegen.machine import Machine
from rulewright.errors import CheckError, Refused, RulewrightError
from rulewright.syntax import nodes

#: A range may be rolled, so a value is refused only if it fits none of this many.
_TRIES = 12


def with_settings(
    machine: Machine,
    settings: Mapping[str, nodes.Expression],
    files: list[nodes.File] | None = None,
) -> Machine:
    """Each name is an option's, or a preset's field such as `Orc.max_health`.

    `files` take the place of the ruleset's own.
    """
    before, limits = machine.program, machine.limits
    program, found = check_files(files or before.files, {**before.settings, **settings}, limits)
    if has_errors(found):
        raise CheckError(problem for problem in found if problem.severity == "error")
    program.language = before.language
    changed = Machine(program, limits)
    check_starts(changed)
    return changed


def check_starts(machine: Machine) -> None:
    """Refuses a starting value from outside that a track would bring into its range in silence."""
    for preset, field in set_starts(machine.program).values():
        value = preset.values[field]
        if field.form != "counter" or not isinstance(value, Constant):
            continue
        start = Query(machine, [f"unmodified((new {preset}).{field})"])
        # What stops the preset from being made at all is told when one is made.
        with suppress(Refused):
            if all(start.roll(seed=seed).value != value.value for seed in range(_TRIES)):
                message = f"`{preset}.{field}` cannot start at {value.value}, outside its range"
                hint = "Give a value within the range, or change what the range is worked out from."
                raise RulewrightError(message, hint, value.span, code="bad-start")
