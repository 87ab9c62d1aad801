"""Fast throwing: a recipe becomes a closure that draws its faces and returns the total.

A sampler draws exactly the bits that `account` would, in the same order, and appends each face to
the list that it is given. The account of a throw is rebuilt from those faces if anyone asks for it.
Every draw rejects bit patterns past the last face, so each face is exactly as likely as the next.
"""

from collections.abc import Callable
from typing import assert_never

from rulewright.rolling.breakdown import throw_terms, total_of
from rulewright.rolling.modifiers import COMPARING, REPEATING, REROLLING, SELECTING, Modifier
from rulewright.rolling.recipes import Dice, Group, Pool, Sampler, Sum, as_sum

Bits = Callable[[int], int]
#: Takes the values of the kept dice and a sampler's arguments; gives the values after one modifier.
_Step = Callable[[list[int], Bits, list[int], int], list[int]]


class OutOfDraws(Exception):
    """A sampler was still rerolling or exploding when it passed its allowance of draws."""


def below(bits: Bits, n: int) -> int:
    width = (n - 1).bit_length()
    while (index := bits(width)) >= n:
        pass
    return index


def sampler_for(dice: Dice) -> Sampler:
    if dice.sampler is None:
        whole = as_sum(dice)
        if whole.factors == (1,):
            dice.sampler = _term_sampler(whole.terms[0], whole.bonus)
        else:
            dice.sampler = _sum_sampler(whole)
    return dice.sampler


def _sum_sampler(whole: Sum) -> Sampler:
    terms = tuple(zip(whole.factors, map(sampler_for, whole.terms), strict=True))
    bonus = whole.bonus

    def sampler(bits: Bits, faces: list[int], allowed: int) -> int:
        total = bonus
        for factor, term in terms:
            total += factor * term(bits, faces, allowed)
        return total

    return sampler


def _term_sampler(term: Pool | Group, bonus: int) -> Sampler:
    kinds = [modifier.kind for modifier in term.modifiers]
    if isinstance(term, Pool):
        if not kinds:
            return _plain_sampler(term, bonus)
        if kinds == ["explode"] and term.steps[0].comparison != "<>":
            return _exploding_sampler(term, bonus)
        if COMPARING.intersection(kinds):
            return _accounting_sampler(term, bonus)
        # Fast selection sorts the dice, but a die's place decides which faces compound into it.
        if any(k == "compound" and SELECTING.intersection(kinds[:i]) for i, k in enumerate(kinds)):
            return _accounting_sampler(term, bonus)
    return _stepwise_sampler(term, bonus)


def _shape(pool: Pool) -> tuple[tuple[int, ...] | range, int, int]:
    """The faces in the form that indexes fastest, how many there are, and the bits to draw."""
    sides = len(pool.faces)
    return tuple(pool.faces) if sides <= 256 else pool.faces, sides, (sides - 1).bit_length()


def _plain_sampler(pool: Pool, bonus: int) -> Sampler:
    table, sides, width = _shape(pool)
    each_die = range(pool.count)

    def one(bits: Bits, faces: list[int], allowed: int) -> int:
        while (index := bits(width)) >= sides:
            pass
        faces.append(face := table[index])
        return face + bonus

    def several(bits: Bits, faces: list[int], allowed: int) -> int:
        total = bonus
        for _ in each_die:
            while (index := bits(width)) >= sides:
                pass
            faces.append(face := table[index])
            total += face
        return total

    return one if pool.count == 1 else several


def _exploding_sampler(pool: Pool, bonus: int) -> Sampler:
    table, sides, width = _shape(pool)
    count = pool.count
    _, comparison, amount = pool.steps[0]
    low = pool.lowest if comparison == "<=" else amount
    high = pool.highest if comparison == ">=" else amount

    def sampler(bits: Bits, faces: list[int], allowed: int) -> int:
        total, left = bonus, count
        while left:
            while (index := bits(width)) >= sides:
                pass
            faces.append(face := table[index])
            total += face
            if not low <= face <= high:
                left -= 1
            elif len(faces) > allowed:
                raise OutOfDraws
        return total

    return sampler


