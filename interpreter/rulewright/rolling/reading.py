"""What a rule reads from a roll. Rolls that agree on all of it need not be told apart."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from rulewright.errors import LimitError
from rulewright.rolling.roll import Roll

_COUNT_BITS = 52
#: So that the scores of a million dice fit in one count.
HIGHEST_SCORE = 2**31


class Reading(NamedTuple):
    total: bool = False
    natural: bool = False
    #: How many of `.dice` pass each test, or the sum of the small scores that it gives them.
    tests: tuple[Callable[[int], int], ...] = ()
    #: That many from either end of `.dice`.
    highest: int = 0
    lowest: int = 0
    #: The sizes of the groups of equal dice.
    sets: bool = False
    #: How many dice there are.
    size: bool = False
    #: Everything about `.dice`.
    dice: bool = False
    all_dice: bool = False


class Reader:
    """Applies a reading.

    The total, the size and the counts all add up die by die, so they share one integer, the
    tally: a field of bits for each count, and the total above them.
    """

    def __init__(self, reading: Reading) -> None:
        if reading.dice:
            reading = reading._replace(tests=(), highest=0, lowest=0, sets=False, size=False)
        self.reading = reading
        #: Whether equal dice, or their order, matter: more than a tally can hold.
        self.reads_whole = reading.dice or reading.sets or reading.all_dice
        self.tally_is_enough = not (self.reads_whole or reading.highest or reading.lowest)
        self.reads_values = bool(reading.tests) or not self.tally_is_enough
        self.reads_dice = self.reads_values or reading.size
        self._total_shift = _COUNT_BITS * (len(reading.tests) + reading.size)
        self._marks: dict[int, int] = {}

    def tally(self, value: int, points: int) -> int:
        """The tally of one kept die, which adds `points` to the total."""
        marks = self.marks(value) if self._total_shift else 0
        return marks + (points << self._total_shift) if self.reading.total else marks

    def total(self, tally: int) -> int:
        # A score below zero borrows from the total, which rounding gives back.
        return (tally + (1 << self._total_shift >> 1)) >> self._total_shift

    def marks(self, value: int) -> int:
        if value not in self._marks:
            marks = int(self.reading.size)
            for test in self.reading.tests:
                if abs(score := test(value) or 0) > HIGHEST_SCORE:
                    message = "these dice have faces too large for exact odds"
                    raise LimitError("odds_states", message, "Use `simulate` for an estimate.")
                marks = (marks << _COUNT_BITS) + score
            self._marks[value] = marks
        return self._marks[value]

    def key(self, roll: Roll) -> Hashable:
        """Everything that is read from the roll."""
        reading, dice = self.reading, roll.dice
        return (
            reading.total and roll.total,
            reading.natural and roll.natural,
            self._total_shift and sum(map(self.marks, dice)),
            dice if reading.dice else dice[: reading.highest],
            reading.lowest and dice[-reading.lowest :],
            reading.sets and tuple(sorted(Counter(dice).values())),
            reading.all_dice and roll.all_dice,
        )
