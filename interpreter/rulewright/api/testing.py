"""Runs the tests that a ruleset's own file holds."""

from typing import NamedTuple

from rulewright.analysis.program import Routine
from rulewright.api.queries import measure
from rulewright.compiler.lowering import in_fresh_game
from rulewright.compiler.machine import Machine
from rulewright.diagnostics import Span
from rulewright.errors import RulewrightError
from rulewright.runtime.events import Event, events_of
from rulewright.runtime.scripts import ScriptedPlay


class TestOutcome(NamedTuple):
    title: str
    span: Span
    #: None if it passed.
    failure: RulewrightError | None
    events: list[Event]


def run_test(machine: Machine, test: Routine) -> TestOutcome:
    play, state = ScriptedPlay(machine, measure), [machine.layout.blank_table]
    try:
        play.run(machine.procedure(in_fresh_game, test), state)
        play.check_nothing_is_left()
    except RulewrightError as failure:
        return TestOutcome(test.name, test.span, failure, list(events_of(play.notes, state)))
    return TestOutcome(test.name, test.span, None, [])
