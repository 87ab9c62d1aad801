"""What each operation of the checked tree gives, in the plainest Python."""

import math
import operator
import unicodedata
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from reference import dice as inside
from rulewright import Limits, rolling

LIMITS = Limits()


class Refusal(Exception):
    """The rules forbid it."""


class Failure(Exception):
    """A mistake in the rules, such as dividing by zero."""


class Boxes(NamedTuple):
    free: tuple
    ticked: tuple


def fail(*reasons):
    raise Failure(*reasons)


def need(holds):
    if not holds:
        raise Refusal


def ordered(values):
    return tuple(sorted(values))


def plain(value):
    """What equality looks at: a roll's total, wherever it stands."""
    if isinstance(value, rolling.Roll):
        return value.total
    return tuple(map(plain, value)) if isinstance(value, tuple) else value


def position(values, value):
    return plain(values).index(plain(value)) + 1 if plain(value) in plain(values) else None


def as_held(wanted, held):
    """The held items that equal the wanted ones. The very same roll goes first."""
    left, found = list(held), dict(enumerate(wanted))
    inexact = []
    for place, value in enumerate(wanted):
        if value in left:
            left.remove(value)
        else:
            inexact.append(place)
    for place in inexact:
        if at := position(tuple(left), wanted[place]):
            found[place] = left.pop(at - 1)
    return tuple(found.values())


def without(values, unwanted):
    left = list(values)
    for value in as_held(unwanted, values):
        if value in left:
            left.remove(value)
    return tuple(left)


def removed(values, value, of=None):
    need(position(values, value))
    return without(values, [value])


def place_of_item(values, value, looped, turn):
    places = [n + 1 for n in range(len(values)) if position([values[n]], value)]
    for later in looped[turn:]:
        places = places[:-1] if position([later], value) else places
    if not places:
        fail("no longer there")
    return places[-1 if turn else 0]


def item(values, place):
    if not 1 <= abs(place) <= len(values):
        fail("no such item")
    return values[place - 1 if place > 0 else place]


def take(values, count):
    return tuple(values[: max(0, count)])


def clamp(value, low, high):
    return max(low, min(value, high))


def shift(steps, value, by):
    return steps[clamp(steps.index(value) + by, 0, len(steps) - 1)]


def rounded(number):
    return math.floor(number + Fraction(1, 2)) if number >= 0 else -rounded(-number)


def add_dice(left, right):
    return rolling.add(left, right, LIMITS)


def by_key(pairs, descending):
    return tuple(value for _, value in sorted(pairs, key=lambda p: p[0], reverse=descending))


OPERATIONS = {
    **dict.fromkeys(["+", "exact+", "joined"], operator.add),
    **dict.fromkeys(["-", "exact-"], operator.sub),
    **dict.fromkeys(["*", "exact*"], operator.mul),
    **dict.fromkeys(["list", "tuple"], lambda *items: items),
    "/": lambda a, b: Fraction(a) / b if b else fail("zero"),
    "mod": lambda a, b: a % b if b else fail("zero"),
    "==": lambda a, b: plain(a) == plain(b),
    "!=": lambda a, b: plain(a) != plain(b),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "not": operator.not_,
    "negate": operator.neg,
    "min": min,
    "max": max,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "round": rounded,
    "clamp": clamp,
    "about": lambda value, target, precision: abs(value - target) <= Fraction(precision) / 2,
    "is_none": lambda value: value is None,
    "shift": shift,
    "part": operator.getitem,
    "at": operator.getitem,
    "lookup": operator.getitem,
    "text": lambda *parts: unicodedata.normalize("NFC", "".join(parts)),
    "fail": fail,
    # Lists
    "range": lambda low, high: tuple(range(low, high + 1)),
    "count": len,
    "sum": sum,
    "any": any,
    "every": all,
    "item": item,
    "first": lambda values: item(values, 1),
    "last": lambda values: item(values, -1),
    "min_of": lambda values: item(sorted(values), 1),
    "max_of": lambda values: item(sorted(values), -1),
    "take": take,
    "lowest": lambda values, count: take(sorted(values), count),
    "highest": lambda values, count: take(sorted(values)[::-1], count),
    "reversed": lambda values: values[::-1],
    "unique": lambda values: tuple(v for n, v in enumerate(values, 1) if position(values, v) == n),
    "sets": lambda values: ordered(Counter(plain(values)).values())[::-1],
    "contains": lambda value, values: plain(value) in plain(values),
    "position": position,
    "flattened": lambda lists: sum(lists, ()),
    "without": without,
    "removed": removed,
    "place_of_item": place_of_item,
    "by_key": by_key,
    # Boxes
    "free": lambda row: row.free,
    "ticked": lambda row: row.ticked,
    "boxes": lambda row: ordered(row.free + row.ticked),
    "untick": lambda row, box: Boxes(ordered((*row.free, box)), removed(row.ticked, box)),
    "untick_all": lambda row: Boxes(ordered(row.free + row.ticked), ()),
    # Dice and rolls
    **inside.OPERATIONS,
    "pool": lambda count, faces: rolling.pool(count, faces, LIMITS),
    "group_dice": lambda members: rolling.group(members, LIMITS),
    "modify_dice": lambda *arguments: rolling.modified(*arguments, LIMITS),
    "add_dice": add_dice,
    "with_bonus": lambda dice, bonus: add_dice(dice, rolling.constant(bonus)),
    "sum_dice": lambda terms: reduce(add_dice, terms) if terms else rolling.constant(0),
    "scale_dice": rolling.scale,
    "flat_dice": rolling.constant,
    "negate_dice": rolling.negate,
    "dice_only": rolling.dice_only,
    "min_roll": rolling.min_roll,
    "max_roll": rolling.max_roll,
    **{part: operator.attrgetter(part) for part in ("total", "natural", "dice", "all_dice")},
    "flat_roll": lambda total: rolling.Roll(total, (), (), 0),
    "with_total": lambda roll, total: replace(roll, total=total),
}
