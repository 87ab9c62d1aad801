"""A query: an expression to roll, or to find the odds of, in a fresh game or in one under way."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from rulewright.api.results import Result
from rulewright.checker import check_query, has_errors
from rulewright.checker.given import misplaced
from rulewright.checker.program import Kind, Routine
from rulewright.checker.types import Type
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic
from rulewright.errors import CheckError, RulewrightError
from rulewright.ir import lower, notes
from rulewright.ir.nodes import Procedure
from rulewright.limits import Limits
from rulewright.rolling import Budget, Dice, Throw, Thrower, repeater
from rulewright.rolling.thrower import GivenFace
from rulewright.runtime.importer import recipe_of
from rulewright.runtime.play import Play, Tape
from rulewright.runtime.real_dice import HostFace, fit_faces, with_percentiles
from rulewright.runtime.secrecy.origin import Origin
from rulewright.syntax import nodes, parse_request, respelt, text_source
from rulewright.values.export import Exported, exported
from rulewright.values.state import Row, State, Value
from rulewright.values.text import brief, is_writable

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from rulewright.api.generators import Generator
    from rulewright.probability.odds import Odds
    from rulewright.probability.simulation import Simulation

Seed = int | str | None

DEFAULT_RUNS = 100_000

#: For rolls with no seed. Each draw is one call into C, so threads may share it.
_SHARED_GENERATOR = random.Random()
if hasattr(os, "register_at_fork"):
    # Otherwise every worker of a forking server would roll the same dice.
    os.register_at_fork(after_in_child=_SHARED_GENERATOR.seed)


def generator_for(seed: Seed, own: Generator | None = None) -> random.Random:
    if own is not None:
        from rulewright.api.generators import HostGenerator

        if seed is not None:
            raise RulewrightError("give `seed` or `generator`, not both", code="wrong-arguments")
        return HostGenerator(own)
    if seed is not None and not (
        isinstance(seed, int) or (isinstance(seed, str) and is_writable(seed))
    ):
        message = f"`seed` must be a whole number or a text, not {brief(seed)}"
        raise RulewrightError(message, code="wrong-arguments")
    # `Random` drops a number's sign, which would make two seeds one.
    return random.Random(hex(seed) if isinstance(seed, int) and seed < 0 else seed)


def _check_progress(progress: object) -> None:
    if progress is not None and not callable(progress):
        message = f"`progress` must be a function, not {brief(progress)}"
        raise RulewrightError(message, code="wrong-arguments")


def measure(
    machine: Machine,
    procedure: Procedure,
    state: State,
    arguments: tuple[Value, ...],
    is_chance: bool,
) -> Fraction:
    from rulewright.probability import measures

    return measures.measure(machine, procedure, state, arguments, is_chance)


def parsed(text: str, name: str, limits: Limits) -> tuple[nodes.Expression, list[Diagnostic]]:
    """An expression and its warnings. `name` stands for the file's name in messages."""
    node, found, _ = _request(text, name, limits, any_words=False)
    return node, found


def _request(
    text: str, name: str, limits: Limits, *, any_words: bool
) -> tuple[nodes.Expression, list[Diagnostic], str | None]:
    if not isinstance(text, str):
        message = f'a query is a text, such as "2d6", not {type(text).__name__}'
        raise RulewrightError(message, code="wrong-arguments")
    node, found, comment = parse_request(
        text_source(text, name, limits), limits, any_words=any_words
    )
    if node is None or has_errors(found):
        raise CheckError(found)
    return node, found, comment


