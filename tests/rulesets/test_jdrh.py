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


def test_shut_gates_hold_a_town_more_often_than_open_ones(rules):
    careless = rulewright.loads(
        'use "jdrh"\n'
        "override function routine(citizen: Citizen, plans: list of Plan) -> Plan:\n"
        "  if gates_open:\n"
        "    return replaced(citizen, plans - [gates])\n"
        "  return gates if gates in plans else done\n"
    )
    siege = "siege([Medium, Thief, Boxer])"
    assert endings(careless, siege, 20)["held"] < 5 < 15 < endings(rules, siege, 20)["held"]


def test_a_player_is_offered_nothing_for_free(rules):
    game = rules.new_game()
    assert {move.name for move in game.moves(game.add("Thief"))} == {
        *("work_gates", "rest", "scout", "attack", "flee", "think", "repair", "lead_expedition"),
        *("larceny", "use_item", "drop", "spend_day", "start_over"),
    }
