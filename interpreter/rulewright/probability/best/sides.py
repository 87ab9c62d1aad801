"""Who chooses freely, and for which end."""

from collections.abc import Iterable
from enum import Enum, auto

from rulewright.checker.program import Kind, Program
from rulewright.values.entities import kind_of
from rulewright.values.state import KIND, NAME, PRESET, Row


class Side(Enum):
    #: Takes the default answers.
    NOBODY = auto()
    PLAYERS = auto()
    OPPONENTS = auto()


class Sides:
    """A name stands for an entity, for every copy of a preset, or for all of a kind.

    The narrowest name that fits an entity decides its side. The `individuals` are the names that
    stand for one entity alone, though a preset or a kind is called the same.
    """

    def __init__(
        self,
        program: Program,
        players: Iterable[str] = (),
        opponents: Iterable[str] = (),
        individuals: Iterable[str] = (),
    ) -> None:
        self._program, self._individuals = program, frozenset(individuals)
        self.named = dict.fromkeys(players, Side.PLAYERS) | dict.fromkeys(opponents, Side.OPPONENTS)
        #: The names that fit someone who has been asked, and the presets of the players among them.
        self.asked: set[str] = set()
        self.presets: dict[str, None] = {}
        self._known: dict[tuple[str, str | None, str | None], Side] = {}

    def of(self, row: Row) -> Side:
        if (side := self._known.get(key := (row[NAME], row[PRESET], row[KIND]))) is None:
            kind: Kind | None = kind_of(self._program, row)
            kinds = [ancestor.name for ancestor in reversed(kind.lineage)] if kind else []
            groups = [name for name in (row[PRESET], *kinds) if name not in self._individuals]
            fitting = [name for name in (row[NAME], *groups) if name in self.named]
            side = self._known[key] = self.named[fitting[0]] if fitting else Side.NOBODY
            self.asked.update(fitting)
            if side is Side.PLAYERS and row[PRESET]:
                self.presets[row[PRESET]] = None
        return side
