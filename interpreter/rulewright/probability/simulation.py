"""Estimates odds by playing a query many times, here or in other processes.

The runs are cut into batches whose size depends only on their number, and each batch has a
generator made from the seed and its own position. Counts add up in any grouping, so one seed gives
one result wherever the batches are played. A task is a stretch of batches, sized by the clock.
Tasks are gathered in order, so the first error is the same everywhere too, and a simulation cut
short does not favour the runs that end quickly.
"""

from __future__ import annotations

import os
import sys
from collections import Counter, deque
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from random import Random
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple

from rulewright import work
from rulewright.checker import check_files, check_query
from rulewright.checker.program import Routine
from rulewright.codegen.machine import Machine
from rulewright.errors import LimitError, RulewrightError
from rulewright.ir import lower
from rulewright.probability.estimates import Simulation
from rulewright.probability.playouts import Tally, playouts
from rulewright.syntax import nodes
from rulewright.values.state import State

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

__all__ = ["Simulation", "Subject", "simulate"]

Progress = Callable[[Simulation], object]

_SMALLEST_BATCH, _LARGEST_BATCH, _BATCHES_WANTED = 10, 2000, 200
_TASK_SECONDS = 0.1
#: Starting processes takes a good part of this, so less work than this is done without them.
_POOL_SECONDS = 1.0
#: An executor does not say how many workers it has.
_EXECUTOR_JOBS = 16
_TASKS_PER_JOB = 3


class Subject(NamedTuple):
    """A compiled query, with the trees from which another process can compile it again."""

    machine: Machine
    routine: Routine
    steps: Sequence[nodes.Expression | nodes.Statement]
    values: Mapping[str, nodes.Expression] | None
    #: The game to start from, if not a fresh one. It cannot be sent to another process.
    state: State | None = None


class _Schedule(NamedTuple):
    runs: int
    batch: int
    key: int


class _TaskResult(NamedTuple):
    tally: Tally
    batches: int
    seconds: float


def _play(
    machine: Machine,
    routine: Routine,
    schedule: _Schedule,
    batches: range,
    state: State | None = None,
) -> _TaskResult:
    procedure = machine.procedure(lower.procedure_of if state else lower.in_fresh_game, routine)
    began, (runs, size, key) = perf_counter(), schedule
    seeded = [(Random(key + batch), min(size, runs - batch * size)) for batch in batches]
    tally = playouts(
        machine, procedure, routine.returns, state or [machine.layout.blank_table], seeded
    )
    return _TaskResult(tally, len(batches), perf_counter() - began)


def _pickle_query(subject: Subject) -> bytes | None:
    """None where the trees are too deep to pickle."""
    import pickle

    machine, _, steps, values, _ = subject
    program = machine.program
    try:
        return pickle.dumps((program.files, program.settings, machine.limits, steps, values))
    except RecursionError:
        return None


@lru_cache(maxsize=4)
def _unpickle_query(pickled: bytes) -> tuple[Machine, Routine]:
    import pickle

    files, settings, limits, steps, values = pickle.loads(pickled)
    program, _ = check_files(files, settings, limits)
    routine, _ = check_query(program, steps, limits, values=values)
    return Machine(program, limits), routine


def _play_pickled(pickled: bytes, schedule: _Schedule, batches: range) -> _TaskResult:
    return _play(*_unpickle_query(pickled), schedule, batches)