class Query:
    """Checked and compiled once, to be rolled often. It is safe to share between threads."""

    def __init__(
        self,
        machine: Machine,
        steps: Sequence[str | nodes.Expression | nodes.Statement],
        values: Mapping[str, nodes.Expression] | None = None,
        entities: Mapping[str, tuple[Kind, int]] | None = None,
    ) -> None:
        """The steps run in order, and the last gives the value."""
        limits = machine.limits
        self._machine = machine
        #: Spellings that other tools read differently.
        self.warnings: list[Diagnostic] = []
        self._comment: str | None = None
        only_dice = not machine.program.files
        trees = []
        for step in steps:
            if not isinstance(step, nodes.Expression | nodes.Statement):
                step, found, self._comment = _request(step, "<query>", limits, any_words=only_dice)
                self.warnings += found
            trees.append(step)
        routine, found = check_query(
            machine.program, trees, limits, values=values, entities=entities
        )
        if has_errors(found):
            found = respelt(found, limits, any_words=True) if only_dice else found
            raise CheckError(self.warnings + found)
        self.warnings += found
        self._routine: Routine = routine
        self._steps, self._values = trees, values
        recipe = recipe_of(routine.body)
        is_thrown = recipe is not None and getattr(recipe, "name", None) != "flat_dice"
        try:
            self._recipe: Dice | None = machine.evaluate(recipe) if recipe and is_thrown else None
        except RulewrightError as error:
            if only_dice and error.code == "bad-dice" and error.diagnostics:
                error.hint = respelt(list(error.diagnostics), limits, any_words=True)[0].hint
            raise
        #: Made by the first plain roll, as the odds have no use for it.
        self._throw: Callable[[], Throw] | None = None

    def _procedure(self, *, fresh: bool) -> Procedure:
        return self._machine.procedure(
            lower.in_fresh_game if fresh else lower.procedure_of, self._routine
        )

    def roll(
        self,
        *,
        seed: Seed = None,
        dice: Iterable[HostFace] | None = None,
        generator: Generator | None = None,
    ) -> Result:
        """Plays it once in a fresh game, taking the default answer to each question.

        `dice` are faces rolled at the table. They must all be used and, without a seed, be enough.
        """
        if seed is None and dice is None and generator is None and (throw_again := self._throw):
            thrown = throw_again()
            return Result(thrown.total, (notes.Roll(thrown, 0),))
        return self._roll(None, seed, dice, generator)

    def _roll(
        self,
        state: State | None,
        seed: Seed,
        dice: Iterable[HostFace] | None,
        own: Generator | None,
        kept_secrets: frozenset[str] = frozenset(),
    ) -> Result:
        require_playable(self._routine)
        limits, is_shared = self._machine.limits, seed is None and own is None
        generator = _SHARED_GENERATOR if is_shared else generator_for(seed, own)
        if self._recipe is not None and dice is None:
            if is_shared and not (self._comment or self.warnings):
                self._throw = repeater(self._recipe, generator, limits)
            throw = Thrower(generator, limits).throw(self._recipe)
            return self._result(throw.total, (notes.Roll(throw, 0),), ())
        faces = () if dice is None else fit_faces(dice, self._machine.program)

        def start(faces: tuple[GivenFace, ...]) -> Play:
            play = Play(self._machine, generator, measure, Tape(faces))
            play.only_given_dice = dice is not None and is_shared
            return play

        finish = partial(self._played, state, kept_secrets)
        return with_percentiles(faces, None if is_shared else generator, start, finish)

    def _played(self, start: State | None, kept_secrets: frozenset[str], play: Play) -> Result:
        state = list(start or [self._machine.layout.blank_table])
        procedure = self._procedure(fresh=start is None)
        origin = Origin(play, measure, procedure, state[:], (), 0, kept_secrets)
        value = play.run(origin.procedure, state)
        play.check_dice_are_used(self._routine.span)
        value = exported(state, self._routine.returns, value)
        return self._result(value, play.notes, state, origin)

    def _result(
        self,
        value: Exported,
        happened: Sequence[notes.Note],
        state: Sequence[Row],
        origin: Origin | None = None,
    ) -> Result:
        if first := next((note for note in happened if isinstance(note, notes.Roll)), None):
            first.throw.comment = self._comment
        result = Result(value, happened, state, origin=origin)
        result._warnings = self.warnings
        return result

    def odds(
        self, *, tolerance: Fraction | None = None, progress: Callable[[int], object] | None = None
    ) -> Odds:
        """The exact odds in a fresh game, with default answers.

        `tolerance` bounds the remainder. In long work, `progress` is told the states found so far.
        """
        _check_progress(progress)
        return self._odds(None, tolerance, progress)

    def _odds(
        self,
        state: State | None,
        tolerance: Fraction | None,
        progress: Callable[[int], object] | None,
    ) -> Odds:
        from rulewright.probability.odds import odds_of_dice
        from rulewright.probability.questions import odds_of_call
        from rulewright.probability.solver import TOLERANCE

        if tolerance is not None and not (
            isinstance(tolerance, Fraction | float) and 0 < tolerance < 1
        ):
            raise RulewrightError("`tolerance` must be between 0 and 1", code="wrong-arguments")
        machine = self._machine
        with machine.request(self._routine.span):
            budget = Budget(machine.limits, progress)
            within = Fraction(tolerance) if tolerance else TOLERANCE
            try:
                if self._recipe is not None:
                    return odds_of_dice(self._recipe, within, budget)
                start = state or [machine.layout.blank_table]
                procedure, of = self._procedure(fresh=state is None), self._routine.returns
                given = self._routine.given.condition.span if self._routine.given else None
                return odds_of_call(machine, procedure, start, (), of, budget, within, given)
            except RulewrightError as error:
                error.span = error.span or self._routine.span
                raise

    def simulate(
        self,
        runs: int = DEFAULT_RUNS,
        *,
        seed: Seed = None,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: Callable[[Simulation], object] | None = None,
    ) -> Simulation:
        """Plays it `runs` times, each in a fresh game with default answers, and counts.

        Long work is spread over `jobs` processes, by default one for each core, or over `jobs`
        of the `executor`'s workers. Neither changes what a seed gives. `progress` is shown the
        simulation so far, several times a second.
        """
        return self._simulate(None, runs, seed, jobs, executor, progress)

    def _simulate(
        self,
        state: State | None,
        runs: int,
        seed: Seed,
        jobs: int | None,
        executor: Executor | None,
        progress: Callable[[Simulation], object] | None,
    ) -> Simulation:
        from rulewright.probability.simulation import Subject, simulate

        _check_progress(progress)
        seed = _SHARED_GENERATOR.getrandbits(32) if seed is None else seed
        subject = Subject(self._machine, self._routine, self._steps, self._values, state)
        return simulate(subject, runs, seed, generator_for(seed), jobs, executor, progress)


def require_playable(query: Routine) -> None:
    if query.given:
        raise CheckError([misplaced(query.given).diagnostic])


def result_type(query: Query) -> Type:
    return query._routine.returns


def code_of(query: Query) -> tuple[Machine, Routine]:
    return query._machine, query._routine


def roll_from(
    state: State,
    query: Query,
    seed: Seed,
    dice: Iterable[HostFace] | None,
    own: Generator | None,
    kept_secrets: frozenset[str],
) -> Result:
    return query._roll(state, seed, dice, own, kept_secrets)


def odds_from(state: State, query: Query) -> Odds:
    return query._odds(state, None, None)


def simulate_from(
    state: State,
    query: Query,
    runs: int,
    seed: Seed,
    progress: Callable[[Simulation], object] | None,
) -> Simulation:
    return query._simulate(state, runs, seed, 1, None, progress)
