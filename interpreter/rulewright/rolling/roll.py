"""What a rule gets from `roll`."""

from typing import Any


class Roll:
    """A total and the dice behind it. Both lists of dice are sorted highest first."""

    __slots__ = ("all_dice", "dice", "natural", "total")

    def __init__(
        self, total: int, dice: tuple[int, ...], all_dice: tuple[int, ...], natural: int
    ) -> None:
        self.total = total
        #: The values of the kept dice. A group's dice are its members' totals.
        self.dice = dice
        #: The kept dice, and those dropped or rerolled away.
        self.all_dice = all_dice
        #: The total without flat bonuses.
        self.natural = natural

    def plus(self, n: int) -> "Roll":
        return Roll(self.total + n, self.dice, self.all_dice, self.natural)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Roll)
            and self.total == other.total
            and self.dice == other.dice
            and self.all_dice == other.all_dice
            and self.natural == other.natural
        )

    def __hash__(self) -> int:
        return hash((self.total, self.all_dice))

    def __reduce__(self) -> tuple[Any, ...]:
        return Roll, (self.total, self.dice, self.all_dice, self.natural)

    def __repr__(self) -> str:
        return f"Roll({self.total}, {self.dice}, {self.all_dice}, {self.natural})"
