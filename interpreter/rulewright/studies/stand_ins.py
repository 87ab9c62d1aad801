"""What can still be said of a case whose exact odds are too large."""

from time import monotonic

from rulewright.api.queries import code_of
from rulewright.checker.checked import Effect, involves
from rulewright.errors import LimitError, RulewrightError
from rulewright.probability.estimates import Simulation
from rulewright.studies.distributions import Distribution, distribution_of
from rulewright.studies.study import Study

_SECONDS, _MOST_RUNS = 2.0, 10_000


class _TimeIsUp(Exception):
    def __init__(self, so_far: Simulation) -> None:
        self.so_far = so_far


def reached(study: Study, error: LimitError) -> Distribution | None:
    """The bounds that the work had come to, if they say anything."""
    case, query = study.cases[study.current]
    if error.partial is None or error.partial.remainder == 1:
        return None
    return distribution_of(case, query, error.partial)


def estimate(study: Study) -> Distribution | None:
    """A short simulation of the case that the work stopped at, if it can be played."""
    case, query = study.cases[study.current]
    # Each run would work out `chance` or `mean` exactly, which is what has just failed.
    if any(involves(Effect.MEASURES, step) for step in code_of(query)[1].body):
        return None
    deadline = monotonic() + _SECONDS

    def watch(so_far: Simulation) -> None:
        if monotonic() > deadline:
            raise _TimeIsUp(so_far)

    try:
        simulation = query.simulate(_MOST_RUNS, jobs=1, progress=watch)
    except _TimeIsUp as stop:
        simulation = stop.so_far
    except RulewrightError:
        return None
    return distribution_of(case, query, simulation) if simulation.runs else None
