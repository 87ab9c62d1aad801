"""Play and the reference evaluator agree on each draw, question, saying, result and state."""

from collections import Counter

import pytest

import rulewright
from reference.comparison import Comparison
from reference.generator import SEEDS, loaded, ruleset

ENCOUNTERS = {
    "inter-bandes": ("Amyl Wizard Bandit Shaman", "skirmish([Amyl, Wizard], [Bandit, Shaman])"),
    "jdr-express": ("Duellist Mage Sorcerer", "fight([Duellist, Mage], [Sorcerer])"),
    "jdrh": ("Medium Thief Boxer", "siege([Medium, Thief, Boxer], 2)"),
    "sharp": ("Maud Ilan Thug Captain", "conflict([Maud, Ilan, Thug, Captain])"),
    "tout-explose": ("Rex Nova", "action_scene([Rex, Nova])"),
}


def test_generated_rulesets():
    outcomes = Counter()
    for seed in SEEDS:
        for play in range(2):
            print(f"ruleset({seed}), play {play}")
            both = Comparison(loaded(seed), 2 * seed + play, ["Ann", "Bob"])
            outcomes.update(both.step(query) for query in ruleset(seed).queries * 2)
    # A refusal undoes everything, so it has little to compare.
    assert outcomes["value"] > 0.75 * outcomes.total()
    assert outcomes["refused"]


@pytest.mark.parametrize("name", ENCOUNTERS)
def test_a_bundled_encounter(name):
    presets, query = ENCOUNTERS[name]
    assert Comparison(rulewright.load(name), 1, presets.split()).step(query) == "value"
