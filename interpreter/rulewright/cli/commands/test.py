"""`rulewright test`"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from time import perf_counter

from rulewright.api.arguments import literal_of
from rulewright.api.loading import compiled
from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.api.runner import TestOutcome, run_tests
from rulewright.checker import has_errors
from rulewright.checker.program import Program
from rulewright.cli import inputs, rulesets, terminal
from rulewright.cli.inputs import Inputs, RuleFile, Unreadable
from rulewright.cli.junit import Case, write_report
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.reports import FORMATS
from rulewright.diagnostics import Diagnostic, Span, printable
from rulewright.errors import CheckError, RulewrightError
from rulewright.lints.coverage import Coverage, coverage
from rulewright.projects.checking import check_in_project
from rulewright.projects.project import Project, real
from rulewright.values.text import normal

_EVENTS_SHOWN = 25
_DICE_SHOWN = 60


def configure(parser: Parser) -> None:
    inputs.add_paths(parser)
    parser.add_repeatable(
        "-k", "TEXT", "run only the tests whose title holds this text", dest="wanted"
    )
    parser.add_flag("--junit", "FILE", "write a JUnit XML report", type=Path)
    how = "print failures as text, or as annotations for GitHub Actions"
    parser.add_argument("--format", choices=["text", "github"], default="text", help=how)
    parser.add_switch("--coverage", "list what no test reaches")
    parser.add_switch("--allow-no-tests", "pass even if no file has a test")
    rulesets.add_settings(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.junit and arguments.junit.suffix.lower() == ".rules":
        arguments.usage_error("--junit names the report to write, and would overwrite a rule file")
    found, names = Inputs(limits_of(arguments), arguments.root), inputs.given_paths(arguments)
    files = list(found.rule_files(found.touched_by(names) if arguments.changed else names))
    goals = [] if arguments.wanted else _with_least_coverage(files)
    runner = _Runner(arguments, counts_parts=arguments.coverage or bool(goals))
    for file, settings in inputs.with_settings(files, arguments):
        runner.run(file, settings)
    if arguments.coverage:
        runner.print_coverage()
    is_covered = all([runner.is_covered(project) for project in goals])  # noqa: C419
    cases = [case for of_file in runner.cases.values() for case in of_file]
    failed = sum(case.verdict != "passed" for case in cases)
    is_empty = not cases and bool(arguments.wanted or not arguments.allow_no_tests)
    if is_empty and arguments.wanted:
        message = f"no test's title holds {' or '.join(f'`{t}`' for t in arguments.wanted)}"
        terminal.report(RulewrightError(message, "Give part of a title, in any letter case."))
    elif is_empty:
        hint = 'Write one under `test "its title":`, or pass `--allow-no-tests`.'
        terminal.report(RulewrightError("there is no test to run", hint))
    print(f"{len(cases) - failed} passed, {failed} failed")
    if arguments.junit:
        write_report(arguments.junit, runner.cases)
    return int(failed > 0 or is_empty or not is_covered)


def _with_least_coverage(files: Sequence[RuleFile | Unreadable]) -> list[Project]:
    """One file's tests reach into others, so only a run of all a project's files is held to it."""
    readable = [file for file in files if isinstance(file, RuleFile)]
    paths = {real(file.path) for file in readable}
    return [
        uses.project
        for uses in dict.fromkeys(file.uses for file in readable)
        if uses.project.least_coverage and paths.issuperset(uses.rule_files)
    ]


def _loaded(file: RuleFile, settings: Mapping[str, str]) -> Ruleset:
    """Alone if it can be, and otherwise in the first game that it belongs to."""
    source, path, uses = file
    try:
        return compiled(source, path, settings, uses.limits, uses.project.root)
    except CheckError:
        options = {normal(name): literal_of(name, value) for name, value in settings.items()}
        program, problems, within, _ = check_in_project(source, path, uses, options)
        if within is None:
            raise
        if has_errors(problems):
            raise CheckError(problems) from None
        return Ruleset(program, uses.limits)


class _Runner:
    def __init__(self, arguments: argparse.Namespace, *, counts_parts: bool) -> None:
        self.arguments = arguments
        self.cases: dict[str, list[Case]] = {}
        self._programs: list[tuple[Project, Program]] = []
        self._reached: set[Span] | None = set() if counts_parts else None
        self._printed: set[object] = set()

    def run(self, file: RuleFile | Unreadable, settings: Mapping[str, str]) -> None:
        if isinstance(file, Unreadable):
            return self._give_up(file)
        arguments, name = self.arguments, file.source.path
        try:
            rules = _loaded(file, settings)
        except RulewrightError as error:
            return self._give_up(inputs.unreadable(name, error))
        machine = machine_of(rules)
        if self._reached is not None:
            self._programs.append((file.uses.project, machine.program))
        self.cases[name], start = [], perf_counter()
        for outcome in run_tests(machine, arguments.wanted, self._reached):
            self.cases[name].append(_case(outcome, perf_counter() - start))
            if outcome.failure and arguments.format == "github":
                _annotate(outcome, file)
            elif outcome.failure:
                _print_failure(outcome)
            start = perf_counter()

    def _give_up(self, file: Unreadable) -> None:
        errors = [problem for problem in file.problems if problem.severity == "error"]
        if self.arguments.format == "text":
            print(terminal.styled("FAILED", "red"), f"{printable(file.name)} cannot be loaded")
        for error in errors:
            # Several files may use the one that is broken.
            if (key := (inputs.place(error.span), error.message)) not in self._printed:
                self._printed.add(key)
                FORMATS[self.arguments.format]([error])
        case = Case("the file loads", errors[0].line, 0, "error", errors[0].message, _text(errors))
        self.cases[file.name] = [case]

    @cached_property
    def _coverage(self) -> list[tuple[Project, Program, Coverage]]:
        # A house rule's tests also reach the file that it uses.
        reached = set(map(inputs.place, self._reached or ()))
        return [
            (project, program, coverage(program, lambda span: inputs.place(span) in reached))
            for project, program in self._programs
        ]

    def is_covered(self, project: Project) -> bool:
        """Says so if it is not."""
        found = [each for owner, _, each in self._coverage if owner == project]
        reached, total = sum(each.reached for each in found), sum(each.total for each in found)
        if 100 * reached >= (least := project.least_coverage or 0) * total:
            return True
        message = f"tests reach {reached} of {total} parts ({100 * reached // total}%)"
        hint = "`--coverage` lists the parts that they miss."
        terminal.report(RulewrightError(f"{message}, and `least_coverage` is {least:g}%", hint))
        return False

    def print_coverage(self) -> None:
        for _, program, found in self._coverage:
            name = printable(program.span.source.path)
            share = 100 * found.reached // found.total if found.total else 100
            print(f"{name}: tests reach {found.reached} of {found.total} parts ({share}%)")
            for part in found.missed:
                print(f"  {name}:{part.line}: not reached: {printable(part.title)}")


def _case(outcome: TestOutcome, seconds: float) -> Case:
    case = Case(outcome.title, outcome.line, seconds)
    if outcome.failure is None:
        return case
    details = "\n".join([*_story(outcome), _text(outcome.problems)])
    return case._replace(verdict="failure", message=outcome.failure.message, details=details)


def _print_failure(outcome: TestOutcome) -> None:
    print(terminal.styled("FAILED", "red"), printable(outcome.title))
    for line in _story(outcome):
        print(line)
    for problem in outcome.problems:
        terminal.print_diagnostic(problem, sys.stdout)


def _annotate(outcome: TestOutcome, file: RuleFile) -> None:
    """A failure in another file is marked at the test, as that file may be a bundled game."""
    for problem in outcome.problems:
        is_own = problem.path == file.source.path
        start = file.source.line_starts[outcome.line - 1]
        place = problem.span if is_own else Span(file.source, start, start)
        message = f"{outcome.title}: {'' if is_own else f'{problem.span}: '}{problem.message}"
        notes = (*problem.notes, *map(str.strip, _story(outcome)))
        FORMATS["github"]([replace(problem, message=message, span=place, notes=notes)])


def _story(outcome: TestOutcome) -> list[str]:
    """What led up to a failure: the last events, and the dice."""
    shown = outcome.events[-_EVENTS_SHOWN:]
    lines = [printable(line) for event in shown for line in terminal.event_lines(event)]
    if (earlier := len(outcome.events) - len(shown)) > 0:
        lines.insert(0, f"({inputs.counted(earlier, 'earlier event')} left out)")
    if outcome.dice:
        faces = ", ".join(map(str, outcome.dice[-_DICE_SHOWN:]))
        lines.append(f"dice thrown: {'..., ' * (len(outcome.dice) > _DICE_SHOWN)}{faces}")
    return [f"  {line}" for line in lines]


def _text(problems: Sequence[Diagnostic]) -> str:
    return "\n\n".join(map(str, problems))
