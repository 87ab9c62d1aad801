"""Generated rulesets pass the checker, cover the language, and run with no Python error."""

import re
from contextlib import suppress
from functools import cache

import pytest

import rulewright
from reference.generator import SEEDS, loaded, ruleset
from reference.operations import OPERATIONS
from rulewright.checker import checked
from rulewright.checker.builtins import BUILTINS
from rulewright.checker.program import Ability, Routine
from rulewright.syntax.nodes import walk

ABSTRACT = {"Checked", "Expression", "Statement"}
ONLY_IN_TESTS = {"Script", "Expect", "ExpectRefused", "Measure"}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_generated_ruleset_is_played_solved_and_simulated(seed):
    rules, queries = loaded(seed), ruleset(seed).queries
    query = rules.query(queries[seed % len(queries)])
    for run in (lambda: query.roll(seed=1), query.odds, lambda: query.simulate(5, seed=1, jobs=1)):
        # A rule may refuse or divide by zero, and the odds may outrun the limits.
        with suppress(rulewright.RulewrightError):
            run()


@cache
def nodes():
    """No fixture, as pytest would spend minutes printing it for a test that fails."""
    found = []
    for seed in SEEDS:
        program = loaded(seed)._program
        abilities = program.all(Ability)
        bodies = [*program.all(Routine), *(a.routine for a in abilities if a.routine)]
        bodies += [trigger for ability in abilities for trigger in ability.triggers]
        bodies += program.conferrals
        found += [node for each in bodies for node in walk(*each.body)]
    return found


def test_every_sort_of_checked_node_turns_up():
    classes = [each for each in vars(checked).values() if isinstance(each, type)]
    sorts = {each.__name__ for each in classes if issubclass(each, checked.Checked)}
    assert sorts - {type(node).__name__ for node in nodes()} == ABSTRACT | ONLY_IN_TESTS


def test_every_operation_turns_up():
    used = {node.name for node in nodes() if isinstance(node, checked.Operation)}
    assert set(OPERATIONS) - used == set()


def test_every_built_in_turns_up():
    called = {name for seed in SEEDS for name in re.findall(r"(\w+)\(", ruleset(seed).text)}
    assert set(BUILTINS) - called == {"chance", "mean"}
