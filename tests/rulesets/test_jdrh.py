from collections import Counter

import pytest

import rulewright


@pytest.fixture(scope="module")
def rules():
    return rulewright.load("jdrh")


def endings(rules, query, runs):
    siege = rules.query(query)
    return Counter(str(siege.roll(seed=seed).value) for seed in range(runs))


def test_a_siege_always_runs_to_its_end(rules):
    assert set(endings(rules, "siege([Cheat, Thief])", 1000)) >= {"held", "overrun"}


def test_all_five_classes_can_share_a_town(rules):
    seen = endings(rules, "siege([Medium, Cheat, Thief, Mike, Tinkerer], days = 8)", 30)
    assert set(seen) >= {"held", "overrun"}


def test_a_town_with_no_stocks_can_die_behind_a_standing_wall():
    famine = rulewright.loads(
        'use "jdrh"\noverride option starting_rations = 0d6\noverride option privation = 50\n'
    )
    assert endings(famine, "siege([Medium])", 50)["wiped_out"] > 0