def _accounting_sampler(pool: Pool, bonus: int) -> Sampler:
    draw = _drawer(pool)

    def sampler(bits: Bits, faces: list[int], allowed: int) -> int:
        return bonus + total_of(throw_terms(pool, lambda _: draw(1, bits, faces, allowed)[0]))

    return sampler


def _stepwise_sampler(term: Pool | Group, bonus: int) -> Sampler:
    first = _first_step(term)
    steps = tuple(_step(term, modifier) for modifier in term.steps)
    tests = tuple(modifier.matches for modifier in term.counting)

    def sampler(bits: Bits, faces: list[int], allowed: int) -> int:
        values = first(bits, faces, allowed)
        for step in steps:
            values = step(values, bits, faces, allowed)
        if not tests:
            return sum(values, bonus)
        successes = sum(map(tests[0], values), bonus)
        return successes - sum(map(tests[1], values)) if len(tests) > 1 else successes

    return sampler


def _first_step(term: Pool | Group) -> Callable[[Bits, list[int], int], list[int]]:
    if isinstance(term, Group):
        members = tuple(map(sampler_for, term.members))
        return lambda bits, faces, allowed: [member(bits, faces, allowed) for member in members]
    draw, count = _drawer(term), term.count
    return lambda bits, faces, allowed: draw(count, bits, faces, allowed)


def _drawer(pool: Pool) -> Callable[[int, Bits, list[int], int], list[int]]:
    table, sides, width = _shape(pool)

    def draw(count: int, bits: Bits, faces: list[int], allowed: int) -> list[int]:
        if len(faces) + count > allowed:
            raise OutOfDraws
        values = []
        for _ in range(count):
            while (index := bits(width)) >= sides:
                pass
            values.append(table[index])
        faces += values
        return values

    return draw


def _step(term: Pool | Group, modifier: Modifier) -> _Step:
    kind, _, amount = modifier
    match kind:
        case "minimum" | "maximum":
            return lambda values, *_: list(map(modifier.clamp, values))
        case "keep_highest" | "keep_lowest":
            return lambda values, *_: sorted(values, reverse=kind == "keep_highest")[:amount]
        case "drop_highest" | "drop_lowest":
            return lambda values, *_: sorted(values, reverse=kind == "drop_highest")[amount:]
        case "reroll" | "reroll_once" | "compound" | "explode" | "explode_once" | "penetrate":
            assert isinstance(term, Pool)
            return _drawing_step(term, modifier)
        case "reroll_lowest" | "reroll_highest" | "unique" | "unique_once":
            raise AssertionError("these need the places of the dice")
        case "count_successes" | "count_even" | "count_odd" | "deduct_failures":
            raise AssertionError("counting is not a step")
        case _:
            assert_never(kind)


def _drawing_step(pool: Pool, modifier: Modifier) -> _Step:
    draw, matches, kind = _drawer(pool), modifier.matches, modifier.kind
    repeats, replaces = kind in REPEATING, kind in REROLLING

    def in_place(values: list[int], bits: Bits, faces: list[int], allowed: int) -> list[int]:
        wave = [place for place, value in enumerate(values) if matches(value)]
        while wave:
            again = []
            for place, face in zip(wave, draw(len(wave), bits, faces, allowed), strict=True):
                values[place] = face if replaces else values[place] + face
                if repeats and matches(face):
                    again.append(place)
            wave = again
        return values

    def adding(values: list[int], bits: Bits, faces: list[int], allowed: int) -> list[int]:
        wave = values
        while count := sum(map(matches, wave)):
            wave = draw(count, bits, faces, allowed)
            values += [face - 1 for face in wave] if kind == "penetrate" else wave
            if not repeats:
                break
        return values

    return in_place if replaces or kind == "compound" else adding
