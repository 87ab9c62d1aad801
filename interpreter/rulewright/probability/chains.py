"""Where an absorbing Markov chain ends up.

States are numbered from 0, where all the mass starts. Mass is pushed through the chain's strongly
connected components in order. Inside one with a cycle, the expected visits to each state are found
by eliminating states one at a time, the least connected first. A component with no way out keeps
its mass for ever.

Exact work is done on whole numbers, with one gcd for an equation where `Fraction` would take one or
two for each term.
"""

from collections.abc import Iterator, Mapping, Sized
from heapq import heapify, heappop, heappush
from math import gcd, lcm
from typing import NamedTuple

from rulewright.graphs import components
from rulewright.rolling import Budget, Weights

#: The weighted successors of each state that has been expanded; the others absorb.
Edges = dict[int, Weights[int]]
#: A numerator and a denominator.
Ratio = tuple[int, int]

_BYTES_A_TERM = 130
#: What each state takes in the search for components, and in a component being solved.
_BYTES_SEARCHED, _BYTES_SOLVED = 300, 900


class Absorption(NamedTuple):
    absorbed: dict[int, Ratio]
    #: The mass caught in each component with no way out, by one of its states.
    trapped: dict[int, Ratio]


def _components_in_order(edges: Edges, limit: int, budget: Budget) -> list[list[int]]:
    def onward(state: int) -> dict[int, int]:
        if not state % 256:
            budget.check()
        return edges[state].outcomes if state < limit and state in edges else {}

    budget.hold(min(limit, len(edges)), _BYTES_SEARCHED)
    return list(components([0], onward))[::-1]


