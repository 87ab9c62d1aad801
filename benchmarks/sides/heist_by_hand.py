"""Tout Explose's `action_scene([Rex, Nova])` in careful plain Python, with its default tactics."""

from collections import Counter
from random import random

import stopwatch

BONK, PARKOUR, REFLEX, PEWPEW, NERD, POKER, CHAD, BALLS = range(8)
NEXT_DIE = {4: 6, 6: 8, 8: 10, 10: 12, 12: 20, 20: 20}
SUITS = [
    {PARKOUR, REFLEX, PEWPEW},
    {POKER, CHAD, BALLS},
    {PEWPEW, NERD, POKER},
    {BALLS, BONK, PARKOUR},
]
JOKER = (8, set(range(8)))
#: Each card is its worth and the stats that it fits. An ace is played as 15.
DECK = [(worth, suit) for suit in SUITS for worth in (15, *range(2, 14))] + [JOKER] * 2
OBSTACLES = [
    ((PARKOUR, REFLEX), 4),
    ((BONK, PEWPEW, BALLS), 5),
    ((POKER, CHAD), 4),
    ((NERD, BONK), 6),
]


class Hero:
    __slots__ = ("brawls", "danger", "dice", "hand")

    def __init__(self, dice, brawls):
        self.dice, self.brawls, self.danger, self.hand = dice, brawls, 0, []


def exploded(dice, stat, face):
    total = face
    while face == dice[stat]:
        dice[stat] = NEXT_DIE[face]
        face = int(random() * dice[stat]) + 1
        total += face
    return total


def attempt(hero, stat, target, pile, discards):
    """A daring action: one that fails draws a card, and wounds."""
    dice, hand = hero.dice, hero.hand
    if hand and (enough := [card for card in hand if card[0] >= target and stat in card[1]]):
        card = min(enough, key=worth)
        hand.remove(card)
        discards.append(card)
        total = exploded(dice, stat, dice[stat]) if card is JOKER else card[0]
    else:
        face = int(random() * dice[stat]) + 1
        if hero.brawls and stat == BONK:
            face = max(face, int(random() * dice[stat]) + 1)
        total = exploded(dice, stat, face)
    if total >= target:
        return True
    if not pile:
        pile += discards
        discards.clear()
    hand.append(pile.pop(int(random() * len(pile))))
    trim(hero, discards)
    hero.danger += 1
    return False


def worth(card):
    return card[0]


def trim(hero, discards):
    while len(hero.hand) > 3 + hero.danger:
        discards.append(card := min(hero.hand, key=worth))
        hero.hand.remove(card)


def heist():
    rex, nova = Hero([6, 4, 4, 4, 4, 4, 4, 6], True), Hero([4, 4, 8, 4, 4, 4, 6, 4], False)
    pile, discards, passed = DECK[:], [], 0
    hero, friend = rex, nova
    while passed < len(OBSTACLES):
        if hero.danger >= 3:
            if friend.danger >= 3:
                return False
        elif friend.danger >= 3:
            if attempt(hero, NERD, 4, pile, discards):
                friend.danger = 2
                trim(friend, discards)
        else:
            approaches, target = OBSTACLES[passed]
            stat = max(approaches, key=hero.dice.__getitem__)
            passed += attempt(hero, stat, target, pile, discards)
        hero, friend = friend, hero
    return True


def heists(times):
    return lambda: Counter(heist() for _ in range(int(times)))


if __name__ == "__main__":
    stopwatch.main(globals(), stopwatch.counts)
