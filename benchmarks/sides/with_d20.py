"""The d20 library's side of the rolls: parsed once, and never turned into text."""

from collections import Counter

import d20
import stopwatch


def rolls(notation, times):
    roll, parsed = d20.Roller().roll, d20.parse(notation)
    roll(parsed)
    return lambda: Counter([roll(parsed).total for _ in range(int(times))])


if __name__ == "__main__":
    stopwatch.main(globals(), dict)
