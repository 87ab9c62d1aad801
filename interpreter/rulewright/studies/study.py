"""Answers a study's cases one after another."""

import random
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from itertools import product
from math import prod

from rulewright import work
from rulewright.api.queries import DEFAULT_RUNS, Query, Seed
from rulewright.api.ruleset import Ruleset
from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError
from rulewright.probability.estimates import Simulation
from rulewright.probability.odds import Odds
from rulewright.studies.cases import Case
from rulewright.studies.compiler import CaseCompiler
from rulewright.studies.distributions import Distribution, distribution_of
from rulewright.studies.variations import MOST_CASES, with_labels


@dataclass
class Study:
    """Each query, under each ruleset, for each value of each varied name.

    `then` gives values to measure once a query has run, and `count` periods, actions or abilities
    to count. With neither, the query's own value is measured.
    """

    queries: Sequence[str]
    rulesets: Mapping[str | None, Ruleset]
    vary: Mapping[str, Sequence[str]] = field(default_factory=dict)
    then: Sequence[str] = ()
    count: Sequence[str] = ()
    #: Those of the varied names that are presets' starting values.
    presets: Collection[str] = ()

    def __post_init__(self) -> None:
        self._compiler = CaseCompiler(self.rulesets, self.presets)
        self._answers: dict[int, Odds | Simulation] = {}
        #: The index of the case that is under way, or that the work stopped at.
        self.current = 0

    @cached_property
    def cases(self) -> list[tuple[Case, Query]]:
        """All are checked before any is answered. The ruleset is what changes fastest."""
        vary = self.vary
        for program in self._compiler.programs:
            vary = {name: with_labels(values, program) for name, values in vary.items()}
        measures = [*product(self.then, [None]), *product([None], self.count)] or [(None, None)]
        size = prod(map(len, (measures, self.queries, self.rulesets, *vary.values())))
        if size > MOST_CASES:
            message = f"this asks for {size:,} cases, and the most is {MOST_CASES:,}"
            raise RulewrightError(message, "Vary fewer values.", code="limit")
        combinations = product(measures, self.queries, product(*vary.values()), self.rulesets)
        cases = [
            Case(query, ruleset, tuple(zip(vary, values, strict=True)), *measure)
            for measure, query, values, ruleset in combinations
        ]
        try:
            self._compiler.check_varied(vary, self.queries, self.then)
            return [(case, self._compiler.query(case)) for case in cases]
        except RecursionError:
            message = "this query is nested too deeply to vary"
            hint = "Move part of it into a function."
            raise RulewrightError(message, hint, code="limit") from None

    @property
    def warnings(self) -> list[Diagnostic]:
        """Those found while making `cases`, each once."""
        return list({str(warning): warning for warning in self._compiler.warnings}.values())

    @property
    def results(self) -> list[Distribution]:
        """What is answered so far. It outlives an error, and Ctrl-C keeps a case's runs too."""
        pairs = zip(self.cases, self._answers.values(), strict=False)
        return [distribution_of(case, query, answer) for (case, query), answer in pairs]

    def odds(
        self,
        progress: Callable[[int], object] = lambda states: None,
        tolerance: Fraction | None = None,
    ) -> list[Distribution]:
        """`progress` is told the states found so far in the current case."""

        def solve(query: Query) -> Odds:
            progress(0)
            return query.odds(tolerance=tolerance, progress=progress)

        return self._run(solve)

    def simulate(
        self,
        runs: int = DEFAULT_RUNS,
        seed: Seed = None,
        jobs: int | None = None,
        progress: Callable[[int, int], object] = lambda done, wanted: None,
    ) -> list[Distribution]:
        """One seed serves every case, so that the whole table can be had again."""
        seed = random.getrandbits(32) if seed is None else seed

        def advance(so_far: Simulation) -> None:
            if so_far.runs:
                self._answers[self.current] = so_far
            progress(so_far.runs + so_far.rejected, runs)

        return self._run(lambda query: query.simulate(runs, seed=seed, jobs=jobs, progress=advance))

    def _run(self, answer: Callable[[Query], Odds | Simulation]) -> list[Distribution]:
        self._answers.clear()
        try:
            for index, (_, query) in enumerate(self.cases):
                self.current = index
                work.poll(case=index + 1, cases=len(self.cases), states=0, runs=0)
                self._answers[index] = answer(query)
        except RulewrightError:
            self._answers.pop(self.current, None)
            raise
        return self.results
