"""Finds the setting that brings a chance or a mean nearest a target.

Every value is tried, since more is not always better. Exact odds come first, while they are quick.
What is left is simulated, and a value gets more runs for as long as it could be the nearest. Those
that still could are then given the time that exact odds are allowed.
"""

import random
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, pairwise
from time import monotonic
from typing import Literal, NamedTuple

from rulewright import metering
from rulewright.api.argument_names import argument
from rulewright.api.queries import DEFAULT_RUNS, Query, Seed, result_type
from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.checker.program import Enum, Preset
from rulewright.checker.starts import start_named
from rulewright.checker.types import BOOL, INT, NUMBER, ROLL
from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError
from rulewright.probability.estimates import CONFIDENCE, Simulation
from rulewright.probability.odds import Odds
from rulewright.rolling.budget import is_over_budget
from rulewright.studies.study import Study
from rulewright.studies.variations import MOST_CASES, with_labels
from rulewright.values.display import fraction_text

_FIRST_RUNS, _GROWTH = 200, 5
#: Many values are looked at, so one is ruled out only on far better evidence than its margin's.
_SURE = 0.9999
#: In the first pass, one value may take this share of the time for exact odds.
_SHARE = 1 / 6
_QUERIES_KEPT = 16

Range = tuple[Fraction, Fraction]


class Trial(NamedTuple):
    """What one value gives. With `runs` it is an estimate, and `margins` hold 95 times in 100."""

    value: str
    figure: Fraction
    margins: Range
    #: Where the figure surely lies, or all but surely.
    reach: Range
    runs: int | None = None


class _TimeIsUp(Exception):
    pass


class Tuning:
    """`value` is the setting nearest the target, and `reached` is what it gives."""

    def __init__(self, name: str, values: Sequence[str], target: Fraction) -> None:
        self.name, self.values, self.target = name, list(values), target
        self.is_chance = False
        self.found: dict[str, Trial] = {}
        #: Why some values have no figure.
        self.failures: dict[str, RulewrightError] = {}
        self.warnings: dict[str, Diagnostic] = {}
        self.seed: int | str | None = None

    @property
    def trials(self) -> list[Trial]:
        return [self.found[value] for value in self.values if value in self.found]

    @property
    def nearest(self) -> Trial:
        return min(self.trials, key=self.distance)

    @property
    def value(self) -> int | str:
        return _plain(self.nearest.value)

    @property
    def reached(self) -> Fraction:
        return self.nearest.figure

    def distance(self, trial: Trial) -> Fraction:
        return abs(trial.figure - self.target)

    def contenders(self, bounds: Callable[[Trial], Range]) -> list[Trial]:
        """Those that could be the nearest, the likeliest first."""
        gaps = [(trial, [end - self.target for end in bounds(trial)]) for trial in self.trials]
        limit = min(max(-low, high) for _, (low, high) in gaps)
        close = (trial for trial, (low, high) in gaps if max(low, -high) <= limit)
        return sorted(close, key=self.distance)

    @property
    def rivals(self) -> list[Trial]:
        """The other values that are as near, or that the margins do not tell from the nearest."""
        nearest = self.nearest
        return [trial for trial in self.contenders(lambda t: t.margins) if trial is not nearest]

    @property
    def trend(self) -> Literal["rises", "falls", "flat", "mixed"]:
        pairs = list(combinations([trial.reach for trial in self.trials], 2))
        rises = any(earlier[1] < later[0] for earlier, later in pairs)
        falls = any(later[1] < earlier[0] for earlier, later in pairs)
        return ("mixed" if falls else "rises") if rises else "falls" if falls else "flat"

    @property
    def crossings(self) -> list[tuple[Trial, Trial]]:
        """The neighbours between which the figure passes the target."""
        pairs = pairwise(self.trials)
        return [(a, b) for a, b in pairs if (a.figure < self.target) != (b.figure < self.target)]

    @property
    def is_out_of_reach(self) -> bool:
        lows, highs = zip(*(trial.margins for trial in self.trials), strict=True)
        return not min(lows) <= self.target <= max(highs)

    def to_json(self) -> dict[str, object]:
        def row(trial: Trial) -> dict[str, object]:
            return {
                "value": _plain(trial.value),
                "reached": fraction_text(trial.figure),
                "margins": [float(end) for end in trial.margins],
                "runs": trial.runs,
            }

        return {
            "name": self.name,
            "target": fraction_text(self.target),
            **row(self.nearest),
            "trend": self.trend,
            "rivals": [_plain(trial.value) for trial in self.rivals],
            "tried": list(map(row, self.trials)),
            "failed": [
                {"value": _plain(value), "reason": error.message}
                for value, error in self.failures.items()
            ],
            "seed": self.seed,
        }


def _plain(value: str) -> int | str:
    return int(value) if value.removeprefix("-").isdecimal() else value


