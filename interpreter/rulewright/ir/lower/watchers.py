"""What has to be looked at again when a field or a grant changes."""

from rulewright.checker import checked
from rulewright.checker.dependencies import Dependencies
from rulewright.checker.program import Ability, Field, Kind, Program


class Watchers:
    def __init__(self, program: Program, dependencies: Dependencies) -> None:
        #: The counters whose bounds read each thing, and whether through another entity.
        self.counters: dict[Field | Ability, list[tuple[Field, bool]]] = {}
        #: The counters whose bounds read more than their own entity.
        self.foreign_counters: list[Field] = []
        for field in program.fields:
            if field.form == "counter" and field.low and field.high:
                fields, abilities, foreign = dependencies.footprint([field.low, field.high])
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

    def watch(self, thing: Field | Ability) -> bool:
        return thing in self.counters or thing in self.invariant_inputs
