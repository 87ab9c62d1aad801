"""`Best`: the answer to a question of best play, as a host and a designer read it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from rulewright import metering
from rulewright.checker.program import Preset
from rulewright.errors import LimitError, RulewrightError
from rulewright.probability.best.abilities import AbilityWorth, ability_worths
from rulewright.probability.best.review import Mistake, NeverBest, Review
from rulewright.probability.best.secrets import Secrets
from rulewright.probability.best.sides import Side, Sides
from rulewright.probability.best.solving import (
    Problem,
    Solution,
    Unfinished,
    solve,
    spare_time,
)
from rulewright.probability.collector import collector_paused
from rulewright.rolling import Budget
from rulewright.values.display import fraction_text

#: The share of the time limit that the review and the defaults' figure have, after the solving.
_SHARE = 0.5
_FEW_STATES = 20_000


@dataclass
class Best:
    """The chance that a query is true, or its mean, under best play."""

    #: The true figure lies between these, which are equal when it is exact. None is no bound.
    low: Fraction | None
    high: Fraction | None
    #: The figure. None only in the `partial` of a `LimitError`, where the bounds are far apart.
    value: Fraction | None
    #: The figure with default answers, or None if it has none or was not found in time.
    default: Fraction | None
    #: Whether it may take a look at what a chooser cannot see, which makes the figure a bound.
    sees_secrets: bool
    #: Where the players' defaults lose most, and the options that are never worth taking.
    mistakes: list[Mistake]
    never_best: list[NeverBest]
    #: The names that fit nobody who is asked anything that bears on the result.
    unasked: list[str]
    _problem: Problem = field(repr=False)
    _peeking: set[Side] = field(repr=False)
    _progress: Callable[[int], object] | None = field(repr=False)
    _may_not_end: bool = field(default=False, repr=False)

    @cached_property
    def abilities(self) -> list[AbilityWorth]:
        """What each ability of the players' presets is worth. It is worked out when first read."""
        if self.value is None:
            return []
        sides, declared = self._problem.sides, self._problem.machine.program.names
        names = [*(n for n, side in sides.named.items() if side is Side.PLAYERS), *sides.presets]
        presets = [p for p in map(declared.get, dict.fromkeys(names)) if isinstance(p, Preset)]
        return ability_worths(self._problem, self.value, presets, self._progress)

    def to_json(self) -> dict[str, Any]:
        """As `schemas/best.schema.json` describes it."""
        figures = {"low": self.low, "high": self.high, "value": self.value, "default": self.default}
        return {
            **{name: None if n is None else fraction_text(n) for name, n in figures.items()},
            "sees_secrets": self.sees_secrets,
            "mistakes": list(map(asdict, self.mistakes)),
            "never_best": [asdict(n) | {"options": list(n.options)} for n in self.never_best],
            "abilities": list(map(asdict, self.abilities)),
            "unasked": self.unasked,
        }


class Interrupted(KeyboardInterrupt):
    def __init__(self, partial: Best) -> None:
        super().__init__()
        #: The bounds that had been reached.
        self.partial = partial


@collector_paused()
def best_of(problem: Problem, budget: Budget) -> Best:
    """A `LimitError` from it carries the bounds reached, and so does Ctrl-C, as `Interrupted`."""
    limits = problem.machine.limits
    try:
        solution = solve(problem, budget)
    except (LimitError, KeyboardInterrupt) as stop:
        reached = stop.__cause__.solution if isinstance(stop.__cause__, Unfinished) else None
        with metering.using(None):
            default = _default(problem, spare_time(limits), budget.states, exact=True)
        partial = _partial(problem, default, reached)
        if isinstance(stop, KeyboardInterrupt):
            raise Interrupted(partial) from None
        stop.partial = partial
        raise stop from None
    best = _unreviewed(problem, solution.low, solution.high, solution.value, None)
    best.unasked = [name for name in problem.sides.named if name not in problem.sides.asked]
    best._progress, states = budget.progress, budget.states
    # All the rest is quick beside finding the figure, and must not cost the figure its time.
    with metering.using(None):
        budget = Budget(replace(limits, odds_seconds=limits.odds_seconds * _SHARE), budget.progress)
        try:
            with suppress(LimitError):
                best._peeking = peeking(solution, budget)
                best.sees_secrets = bool(best._peeking)
                review = Review(solution, budget)
                best.mistakes, best.never_best = review.mistakes(), review.never_best()
                best._may_not_end = review.may_not_end()
            default = _default(problem, budget, states, exact=solution.worths.is_exact)
            best.default = default.value if default else None
        except KeyboardInterrupt:
            raise Interrupted(best) from None
    return best


def _default(problem: Problem, budget: Budget, states: int, *, exact: bool) -> Solution | None:
    """Defaults may run on where best play stops, so they get few more than its `states`."""
    most = min(budget.limits.odds_states, _FEW_STATES + 4 * states)
    budget.limits, budget.states = replace(budget.limits, odds_states=most), 0
    nobody = problem._replace(sides=Sides(problem.machine.program))
    try:
        return solve(nobody, budget, exact=exact, overtime=False)
    except RulewrightError:
        return None


def peeking(solution: Solution, budget: Budget) -> set[Side]:
    """The sides that may need to see a secret to play as well as the solution has them play."""
    problem = solution.problem
    if not (secrets := Secrets(problem.machine, problem.procedure)):
        return set()
    if problem.tape is not None or problem.state[1:]:
        # A game under way is solved from its one true state, whatever else a player might guess.
        return {side for name, side in problem.sides.named.items() if name != "gm"}
    return secrets.peeking(solution.worths, budget)


def _unreviewed(problem: Problem, *figures: Fraction | None) -> Best:
    low, high, value, default = figures
    sides = set(problem.sides.named.values())
    doubted = sides if Secrets(problem.machine, problem.procedure) else set()
    return Best(low, high, value, default, bool(doubted), [], [], [], problem, doubted, None)


def _partial(problem: Problem, default: Solution | None, reached: Solution | None) -> Best:
    """A side that nobody opposes does at least as well as with its defaults."""
    lows = [Fraction(0)] * problem.is_chance
    highs = [Fraction(1)] * problem.is_chance
    sides = set(problem.sides.named.values())
    raising, lowering = (Side.PLAYERS, Side.OPPONENTS)[:: -1 if problem.least else 1]
    for solution in filter(None, (default, reached)):
        is_free = solution.problem.sides is problem.sides
        if solution.low is not None and (is_free or lowering not in sides):
            lows.append(solution.low)
        if solution.high is not None and (is_free or raising not in sides):
            highs.append(solution.high)
    low, high = max(lows, default=None), min(highs, default=None)
    value = reached.value if reached and reached.problem.sides is problem.sides else None
    return _unreviewed(problem, low, high, value, default.value if default else None)


class Notes(NamedTuple):
    """What else must be known to put the figure into words."""

    is_chance: bool
    #: Whether a look at secrets may have raised it, or lowered it.
    is_raised: bool
    is_lowered: bool
    may_not_end: bool


def notes_on(best: Best) -> Notes:
    raising, lowering = (Side.PLAYERS, Side.OPPONENTS)[:: -1 if best._problem.least else 1]
    peeking = best._peeking
    return Notes(
        best._problem.is_chance, raising in peeking, lowering in peeking, best._may_not_end
    )
