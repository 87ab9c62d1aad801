"""Dice as values: pools, groups and sums. `constructors` makes and checks them.

A recipe has one form. A sum never holds another sum, its flat bonuses are added up, and a sum of
one plain term is that term. So two spellings of the same recipe are equal, and print alike.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from rulewright.rolling.modifiers import (
    COMPARING,
    COUNTING,
    EXPLODING,
    ORDER_SPELLING,
    PARITY,
    SELECTING,
    SPELLING,
    UNIQUE,
    Modifier,
    Order,
)
from rulewright.rolling.symbols import SymbolDie

Faces = range | tuple[int, ...]
FUDGE = range(-1, 2)
TENS = tuple(range(0, 100, 10))
_MOST_FACES_LISTED = 100

#: A recipe specialised for speed: (getrandbits, faces drawn so far, draws allowed) -> total.
Sampler = Callable[[Callable[[int], int], list[int], int], int]


class _Recipe:
    """Never change one: equal recipes are shared."""

    #: How many dice the first throw takes.
    size: int
    #: How many terms it has, counted through groups, and how deeply those nest.
    parts: int
    depth: int
    #: A cache that the first throw fills.
    sampler: Sampler | None = None
    #: A cache of its lowest and highest totals.
    extremes: tuple[int, int] | None = None

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(self.__getstate__().values()))

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, object]:
        """All but the caches, which hold only in this process."""
        caches = ("_hash", "sampler", "extremes")
        return {name: value for name, value in vars(self).items() if name not in caches}


class _Term(_Recipe):
    """One term of a sum. `modifiers` is `steps`, which change the dice, and then `counting`."""

    modifiers: tuple[Modifier, ...]
    label: str | None
    order: Order | None

    def __post_init__(self) -> None:
        self.steps = tuple(m for m in self.modifiers if m.kind not in COUNTING)
        self.counting = self.modifiers[len(self.steps) :]

    @property
    def notation(self) -> str:
        """The term without its label."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.notation if self.label is None else f"{self.notation} [{self.label}]"


@dataclass
class Pool(_Term):
    """Some dice of one sort, such as `4d6kh3`."""

    count: int
    faces: Faces
    modifiers: tuple[Modifier, ...] = ()
    label: str | None = None
    order: Order | None = None
    #: What its faces stand for, if they show symbols.
    symbols: SymbolDie | None = None
    #: It is the tens die of percentile dice, whose 0 is printed `00`.
    is_tens: bool = False

    __hash__ = _Recipe.__hash__

    def __post_init__(self) -> None:
        super().__post_init__()
        ends = (self.faces[0], self.faces[-1]) if isinstance(self.faces, range) else self.faces
        self.lowest, self.highest = min(ends), max(ends)
        self.size, self.parts, self.depth = self.count, 1, 0

    @property
    def die(self) -> str:
        """The notation of one of its dice."""
        if self.symbols or self.is_tens:
            return self.symbols.name if self.symbols else "d00"
        if isinstance(self.faces, tuple):
            run = range(self.lowest, self.lowest + len(self.faces))
            if len(run) > _MOST_FACES_LISTED and self.faces == tuple(run):
                return f"d[{self.lowest}..{self.highest}]"
            return f"d[{','.join(map(str, self.faces))}]"
        if self.faces == FUDGE:
            return "dF"
        # A bare d66 draws a warning: many books mean two d6 read as digits.
        return f"d({self.highest})" if self.highest in (66, 666) else f"d{self.highest}"

    @property
    def notation(self) -> str:
        if self.symbols:
            return self.die if self.count == 1 else f"{self.count} * {self.die}"
        suffix = ORDER_SPELLING[self.order]
        for modifier in reversed(self.modifiers):
            on_highest = modifier.kind in EXPLODING and modifier[1:] == ("=", self.highest)
            on_all = modifier.kind in UNIQUE and modifier[1:] == (">=", self.lowest)
            bare = on_all or (on_highest and not suffix.startswith("!"))
            suffix = (SPELLING[modifier.kind] if bare else str(modifier)) + suffix
        # Without their count, `d6s` and `d6even` are names.
        needs_count = self.order or any(m.kind in COMPARING | PARITY for m in self.modifiers)
        return f"{self.count if self.count != 1 or needs_count else ''}{self.die}{suffix}"


@dataclass
class Group(_Term):
    """Rolls whose totals are treated as dice, such as `{d8!, d6!}kh1`."""

    members: tuple["Dice", ...]
    modifiers: tuple[Modifier, ...] = ()
    label: str | None = None
    order: Order | None = None

    __hash__ = _Recipe.__hash__

    def __post_init__(self) -> None:
        super().__post_init__()
        self.size = sum(member.size for member in self.members)
        self.parts = 1 + sum(member.parts or 1 for member in self.members)
        self.depth = 1 + max(member.depth for member in self.members)

    @property
    def only_selects(self) -> bool:
        """Whether its total is that of some members, whose flat bonuses can then be left out."""
        return all(modifier.kind in SELECTING for modifier in self.modifiers)

    @property
    def suffix(self) -> str:
        return "".join(map(str, self.modifiers)) + ORDER_SPELLING[self.order]

    @property
    def notation(self) -> str:
        return f"{{{', '.join(map(str, self.members))}}}{self.suffix}"


@dataclass
class Sum(_Recipe):
    """Terms, each times its factor, and a flat bonus. `named` are the labelled parts of that."""

    terms: tuple[Pool | Group, ...]
    factors: tuple[int, ...]
    bonus: int = 0
    named: tuple[tuple[int, str], ...] = ()

    __hash__ = _Recipe.__hash__

    def __post_init__(self) -> None:
        self.size, self.parts, self.depth = 0, len(self.named), 0
        for term in self.terms:
            self.size += term.size
            self.parts += term.parts
            self.depth = max(self.depth, term.depth)

    @property
    def flats(self) -> tuple[tuple[int, str | None], ...]:
        """The bonus as it is written: each labelled part, then the rest."""
        rest = self.bonus - sum(amount for amount, _ in self.named)
        return (*self.named, (rest, None)) if rest or not self.parts else self.named

    def __str__(self) -> str:
        pieces = [(f, str(term)) for f, term in zip(self.factors, self.terms, strict=True)]
        for amount, label in self.flats:
            text = str(abs(amount)) if label is None else f"{abs(amount)} [{label}]"
            pieces.append((-1 if amount < 0 else 1, text))
        return join_terms(pieces)


#: A recipe for a roll.
Dice = Pool | Group | Sum


def as_sum(dice: Dice) -> Sum:
    return dice if isinstance(dice, Sum) else Sum((dice,), (1,))


def shows_symbols(dice: Dice) -> bool:
    """Symbol dice are never thrown with others."""
    first = dice.terms[0] if isinstance(dice, Sum) and dice.terms else dice
    return isinstance(first, Pool) and first.symbols is not None


def join_terms(pieces: Iterable[tuple[int, str]]) -> str:
    """Write (factor, text) pairs as a sum: `d20 - 2 * d4 + 1`."""
    written: list[str] = []
    for factor, text in pieces:
        signs = (" + ", " - ") if written else ("", "-")
        times = "" if abs(factor) == 1 else f"{abs(factor)} * "
        written.append(signs[factor < 0] + times + text)
    return "".join(written)
