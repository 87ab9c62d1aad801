"""Turns a command's queries, rulesets, varied names and measures into one query for each case."""

import argparse
import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from rulewright.api.queries import Query, parsed
from rulewright.api.ruleset import literal_of
from rulewright.checker.program import Field, Option, Preset, Program, Routine
from rulewright.checker.types import INT, NOTHING
from rulewright.cli import rulesets, terminal
from rulewright.cli.studies import rewriting
from rulewright.cli.studies.varying import MOST_CASES, Varied, with_labels
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, suggestion
from rulewright.errors import CheckError, RulewrightError
from rulewright.syntax import nodes


class Case(NamedTuple):
    """`then` or `counted` says what is measured, where that is not the query's own value."""

    query: str
    ruleset: str | None
    vary: tuple[tuple[str, str], ...]
    then: str | None
    counted: str | None

    @property
    def measure(self) -> str:
        return f"count of {self.counted}" if self.counted is not None else self.then or ""

    def to_json(self) -> dict[str, Any]:
        return {
            "query": self.query,
            "ruleset": self.ruleset,
            "vary": dict(self.vary),
            "then": self.then,
            "count": self.counted,
        }


class _Compiler:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.machines = {
            name: rulesets.loaded(name, arguments)._machine for name in arguments.ruleset or [None]
        }
        self._limits = next(iter(self.machines.values())).limits
        self._trees: dict[tuple[str, str], nodes.Expression] = {}
        self._variants: dict[Any, Machine] = {}
        self._warned: set[str] = set()

    def tree(self, text: str, source: str) -> nodes.Expression:
        if (text, source) not in self._trees:
            self._trees[text, source], warnings = parsed(text, source, self._limits)
            self._warn(warnings)
        return self._trees[text, source]

    def _warn(self, warnings: list[Diagnostic]) -> None:
        for warning in warnings:
            if str(warning) not in self._warned:
                self._warned.add(str(warning))
                terminal.print_diagnostic(warning, sys.stderr)

    def _machine(self, case: Case) -> Machine:
        machine = self.machines[case.ruleset]
        options = {name: value for name, value in case.vary if _is_option(machine.program, name)}
        key = (case.ruleset, case.counted, *options.items())
        if key not in self._variants:
            settings = {name: literal_of(name, value) for name, value in options.items()}
            self._variants[key] = rewriting.variant(machine, settings, case.counted)
        return self._variants[key]

    def query(self, case: Case) -> Query:
        machine = self._machine(case)
        program = machine.program
        given = {
            name: self.tree(value, "<--vary>")
            for name, value in case.vary
            if not _is_option(program, name)
        }
        places = {name: self.tree(name, "<--vary>") for name in given if _is_field(program, name)}
        free = {name: value for name, value in given.items() if name not in places}
        asked = rewriting.substituted(self.tree(case.query, "<query>"), free)
        before = [
            step
            for name, place in places.items()
            for step in _setting(rewriting.substituted(place, free), given[name], asked)
        ]
        steps: list[nodes.Expression | nodes.Statement] = [asked]
        if case.counted is not None:
            steps.append(nodes.Name(asked.span, rewriting.COUNTER))
        elif case.then is not None:
            then = rewriting.substituted(self.tree(case.then, "<--then>"), free)
            uses_result = "result" in rewriting.free_names(then)
            steps = [_as_result(machine, asked) if uses_result else asked, then]
        try:
            query = Query(machine, [*before, *steps])
        except CheckError as error:
            # In `check(Ada, might)`, the name is a label, for which no number can stand.
            for name, value in free.items():
                is_misfit = any(problem.span == value.span for problem in error.diagnostics)
                if is_misfit and name in program.labels and not isinstance(value, nodes.Name):
                    _refuse_bare_field([program], name, rewriting.free_names(asked))
            raise
        self._warn(query.warnings)
        return query


def _is_option(program: Program, name: str) -> bool:
    return isinstance(declared := program.names.get(name), Option) and declared.word == "option"


def _is_field(program: Program, name: str) -> bool:
    return "." in name or "[" in name or isinstance(program.names.get(name), Field)


