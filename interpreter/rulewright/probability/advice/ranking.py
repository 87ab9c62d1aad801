"""Ranks the answers to the question that a problem's tape stops at.

One solution as a rule gives every answer's worth. A mean leaves refusals out, which the solver does
by beginning again, so where a mean meets one, each answer is solved from just after it is given.
"""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from rulewright.errors import LimitError, Refused
from rulewright.ir.host import Choice
from rulewright.probability.advice.playouts import Playouts, Worth, after
from rulewright.probability.advice.search import round_count, rounds
from rulewright.probability.best.answers import few_answers
from rulewright.probability.best.solving import Endless, Problem, Solution, solve
from rulewright.probability.ends import REFUSED
from rulewright.rolling import Budget
from rulewright.values.state import Value

#: The most answers that are all solved together, all solved one by one, or all played out.
_MOST_TOGETHER, _MOST_APART, _MOST_PLAYED = 20_000, 500, 64
#: The share of the time that solving may take. The rest is for playing out.
_SOLVING = 0.75

Worths = dict[Value, Worth]


class Asking(NamedTuple):
    problem: Problem
    choice: Choice
    default: Value
    #: Whether the goal is true or false. On a condition, it is still solved as a mean.
    is_truth: bool
    #: 1 if whoever is asked wants the figure high, else -1.
    sign: int


class Ranking(NamedTuple):
    #: The best first.
    worths: Worths
    is_exact: bool
    is_estimate: bool
    #: Whether every answer was tried.
    is_complete: bool


def ranking(asking: Asking, seconds: float, progress: Callable[[int], object] | None) -> Ranking:
    limits = asking.problem.machine.limits
    try:
        budget = Budget(replace(limits, odds_seconds=seconds * _SOLVING), progress)
        return _Solver(asking, budget).ranking()
    except LimitError as error:
        if not error.limit.startswith("odds_"):
            raise
    return _estimated(asking, seconds * (1 - _SOLVING), Budget(limits, progress))


class _Solver:
    def __init__(self, asking: Asking, budget: Budget) -> None:
        self._asking, self._budget, self._is_exact = asking, budget, True
        self._failure: Refused | Endless | None = None

    def ranking(self) -> Ranking:
        asking = self._asking
        worths, is_complete = self._together(), True
        if worths is None:
            worths, is_complete = _each_or_some(asking, _MOST_APART, lambda a, _: self._apart(a))
        if self._failure and all(worth.value is None for worth in worths.values()):
            raise self._failure
        return Ranking(_in_order(asking, worths), self._is_exact, False, is_complete)

    def _solved(self, problem: Problem) -> Solution:
        solution = solve(problem, self._budget, overtime=False)
        self._is_exact &= solution.worths.is_exact
        return solution

    def _together(self) -> Worths | None:
        problem, choice, default, is_truth, _ = self._asking
        is_conditioned = is_truth and not problem.is_chance
        if is_conditioned or not few_answers(choice, default, _MOST_TOGETHER, ordered=False):
            return None
        solution = self._solved(problem)
        nodes = solution.worths.layers.graph.nodes
        if not problem.is_chance and any(point.stop is REFUSED for point, _ in nodes):
            return None
        return {
            answer: self._alone(answer) if value is None else Worth(value)
            for answer, value in solution.ranking(self._budget)
        }

    def _apart(self, answers: list[Value]) -> Worths:
        return {answer: self._alone(answer) for answer in answers}

    def _alone(self, answer: Value) -> Worth:
        problem = self._asking.problem
        try:
            solution = self._solved(problem._replace(tape=after(problem, answer), is_answered=True))
        except (Refused, Endless) as failure:
            self._failure = failure
            return Worth(Fraction(0) if problem.is_chance else None)
        return Worth(solution.value)


def _estimated(asking: Asking, seconds: float, budget: Budget) -> Ranking:
    playouts = Playouts(asking.problem, asking.is_truth, asking.sign, budget)
    worths, is_complete = _each_or_some(
        asking, _MOST_PLAYED, lambda answers, share: playouts.race(answers, seconds * share)
    )
    return Ranking(_in_order(asking, worths), False, True, is_complete)


def _each_or_some(
    asking: Asking, most: int, weigh: Callable[[list[Value], float], Worths]
) -> tuple[Worths, bool]:
    """Also tells whether that was all of them. `weigh` is told what share of the work it has."""
    choice, default = asking.choice, asking.default
    for ordered in (True, False):
        if answers := few_answers(choice, default, most, ordered=ordered):
            return weigh(answers, 1), ordered
    worths: Worths = {}
    for answers in rounds(choice, default, lambda: next(iter(_in_order(asking, worths)))):
        worths.update(weigh(answers, 1 / round_count(choice)))
    return worths, False


def _in_order(asking: Asking, worths: Worths) -> Worths:
    """Ties keep their order, as the solver puts an answer that ends play before one that waits."""

    def rank(answer: Value) -> tuple[bool, Fraction | int]:
        value = worths[answer].value
        return value is None, -asking.sign * (value or 0)

    return {answer: worths[answer] for answer in sorted(worths, key=rank)}