def _sum(parts: dict[int, int]) -> Ratio:
    """Adds numerators keyed by their denominators."""
    denominator = lcm(*parts)
    numerator = sum(above * (denominator // below) for below, above in parts.items())
    shared = gcd(numerator, denominator)
    return numerator // shared, denominator // shared


def _is_closed(edges: Edges, component: list[int]) -> bool:
    members = set(component)
    return all(members.issuperset(edges[state].outcomes) for state in component)


def has_cycle(edges: Edges, limit: int, budget: Budget) -> bool:
    return any(
        others or (first < limit and first in edges and first in edges[first].outcomes)
        for first, *others in _components_in_order(edges, limit, budget)
    )


def absorption_probabilities(edges: Edges, limit: int, budget: Budget) -> Absorption:
    """States numbered `limit` or more absorb, even if they have been expanded."""
    inflow: dict[int, dict[int, int]] = {0: {1: 1}}
    ends = Absorption({}, {})
    # How many numerators are held, and the size of the longest.
    terms, bits = 1, 0
    for component in _components_in_order(edges, limit, budget):
        budget.hold(1, terms * (_BYTES_A_TERM + bits // 7))
        first = component[0]
        if first >= limit or first not in edges:
            ends.absorbed[first] = _sum(parts := inflow.pop(first))
            terms -= len(parts) - 2
            continue
        entering = {}
        for state in component:
            entering[state] = _sum(parts := inflow.pop(state, {}))
            terms -= len(parts)
        if len(component) == 1 and first not in edges[first].outcomes:
            above, below = entering[first]
            flows = {first: (above, below * edges[first].denominator)}
        elif _is_closed(edges, component):
            below = lcm(*(below for _, below in entering.values()))
            ends.trapped[first] = sum(n * (below // d) for n, d in entering.values()), below
            continue
        else:
            flows = _exact_flows(edges, entering, budget, terms * (_BYTES_A_TERM + bits // 7))
        for state, (above, below) in flows.items():
            bits = max(bits, below.bit_length())
            for target, weight in edges[state].outcomes.items():
                if target in entering:
                    continue
                parts = inflow.setdefault(target, {})
                if below in parts:
                    parts[below] += above * weight
                else:
                    parts[below] = above * weight
                    terms += 1
            if len(flows) > 8:
                budget.hold(1, terms * (_BYTES_A_TERM + bits // 7))
    return ends


def cheapest_first(sources: Mapping[int, Sized], targets: Mapping[int, Sized]) -> Iterator[int]:
    """Each state once, by the terms that eliminating it would add, as the caller changes them."""
    queue = [(len(sources[state]) * len(targets[state]), state) for state in sources]
    heapify(queue)
    while queue:
        expected, state = heappop(queue)
        if (work := len(sources[state]) * len(targets[state])) > expected:
            heappush(queue, (work, state))
        else:
            yield state


def _exact_flows(
    edges: Edges, entering: dict[int, Ratio], budget: Budget, held: int
) -> dict[int, Ratio]:
    """The mass that goes along each unit of weight out of each state, in an open component.

    Each state has the equation: pivot * flow = given / unit + sum(weight * flow of source).
    """
    budget.hold(1, held := held + len(entering) * _BYTES_SOLVED)
    unit = lcm(*(below for _, below in entering.values()))
    given = {state: above * (unit // below) for state, (above, below) in entering.items()}
    pivots: dict[int, int] = {}
    sources: dict[int, dict[int, int]] = {state: {} for state in entering}
    targets: dict[int, set[int]] = {state: set() for state in entering}
    for state in entering:
        outcomes, denominator = edges[state]
        pivots[state] = denominator - outcomes.get(state, 0)
        for target, weight in outcomes.items():
            if target in entering and target != state:
                sources[target][state] = weight
                targets[state].add(target)
    sizes = dict.fromkeys(entering, 0)
    order = []
    for state in cheapest_first(sources, targets):
        order.append(state)
        pivot, arrivals = pivots[state], sources[state]
        for source in arrivals:
            targets[source].discard(state)
        for target in targets[state]:
            row = sources[target]
            share = row.pop(state)
            common = gcd(share, pivot)
            share, scale = share // common, pivot // common
            for source in row:
                row[source] *= scale
            own = pivots[target] * scale - share * arrivals.get(target, 0)
            for source, weight in arrivals.items():
                if source != target:
                    row[source] = row.get(source, 0) + share * weight
                    targets[source].add(target)
            constant = given[target] * scale + share * given[state]
            if (common := gcd(own, *row.values(), constant)) > 1:
                for source in row:
                    row[source] //= common
            pivots[target], given[target] = own // common, constant // common
            size = len(row) * (_BYTES_A_TERM + own.bit_length() // 7) + constant.bit_length() // 7
            held += size - sizes[target]
            sizes[target] = size
            budget.hold(1, held)
    # Times `unit`, which is left out until the end to keep the numbers short.
    flows: dict[int, Ratio] = {}
    for state in reversed(order):
        parts = {pivots[state]: given[state]}
        for source, weight in sources[state].items():
            above, below = flows[source]
            below *= pivots[state]
            parts[below] = parts.get(below, 0) + above * weight
        flows[state] = _sum(parts)
        held += (2 * flows[state][1].bit_length() + 2 * unit.bit_length()) // 7
        budget.hold(1, held)
    return {state: (above, below * unit) for state, (above, below) in flows.items()}


def approximate_absorption(edges: Edges, limit: int, budget: Budget) -> dict[int, float]:
    """The absorbed mass, in floating point: enough to decide where to stop exploring."""
    mass = {0: 1.0}
    absorbed = {}
    for component in _components_in_order(edges, limit, budget):
        visits = {state: mass.pop(state, 0.0) for state in component}
        first = component[0]
        if first >= limit or first not in edges:
            absorbed[first] = visits[first]
            continue
        if len(component) > 1 or first in edges[first].outcomes:
            visits = _approximate_visits(edges, visits, budget)
        for state, count in visits.items():
            outcomes, denominator = edges[state]
            for target, weight in outcomes.items():
                mass[target] = mass.get(target, 0.0) + count * (weight / denominator)
        if not first % 256:
            budget.check()
    return absorbed


def _approximate_visits(
    edges: Edges, entering: dict[int, float], budget: Budget
) -> dict[int, float]:
    """The expected visits to each state of one component, or none if it has no way out.

    Unlike `_exact_flows` it never subtracts, which would round badly where the way out is narrow.
    """
    budget.hold(1, held := len(entering) * _BYTES_SOLVED)
    onward: dict[int, dict[int, float]] = {}
    leaving: dict[int, float] = {}
    sources: dict[int, set[int]] = {state: set() for state in entering}
    for state in entering:
        outcomes, denominator = edges[state]
        inside = {target: weight for target, weight in outcomes.items() if target in entering}
        leaving[state] = (denominator - sum(inside.values())) / denominator
        onward[state] = {t: weight / denominator for t, weight in inside.items() if t != state}
        for target in onward[state]:
            sources[target].add(state)
    eliminated: list[tuple[int, float, dict[int, float]]] = []
    terms = 0
    for state in cheapest_first(sources, onward):
        targets = onward[state]
        if not (moves := sum(targets.values(), leaving[state])):
            return {}
        for target, chance in targets.items():
            sources[target].discard(state)
            targets[target] = chance / moves
            entering[target] += entering[state] * targets[target]
        arrivals = {source: onward[source].pop(state) for source in sources[state]}
        for source, chance in arrivals.items():
            row = onward[source]
            terms -= len(row)
            leaving[source] += chance * leaving[state] / moves
            for target, share in targets.items():
                if target != source:
                    row[target] = row.get(target, 0.0) + chance * share
                    sources[target].add(source)
            terms += len(row)
            budget.hold(1, held + terms * _BYTES_A_TERM)
        eliminated.append((state, moves, arrivals))
    visits: dict[int, float] = {}
    for state, moves, arrivals in reversed(eliminated):
        budget.check()
        arriving = (visits[source] * chance for source, chance in arrivals.items())
        visits[state] = sum(arriving, entering[state]) / moves
    return visits
