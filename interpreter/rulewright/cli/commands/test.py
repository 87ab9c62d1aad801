"""`rulewright test`"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from time import perf_counter

from rulewright.api.ruleset import compiled, machine_of
from rulewright.api.runner import TestOutcome, run_tests
from rulewright.checker.program import Program
from rulewright.cli import inputs, rulesets, terminal
from rulewright.cli.inputs import RuleFile, Unreadable
from rulewright.cli.junit import Case, write_report
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import Parser
from rulewright.diagnostics import Diagnostic, Span, printable
from rulewright.errors import RulewrightError
from rulewright.lints.coverage import coverage

_EVENTS_SHOWN = 25
_DICE_SHOWN = 60


def configure(parser: Parser) -> None:
    rulesets.add_paths(parser)
    parser.add_repeatable(
        "-k", "TEXT", "run only the tests whose title holds this text", dest="wanted"
    )
    parser.add_flag("--junit", "FILE", "write a JUnit XML report", type=Path)
    parser.add_switch("--coverage", "list what no test reaches")
    parser.add_switch("--allow-no-tests", "pass even if no file has a test")
    rulesets.add_settings(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.junit and arguments.junit.suffix.lower() == ".rules":
        arguments.usage_error("--junit names the report to write, and would overwrite a rule file")
    runner = _Runner(arguments)
    for file, settings in inputs.with_settings(arguments):
        runner.run(file, settings)
    if arguments.coverage:
        runner.print_coverage()
    cases = [case for found in runner.cases.values() for case in found]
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
    return int(failed > 0 or is_empty)


class _Runner:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self.arguments = arguments
        self.cases: dict[str, list[Case]] = {}
        self._programs: list[Program] = []
        self._reached: set[Span] | None = set() if arguments.coverage else None
        self._printed: set[object] = set()

    def run(self, file: RuleFile | Unreadable, settings: Mapping[str, str]) -> None:
        if isinstance(file, Unreadable):
            return self._give_up(file)
        arguments, name = self.arguments, file.source.path
        try:
            rules = compiled(*file, settings, limits_of(arguments), arguments.root)
        except RulewrightError as error:
            return self._give_up(inputs.unreadable(name, error))
        machine = machine_of(rules)
        if arguments.coverage:
            self._programs.append(machine.program)
        self.cases[name], start = [], perf_counter()
        for outcome in run_tests(machine, arguments.wanted, self._reached):
            self.cases[name].append(_reported(outcome, perf_counter() - start))
            start = perf_counter()

    def _give_up(self, file: Unreadable) -> None:
        errors = [problem for problem in file.problems if problem.severity == "error"]
        print(terminal.styled("FAILED", "red"), f"{printable(file.name)} cannot be loaded")
        for error in errors:
            # Several files may use the one that is broken.
            if (key := (inputs.place(error.span), error.message)) not in self._printed:
                self._printed.add(key)
                terminal.print_diagnostic(error, sys.stdout)
        case = Case("the file loads", errors[0].line, 0, "error", errors[0].message, _text(errors))
        self.cases[file.name] = [case]

    def print_coverage(self) -> None:
        # A house rule's tests also reach the file that it uses.
        reached = set(map(inputs.place, self._reached or ()))
        for program in self._programs:
            found = coverage(program, lambda span: inputs.place(span) in reached)
            name = printable(program.span.source.path)
            share = 100 * found.reached // found.total if found.total else 100
            print(f"{name}: tests reach {found.reached} of {found.total} parts ({share}%)")
            for part in found.missed:
                print(f"  {name}:{part.line}: not reached: {printable(part.title)}")


def _reported(outcome: TestOutcome, seconds: float) -> Case:
    case = Case(outcome.title, outcome.line, seconds)
    if outcome.failure is None:
        return case
    story = _story(outcome)
    print(terminal.styled("FAILED", "red"), printable(outcome.title))
    for line in story:
        print(line)
    for problem in outcome.problems:
        terminal.print_diagnostic(problem, sys.stdout)
    details = "\n".join([*story, _text(outcome.problems)])
    return case._replace(verdict="failure", message=outcome.failure.message, details=details)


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
