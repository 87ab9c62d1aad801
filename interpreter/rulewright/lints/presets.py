"""Makes each preset in a fresh game, to see that it fits its kind."""

from collections.abc import Iterator
from random import Random
from typing import NoReturn

from rulewright.checker.program import Preset
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic
from rulewright.errors import LimitError, RulewrightError
from rulewright.ir import lower
from rulewright.lints.estimates import Estimator
from rulewright.lints.intervals import range_text
from rulewright.lints.ranges import is_empty, start_problem
from rulewright.lints.survey import Survey, inside, severity, warning
from rulewright.runtime.play import Play
from rulewright.values.state import State

#: How often a preset that rolls is made. The seeds are fixed, so the verdict is too.
_TRIES = 12
_MEND = "Change the value, or what its kind allows."


def lint(survey: Survey, estimate: Estimator) -> Iterator[Diagnostic]:
    program = survey.program
    faulty = {field for field in program.fields if is_empty(field, estimate)}
    bad_starts = {f for f in program.fields if f.value and start_problem(f, f.value, estimate)}
    table_is_sound = all(field.kind for field in faulty | bad_starts)
    trials = _Trials(survey.machine, estimate) if survey.machine and table_is_sound else None
    if trials and (failure := trials.of_table()):
        yield from failure.diagnostics
        trials = None
    # A refusal that only follows from a problem already reported is not looked for.
    blocking = {field for field in bad_starts if field.form != "counter"}
    for preset in program.all(Preset):
        misfits = {
            v: why for f, v in preset.values.items() if (why := start_problem(f, v, estimate))
        }
        for value, reason in misfits.items():
            if inside(value.span, preset.node.span):
                yield Diagnostic("broken-preset", f"in `{preset}`, {reason}", value.span, _MEND)
        if trials and not misfits:
            inherited = set(preset.kind.fields) - preset.values.keys()
            if faulty.isdisjoint(preset.kind.fields) and blocking.isdisjoint(inherited):
                yield from trials.of_preset(preset)


def _no_odds(*_: object) -> NoReturn:
    raise AssertionError("only tests and queries ask for odds")


class _Trials:
    """All presets share one allowance of steps, so that slow ones cannot hold up a check."""

    def __init__(self, machine: Machine, estimate: Estimator) -> None:
        self.machine = machine
        self.estimate = estimate
        self.steps = machine.limits.steps
        self.generator = Random(0)
        self.table: State = [machine.layout.blank_table]

    def of_table(self) -> RulewrightError | None:
        """Sets the table. What fails only after a roll may be chance, so it is tried again."""
        setting = self.machine.procedure(lower.table_setting)
        for _ in range(_TRIES):
            play, state = Play(self.machine, self.generator, _no_odds), list(self.table)
            try:
                play.run(setting, state, [()])
            except RulewrightError as error:
                failure = error
                if isinstance(error, LimitError) or not _drew(play):
                    break
            else:
                self.table = state
                return None
        return failure

    def of_preset(self, preset: Preset) -> Iterator[Diagnostic]:
        maker = self.machine.procedure(lower.maker, preset.kind)
        self.generator.seed(0)
        failures: list[RulewrightError] = []
        remarks: list[list[Diagnostic]] = []
        while len(failures) + len(remarks) < _TRIES and self.steps > 0:
            play, state = Play(self.machine, self.generator, _no_odds), list(self.table)
            try:
                entity = play.run(maker, state, [preset.name, (), (), (), None])
                remarks.append([*self._clamped(preset, state, entity)])
                remarks[-1] += self._advice(preset, state, entity)
            except RulewrightError as error:
                failures.append(error)
            self.steps -= self.machine.limits.steps - play.steps - play.reserve
            self.steps -= 10 * len(play.thrower.faces)
            if not _drew(play):
                break
        if failures:
            yield _refusal(preset, failures[0], always=not remarks)
        elif remarks:
            # What only some rolls go against is luck, and no fault of the preset.
            yield from (remark for remark in remarks[0] if all(remark in r for r in remarks))

    def _clamped(self, preset: Preset, state: State, entity: int) -> Iterator[Diagnostic]:
        """A counter takes a value outside its moving bounds in silence."""
        for field, value in preset.values.items():
            start = self.estimate(value).exact if field.form == "counter" else None
            moves = any(end and self.estimate(end).exact is None for end in (field.low, field.high))
            if start is not None and moves and inside(value.span, preset.node.span):
                low, high = (
                    self.machine.inspect(
                        self.machine.procedure(lower.reader, field, end), state, entity
                    )
                    for end in ("minimum", "maximum")
                )
                if not low <= start <= high:
                    message = (
                        f"in `{preset}`, `{field}` starts at {start}, "
                        f"outside its range of {range_text(low, high)}"
                    )
                    yield Diagnostic("broken-preset", message, value.span, _MEND)

    def _advice(self, preset: Preset, state: State, entity: int) -> list[Diagnostic]:
        lines = (line for kind in preset.kind.lineage for line in kind.requirements)
        if preset.exempt is not None or all(line.strength != "advise" for line in lines):
            return []
        messages = self.machine.inspect(self.machine.procedure(lower.adviser), state, entity)
        hint = 'Change the preset, or give it a line `exempt "why"`.'
        return [
            warning("advice", preset.span, f"`{preset}` goes against advice: {message}", hint)
            for message in messages
        ]


def _drew(play: Play) -> bool:
    return bool(play.tape.faces or play.tape.picks)


def _refusal(preset: Preset, error: RulewrightError, *, always: bool) -> Diagnostic:
    message = f"`{preset}` cannot be made{'' if always else ' on some rolls'}: {error.message}"
    notes = (f"the rule is at {error.span}",) if error.span else ()
    hint = error.hint or "Change its values, or what its kind requires."
    return Diagnostic("broken-preset", message, preset.span, hint, severity(always), notes=notes)
