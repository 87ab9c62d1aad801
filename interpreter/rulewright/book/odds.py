"""Works out the odds that a book prints, within a share of time that keeps it quick."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, pairwise
from time import monotonic
from typing import TypeVar

from rulewright import metering
from rulewright.api.queries import Query
from rulewright.checker import checked
from rulewright.checker.program import Routine
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.sheets.fixed import VARIES, fixed_value
from rulewright.studies.cases import Case
from rulewright.studies.distributions import Distribution, distribution_of
from rulewright.syntax import nodes
from rulewright.values.state import Value

T = TypeVar("T")

_SECONDS_EACH, _SECONDS_IN_ALL, _MOST_STATES = 5, 40, 20_000
_MOST_ROWS = 1000
RUNS = 2000


class Solver:
    def __init__(self, machine: Machine) -> None:
        self._own = machine
        self._limits = replace(
            machine.limits,
            odds_seconds=min(_SECONDS_EACH, machine.limits.odds_seconds),
            request_seconds=min(_SECONDS_EACH, machine.limits.request_seconds),
            odds_states=min(_MOST_STATES, machine.limits.odds_states),
        )
        self._seconds_left = min(_SECONDS_IN_ALL, machine.limits.odds_seconds * 2)

    @cached_property
    def _machine(self) -> Machine:
        return Machine(self._own.program, self._limits)

    def _apart(self, work: Callable[[], T]) -> T:
        """In a request of its own, so that passing a limit ends this work and not the book."""
        if self._seconds_left <= 0:
            raise RulewrightError("the book's time for odds is spent", code="limit")
        start = monotonic()
        try:
            with metering.using(None), metering.request(self._limits):
                return work()
        finally:
            self._seconds_left -= (spent := monotonic() - start)
            metering.allow_seconds(spent)

    def answers(self, queries: list[str]) -> list[Distribution]:
        """Once one is too large to be exact, it and those after it are estimates."""
        found: list[Distribution] = []
        for text in queries:
            is_exact = not (found and found[-1].runs)
            try:
                found.append(self._answer(text, is_exact))
            except RulewrightError as error:
                if error.code != "limit" or not is_exact:
                    raise
                found.append(self._answer(text, is_exact=False))
        return found

    def _answer(self, text: str, is_exact: bool) -> Distribution:
        def work() -> Distribution:
            query = Query(self._machine, [text])
            answer = query.odds() if is_exact else query.simulate(RUNS, seed=0, jobs=1)
            return distribution_of(Case(text), query, answer)

        return self._apart(work)

    def of_rows(self, table: Routine) -> dict[int | None, Fraction] | None:
        """The chance of each row by its position, and under None that of no row.

        There is none where the table's dice or rows move during a game, or are too many.
        """
        assert isinstance(table.node, nodes.Table) and table.node.dice and table.dice
        roll = nodes.Roll(table.node.dice.span, table.node.dice)
        reached = self._own.dependencies.reached([table.dice])
        if table.rows[_MOST_ROWS:] or any(checked.does(n, checked.Effect.READS) for n in reached):
            return None
        ranges: list[list[Value]] = [
            [end and fixed_value(self._own, end) for end in r.bounds[0]] for r in table.rows
        ]
        if any(end is VARIES for ends in ranges for end in ends):
            return None
        try:
            odds = self._apart(lambda: Query(self._machine, [roll]).odds())
        except RulewrightError:
            return None
        if odds.refused or odds.remainder > Fraction(1, 10**6):
            return None
        totals, sums = list(odds.outcomes), [Fraction(0), *accumulate(odds.outcomes.values())]
        spans = [
            range(
                0 if low is None else bisect_left(totals, low),
                len(totals) if high is None else bisect_right(totals, high),
            )
            for low, high in ranges
        ]
        # `otherwise` takes what is left wherever it stands.
        order = sorted(range(len(spans)), key=lambda n: table.rows[n].is_otherwise)
        cuts = sorted({0, len(totals), *(end for span in spans for end in (span.start, span.stop))})
        shares: dict[int | None, Fraction] = {}
        for start, end in pairwise(cuts):
            row = next((n for n in order if start in spans[n]), None)
            shares[row] = shares.get(row, 0) + sums[end] - sums[start]
        for row, (_, high) in enumerate(ranges):
            # Dice with no end may still reach a row that is past the totals followed.
            if odds.remainder and not spans[row] and (high is None or high > totals[-1]):
                shares[row] = odds.remainder
        return shares
