"""Icepool's side of the odds. Its clock stops at whole-number weights, short of fractions."""

import pkgutil
import sys
from importlib import import_module

import icepool
import stopwatch
from icepool import Reroll, d


def total(count, sides):
    return int(count) @ d(int(sides))


def keep_highest(count, sides, kept):
    return d(int(sides)).highest(int(count), int(kept))


def keep_exploding():
    # The least depth at which ten dice leave no more than 1e-12 unfollowed, as ours do.
    return d(10).explode(depth=12).highest(10, 5)


def duel():
    damage = (d(20) + 5 >= 15).if_else(d(8) + 3, 0)
    # With no round in which both miss, no state comes back, and eight hits end any fighter.
    blows = icepool.map(lambda a, b: (a, b) if a or b else Reroll, damage, damage)

    def fight(healths, blow):
        first, second = healths
        if not first or not second:
            return healths
        if blow[0] >= second:
            return 1, 0
        return (0, 1) if blow[1] >= first else (first - blow[1], second - blow[0])

    ends = icepool.Die([(30, 30)]).map(fight, blows, star=False, repeat=15)
    return ends.marginals[0] > 0


def prepared(work):
    def prepare(*arguments):
        # Some of its modules are imported only when used, which is not part of the work.
        for module in pkgutil.walk_packages(icepool.__path__, "icepool."):
            import_module(module.name)
        sys.setrecursionlimit(10_000)
        (1 @ d(3)).probabilities()
        return lambda: work(*arguments)

    return prepare


def answer(die):
    return stopwatch.in_hex(zip(die.outcomes(), die.probabilities(), strict=True))


if __name__ == "__main__":
    stopwatch.main({sys.argv[1]: prepared(globals()[sys.argv[1]])}, answer)
