"""What has to be looked at again when a field or a grant changes."""

from collections.abc import Iterable

from rulewright.checker import checked
from rulewright.checker.dependencies import Dependencies
from rulewright.checker.program import Ability, Conferral, Field, Kind, Program
from rulewright.graphs import reachable


class Watchers:
    def __init__(self, program: Program, dependencies: Dependencies) -> None:
        #: The counters whose bounds read each thing, and whether through another entity.
        self.counters: dict[Field | Ability, list[tuple[Field, bool]]] = {}
        #: The counters whose bounds read more than their own entity.
        self.foreign_counters: list[Field] = []
        for field in program.fields:
            if field.form == "counter":
                ends = filter(None, [field.low, field.high])
                fields, abilities, foreign = dependencies.footprint(ends)
                for watched in fields | abilities:
                    self.counters.setdefault(watched, []).append((field, foreign))
                if foreign:
                    self.foreign_counters.append(field)

        self.invariants: dict[Kind, list[checked.Require]] = {}
        #: What the `require always` lines read.
        self.invariant_inputs: set[Field | Ability] = set()
        #: Some of them read other entities, so no list of changed entities can spare a check.
        self.check_everyone = False
        for kind in program.all(Kind):
            if always := [line for line in kind.requirements if line.strength == "always"]:
                self.invariants[kind] = always
                fields, abilities, foreign = dependencies.footprint(always)
                self.invariant_inputs.update(fields, abilities)
                self.check_everyone |= foreign
        self._watch_conferrals(program, dependencies)

    def _watch_conferrals(self, program: Program, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        #: What each `gets` and `brings` line reads.
        self.conferral_inputs: dict[Conferral, set[Field | Ability]] = {}
        #: All that they read or confer: a grant of one's own takes the place of a conferred one.
        self.unsettling: set[Field | Ability] = set()
        #: Some of them read other entities, so a change to one may concern any.
        self.settle_everyone = False
        for line in program.conferrals:
            fields, abilities, foreign = dependencies.footprint(line.body)
            sources = [line.source] if isinstance(line.source, Ability) else []
            inputs = self.conferral_inputs[line] = {*fields, *abilities, *sources}
            self.unsettling |= inputs | line.abilities
            self.settle_everyone |= foreign
        #: Those whose being conferred may tell of a secret field.
        self.secretly_conferred = {
            ability
            for line in program.conferrals
            if any(isinstance(read, Field) and read.secret for read in self.behind([line]))
            for ability in line.abilities
        }

    def behind(self, lines: Iterable[Conferral]) -> set[Field | Ability]:
        """What the lines read, and what the lines that confer any of that read."""
        inputs = self.conferral_inputs
        found = reachable(lines, lambda line: [o for o in inputs if o.abilities & inputs[line]])
        return {read for line in found for read in inputs[line]}

    def conferrals_behind(self, field: Field) -> list[Conferral]:
        """The lines that may confer something that a field's starting value or bounds read."""
        if not self.conferral_inputs:
            return []
        roots = [*self._dependencies.starts[field], field.low, field.high]
        read = self._dependencies.footprint(filter(None, roots)).abilities
        return [line for line in self.conferral_inputs if line.abilities & read]

    def watch(self, thing: Field | Ability) -> bool:
        return thing in self.counters or thing in self.invariant_inputs or thing in self.unsettling