def _setting(
    place: nodes.Expression, value: nodes.Expression, asked: nodes.Expression
) -> list[nodes.Statement]:
    """Naming an entity here must not move it in the order of joining, which is the query's."""
    mentions = rewriting.free_names(asked)
    steps = rewriting.assignment(rewriting.with_mentions(place, mentions), value)
    for step in steps:
        step.span = asked.span
    return steps


def _as_result(machine: Machine, asked: nodes.Expression) -> nodes.Statement:
    span, returns = asked.span, Query(machine, [asked])._routine.returns
    if returns is NOTHING:
        hint = 'Ask about the game instead, as in `--then "Hero.health"`.'
        raise RulewrightError("this gives no value, so there is no `result`", hint, span)
    table = machine.program.names.get(asked.text) if isinstance(asked, nodes.Name) else None
    if isinstance(table, Routine) and table.dice:
        asked = nodes.Roll(span, asked)
    # Without the type, dice would be kept as they are and rolled afresh at each use.
    whole = nodes.TypeName(span, nodes.Name(span, "int")) if returns is INT else None
    return nodes.Let(span, nodes.Name(span, "result"), whole, asked)


def _refuse_bare_field(programs: Sequence[Program], name: str, used: Iterable[str]) -> None:
    """Suggests an owner for a field that is given none, from the presets in `used` if it can."""
    presets = {preset.name: preset for program in programs for preset in program.all(Preset)}
    for owner in (presets[word] for word in [*used, *presets] if word in presets):
        for field in owner.kind.fields:
            if name in (field.family or [field.name]):
                place = "{}[{}]".format(*field.family) if field.family else field.name
                message = f"`{name}` is a field, so `--vary` needs to know whose"
                hint = f"Did you mean `{owner}.{place}`?"
                raise RulewrightError(message, hint, code="unknown-name")


def _check_varied(
    compiler: _Compiler, varied: Sequence[Varied], arguments: argparse.Namespace
) -> None:
    """A name that nothing reads would give a table of equal rows."""
    trees = [compiler.tree(text, "<query>") for text in arguments.queries]
    trees += [compiler.tree(text, "<--then>") for text in arguments.then]
    programs = [machine.program for machine in compiler.machines.values()]
    trees += [compiler.tree(v.name, "<--vary>") for v in varied if "[" in v.name or "." in v.name]
    used = [name for tree in trees for name in rewriting.free_names(tree)]
    options = [name for p in programs for name in p.names if _is_option(p, name)]
    bound = {name for tree in trees for name in rewriting.bound_names(tree)}
    if any("result" in rewriting.free_names(compiler.tree(t, "<--then>")) for t in arguments.then):
        bound.add("result")
    for name, _ in varied:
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
            message = f"`--vary` needs an option, a field or a name in the query, not `{name}`"
            unknown = [n for n in used if not any(n in p.names for p in programs)]
            hint = f'Use it in the query, as in "2d6 + {name}".'
            if unknown or options:
                hint = suggestion(name, dict.fromkeys(unknown + options))
            raise RulewrightError(message, hint, code="unknown-name")


def cases_of(arguments: argparse.Namespace) -> Iterator[tuple[Case, Query]]:
    """Cases that differ only in their ruleset come next to each other."""
    names = [vary.name for vary in arguments.vary] + list(dict(arguments.set))
    for name in names:
        if names.count(name) > 1:
            arguments.usage_error(f"{name!r} is given twice, by --vary or --set")
    compiler = _Compiler(arguments)
    varied: list[Varied] = arguments.vary
    for machine in compiler.machines.values():
        varied = [with_labels(vary, machine.program) for vary in varied]
    measures = [(text, None) for text in arguments.then]
    measures += [(None, name) for name in arguments.count]
    axes: list[Any] = [measures or [(None, None)], arguments.queries, compiler.machines]
    axes += [[(vary.name, value) for value in vary.values] for vary in varied]
    if (size := prod(map(len, axes))) > MOST_CASES:
        message = f"this asks for {size:,} cases, and the most is {MOST_CASES:,}"
        raise RulewrightError(message, "Vary fewer values.", code="limit")
    _check_varied(compiler, varied, arguments)
    for (then, count), text, *vary, ruleset in product(*axes[:2], *axes[3:], axes[2]):
        case = Case(text, ruleset, tuple(vary), then, count)
        yield case, compiler.query(case)
