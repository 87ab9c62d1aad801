"""Makes a sheet's entity in a copy of a game, to hear what the ruleset has to say about it.

Making an entity stops at its first refusal, but by then its row is filled in. So each moving range
and each `require` and `advise` line is then tried on that row, and all faults show in one run.
"""

from collections.abc import Iterator, Mapping, Sequence
from random import Random
from typing import NoReturn

from rulewright.checker import checked
from rulewright.checker.program import Field, Kind
from rulewright.checker.types import BOXES
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.ir import lower
from rulewright.runtime.importer import other_boxes
from rulewright.runtime.play import Play
from rulewright.sheets.fixed import has_moving_range
from rulewright.sheets.keys import Fault, brief, kind_of
from rulewright.sheets.reader import Entry, Sheet, SheetReader, range_fault
from rulewright.syntax.nodes import walk
from rulewright.values.state import Row, State, Value

#: Where a sheet leaves values to the dice, a fault counts only if it shows on this many throws.
_THROWS = 20


def maker_arguments(
    machine: Machine, state: Sequence[Row], mapping: Mapping[str, object]
) -> tuple[Kind, tuple[Value, ...]]:
    """The sheet's kind, and the arguments of that kind's `lower.maker`, or its first fault.

    The maker checks `require` lines.
    """
    if not isinstance(mapping, Mapping) or not all(isinstance(key, str) for key in mapping):
        message = f"a sheet gives a value to each field's name, and this is {brief(mapping)}"
        raise RulewrightError(message, 'Write it like {"might": 2}.', code="sheet-value")
    found = kind_of(machine.program, mapping, None)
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


def trial_faults(machine: Machine, state: Sequence[Row], sheet: Sheet) -> list[Fault]:
    faults: list[Fault] = []
    for seed in range(_THROWS):
        trial = _Trial(machine, state, sheet, Random(seed))
        found = trial.faults()
        recurring = {(fault.trail, fault.hint) for fault in found}
        faults = [f for f in faults if (f.trail, f.hint) in recurring] if seed else found
        if not faults or not trial.left_to_chance:
            break
    return faults


class _Trial:
    def __init__(
        self, machine: Machine, state: Sequence[Row], sheet: Sheet, generator: Random
    ) -> None:
        self._machine = machine
        self._state = state
        self._sheet = sheet
        self._generator = generator
        self._entity = len(state)
        self._lines = [line for kind in sheet.kind.lineage for line in kind.requirements]
        self._started: State | None = None
        self.left_to_chance = False

    def faults(self) -> list[Fault]:
        found = self._stage(with_current=False)
        if self._sheet.current and all(fault.is_warning for fault in found):
            found += self._stage(with_current=True)
        return found

    def _stage(self, *, with_current: bool) -> list[Fault]:
        """Only `require always` binds the values that come from play."""
        sheet, lines = self._sheet, self._lines
        state, error = self._make(with_current=with_current)
        entries = sheet.current if with_current else sheet.starts
        found: list[Fault] = []
        try:
            found += self._ranges(state, entries)
            if with_current:
                found += self._boxes(state)
            else:
                self._started = state
            if state and not found and (error is None or error.span in [x.span for x in lines]):
                binding = [line for line in lines if line.strength == "always" or not with_current]
                # A line may rest on an earlier one, and fail to run where that does not hold.
                for fault in self._objections(state, binding, entries):
                    found.append(fault)
        except RulewrightError as later:
            error = error or later
        if error and all(fault.is_warning for fault in found):
            hint = f"This comes from {error.span}." if error.span else error.hint
            found.append(Fault((), "sheet-refused", error.message, hint))
        return found

    def _make(self, *, with_current: bool) -> tuple[State | None, RulewrightError | None]:
        """The state if the entity's row was filled in, and why the entity was refused."""
        from rulewright.probability.measures import measure

        state, kind = list(self._state), self._sheet.kind
        maker = self._machine.procedure(lower.maker_for, kind, self._sheet.abilities)
        play = Play(self._machine, self._generator, measure)
        try:
            play.run(maker, state, self._sheet.arguments(with_current=with_current))
        except RulewrightError as error:
            last_steps = [line.span for line in self._lines] + [
                f.span for f in kind.fields if f.low
            ]
            return state if error.span in last_steps else None, error
        finally:
            self.left_to_chance |= any(play.tape)
        return state, None

    def _read(self, state: State, field: Field, aspect: checked.Aspect) -> Value:
        reader = self._machine.procedure(lower.reader, field, aspect)
        return self._machine.inspect(reader, state, self._entity)

    def _ranges(self, state: State | None, entries: dict[Field, Entry]) -> Iterator[Fault]:
        for field, entry in entries.items():
            if state and has_moving_range(self._machine, field):
                low = self._read(state, field, "minimum")
                high = self._read(state, field, "maximum") if field.high else None
                if fault := range_fault(field, entry, low, high):
                    yield fault

    def _boxes(self, state: State | None) -> Iterator[Fault]:
        """Play leaves an entity the boxes that it started with, or those that a reset gives."""
        machine, sheet = self._machine, self._sheet
        for field, entry in sheet.current.items():
            is_rolled = field in machine.layout.rolled_starts and field not in sheet.starts
            if field.type is not BOXES or is_rolled:
                continue
            states = filter(None, (self._started, state))
            rows = [self._read(each, field, "initial") for each in states]
            faults = [other_boxes(entry.value, row, f"`{field}`") for row in rows]
            if faults and all(faults) and (fault := faults[0]):
                yield Fault(entry.trail, "sheet-range", *fault)

    def _objections(
        self, state: State, lines: list[checked.Require], given: dict[Field, Entry]
    ) -> Iterator[Fault]:
        sheet, machine = self._sheet, self._machine
        for line in lines:
            is_advice = line.strength == "advise"
            if is_advice and (sheet.exempt or (sheet.preset and sheet.preset.exempt)):
                continue
            judge = machine.procedure(lower.objection, sheet.kind, line)
            if (message := machine.inspect(judge, state, self._entity)) is None:
                continue
            reads = (node for node in walk(line.condition) if isinstance(node, checked.Read))
            fields = list(dict.fromkeys(field for read in reads for field in read.place.fields))
            trail = next((given[field].trail for field in fields if field in given), ())
            about = f", and reads {', '.join(f'`{f}`' for f in fields[:12])}" if fields else ""
            hint = f"The rule is at {line.span}{about}."
            if is_advice:
                hint += " If this is meant, give the reason under `exempt`."
            code = "sheet-advice" if is_advice else "sheet-refused"
            yield Fault(trail, code, message, hint, is_warning=is_advice)
