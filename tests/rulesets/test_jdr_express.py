import re
from collections import Counter, defaultdict
from functools import cache
from itertools import product
from typing import NamedTuple

import pytest

import rulewright
from rulewright import resources


@pytest.fixture(scope="module")
def rules():
    return rulewright.load("jdr-express")


@pytest.mark.parametrize(
    "foes", ["Sorcerer, Capitaine", "Assassin, Capitaine, Cutthroat, new Cutthroat"]
)
def test_a_fight_always_ends_and_either_side_can_win(rules, foes):
    fight = rules.query(f"fight([Duellist, Knight, Mage, Courtier], [{foes}])")
    winners = Counter(str(fight.roll(seed=seed).value) for seed in range(500))
    assert set(winners) == {"party", "opposition"}


def test_a_monster_with_every_talent_can_be_fought():
    rules = rulewright.loads(
        'use "jdr-express"\n'
        "preset Horror is Adversary:\n"
        "  physique = 4\n"
        "  has summoning, flight, carapace, regeneration, ethereal_form\n"
        "  has second_phase, paralysing_aura\n"
        '  exempt "It fits no tier."\n'
    )
    fight = rules.query("fight([Duellist, Knight], [Horror])")
    assert {str(fight.roll(seed=seed).value) for seed in range(100)} == {"party", "opposition"}


@pytest.mark.parametrize("heading", ["kind Character", "enum Move"])
def test_a_house_rule_may_replace_a_declaration_with_its_first_edition(heading):
    first = (resources.RULESETS / "first-edition" / "jdr-express.txt").read_text(encoding="utf-8")
    declaration = re.search(rf"(?m)^{heading} .*\n(?: .*\n)*", first)[0]
    house = rulewright.loads(f'use "jdr-express"\noverride {declaration}')
    assert house.roll("duel(Mage, Capitaine)", dice=[6, 6, 1, 1, 6, 6]).value is True


# The duel once more, in plain Python. Traits are (Physique, Mental, Social).


class Duel(NamedTuple):
    assassin_acts: bool
    assassin: tuple = (5, 4, 3)
    captain: tuple = (4, 2, 4)
    can_vanish: bool = True
    invisible: bool = False
    shouts: int = 2
    shaken: bool = False


@cache
def totals(edge):
    rolls = [sorted(faces) for faces in product(range(1, 7), repeat=2 + abs(edge))]
    counts = Counter(sum(faces[-2:] if edge > 0 else faces[:2]) for faces in rolls)
    return [(total, count / len(rolls)) for total, count in counts.items()]


def wounded(traits, margin, at_least=1):
    """The traits after a hit on the lowest of them, or None if their owner falls."""
    if margin < 0:
        return traits
    left = min(traits) - max(at_least, 1 if margin < 3 else 2)
    if margin >= 6 or left <= 0:
        return None
    lowest = traits.index(min(traits))
    return (*traits[:lowest], left, *traits[lowest + 1 :])


def turns(duel):
    after = duel._replace(assassin_acts=not duel.assassin_acts)
    if duel.assassin_acts and duel.can_vanish:
        yield after._replace(can_vanish=False, invisible=True), 1
    elif duel.assassin_acts:
        for total, chance in totals(duel.invisible - duel.shaken):
            margin = total + duel.assassin[0] - sum(duel.captain) - 1
            captain = wounded(duel.captain, margin, 2 if duel.invisible else 1)
            yield after._replace(captain=captain, invisible=False, shaken=False), chance
    elif duel.shouts and not duel.shaken and sum(duel.assassin) + 2 > duel.captain[0] + 7:
        for total, chance in totals(0):
            shaken = total + duel.assassin[2] < 11
            yield after._replace(shouts=duel.shouts - 1, shaken=shaken), chance
    else:
        for total, chance in totals(-duel.invisible):
            margin = total + duel.captain[0] - sum(duel.assassin) - 2
            yield after._replace(assassin=wounded(duel.assassin, margin)), chance


def test_the_odds_of_the_duel_match_a_plain_model(rules):
    leads = sum(p * q for a, p in totals(0) for c, q in totals(0) if a + 5 >= c + 4)
    going, won = {Duel(True): leads, Duel(False): 1 - leads}, 0
    while sum(going.values()) > 1e-13:
        following = defaultdict(float)
        for duel, weight in going.items():
            for after, chance in turns(duel):
                if after.captain is None:
                    won += weight * chance
                elif after.assassin is not None:
                    following[after] += weight * chance
        going = following
    exact = rules.odds("duel(Assassin, Capitaine)").outcomes[True]
    assert float(exact) == pytest.approx(won, abs=1e-11)
