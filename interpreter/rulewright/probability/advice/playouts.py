"""Estimates what answers are worth by playing on from them, with default answers after that."""

from collections import Counter
from fractions import Fraction
from random import Random
from time import monotonic
from typing import NamedTuple

from rulewright import work
from rulewright.checker.types import BOOL, NUMBER
from rulewright.errors import Refused
from rulewright.probability.best.solving import Problem
from rulewright.probability.estimates import Simulation
from rulewright.probability.measures import measure
from rulewright.rolling import Budget
from rulewright.runtime.play import Play, Tape
from rulewright.values.state import Value

MOST_RUNS = 10_000
#: An answer is played this often, time allowing, before it can be given up.
_FAIR_TRIAL = 200
#: The spread of fewer runs than this says too little about a mean's margins.
_FEW_RUNS = 30


class Worth(NamedTuple):
    #: None where a mean has no value.
    value: Fraction | None
    #: For an estimate, the margins that hold 95 times in 100, and how often it was played.
    margins: tuple[Fraction, Fraction] | None = None
    runs: int = 0


def after(problem: Problem, answer: Value) -> Tape:
    assert problem.tape is not None
    return problem.tape._replace(answers=(*problem.tape.answers, answer))


class Playouts:
    """Run n of each answer has the same seed, so that luck seldom changes their order."""

    def __init__(self, problem: Problem, is_truth: bool, sign: int, budget: Budget) -> None:
        """`sign` is 1 if whoever is asked wants the figure high, else -1."""
        self._problem, self._sign, self._budget = problem, sign, budget
        # Compiling is no part of a race's time.
        problem.machine.resolver(problem.procedure, "play")
        self._type = BOOL if is_truth else NUMBER
        #: None counts the runs that a mean leaves out.
        self._tallies: dict[Value, Counter[Value]] = {}

    def race(self, answers: list[Value], seconds: float) -> dict[Value, Worth]:
        """Plays each at least twice, and goes on with those that could be the best."""
        deadline, left, runs = monotonic() + seconds, answers, 0
        while runs < MOST_RUNS and (runs < 2 or monotonic() < deadline):
            for answer in left:
                tally = self._tallies.setdefault(answer, Counter())
                tally[self._played(answer, tally.total())] += 1
            work.poll(runs=sum(map(Counter.total, self._tallies.values())))
            if not (runs := runs + 1) % _FAIR_TRIAL:
                left = self._contenders(left)
        return {answer: self._worth(answer) for answer in answers}

    def _contenders(self, answers: list[Value]) -> list[Value]:
        """Never fewer than two, so that the best has one to be compared with."""
        ends = {
            answer: sorted(self._sign * end for end in margins)
            for answer in answers
            if (margins := self._worth(answer).margins)
        }
        lows = sorted((low for low, _ in ends.values()), reverse=True)[:2]
        return [answer for answer in answers if answer not in ends or ends[answer][1] >= lows[-1]]

    def _played(self, answer: Value, seed: int) -> Value:
        problem = self._problem
        self._budget.check()
        play = Play(problem.machine, Random(seed), measure, after(problem, answer))
        try:
            return play.run(problem.procedure, list(problem.state), problem.arguments)
        except Refused:
            return False if problem.is_chance else None

    def _worth(self, answer: Value) -> Worth:
        tally = self._tallies[answer]
        kept = {value: count for value, count in tally.items() if value is not None}
        found = Simulation(self._type, kept, {}, 0)
        has_margins = self._type is BOOL or found.runs >= _FEW_RUNS
        return Worth(found.mean, found.mean_interval() if has_margins else None, tally.total())
