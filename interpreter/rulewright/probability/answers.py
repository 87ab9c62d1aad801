"""The quick way through a rule's last draw, after which it only works out what to return.

Those runs are most of the work on a small rule, and they merge by their value alone.
"""

from typing import Any

from rulewright.codegen.regions import RETURN, Point
from rulewright.errors import RulewrightError
from rulewright.ir.host import Host
from rulewright.rolling import Budget, Weights
from rulewright.rolling.budget import is_over_budget
from rulewright.rolling.weights import entry_bytes

_RUNS_BETWEEN_CHECKS = 100
_BYTES_AN_END = 300
#: For all the runs together. It bounds their time, and the lists that they can build.
_MOST_STEPS = 20_000


def answers(
    points: dict[Point, list[int]], drawn: Weights[Any], unit: int, host: Host, budget: Budget
) -> list[tuple[Point, int]] | None:
    """The ends of points that differ only in their locals, unless the runs fail or are long.

    The points' masses are over `unit`, and the ends' over that times the draw's denominator.
    """
    stop, state, _, _ = next(iter(points))
    resume, outcomes, depth = stop.resume, list(drawn.outcomes.items()), host.limits.depth
    size = _BYTES_AN_END + entry_bytes(unit * drawn.denominator)
    host.steps = min(_MOST_STEPS, host.limits.steps)
    found: dict[Any, int] = {}
    for first in range(0, len(outcomes), _RUNS_BETWEEN_CHECKS):
        some = outcomes[first : first + _RUNS_BETWEEN_CHECKS]
        for (_, _, live, _), (mass,) in points.items():
            try:
                for value, weight in some:
                    answer = resume(state, host, depth, live, value)[3]
                    found[answer] = found.get(answer, 0) + mass * weight
            except (RulewrightError, RecursionError) as error:
                if is_over_budget(error):
                    raise
                return None
            budget.hold(len(found), size)
    return [((RETURN, state, (), answer), weight) for answer, weight in found.items()]
