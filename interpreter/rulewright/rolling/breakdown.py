"""Throwing dice one at a time and writing down what became of each.

This is the definition of what a recipe means: `samplers` and the exact odds are tested against it.
Dice are drawn term by term: the first pool, then each modifier's extra dice in waves, in pool
order. A reroll takes the place of the die that it replaces, and an explosion adds a die at the
end. Of two equal dice, the earlier ranks higher. `u` has no waves: it settles each die in turn.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Literal, assert_never

from rulewright.languages import AS_WRITTEN, Language
from rulewright.rolling.modifiers import (
    CLAMPING,
    REPEATING,
    REROLLING,
    SELECTING,
    Modifier,
    dropping,
    kept_ranks,
    score,
)
from rulewright.rolling.recipes import Dice, Group, Pool, as_sum, join_terms
from rulewright.rolling.roll import Roll

#: Gives the next face of one of a pool's dice.
Draw = Callable[[Pool], int]


class _Entry:
    """Something that modifiers act on: a die, or a member of a group."""

    __slots__ = ("status", "value")

    def __init__(self, value: int) -> None:
        self.value = value
        self.status: Literal["kept", "dropped", "rerolled"] = "kept"


class Die(_Entry):
    """One die as thrown. `added` holds the faces that compounded into it."""

    __slots__ = ("added", "exploded", "face", "is_repeat", "sides")

    def __init__(self, sides: int, face: int) -> None:
        super().__init__(face)
        self.sides = sides
        self.face = face
        self.exploded = False
        #: Thrown again by `u`, so that it never was one of the roll's dice.
        self.is_repeat = False
        self.added: list[int] = []

    def to_json(self) -> dict[str, object]:
        return {
            "sides": self.sides,
            "face": self.face,
            "added": list(self.added),
            "value": self.value,
            "status": self.status,
            "exploded": self.exploded,
        }

    def explain(self, digits: int = 1) -> str:
        text = "!+".join(f"{face:0{digits}}" for face in (self.face, *self.added))
        if self.exploded and not self.added:
            text += "!"
        if self.value != self.face + sum(self.added):
            text += f"->{self.value}"
        return {"kept": text, "dropped": f"({text})", "rerolled": f"({text}r)"}[self.status]


class Member(_Entry):
    """One roll in a group. Its `value` differs from its `total` after `min` or `max`."""

    __slots__ = ("terms", "total")

    def __init__(self, terms: tuple["Term", ...]) -> None:
        self.terms = terms
        self.total = total_of(terms)
        super().__init__(self.total)

    def to_json(self) -> dict[str, object]:
        return {
            "total": self.total,
            "value": self.value,
            "status": self.status,
            "terms": [term.to_json() for term in self.terms],
        }

    def explain(self, language: Language = AS_WRITTEN, *, plainly: bool = False) -> str:
        text = explain_terms(self.terms, language, plainly=plainly, is_member=True)
        if self.value != self.total:
            text += f" -> {self.value}"
        return text if self.status == "kept" else f"({text})"


@dataclass(slots=True)
class Term:
    """A pool with its `dice`, a group with its `members`, or a flat bonus with neither.

    It adds `factor * total` to the roll.
    """

    recipe: Pool | Group | None
    label: str | None
    factor: int
    total: int
    dice: tuple[Die, ...] = ()
    members: tuple[Member, ...] = ()

    @property
    def notation(self) -> str:
        return str(self.total) if self.recipe is None else self.recipe.notation

    @property
    def natural(self) -> int:
        if isinstance(self.recipe, Group) and self.recipe.only_selects:
            kept = (member for member in self.members if member.status == "kept")
            return sum(term.factor * term.natural for member in kept for term in member.terms)
        return 0 if self.recipe is None else self.total

    def to_json(self) -> dict[str, object]:
        return {
            "notation": self.notation,
            "label": self.label,
            "factor": self.factor,
            "total": self.total,
            "dice": [die.to_json() for die in self.dice],
            "members": [member.to_json() for member in self.members],
        }

    def explain(
        self, language: Language = AS_WRITTEN, *, plainly: bool = False, is_member: bool = False
    ) -> str:
        """`plainly` lets the round brackets alone say what was dropped."""
        recipe = self.recipe
        if recipe and plainly:
            others = tuple(m for m in recipe.modifiers if m.kind not in SELECTING)
            recipe = replace(recipe, modifiers=others)
        if isinstance(recipe, Group):
            text = ", ".join(member.explain(language, plainly=plainly) for member in self.members)
            # Braces stay where something applies to the group as a whole.
            if not plainly or recipe.suffix or self.factor != 1 or is_member:
                text = f"{{{text}}}{recipe.suffix}"
        elif recipe is None:
            text = self.notation
        else:
            shown = (die.explain(2 if recipe.is_tens else 1) for die in self.dice)
            text = f"{recipe.notation} [{', '.join(shown)}]"
        return text if self.label is None else f"{text} {language.text(self.label)}"


def throw_terms(dice: Dice, draw: Draw) -> tuple[Term, ...]:
    whole = as_sum(dice)
    terms = []
    for factor, recipe in zip(whole.factors, whole.terms, strict=True):
        thrown: tuple[Die, ...] = ()
        members: tuple[Member, ...] = ()
        if isinstance(recipe, Pool):
            thrown = _throw_pool(recipe, draw)
        else:
            members = tuple([Member(throw_terms(member, draw)) for member in recipe.members])
            for modifier in recipe.steps:
                (_clamp if modifier.kind in CLAMPING else _select)(members, modifier)
        kept = (entry for entry in thrown or members if entry.status == "kept")
        total = sum(score(recipe.counting, entry.value) for entry in kept)
        if recipe.order:
            by_value, down = attrgetter("value"), recipe.order == "sort_descending"
            thrown = tuple(sorted(thrown, key=by_value, reverse=down))
            members = tuple(sorted(members, key=by_value, reverse=down))
        terms.append(Term(recipe, recipe.label, factor, total, thrown, members))
    terms += (Term(None, label, -1 if n < 0 else 1, abs(n)) for n, label in whole.flats)
    return tuple(terms)


def total_of(terms: Sequence[Term]) -> int:
    return sum(term.factor * term.total for term in terms)


def roll_of(terms: Sequence[Term]) -> Roll:
    entries = [entry for term in terms for entry in term.dice or term.members]
    entries = [entry for entry in entries if not (isinstance(entry, Die) and entry.is_repeat)]
    entries.sort(key=lambda entry: -entry.value)
    return Roll(
        total_of(terms),
        tuple(entry.value for entry in entries if entry.status == "kept"),
        tuple(entry.value for entry in entries),
        sum(term.factor * term.natural for term in terms),
    )


def explain_terms(
    terms: Sequence[Term],
    language: Language = AS_WRITTEN,
    *,
    plainly: bool = False,
    is_member: bool = False,
) -> str:
    return join_terms(
        (term.factor, term.explain(language, plainly=plainly, is_member=is_member))
        for term in terms
    )


def _throw_pool(pool: Pool, draw: Draw) -> tuple[Die, ...]:
    def new_die() -> Die:
        return Die(len(pool.faces), draw(pool))

    # Each place holds a die, after those that it replaced.
    places = [[new_die()] for _ in range(pool.count)]
    for modifier in pool.modifiers:
        match modifier.kind:
            case "keep_highest" | "keep_lowest" | "drop_highest" | "drop_lowest":
                _select([place[-1] for place in places], modifier)
            case "minimum" | "maximum":
                _clamp([place[-1] for place in places], modifier)
            case "reroll" | "reroll_once" | "compound" | "explode" | "explode_once" | "penetrate":
                _draw_more(places, modifier, new_die)
            case "reroll_lowest" | "reroll_highest":
                _reroll_by_rank(places, modifier, new_die)
            case "unique" | "unique_once":
                _reroll_repeats(places, modifier, new_die)
            case "count_successes" | "count_even" | "count_odd" | "deduct_failures":
                pass  # These change no die, only its score.
            case _:
                assert_never(modifier.kind)
    return tuple(die for place in places for die in place)


def _draw_more(places: list[list[Die]], modifier: Modifier, new_die: Callable[[], Die]) -> None:
    kind = modifier.kind
    wave = [p for p in places if p[-1].status == "kept" and modifier.matches(p[-1].value)]
    while wave:
        again = []
        for place in wave:
            die, new = place[-1], new_die()
            if kind in REROLLING:
                die.status = "rerolled"
                place.append(new)
            elif kind == "compound":
                die.exploded = True
                die.added.append(new.face)
                die.value += new.face
            else:
                die.exploded = True
                new.value -= kind == "penetrate"
                place = [new]
                places.append(place)
            if kind in REPEATING and modifier.matches(new.face):
                again.append(place)
        wave = again


def _reroll_by_rank(
    places: list[list[Die]], modifier: Modifier, new_die: Callable[[], Die]
) -> None:
    kept = [place for place in places if place[-1].status == "kept"]
    _select([place[-1] for place in kept], dropping(modifier))
    for place in kept:
        if place[-1].status == "dropped":
            place[-1].status = "rerolled"
            place.append(new_die())


def _reroll_repeats(
    places: list[list[Die]], modifier: Modifier, new_die: Callable[[], Die]
) -> None:
    seen: set[int] = set()
    for place in places:
        while (die := place[-1]).value in seen and modifier.matches(die.value):
            die.status, die.is_repeat = "rerolled", True
            place.append(new_die())
            if modifier.kind == "unique_once":
                break
        seen.add(place[-1].value)


def _clamp(entries: Sequence[_Entry], modifier: Modifier) -> None:
    for entry in entries:
        if entry.status == "kept":
            entry.value = modifier.clamp(entry.value)


def _select(entries: Sequence[_Entry], modifier: Modifier) -> None:
    kept = [entry for entry in entries if entry.status == "kept"]
    kept.sort(key=lambda entry: -entry.value)
    start, stop = kept_ranks((modifier,), len(kept))
    for entry in kept[:start] + kept[stop:]:
        entry.status = "dropped"
