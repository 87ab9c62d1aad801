"""The sparse solvers equal dense Gauss-Jordan elimination in fractions."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright import Limits
from rulewright.probability.chains import absorption_probabilities, approximate_absorption
from rulewright.rolling import Budget, Weights

MOVING, ABSORBING = 7, 3

rows = st.dictionaries(
    st.integers(0, MOVING + ABSORBING - 1), st.integers(1, 12), min_size=1, max_size=4
).map(lambda row: Weights(row, sum(row.values())))
chains = st.lists(rows, min_size=MOVING, max_size=MOVING).map(lambda rows: dict(enumerate(rows)))


def chance_of_reaching(edges, goal):
    hopeful = {goal}
    for _ in edges:
        hopeful |= {state for state, row in edges.items() if hopeful & row.outcomes.keys()}
    if 0 not in hopeful:
        return 0
    states = sorted(hopeful - {goal})
    matrix = []
    for state in states:
        outcomes, denominator = edges[state]
        left = [Fraction(denominator * (s == state) - outcomes.get(s, 0)) for s in states]
        matrix.append([*left, Fraction(outcomes.get(goal, 0))])
    for n in range(len(states)):
        pivot = matrix[n] = [term / matrix[n][n] for term in matrix[n]]
        for m, row in enumerate(matrix):
            if m != n:
                matrix[m] = [a - row[n] * b for a, b in zip(row, pivot, strict=True)]
    return matrix[0][-1]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(chains)
def test_the_ends_equal_a_dense_solution(edges):
    budget, goals = Budget(Limits()), range(MOVING, MOVING + ABSORBING)
    expected = {goal: chance for goal in goals if (chance := chance_of_reaching(edges, goal))}
    absorbed, trapped = absorption_probabilities(edges, MOVING, budget)
    assert {goal: Fraction(*ratio) for goal, ratio in absorbed.items()} == expected
    assert sum(Fraction(*ratio) for ratio in trapped.values()) == 1 - sum(expected.values())
    rough = {
        goal: mass for goal, mass in approximate_absorption(edges, MOVING, budget).items() if mass
    }
    assert rough == pytest.approx({goal: float(chance) for goal, chance in expected.items()})
