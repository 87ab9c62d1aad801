"""Play and the reference evaluator agree on symbol dice, and on what is inside dice and rolls."""

import rulewright
from reference.comparison import Comparison

RULES = """
enum Sign: sun, moon
dice Bones of Sign:
  pale: blank, sun
  dark: moon, 2 * sun, 1 + moon
constant blade = 2d3 [hot] - d4 + {d2, d3}kh1 [hot] + 1 [hot] + 2
"""
QUERIES = [
    "count(roll 2 * pale + dark + pale, sun)",
    "(roll 3 * dark).total",
    "count(reroll(roll 2 * pale + dark, roll pale), sun)",
    '[only(roll blade, "hot"), without(roll blade, "hot"), (roll blade).sides]',
    "count((roll blade).each_die where it == it.sides)",
    '[max_roll(only(blade, "hot")), min_roll(without(blade, "hot")), blade.sides]',
]


def test_dice():
    rules = rulewright.loads(RULES)
    for seed in range(4):
        both = Comparison(rules, seed, [])
        assert [both.step(query) for query in QUERIES] == ["value"] * len(QUERIES)