class _Run:
    """One simulation under way."""

    def __init__(
        self, subject: Subject, runs: int, seed: int | str, key: int, progress: Progress | None
    ) -> None:
        batch = min(max(runs // _BATCHES_WANTED, _SMALLEST_BATCH), _LARGEST_BATCH)
        self._subject = subject
        self._seed = seed
        self._progress = progress
        self._schedule = _Schedule(runs, batch, key)
        self._tally = Tally(Counter(), Counter())
        self._handed_out, self._batches = 0, -(-runs // batch)
        self._batch_seconds = _TASK_SECONDS
        self._task_batches = 1

    @property
    def has_work(self) -> bool:
        return self._handed_out < self._batches

    def so_far(self) -> Simulation:
        routine, (outcomes, refusals) = self._subject.routine, self._tally
        if routine.given:
            return Simulation(routine.returns, outcomes, {}, self._seed, refusals.total())
        return Simulation(routine.returns, outcomes, refusals, self._seed)

    def _next_task(self) -> range:
        start = self._handed_out
        self._handed_out = min(start + self._task_batches, self._batches)
        return range(start, self._handed_out)

    def _gather(self, played: _TaskResult) -> None:
        self._tally.outcomes.update(played.tally.outcomes)
        self._tally.refusals.update(played.tally.refusals)
        most = self._subject.machine.limits.odds_states
        if max(map(len, self._tally)) > most:
            message = f"this has more than {most:,} different outcomes"
            hint = "Ask for something coarser, such as a comparison or a band."
            raise LimitError("odds_states", message, hint, self._subject.routine.span)
        self._batch_seconds = max(played.seconds / played.batches, 1e-6)
        fitting = int(_TASK_SECONDS / self._batch_seconds)
        self._task_batches = max(1, min(fitting, 8 * played.batches))
        work.poll(runs=sum(map(Counter.total, self._tally)))
        if self._progress:
            self._progress(self.so_far())

    def play_here(self, *, only_if_short: bool = False) -> None:
        # The first task also compiles the query, so its time says little.
        timed = False
        while self.has_work:
            machine, routine, _, _, state = self._subject
            self._gather(_play(machine, routine, self._schedule, self._next_task(), state))
            seconds_left = (self._batches - self._handed_out) * self._batch_seconds
            if only_if_short and timed and seconds_left > _POOL_SECONDS:
                return
            timed = True

    def play_on(self, executor: Executor, jobs: int) -> None:
        """Leaves the work undone if the query cannot be sent."""
        pickled = _pickle_query(self._subject)
        flying: deque[Future[_TaskResult]] = deque()
        try:
            while pickled and (self.has_work or flying):
                while self.has_work and len(flying) < _TASKS_PER_JOB * jobs:
                    task = self._next_task()
                    flying.append(executor.submit(_play_pickled, pickled, self._schedule, task))
                self._gather(flying[0].result())
                flying.popleft()
        finally:
            for future in flying:
                future.cancel()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _check_count(name: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 < value <= sys.maxsize:
        message = f"`{name}` must be a whole number from 1 to {sys.maxsize:,}"
        raise RulewrightError(message, code="wrong-arguments")


def simulate(
    subject: Subject,
    runs: int,
    seed: int | str,
    seeded: Random,
    jobs: int | None,
    executor: Executor | None,
    progress: Progress | None,
) -> Simulation:
    _check_count("runs", runs)
    if jobs is not None:
        _check_count("jobs", jobs)
    if executor is not None and not callable(getattr(executor, "submit", None)):
        message = "`executor` must be a `concurrent.futures.Executor`"
        raise RulewrightError(message, code="wrong-arguments")
    run = _Run(subject, runs, seed, seeded.getrandbits(128) << 64, progress)
    if executor is not None:
        run.play_on(executor, jobs or _EXECUTOR_JOBS)
    elif (jobs := min(jobs or _cores(), 2 * _cores())) > 1:
        run.play_here(only_if_short=True)
        if run.has_work:
            from rulewright.probability import workers

            if workers.can_start():
                with workers.Workers(jobs) as pool:
                    run.play_on(pool, jobs)
    run.play_here()
    if not (played := run.so_far()).runs and (given := subject.routine.given):
        message = f"the condition after `given` held in none of {runs:,} runs"
        hint = "It may be impossible, or rare. Ask `odds`, or play more runs."
        raise RulewrightError(message, hint, given.condition.span, code="impossible-condition")
    return played
