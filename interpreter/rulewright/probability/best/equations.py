"""What the nodes of one component are worth, once every answer is fixed.

Nodes are eliminated one at a time, in floats or in fractions. Nothing is subtracted, so a narrow
way out is not rounded away.
"""

from collections.abc import Callable
from dataclasses import dataclass
from operator import mul

from rulewright.graphs import ancestors
from rulewright.probability.best.stages import Worth
from rulewright.probability.chains import cheapest_first


@dataclass(slots=True)
class Equation:
    """worth = constant + the sum of chance * worth over `onward`, and the chance of staying put."""

    constant: Worth
    #: The chance of leaving the component.
    leaving: Worth
    onward: dict[int, Worth]


class Closed(Exception):
    """Some nodes are never left."""


def eliminated(
    equations: dict[int, Equation], spend: Callable[[int, Worth], None]
) -> dict[int, Worth]:
    """It uses the equations up. `spend` is told the terms that each step changes, and one."""
    onward = {node: equation.onward for node, equation in equations.items()}
    sources: dict[int, set[int]] = {node: set() for node in equations}
    for node, targets in onward.items():
        for target in targets:
            sources[target].add(node)
    order = []
    for node in cheapest_first(sources, onward):
        order.append(node)
        own, targets = equations[node], onward[node]
        if not (moves := sum(targets.values(), own.leaving)):
            raise Closed
        own.constant, own.leaving = own.constant / moves, own.leaving / moves
        for target in targets:
            targets[target] /= moves
            sources[target].discard(node)
        spend((1 + len(sources[node])) * (2 + len(targets)), own.constant)
        for source in sources[node]:
            other, row = equations[source], onward[source]
            chance = row.pop(node)
            other.constant += chance * own.constant
            other.leaving += chance * own.leaving
            for target, share in targets.items():
                if target != source:
                    row[target] = row.get(target, 0) + chance * share
                    sources[target].add(source)
    worths: dict[int, Worth] = {}
    for node in reversed(order):
        parts = (chance * worths[target] for target, chance in onward[node].items())
        worths[node] = sum(parts, equations[node].constant)
        spend(len(onward[node]), worths[node])
    return worths


def swept(
    equations: dict[int, Equation],
    worths: dict[int, Worth],
    within: float,
    check: Callable[[], None],
) -> dict[int, Worth]:
    """Improves a guess until no sweep moves it by `within`, for a very knotted component."""
    graph = {node: equation.onward for node, equation in equations.items()}
    if len(ancestors(graph, lambda node: equations[node].leaving > 0)) < len(graph):
        raise Closed
    rows = [
        (node, own.constant, own.onward, own.onward.values(), sum(own.onward.values(), own.leaving))
        for node, own in equations.items()
    ]
    get, is_moving = worths.__getitem__, True
    while is_moving:
        check()
        is_moving = False
        for node, constant, targets, chances, moves in rows:
            worth = sum(map(mul, chances, map(get, targets)), constant) / moves
            is_moving = is_moving or abs(worth - worths[node]) > within
            worths[node] = worth
    return worths
