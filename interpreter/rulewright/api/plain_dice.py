"""Dice and queries that need no ruleset."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING

from rulewright.api.arguments import fit_limits
from rulewright.api.loading import in_language
from rulewright.api.queries import DEFAULT_RUNS, Query, Seed
from rulewright.api.results import Result
from rulewright.api.ruleset import Ruleset
from rulewright.checker.program import Program
from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.runtime.real_dice import HostFace

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from rulewright.api.generators import Generator
    from rulewright.probability.odds import Odds
    from rulewright.probability.simulation import Simulation


def no_rules(limits: Limits, language: str | None = None) -> Ruleset:
    return _no_rules(fit_limits(limits), language)


@lru_cache(maxsize=8)
def _no_rules(limits: Limits, language: str | None) -> Ruleset:
    return Ruleset(in_language(Program(), language, limits), limits)


def dice(query: str, *, limits: Limits = DEFAULT_LIMITS) -> Query:
    """Compiles a query such as "1d20+5" once, to be rolled often."""
    return no_rules(limits).query(query)


def roll(
    query: str,
    *,
    seed: Seed = None,
    dice: Iterable[HostFace] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    generator: Generator | None = None,
) -> Result:
    """Rolls a query such as "4d6kh3". `dice` gives the faces, if they were rolled at the table."""
    return no_rules(limits).roll(query, seed=seed, dice=dice, generator=generator)


def odds(query: str, *, tolerance: Fraction | None = None, limits: Limits = DEFAULT_LIMITS) -> Odds:
    """The exact odds of a query such as "4d6kh3"."""
    return no_rules(limits).odds(query, tolerance=tolerance)


def simulate(
    query: str,
    runs: int = DEFAULT_RUNS,
    *,
    seed: Seed = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[Simulation], object] | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> Simulation:
    """Rolls a query many times, and counts the outcomes."""
    return no_rules(limits).simulate(
        query, runs, seed=seed, jobs=jobs, executor=executor, progress=progress
    )
