"""Runs the tests that a ruleset's own file holds."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.checker import with_test_options
from rulewright.checker.program import Routine
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, Span, folded
from rulewright.errors import RulewrightError
from rulewright.ir.lower import in_fresh_game
from rulewright.ir.notes import Roll
from rulewright.lints.coverage import Coverage, coverage
from rulewright.runtime.events import Event, Story
from rulewright.runtime.scripts import ScriptedPlay
from rulewright.values.text import brief


class TestOutcome(NamedTuple):
    title: str
    span: Span
    #: None if it passed.
    failure: RulewrightError | None
    events: list[Event]
    #: Every face thrown, in order.
    dice: tuple[int | str, ...] = ()

    @property
    def passed(self) -> bool:
        return self.failure is None

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def problems(self) -> tuple[Diagnostic, ...]:
        """Why it failed. A failure with no place of its own stands at the test's title."""
        if (failure := self.failure) is None:
            return ()
        unplaced = Diagnostic(failure.code, failure.message, self.span, failure.hint)
        return failure.diagnostics or (unplaced,)

    def to_json(self) -> dict[str, object]:
        return {
            "title": self.title,
            "line": self.line,
            "passed": self.passed,
            "problems": [problem.to_json() for problem in self.problems],
            "events": [event.to_json() for event in self.events],
            "dice": list(self.dice),
        }


class TestReport(NamedTuple):
    tests: list[TestOutcome]
    #: None unless it was asked for.
    coverage: Coverage | None

    def to_json(self) -> dict[str, object]:
        tests = [test.to_json() for test in self.tests]
        return {"tests": tests, "coverage": self.coverage and self.coverage.to_json()}


def report(machine: Machine, titles: Sequence[str], with_coverage: bool) -> TestReport:
    for title in titles:
        if not isinstance(title, str):
            message = f"a test's title is a text, not {brief(title)}"
            raise RulewrightError(message, code="wrong-arguments")
    if not with_coverage:
        return TestReport(list(run_tests(machine, titles)), None)
    reached: set[Span] = set()
    tests = list(run_tests(machine, titles, reached))
    return TestReport(tests, coverage(machine.program, reached.__contains__))


def run_tests(
    machine: Machine, titles: Sequence[str], reached: set[Span] | None = None
) -> Iterator[TestOutcome]:
    """Those whose title holds one of `titles`, or all. `reached` gathers what they run."""
    if reached is not None:
        machine = Machine(machine.program, machine.limits, reached)
    for test in machine.program.tests:
        if any(folded(text) in folded(test.name) for text in titles or [""]):
            yield run_test(machine, test, reached)


def run_test(machine: Machine, test: Routine, reached: set[Span] | None = None) -> TestOutcome:
    """`reached` is the machine's own, for a test whose options call for another machine."""
    try:
        with machine.request(test.span):
            return _outcome(machine, test, reached)
    except RulewrightError as failure:
        return TestOutcome(test.name, test.span, failure, [])


def _outcome(machine: Machine, test: Routine, reached: set[Span] | None) -> TestOutcome:
    try:
        program, test = with_test_options(machine.program, test, machine.limits)
        if program is not machine.program:
            machine = Machine(program, machine.limits, reached)
    except RulewrightError as failure:
        return TestOutcome(test.name, test.span, failure, [])
    from rulewright.probability.measures import Judge

    judge = Judge()
    #: The events and the faces of the last run.
    events: list[Event] = []
    faces: list[int | str] = []

    def run() -> RulewrightError | None:
        play, state = ScriptedPlay(machine, judge.measure), [machine.layout.blank_table]
        try:
            play.run(machine.procedure(in_fresh_game, test), state)
            play.check_nothing_is_left()
        except RulewrightError as failure:
            return failure
        finally:
            events[:] = Story(play.notes, state).events()
            faces[:] = (f for note in play.notes if type(note) is Roll for f in note.throw.script)
        return None

    verdict = judge.verdict(run)
    return TestOutcome(test.name, test.span, verdict, events, tuple(faces))