class Tuner:
    """`result` holds what has been found so far, even if the work is stopped."""

    def __init__(
        self,
        rules: Ruleset,
        query: str,
        vary: tuple[str, Sequence[str]],
        target: Fraction,
        *,
        then: str | None = None,
        count: str | None = None,
    ) -> None:
        name, machine = vary[0], machine_of(rules)
        values = with_labels(vary[1], machine.program)
        if not 0 < len(values) <= MOST_CASES:
            message = f"tuning takes from 1 to {MOST_CASES:,} values, not {len(values):,}"
            raise RulewrightError(message, code="wrong-arguments")
        start = start_named(name)
        is_start = start and isinstance(machine.program.names.get(start.preset), Preset)
        measures = [then] if then else [], [count] if count else []
        self.result = Tuning(name, values, target)
        self._seconds = machine.limits.odds_seconds
        self._progress: Callable[[str], object] = lambda value: None

        @lru_cache(_QUERIES_KEPT)
        def compiled(value: str) -> Query:
            study = Study(
                [query], {None: rules}, {name: [value]}, *measures, [name] * bool(is_start)
            )
            _, found = study.cases[0]
            self.result.warnings |= {warning.message: warning for warning in study.warnings}
            return found

        self._compiled = compiled

    def run(
        self,
        runs: int = DEFAULT_RUNS,
        seed: Seed = None,
        jobs: int | None = None,
        progress: Callable[[str], object] = lambda value: None,
    ) -> Tuning:
        """`progress` is told the value under way, a few times a second."""
        result, self._progress = self.result, progress
        seed = random.getrandbits(32) if seed is None else seed
        self._solve(result.values, self._seconds * _SHARE)
        due = [v for v in result.values if v not in result.found and v not in result.failures]
        size = min(_FIRST_RUNS, runs)
        while due:
            for value in due:
                self._simulate(value, size, seed, jobs)
            due = self._estimated_contenders() if size < runs else []
            size = min(size * _GROWTH, runs)
        self._solve(self._estimated_contenders(), self._seconds)
        if not result.found:
            raise next(iter(result.failures.values()))
        return result

    def _estimated_contenders(self) -> list[str]:
        trials = self.result.contenders(lambda t: t.reach) if self.result.found else []
        return [trial.value for trial in trials if trial.runs]

    def _query(self, value: str) -> Query | None:
        self._progress(value)
        try:
            query = self._compiled(value)
        except RulewrightError as error:
            self._fail(value, error)
            return None
        self.result.is_chance = _is_chance(query, self.result.target)
        return query

    def _fail(self, value: str, error: RulewrightError) -> None:
        if error.code in ("cancelled", "timeout") or (metering.current() and is_over_budget(error)):
            raise error  # It is no fault of this value's, and every other would meet it.
        self.result.found.pop(value, None)
        self.result.failures[value] = error

    def _solve(self, values: Sequence[str], seconds_each: float) -> None:
        """Works out exact odds, until one value takes too long or all of them have."""
        left = self._seconds
        for value in values:
            if query := self._query(value):
                began = monotonic()
                try:
                    odds = self._odds(query, value, began + min(left, seconds_each))
                    self.result.found[value] = _exact(value, odds, self.result.is_chance)
                except _TimeIsUp:
                    return
                except RulewrightError as error:
                    if is_over_budget(error):
                        return
                    self._fail(value, error)
                if (left := left - (monotonic() - began)) <= 0:
                    return

    def _odds(self, query: Query, value: str, deadline: float) -> Odds:
        def watch(_: int) -> None:
            if monotonic() > deadline:
                raise _TimeIsUp
            self._progress(value)

        return query.odds(progress=watch)

    def _simulate(self, value: str, runs: int, seed: Seed, jobs: int | None) -> None:
        """One seed serves every value, so that luck does less to tell neighbours apart."""
        if query := self._query(value):
            try:
                played = query.simulate(
                    runs, seed=seed, jobs=jobs, progress=lambda _: self._progress(value)
                )
                self.result.found[value] = _estimate(value, played, self.result.is_chance)
                self.result.seed = played.seed
            except RulewrightError as error:
                self._fail(value, error)


def _is_chance(query: Query, target: Fraction) -> bool:
    of = result_type(query)
    if of is BOOL and not 0 <= target <= 1:
        hint = f"Write it with its sign, as in `{round(target) if 1 < target <= 100 else 70}%`."
        raise RulewrightError("this is a chance, so the target is from 0% to 100%", hint)
    if of not in (BOOL, INT, NUMBER, ROLL):
        example = f"== {next(iter(of.labels))}" if isinstance(of, Enum) else "== VALUE"
        then = argument("then")
        hint = f"End the query with `{example}`, or measure something after it with `{then}`."
        raise RulewrightError(
            f"this gives {of.phrase()}, which has no chance or mean to tune", hint
        )
    return of is BOOL


def _no_figure(answer: Odds | Simulation) -> RulewrightError:
    reason = f": {answer.refusals[0]}" if answer.refusals else ""
    return RulewrightError(f"this never gives a result{reason}")


def _exact(value: str, odds: Odds, is_chance: bool) -> Trial:
    """A refusal counts as false in a chance, and is left out of a mean."""
    if odds.mean is None:
        raise _no_figure(odds)
    if is_chance:
        figure = odds.outcomes.get(True, Fraction(0))
        ends = figure, figure + odds.remainder
    else:
        figure, (low, high) = odds.mean, odds.mean_bounds or (None, None)
        ends = figure if low is None else low, figure if high is None else high
    return Trial(value, figure, ends, ends)


def _estimate(value: str, played: Simulation, is_chance: bool) -> Trial:
    if (mean := played.mean) is None:
        raise _no_figure(played)

    def bounds(confidence: float) -> Range:
        ends = played.interval(True, confidence) if is_chance else played.mean_interval(confidence)
        low, high = map(Fraction, ends or (mean, mean))
        return low, high

    figure = Fraction(played.outcomes.get(True, 0), played.runs) if is_chance else mean
    return Trial(value, figure, bounds(CONFIDENCE), bounds(_SURE), played.runs)
