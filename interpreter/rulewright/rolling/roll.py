"""What a rule gets from `roll`."""

from dataclasses import dataclass
from typing import NamedTuple


class Part(NamedTuple):
    """What one term gave. A group and a flat bonus have no sides."""

    label: str
    sides: int = 0
    top_face: int = 0
    total: int = 0
    dice: tuple[int, ...] = ()
    all_dice: tuple[int, ...] = ()
    natural: int = 0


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
    #: Its terms and labelled bonuses. Odds and simulations leave them out if no rule asks.
    parts: tuple[Part, ...] = ()

    def plus(self, n: int) -> "Roll":
        return Roll(self.total + n, self.dice, self.all_dice, self.natural, self.parts)
