"""From syntax trees to a checked program: names, types and effects."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeGuard

from rulewright import metering
from rulewright.checker import checked, dice, expectations, given, rerolls  # noqa: F401 (this registers them)
from rulewright.checker.checked import literal
from rulewright.checker.declarations import check_declarations, preset_spawns
from rulewright.checker.expansions import clashes
from rulewright.checker.loading import Loader
from rulewright.checker.program import Kind, Program, Routine
from rulewright.checker.queries import check_steps, offer_result
from rulewright.checker.scope import Checker, Scope
from rulewright.checker.statements import statement
from rulewright.checker.whole_program import whole_program_problems
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import CheckError
from rulewright.limits import Limits
from rulewright.syntax import nodes


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.severity == "error" for diagnostic in diagnostics)


def in_order(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sorted by place, each once: code that several triggers share is checked for each."""
    return sorted(dict.fromkeys(diagnostics), key=lambda d: (d.path, d.span.start))


def size_of(program: Program) -> int:
    """The characters in all its files."""
    return sum(len(file.span.source.text) for file in program.files)


class Within(NamedTuple):
    """A game that uses a file, and whose other files that one may lean on."""

    source: Source
    path: Path


def loaded(
    source: Source,
    path: Path | None,
    limits: Limits,
    root: Path | None = None,
    open_sources: Mapping[Path, Source] | None = None,
    within: Within | None = None,
) -> Loader:
    """The ruleset's own file is the last of the loader's, in a game too."""
    if within and path:
        loader = Loader(limits, root, {**(open_sources or {}), path.resolve(): source})
        loader.load(*within)
        if own := next((file for file in loader.files if file.span.source is source), None):
            names = {d.heading.name.text for d in own.declarations if _declares(d)}
            place = loader.files.index(own)
            later = (_without_overrides(file, names) for file in loader.files[place + 1 :])
            loader.files = [*loader.files[:place], *later, own]
            return loader
    loader = Loader(limits, root, open_sources)
    loader.load(source, path)
    return loader


def _declares(node: nodes.Declaration) -> TypeGuard[nodes.Named]:
    return isinstance(node, nodes.Named) and not getattr(node, "extends", False)


def _without_overrides(file: nodes.File, names: set[str]) -> nodes.File:
    """A part is checked as it is written, whatever later files put in its place."""
    kept = (
        node
        for node in file.declarations
        if not (_declares(node) and node.heading.override and node.heading.name.text in names)
    )
    return replace(file, declarations=tuple(kept))


def check_ruleset(
    source: Source,
    path: Path | None,
    limits: Limits,
    *,
    root: Path | None = None,
    options: Mapping[str, nodes.Expression] | None = None,
    open_sources: Mapping[Path, Source] | None = None,
    extra: Iterable[nodes.Declaration] = (),
    within: Within | None = None,
) -> tuple[Program, list[Diagnostic]]:
    """The program, which may be run only if no diagnostic is an error.

    `extra` declarations count as the last of the ruleset's own file.
    """
    with metering.request(limits, Span(source, 0, 0), len(source.text)):
        loader = loaded(source, path, limits, root, open_sources, within)
        *used, own = loader.files
        files = [*used, nodes.File(own.span, (*own.declarations, *extra))]
        program, found = check_files(files, options or {}, limits, complete=loader.complete)
    program.paths, program.root = loader.paths, loader.root
    # Two overrides clash in the file that uses both, which a part is not.
    found += [] if within else clashes(loader.files, loader.used())
    return program, in_order([*loader.diagnostics, *found])


def check_files(
    files: list[nodes.File],
    settings: Mapping[str, nodes.Expression],
    limits: Limits,
    *,
    complete: bool = True,
) -> tuple[Program, list[Diagnostic]]:
    """Checks files that are already parsed. A program's `files` and `settings` make it again."""
    program = Program()
    program.files, program.settings = files, dict(settings)
    checker = Checker(program, limits, incomplete=not complete)
    program.references, program.expressions = checker.references, checker.expressions
    program.broken = checker.broken
    with metering.request(limits, size=size_of(program)):
        check_declarations(checker, settings)
        found = [problem.diagnostic for problem in whole_program_problems(program)]
    return program, checker.diagnostics + found


def with_test_options(program: Program, test: Routine, limits: Limits) -> tuple[Program, Routine]:
    """The program and the test again, under the options that the test sets, if it sets any."""
    if not isinstance(test.node, nodes.Test) or not test.node.options:
        return program, test
    settings = {setting.field.text: setting.value for setting in test.node.options}
    variant, found = check_files(program.files, {**program.settings, **settings}, limits)
    if has_errors(found):
        raise CheckError(found)
    return variant, next(other for other in variant.tests if other.node is test.node)


def check_query(
    program: Program,
    steps: list[nodes.Expression | nodes.Statement],
    limits: Limits,
    *,
    values: Mapping[str, nodes.Expression] | None = None,
    entities: Mapping[str, tuple[Kind, int]] | None = None,
    result: checked.Variable | None = None,
) -> tuple[Routine, list[Diagnostic]]:
    """A routine that runs the steps in order and gives the value of the last.

    `values` gives free names their meaning, and `entities` names those already in the game.
    `result` holds the value of an action that the routine is to follow.
    """
    span = steps[0].span
    query = Routine("query", nodes.Heading(span, nodes.Name(span, span.text)))
    checker = Checker(program, limits)
    scope = Scope(checker, "a query", "change", cast={}, rolling=True, rolling_lists=True)
    scope.texts = tuple(step.span.source for step in steps)
    for name, (kind, index) in (entities or {}).items():
        scope.names[name] = literal(span, index, kind)
    body: list[checked.Statement] = []
    with metering.request(limits, span, size_of(program)), checker.reporting(span):
        if result:
            offer_result(scope, result, steps)
        for name, node in (values or {}).items():
            body.append(statement(scope, nodes.Let(node.span, nodes.Name(span, name), None, node)))
        body += check_steps(scope, query, steps)
    query.body = preset_spawns(scope) + tuple(body)
    return query, in_order(checker.diagnostics)
