"""Runs the tests that a ruleset's own file holds."""

from typing import NamedTuple

from rulewright.checker import with_test_options
from rulewright.checker.program import Routine
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, Span
from rulewright.errors import RulewrightError
from rulewright.ir.lower import in_fresh_game
from rulewright.ir.notes import Roll
from rulewright.runtime.events import Event, Story
from rulewright.runtime.scripts import ScriptedPlay


class TestOutcome(NamedTuple):
    title: str
    span: Span
    #: None if it passed.
    failure: RulewrightError | None
    events: list[Event]
    #: Every face thrown before it failed, in order.
    dice: tuple[int | str, ...] = ()

    @property
    def problems(self) -> tuple[Diagnostic, ...]:
        """Why it failed. A failure with no place of its own stands at the test's title."""
        if (failure := self.failure) is None:
            return ()
        unplaced = Diagnostic(failure.code, failure.message, self.span, failure.hint)
        return failure.diagnostics or (unplaced,)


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
    #: The events and the faces of the last run that failed.
    events: list[Event] = []
    faces: list[int | str] = []

    def run() -> RulewrightError | None:
        play, state = ScriptedPlay(machine, judge.measure), [machine.layout.blank_table]
        try:
            play.run(machine.procedure(in_fresh_game, test), state)
            play.check_nothing_is_left()
        except RulewrightError as failure:
            events[:] = Story(play.notes, state).events()
            faces[:] = (f for note in play.notes if type(note) is Roll for f in note.throw.script)
            return failure
        return None

    if verdict := judge.verdict(run):
        return TestOutcome(test.name, test.span, verdict, events, tuple(faces))
    return TestOutcome(test.name, test.span, None, [])
