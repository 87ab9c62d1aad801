"""Makes a query of each of a study's cases, and refuses what cannot be varied."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NoReturn

from rulewright.api import trees
from rulewright.api.argument_names import argument, source_name
from rulewright.api.arguments import literal_of
from rulewright.api.measures import measuring
from rulewright.api.queries import Query, code_of, parsed
from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.checker.checked import Variable
from rulewright.checker.program import Field, Option, Preset, Program
from rulewright.checker.starts import Start, start_named
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, suggestion
from rulewright.errors import CheckError, RulewrightError
from rulewright.studies import presets
from rulewright.studies.cases import Case
from rulewright.syntax import nodes


class CaseCompiler:
    def __init__(self, rulesets: Mapping[str | None, Ruleset], starts: Collection[str]) -> None:
        """`starts` are the varied names that `vary_preset` gave."""
        self._presets = starts
        self._machines = {name: machine_of(rules) for name, rules in rulesets.items()}
        self.programs = [machine.program for machine in self._machines.values()]
        self.warnings: list[Diagnostic] = []
        self._limits = next(iter(self._machines.values())).limits
        self._trees: dict[tuple[str, str], nodes.Expression] = {}
        self._variants: dict[tuple[object, ...], Machine] = {}

    def _tree(self, text: str, source: str) -> nodes.Expression:
        if (text, source) not in self._trees:
            self._trees[text, source], warnings = parsed(text, source, self._limits)
            self.warnings += warnings
        return self._trees[text, source]

    def _machine(self, case: Case, starts: Mapping[Start, str]) -> Machine:
        machine = self._machines[case.ruleset]
        values = {name: value for name, value in case.vary if _is_option(machine.program, name)}
        values |= {str(start): value for start, value in starts.items()}
        key = (case.ruleset, case.counted, *values.items())
        if key not in self._variants:
            settings = {name: literal_of(name, value) for name, value in values.items()}
            self._variants[key] = trees.variant(machine, settings, case.counted)
        return self._variants[key]

    def query(self, case: Case) -> Query:
        """A field is assigned if the query has its entity. If not, that must not join for it."""
        machine, values = self._machine(case, {}), dict(case.vary)
        program = machine.program
        names = [name for name in values if not _is_option(program, name)]
        free = {
            n: self._tree(values[n], source_name("vary"))
            for n in names
            if not _is_field(program, n)
        }
        places = {
            name: trees.substituted(self._tree(name, self._flag(name)), free)
            for name in names
            if name not in free
        }
        starts = {n: start for n, at in places.items() if (start := presets.start_of(program, at))}
        for name in self._presets:
            if name not in starts:
                _refuse_as_start(machine, name)
        cast: dict[str, Variable] = {}
        if starts:
            _, unvaried = code_of(self._query(machine, case, free, [], cast))
            cast = presets.cast_of(unvaried)
        assigned = {n: s for n, s in starts.items() if s.preset in cast and n not in self._presets}
        for name, start in starts.items():
            if name in assigned:
                span = self._tree(name, source_name("vary")).span
                self.warnings += presets.left_behind(machine, start, starts.values(), span)
            else:
                del places[name]
                if not presets.may_copy(machine, unvaried, start.preset):
                    self.warnings.append(presets.unused(start, unvaried.span))
        machine = self._machine(case, {s: values[n] for n, s in starts.items() if n not in places})
        assignments = [
            (at, self._tree(values[name], source_name("vary"))) for name, at in places.items()
        ]
        return self._query(machine, case, free, assignments, cast)

    def _flag(self, name: str) -> str:
        return source_name("vary_preset") if name in self._presets else source_name("vary")

    def _query(
        self,
        machine: Machine,
        case: Case,
        free: Mapping[str, nodes.Expression],
        assignments: Sequence[tuple[nodes.Expression, nodes.Expression]],
        cast: Mapping[str, Variable],
    ) -> Query:
        program = machine.program
        asked = trees.substituted(self._tree(case.query, "<query>"), free)
        before = [step for at, value in assignments for step in _setting(at, value, asked, cast)]
        then = None
        if case.then is not None:
            then = trees.substituted(self._tree(case.then, source_name("then")), free)
        steps = measuring(machine, asked, then, is_counted=case.counted is not None)
        try:
            query = Query(machine, [*before, *steps])
        except CheckError as error:
            # In `check(Ada, might)`, the name is a label, for which no number can stand.
            for name, value in free.items():
                is_misfit = any(problem.span == value.span for problem in error.diagnostics)
                if is_misfit and name in program.labels and not isinstance(value, nodes.Name):
                    _refuse_bare_field([program], name, trees.free_names(asked))
            raise
        self.warnings += query.warnings
        return query

    def check_varied(
        self, varied: Collection[str], queries: Sequence[str], then: Sequence[str]
    ) -> None:
        """A name that nothing reads would give a table of equal rows."""
        programs, asked = self.programs, [self._tree(text, "<query>") for text in queries]
        measures = [self._tree(text, source_name("then")) for text in then]
        places = [
            self._tree(name, source_name("vary")) for name in varied if "[" in name or "." in name
        ]
        asked += measures + places
        used = [name for tree in asked for name in trees.free_names(tree)]
        options = [name for p in programs for name in p.names if _is_option(p, name)]
        bound = {name for tree in asked for name in trees.bound_names(tree)}
        if any("result" in trees.free_names(tree) for tree in measures):
            bound.add("result")
        for name in varied:
            if name in self._presets:
                continue
            if name in options or any(_is_field(program, name) for program in programs):
                continue
            if any(isinstance(program.names.get(name), Option) for program in programs):
                hint = "Declare it with `option` instead."
                raise RulewrightError(f"`{name}` is a constant, so it cannot be varied", hint)
            if name in bound:
                message = f"`{name}` already has a meaning in this query, so it cannot be varied"
                raise RulewrightError(message, "Give what you vary another name, such as `n`.")
            if name not in used:
                _refuse_bare_field(programs, name, used)
                wanted = "an option, a field or a name in the query"
                message = f"`{argument('vary')}` needs {wanted}, not `{name}`"
                unknown = [n for n in used if not any(n in p.names for p in programs)]
                hint = f'Use it in the query, as in "2d6 + {name}".'
                if unknown or options:
                    hint = suggestion(name, dict.fromkeys(unknown + options))
                raise RulewrightError(message, hint, code="unknown-name")


def _is_option(program: Program, name: str) -> bool:
    return isinstance(declared := program.names.get(name), Option) and declared.word == "option"


def _is_field(program: Program, name: str) -> bool:
    return "." in name or "[" in name or isinstance(program.names.get(name), Field)


def _setting(
    place: nodes.Expression,
    value: nodes.Expression,
    asked: nodes.Expression,
    cast: Mapping[str, Variable],
) -> list[nodes.Statement]:
    """Naming an entity here must not move it in the order of joining, which is the query's."""
    mentions = trees.free_names(asked) | {n: nodes.Name(v.span, n) for n, v in cast.items()}
    steps = trees.assignment(trees.with_mentions(place, mentions), value)
    for step in steps:
        step.span = asked.span
    return steps


def _refuse_as_start(machine: Machine, name: str) -> NoReturn:
    if start_named(name):
        # The checker says which part of the name is unknown.
        trees.variant(machine, {name: literal_of(name, None)}, None)
    wanted = "a preset's field, such as `Orc.health`"
    message = f"`{argument('vary_preset')}` needs {wanted}, not `{name}`"
    hint = f"For anything else, write `{argument('vary')}`."
    raise RulewrightError(message, hint, code="unknown-name")


def _refuse_bare_field(programs: Sequence[Program], name: str, used: Iterable[str]) -> None:
    """Suggests an owner for a field that is given none, from the presets in `used` if it can."""
    known = {preset.name: preset for program in programs for preset in program.all(Preset)}
    for owner in (known[word] for word in [*used, *known] if word in known):
        for field in owner.kind.fields:
            if name in (field.family or [field.name]):
                place = "{}[{}]".format(*field.family) if field.family else field.name
                message = f"`{name}` is a field, so `{argument('vary')}` needs to know whose"
                hint = f"Did you mean `{owner}.{place}`?"
                raise RulewrightError(message, hint, code="unknown-name")
