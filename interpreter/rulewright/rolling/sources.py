"""Independent dice of which some ranks are kept, and the ways that they can show one face."""

from typing import NamedTuple

from rulewright.rolling.modifiers import Modifier
from rulewright.rolling.weights import Weights


class Source(NamedTuple):
    """Independent dice, of which the ranks from `start` to `stop`, highest first, are kept."""

    size: int
    die: Weights[int]
    start: int
    stop: int
    counting: tuple[Modifier, ...]
    factor: int = 1

    @property
    def keeps_all(self) -> bool:
        return self.stop - self.start == self.size

    @property
    def weight_bits(self) -> int:
        return self.size * (self.die.denominator - 1).bit_length()


def shares(left: int, enough: int, on: int, later: int) -> list[int]:
    """The weights with which 0, 1... of the dice left show a face, and last `enough` or more.

    `on` is the face's weight, and `later` that of the faces still to come. All but the last leave
    the other dice open; the last settles them too.
    """
    found, ways = [], 1
    for shown in range(enough):
        found.append(ways)
        ways = ways * on * (left - shown) // (shown + 1)
    if enough < left:
        fewer = 0
        for weight in found:
            fewer = (fewer + weight) * later
        ways = (on + later) ** left - fewer * later ** (left - enough)
    found.append(ways)
    return found
