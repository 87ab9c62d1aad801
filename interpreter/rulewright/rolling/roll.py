"""What a rule gets from `roll`."""

from dataclasses import dataclass


# Not frozen, which would triple the cost of making one: the odds make millions.
@dataclass(slots=True, unsafe_hash=True)
class Roll:
    """A total and the dice behind it. Both lists of dice are sorted highest first."""

    total: int
    #: The values of the kept dice. A group's dice are its members' totals.
    dice: tuple[int, ...]
    #: The kept dice, and those dropped or rerolled away.
    all_dice: tuple[int, ...]
    #: The total without flat bonuses.
    natural: int

    def plus(self, n: int) -> "Roll":
        return Roll(self.total + n, self.dice, self.all_dice, self.natural)
