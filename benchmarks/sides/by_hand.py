"""The duel in plain Python, as someone would write it for this one question."""

from collections import Counter
from random import randint

import stopwatch


def duel():
    first = second = 30
    while True:
        if randint(1, 20) + 5 >= 15:
            second -= randint(1, 8) + 3
            if second <= 0:
                return 1
        if randint(1, 20) + 5 >= 15:
            first -= randint(1, 8) + 3
            if first <= 0:
                return 0


def duels(times):
    return lambda: Counter(duel() for _ in range(int(times)))


if __name__ == "__main__":
    stopwatch.main(globals(), stopwatch.counts)
