"""The checks that know games, run over a checked program together with all the others."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from rulewright import metering
from rulewright.checker import Within, check_files, check_ruleset, has_errors, in_order
from rulewright.checker.content.places import naming_line
from rulewright.checker.program import Program
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.lints import (
    charts,
    labels,
    presets,
    ranges,
    recursion,
    secrets,
    tables,
    triggers,
    unused,
)
from rulewright.lints.allowances import Allowances
from rulewright.lints.estimates import Estimator
from rulewright.lints.survey import Survey
from rulewright.syntax import nodes
from rulewright.translations.problems import catalogue_problems


def diagnose(
    source: Source,
    path: Path | None,
    limits: Limits,
    *,
    root: Path | None = None,
    options: Mapping[str, nodes.Expression] | None = None,
    open_sources: Mapping[Path, Source] | None = None,
    within: Within | None = None,
) -> tuple[Program, list[Diagnostic]]:
    """Every problem of a ruleset, in order of place. Bad text never raises.

    The program is as much as could be checked; to run one, load it instead.
    """
    try:
        with metering.request(limits):
            program, found = check_ruleset(
                source,
                path,
                limits,
                root=root,
                options=options,
                open_sources=open_sources,
                within=within,
            )
            found = _with_lints(source, program, found, limits, is_part=bool(within))
            # Where a line cannot be read, its texts would seem to be gone.
            return program, found + (
                [] if has_errors(found) else catalogue_problems(program, limits)
            )
    except RulewrightError as error:
        return Program(), placed(error, source)


def _with_lints(
    source: Source, program: Program, found: list[Diagnostic], limits: Limits, *, is_part: bool
) -> list[Diagnostic]:
    errors = [problem for problem in found if problem.severity == "error"]
    machine = None
    if not errors:
        try:
            machine = Machine(program, limits)
        except RulewrightError as error:
            errors = placed(error, source)

    survey = Survey(program, machine)
    linted = _findings(survey)
    allowable = [*(p for p in found if p.severity == "warning"), *linted, *unused.lint(survey)]
    allowable += charts.lint(survey)
    # A file of content cannot be checked alone, so its problems count as those of its user.
    content = {f.span.source for f in program.files if f.named_at and f.named_at.source is source}
    own = [p for p in allowable if p.span.source is source]
    own += [p for p in allowable if p.span.source in content and p.code != "unused"]
    foreign = [p for p in linted if p.span.source is not source and p.span.source not in content]
    if foreign and machine and not is_part:
        inherited, caused = _from_used_files(foreign, program, limits)
        errors, own = errors + inherited, own + caused
    allowances = Allowances(source)
    shown = [
        problem for problem in in_order(own) if not allowances.take(_in_rules(program, problem))
    ]
    return in_order([*errors, *shown, *allowances.problems(complete=bool(machine))])


def _in_rules(program: Program, problem: Diagnostic) -> Diagnostic:
    """A comment that allows a problem in a file of content stands at the line that names it."""
    return replace(problem, span=naming_line(program, problem.span) or problem.span)


def placed(error: RulewrightError, source: Source) -> list[Diagnostic]:
    """An error's diagnostics. One with no place of its own stands at the top of the source."""
    at_top = Diagnostic(error.code, error.message, Span(source, 0, 0), error.hint)
    return list(error.diagnostics or [at_top])


def _findings(survey: Survey) -> list[Diagnostic]:
    """What is wrong with the rules, whichever file they stand in."""
    estimator = Estimator(survey)
    lints = (
        tables.lint,
        labels.lint,
        ranges.lint,
        presets.lint,
        triggers.lint,
        recursion.lint,
        secrets.lint,
    )
    return [problem for lint in lints for problem in lint(survey, estimator)]


def _from_used_files(
    foreign: list[Diagnostic], program: Program, limits: Limits
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """The errors that used files have by themselves, and what this file's changes do to them."""
    before = _without_own_file(program, limits)
    allowances = cache(Allowances)
    use = next(node for node in program.files[-1].declarations if isinstance(node, nodes.Use))
    inherited, caused = [], []
    for problem in in_order(foreign):
        in_rules = _in_rules(program, problem)
        if allowances(in_rules.span.source).take(in_rules):
            continue
        if before is None or (problem.code, problem.span) in before:
            inherited += [problem] if problem.severity == "error" else []
        elif problem.code != "unreachable":
            note = f"at {problem.span}, once this file's changes are made"
            notes = (note, *problem.notes)
            caused.append(
                replace(problem, span=use.span, severity="warning", replacement=None, notes=notes)
            )
    return inherited, caused


def _without_own_file(program: Program, limits: Limits) -> set[tuple[str, Span]] | None:
    """The findings in the used files alone, or None if they do not stand alone."""
    *files, own = program.files
    files = [f for f in files if not (f.named_at and f.named_at.source is own.span.source)]
    used, found = check_files(files, {}, limits)
    if has_errors(found):
        return None
    try:
        survey = Survey(used, Machine(used, limits))
    except RulewrightError:
        return None
    return {(problem.code, problem.span) for problem in _findings(survey)}
