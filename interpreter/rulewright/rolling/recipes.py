"""Dice as values: pools, groups and sums. `building` makes and checks them.

A recipe has one form. A sum never holds another sum, its flat bonuses are added up, and a sum of
one plain term is that term. So two spellings of the same recipe are equal, and print alike.
"""

from collections.abc import Callable, Iterable
from operator import attrgetter
from typing import Any

from rulewright.rolling.modifiers import COUNTING, EXPLODING, SELECTING, SPELLING, Modifier

Faces = range | tuple[int, ...]
FUDGE = range(-1, 2)

#: A recipe specialised for speed: (getrandbits, faces drawn so far, draws allowed) -> total.
Plan = Callable[[Callable[[int], int], list[int], int], int]

_hash_of, _size_of = attrgetter("_hash"), attrgetter("size")
_parts_of, _depth_of = attrgetter("parts"), attrgetter("depth")


class Dice:
    """A recipe for a roll. Never change one: equal recipes are shared."""

    __slots__ = ("_fields", "_hash", "depth", "parts", "plan", "size")

    _fields: tuple[Any, ...]
    _hash: int
    #: How many dice the first throw takes.
    size: int
    #: How many terms it has, counted through groups, and how deeply those nest.
    parts: int
    depth: int
    #: A cache that the first throw fills.
    plan: Plan | None

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dice) and self._hash == other._hash and self._fields == other._fields
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self._fields

    def __repr__(self) -> str:
        return f"<Dice {self}>"


class Modifiable(Dice):
    """One term of a sum. `modifiers` is `steps`, which change the dice, and then `counting`."""

    __slots__ = ("counting", "label", "modifiers", "steps")

    def __init__(
        self, fields: tuple[Any, ...], modifiers: tuple[Modifier, ...], label: str | None
    ) -> None:
        self.modifiers = modifiers
        self.steps = tuple(m for m in modifiers if m.kind not in COUNTING)
        self.counting = modifiers[len(self.steps) :]
        self.label = label
        self._fields = (*fields, modifiers, label)
        self._hash = hash(self._fields)
        self.plan = None

    def with_modifiers(self, modifiers: Iterable[Modifier]) -> "Pool | Group":
        changed: Pool | Group = self.__reduce__()[0](
            *self._fields[:-2], tuple(modifiers), self.label
        )
        return changed

    def with_label(self, label: str) -> "Pool | Group":
        changed: Pool | Group = self.__reduce__()[0](*self._fields[:-1], label)
        return changed

    @property
    def notation(self) -> str:
        """The term without its label."""
        raise NotImplementedError

    def __str__(self) -> str:
        return self.notation if self.label is None else f"{self.notation} [{self.label}]"


class Pool(Modifiable):
    """Some dice of one sort, such as `4d6kh3`."""

    __slots__ = ("count", "faces", "highest", "lowest")

    def __init__(
        self,
        count: int,
        faces: Faces,
        modifiers: tuple[Modifier, ...] = (),
        label: str | None = None,
    ) -> None:
        super().__init__((count, faces), modifiers, label)
        self.count = self.size = count
        self.faces = faces
        ends = (faces[0], faces[-1]) if isinstance(faces, range) else faces
        self.lowest, self.highest = min(ends), max(ends)
        self.parts, self.depth = 1, 0

    @property
    def die(self) -> str:
        """The notation of one of its dice."""
        if isinstance(self.faces, tuple):
            return f"d[{','.join(map(str, self.faces))}]"
        if self.faces == FUDGE:
            return "dF"
        # A bare d66 draws a warning: many books mean two d6 read as digits.
        return f"d({self.highest})" if self.highest in (66, 666) else f"d{self.highest}"

    @property
    def notation(self) -> str:
        suffix = ""
        for modifier in reversed(self.modifiers):
            on_highest = modifier.kind in EXPLODING and modifier[1:] == ("=", self.highest)
            bare = on_highest and not suffix.startswith("!")
            suffix = (SPELLING[modifier.kind] if bare else str(modifier)) + suffix
        return f"{'' if self.count == 1 else self.count}{self.die}{suffix}"


class Group(Modifiable):
    """Rolls whose totals are treated as dice, such as `{d8!, d6!}kh1`."""

    __slots__ = ("members",)

    def __init__(
        self,
        members: tuple[Dice, ...],
        modifiers: tuple[Modifier, ...] = (),
        label: str | None = None,
    ) -> None:
        super().__init__((members,), modifiers, label)
        self.members = members
        self.size = sum(map(_size_of, members))
        self.parts = 1 + sum(member.parts or 1 for member in members)
        self.depth = 1 + max(map(_depth_of, members))

    @property
    def only_selects(self) -> bool:
        """Whether its total is that of some members, whose flat bonuses can then be left out."""
        return all(modifier.kind in SELECTING for modifier in self.modifiers)

    @property
    def notation(self) -> str:
        return f"{{{', '.join(map(str, self.members))}}}{''.join(map(str, self.modifiers))}"


class Sum(Dice):
    """Terms, each times its factor, and a flat bonus. `named` are the labelled parts of that."""

    __slots__ = ("bonus", "factors", "named", "terms")

    def __init__(
        self,
        terms: tuple[Pool | Group, ...],
        factors: tuple[int, ...],
        bonus: int = 0,
        named: tuple[tuple[int, str], ...] = (),
    ) -> None:
        self.terms, self.factors, self.bonus, self.named = terms, factors, bonus, named
        self._fields = (terms, factors, bonus, named)
        self._hash = hash((tuple(map(_hash_of, terms)), factors, bonus, named))
        self.size = sum(map(_size_of, terms))
        self.parts = sum(map(_parts_of, terms)) + len(named)
        self.depth = max(map(_depth_of, terms), default=0)
        self.plan = None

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


def as_sum(dice: Dice) -> Sum:
    if isinstance(dice, Pool | Group):
        return Sum((dice,), (1,))
    assert isinstance(dice, Sum)
    return dice


def join_terms(pieces: Iterable[tuple[int, str]]) -> str:
    """Write (factor, text) pairs as a sum: `d20 - 2 * d4 + 1`."""
    written: list[str] = []
    for factor, text in pieces:
        signs = (" + ", " - ") if written else ("", "-")
        times = "" if abs(factor) == 1 else f"{abs(factor)} * "
        written.append(signs[factor < 0] + times + text)
    return "".join(written)
