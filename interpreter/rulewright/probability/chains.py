"""Where an absorbing Markov chain ends up.

States are numbered from 0, where all the mass starts. Mass is pushed through the chain's strongly
connected components in order. Inside one with a cycle, the expected visits to each state are found
by eliminating states one at a time, the least connected first. A component with no way out keeps
its mass for ever.
"""

from collections.abc import Callable
from fractions import Fraction
from heapq import heapify, heappop, heappush
from math import gcd
from typing import Generic, NamedTuple, TypeVar

from rulewright.analysis.dependencies import components
from rulewright.rolling import Budget, Weights

#: The weighted successors of each state that has been expanded; the others absorb.
Edges = dict[int, Weights[int]]

N = TypeVar("N", Fraction, float)


class Ends(NamedTuple, Generic[N]):
    absorbed: dict[int, N]
    #: The mass caught in each component with no way out, by one of its states.
    trapped: dict[int, N]


def _ordered(edges: Edges, limit: int) -> list[list[int]]:
    def onward(state: int) -> dict[int, int]:
        return edges[state].outcomes if state < limit and state in edges else {}

    return list(components([0], onward))[::-1]


def _sum(parts: dict[int, int]) -> tuple[int, int]:
    """Adds numerators keyed by their denominators, far quicker than Fractions would."""
    numerator, denominator = 0, 1
    for below, above in parts.items():
        shared = gcd(denominator, below)
        numerator = numerator * (below // shared) + above * (denominator // shared)
        denominator *= below // shared
    shared = gcd(numerator, denominator)
    return numerator // shared, denominator // shared


def exact_ends(edges: Edges, limit: int, budget: Budget) -> Ends[Fraction]:
    """States numbered `limit` or more absorb, even if they have been expanded."""
    inflow: dict[int, dict[int, int]] = {0: {1: 1}}
    ends: Ends[Fraction] = Ends({}, {})
    for component in _ordered(edges, limit):
        budget.check()
        first = component[0]
        if first >= limit or first not in edges:
            ends.absorbed[first] = Fraction(*_sum(inflow.pop(first)))
            continue
        if len(component) == 1 and first not in edges[first].outcomes:
            visits = [(first, _sum(inflow.pop(first)))]
        else:
            entering = {s: Fraction(*_sum(inflow.pop(s, {}))) for s in component}
            solved = _visits(edges, entering, Fraction, budget)
            if solved is None:
                ends.trapped[first] = sum(entering.values(), Fraction())
                continue
            visits = [(state, count.as_integer_ratio()) for state, count in solved.items()]
        for state, (above, below) in visits:
            outcomes, denominator = edges[state]
            below *= denominator
            for target, weight in outcomes.items():
                if parts := inflow.get(target):
                    parts[below] = parts.get(below, 0) + above * weight
                else:
                    inflow[target] = {below: above * weight}
        for state in component:
            inflow.pop(state, None)
    return ends


def rough_ends(edges: Edges, limit: int, budget: Budget) -> dict[int, float]:
    """The absorbed mass, in floating point: enough to decide where to stop exploring."""
    mass = {0: 1.0}
    absorbed = {}
    for component in _ordered(edges, limit):
        visits = {state: mass.pop(state, 0.0) for state in component}
        first = component[0]
        if first >= limit or first not in edges:
            absorbed[first] = visits[first]
            continue
        if len(component) > 1 or first in edges[first].outcomes:
            visits = _visits(edges, visits, int.__truediv__, budget) or {}
        for state, count in visits.items():
            outcomes, denominator = edges[state]
            for target, weight in outcomes.items():
                mass[target] = mass.get(target, 0.0) + count * (weight / denominator)
    return absorbed


def _visits(
    edges: Edges, entering: dict[int, N], ratio: Callable[[int, int], N], budget: Budget
) -> dict[int, N] | None:
    """The expected visits to each state of one component, or None if it has no way out."""
    zero = ratio(0, 1)
    onward: dict[int, dict[int, N]] = {}
    leaving: dict[int, N] = {}
    sources: dict[int, set[int]] = {state: set() for state in entering}
    for state in entering:
        outcomes, denominator = edges[state]
        inside = {target: weight for target, weight in outcomes.items() if target in entering}
        leaving[state] = ratio(denominator - sum(inside.values()), denominator)
        onward[state] = {
            t: ratio(weight, denominator) for t, weight in inside.items() if t != state
        }
        for target in onward[state]:
            sources[target].add(state)

    def work(state: int) -> int:
        return len(sources[state]) * len(onward[state])

    queue = [(work(state), state) for state in entering]
    heapify(queue)
    entering = dict(entering)
    eliminated: list[tuple[int, N, dict[int, N]]] = []
    held = 0
    while queue:
        expected, state = heappop(queue)
        if work(state) > expected:
            heappush(queue, (work(state), state))
            continue
        targets = onward[state]
        # The chance of moving on, summed and not taken from 1, which would round badly in floats.
        moves = sum(targets.values(), leaving[state])
        if not moves:
            return None
        for target, chance in targets.items():
            sources[target].discard(state)
            targets[target] = chance / moves
            entering[target] += entering[state] * targets[target]
        arrivals = {source: onward[source].pop(state) for source in sources[state]}
        for source, chance in arrivals.items():
            budget.check(held := held + 1)
            row = onward[source]
            leaving[source] += chance * leaving[state] / moves
            for target, share in targets.items():
                if target != source:
                    row[target] = row.get(target, zero) + chance * share
                    sources[target].add(source)
        eliminated.append((state, moves, arrivals))
    visits: dict[int, N] = {}
    for state, moves, arrivals in reversed(eliminated):
        budget.check()
        arriving = (visits[source] * chance for source, chance in arrivals.items())
        visits[state] = sum(arriving, entering[state]) / moves
    return visits
