from collections import Counter
from fractions import Fraction
from random import Random

import pytest

import rulewright

SKIRMISH = "skirmish([Amyl, Knight, Wizard], [Bandit, Ogre, Shaman])"


@pytest.fixture(scope="module")
def rules():
    return rulewright.load("inter-bandes")


def test_a_skirmish_always_ends_and_either_band_can_win(rules):
    skirmish = rules.query(SKIRMISH)
    winners = Counter(skirmish.roll(seed=seed).value for seed in range(1000))
    assert set(winners) == {"red", "blue"}


@pytest.mark.parametrize("seed", range(10))
def test_every_order_on_offer_can_be_carried_out(rules, seed):
    player, game = Random(seed), rules.new_game(seed=seed)
    reds = [game.add(name) for name in ("Amyl", "Knight", "Wizard")]
    blues = [game.add(name) for name in ("Bandit", "Ogre", "Shaman")]
    game.do("deploy", reds=reds, blues=blues)
    game.answer("red")
    for character in (blues + reds) * 6:
        result = game.do("play_turn", character=character)
        while result.question:
            result = game.answer(player.choice(result.question.options))
    assert any(character["health"] < character["full_health"] for character in reds + blues)


@pytest.mark.parametrize(("worsens", "saved"), [(False, Fraction(1, 3)), (True, Fraction(1, 6))])
def test_an_option_lets_strength_worsen_a_mystic_save(worsens, saved):
    rules = rulewright.load("inter-bandes", options={"mystic_save_worsens": worsens})
    assert rules.odds("save(Wizard, 4)").outcomes[True] == saved
