"""Lists that depend on draws, and the built-ins on them, as sums and terms over each face."""

import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from rulewright.probability.pools.terms import (
    Case,
    Linear,
    Symbol,
    Table,
    Term,
    Terms,
    Unfollowed,
    Unknown,
    bound_of,
    is_known,
    key_of,
    tabled,
    total,
)
from rulewright.values.state import Value

_LONGEST_ROW = 2_000


@dataclass(eq=False)
class Row(Symbol):
    """A list or a record, item by item. An item is there if its test holds."""

    items: tuple[Value, ...]
    tests: tuple[Value, ...]

    @property
    def is_full(self) -> bool:
        return all(test is True for test in self.tests)


@dataclass(eq=False)
class Bag(Symbol):
    """A list, as how many of each value it holds."""

    counts: dict[Value, Value]
    size: Value
    #: Whether it runs from the highest down, from the lowest up, or in some other order.
    descending: bool | None
    #: What settles that other order.
    basis: tuple[Value, ...] = ()
    #: Equal items stand together, in the order of `counts`, so that is all there is to know.
    in_runs: bool = False


@dataclass(eq=False)
class Partly(Symbol):
    """A list that joins items that are followed to others that are not, such as a later roll's."""

    followed: Value
    others: Unknown


class Ranked(NamedTuple):
    """A place in a bag, counted from 1 at one end."""

    bag: Bag
    place: int
    from_top: bool


# These stand as the functions of terms that `schedule` spells out once it knows which way it goes.
def rank(at: Ranked) -> Value:
    """The value at a place."""


def kept(at: Ranked, face: Value) -> Value:
    """How many of the items up to a place show a face."""


def sets(bag: Bag) -> Value:
    """The sizes of its groups of equal items."""


def duel(mine: Ranked, theirs: Ranked, sign: int) -> Value:
    """1 if the first value less the second has this sign, else 0."""


def row_of(items: Sequence[Value], tests: Sequence[Value] | None = None) -> Value:
    pairs = zip(items, [True] * len(items) if tests is None else tests, strict=True)
    there = [(item, test) for item, test in pairs if test is not False]
    row = Row(tuple(item for item, _ in there), tuple(test for _, test in there))
    return row.items if is_known(*row.items, *row.tests) else row


def as_row(values: Value) -> Row:
    if isinstance(values, tuple | range) and not values[100_000:]:
        return Row(tuple(values), (True,) * len(values))
    if not isinstance(values, Row):
        raise Unfollowed
    return values


def _full(values: Value) -> tuple[Value, ...]:
    if not (row := as_row(values)).is_full:
        raise Unfollowed
    return row.items


def _number(value: Value) -> int:
    if type(value) is not int:
        raise Unfollowed
    return value


class Lists:
    """Each method named after an operation stands for it."""

    def __init__(self, terms: Terms, may_fail: Callable[[Value], None]) -> None:
        self._terms = terms
        #: Told what decides whether an operation fails, and with which message.
        self._may_fail = may_fail
        self._bags: dict[Row, Bag] = {}
        self._duels: dict[tuple[Ranked, Ranked], tuple[Term, ...]] = {}

    def bag(self, values: Value) -> Bag:
        if isinstance(values, Bag):
            return values
        if (row := as_row(values)) not in self._bags:
            terms, found = self._terms, dict[Value, list[Value]]()
            for item, test in zip(map(tabled, row.items), row.tests, strict=True):
                if isinstance(item, Table) and test is True:
                    for case, value in zip(item.cases, item.values, strict=True):
                        found.setdefault(value, []).append(case)
                elif isinstance(item, Table):
                    for value in dict.fromkeys(item.values):
                        shows = terms.apply(operator.eq, item, value)
                        found.setdefault(value, []).append(terms.all_of(test, shows))
                elif is_known(item):
                    found.setdefault(item, []).append(test)
                else:
                    raise Unfollowed
            counts = {value: total(cases) for value, cases in found.items()}
            self._bags[row] = Bag(counts, total(row.tests), None, (row,))
        return self._bags[row]

    def _made(self, counts: dict[Value, Value], like: Bag, *others: Value) -> Bag:
        """Some of a bag's items, in its order."""
        counts = {face: count for face, count in counts.items() if count != 0}
        return Bag(counts, total(counts.values()), like.descending, (like, *others))

    def _least(self, count: Value, most: Value) -> Value:
        return total([self._terms.apply(min, count, most, bound=bound_of(count))])

    def mapped(self, bag: Bag, items: Sequence[Value], tests: Sequence[Value]) -> Bag:
        """Given an item and a test for each of the bag's faces."""
        if not is_known(*items):
            raise Unfollowed
        found: dict[Value, list[Value]] = {}
        for count, item, test in zip(bag.counts.values(), items, tests, strict=True):
            if test is not False:
                found.setdefault(item, []).append(self._terms.chosen(test, count, 0))
        made = self._made({item: total(counts) for item, counts in found.items()}, bag, *tests)
        if list(map(key_of, items)) != list(map(key_of, bag.counts)):
            made.descending = None
        runs = groupby(item for item, test in zip(items, tests, strict=True) if test is not False)
        made.in_runs = bag.in_runs and len(list(runs)) == len(found)
        if all(test is True for test in tests):
            made.size = bag.size
        return made

    def spelt_out(self, bag: Bag) -> Row:
        """A sorted bag as a row: each face as often as it may be there."""
        bounds = [bound_of(count) for count in bag.counts.values()]
        if bag.descending is None or None in bounds or sum(filter(None, bounds)) > _LONGEST_ROW:
            raise Unfollowed
        most = bound_of(bag.size) or 0
        faces = sorted(zip(bag.counts, bounds, strict=True), reverse=bag.descending)
        places = [(face, n) for face, bound in faces for n in range(min(most, bound or 0))]
        tests = [self._terms.apply(operator.gt, bag.counts[face], n, bound=1) for face, n in places]
        return as_row(row_of([face for face, _ in places], tests))

    def count(self, values: Value) -> Value:
        return values.size if isinstance(values, Bag) else total(as_row(values).tests)

    def count_compared(self, values: Value, _: int, compare: Value, other: Value) -> Value:
        terms = self._terms
        if not is_single(other):
            raise Unfollowed
        if isinstance(values, Row) and is_known(other):
            # A row's bag is made once, however often it is counted.
            with suppress(Unfollowed):
                values = self.bag(values)
        if isinstance(values, Bag):
            tests = [self.compared(compare, face, other) for face in values.counts]
            return total(map(terms.chosen, tests, values.counts.values(), [0] * len(tests)))
        row = as_row(values)
        if not all(map(is_single, row.items)):
            raise Unfollowed
        tests = [terms.apply(compare, item, other, bound=1) for item in row.items]
        return total(map(terms.all_of, row.tests, tests))

    def contains(self, item: Value, values: Value) -> Value:
        if is_known(item) and isinstance(values, Bag):
            held = values.counts.get(item, 0)
        else:
            held = self.count_compared(values, 0, operator.eq, item)
        return self._terms.truth(held)

    def sum(self, values: Value) -> Value:
        if isinstance(values, Bag):
            return total(values.counts.values(), list(map(_number, values.counts)))
        row = as_row(values)
        if not all(map(is_single, row.items)):
            raise Unfollowed
        return total(map(self._terms.chosen, row.tests, row.items, [0] * len(row.items)))

    def any(self, values: Value) -> Value:
        return self.contains(True, values)

    def every(self, values: Value) -> Value:
        return self._terms.negated(self.contains(False, values))

    def _at(self, bag: Bag, place: int, from_top: bool) -> Value:
        if not bag.counts or place < 1:
            raise Unfollowed
        bound = max(abs(_number(face)) for face in bag.counts)
        self._may_fail(self._least(bag.size, place))
        return self._terms.term(rank, Ranked(bag, place, from_top), bound=bound)

    def _extreme(self, values: Value, function: Value) -> Value:
        try:
            return self._at(self.bag(values), 1, function is max)
        except Unfollowed:
            row = as_row(values)
            if not row.items or not all(map(is_single, row.items)):
                raise
        if row.is_full:
            return self._terms.gathered(function, row.items)
        if None in (bounds := list(map(bound_of, row.items))):
            raise Unfollowed
        worst = max(filter(None, bounds), default=0) * (-1 if function is max else 1)
        self._may_fail(self._least(self.count(row), 1))
        there = map(self._terms.chosen, row.tests, row.items, [worst] * len(row.items))
        return self._terms.gathered(function, list(there))

    def max_of(self, values: Value) -> Value:
        return self._extreme(values, max)

    def min_of(self, values: Value) -> Value:
        return self._extreme(values, min)

    def item(self, values: Value, place: Value) -> Value:
        place = _number(place)
        if isinstance(values, Bag) and values.descending is not None:
            return self._at(values, abs(place), values.descending == (place > 0))
        if not 0 < abs(place) <= len(items := _full(values)):
            raise Unfollowed
        return items[place - (place > 0)]

    def first(self, values: Value) -> Value:
        return self.item(values, 1)

    def last(self, values: Value) -> Value:
        return self.item(values, -1)

    def part(self, values: Value, place: Value) -> Value:
        return _full(values)[_number(place)]

    def _end(self, values: Value, most: Value, from_top: bool) -> Bag:
        bag, most = self.bag(values), max(0, _number(most))
        at = Ranked(bag, most, from_top)
        counts = {
            _number(face): total([self._terms.term(kept, at, face, bound=most)])
            for face in bag.counts
        }
        return Bag(counts, self._least(bag.size, most), from_top)

    def highest(self, values: Value, most: Value) -> Value:
        return self._end(values, most, True)

    def lowest(self, values: Value, most: Value) -> Value:
        return self._end(values, most, False)

    def take(self, values: Value, most: Value) -> Value:
        if isinstance(values, Bag) and values.descending is not None:
            return self._end(values, most, values.descending)
        return row_of(_full(values)[: max(0, _number(most))])

    def reversed(self, values: Value) -> Value:
        if not isinstance(values, Bag):
            return row_of(as_row(values).items[::-1], as_row(values).tests[::-1])
        order = None if values.descending is None else not values.descending
        return Bag(values.counts, values.size, order, (values,))

    def sorted(self, pairs: Bag, descending: bool) -> Value:
        """Given each item with its key before it."""
        counts = {_number(face): n for (_, face), n in pairs.counts.items()}
        keys = [_number(key) for key, _ in sorted(pairs.counts, key=operator.itemgetter(1))]
        rises = {later > earlier for earlier, later in pairwise(keys)}
        if len(rises) > 1 or len(set(keys)) < len(keys):
            raise Unfollowed
        return Bag(counts, pairs.size, descending != (False in rises))

    def unique(self, values: Value) -> Value:
        bag = self.bag(values)
        return self._made({face: self._least(n, 1) for face, n in bag.counts.items()}, bag)

    def sets(self, values: Value) -> Value:
        return self._terms.term(sets, self.bag(values))

    def joined(self, left: Value, right: Value) -> Value:
        if not isinstance(left, Bag) and not isinstance(right, Bag):
            left, right = as_row(left), as_row(right)
            return row_of(left.items + right.items, left.tests + right.tests)
        left, right = self.bag(left), self.bag(right)
        faces = left.counts | right.counts
        counts = {f: total((left.counts.get(f, 0), right.counts.get(f, 0))) for f in faces}
        return Bag(counts, total((left.size, right.size)), None, (left, right))

    def without(self, values: Value, unwanted: Value) -> Value:
        bag, other, counts = self.bag(values), self.bag(unwanted), {}
        for face, count in bag.counts.items():
            if face in other.counts:
                more = total((count, other.counts[face]), (1, -1))
                count = total([self._terms.apply(max, more, 0, bound=bound_of(count))])
            counts[face] = count
        made = self._made(counts, bag, other)
        made.in_runs = bag.in_runs
        return made

    def flattened(self, values: Value) -> Value:
        if not isinstance(values, Bag):
            raise Unfollowed
        found: dict[Value, list[Value]] = {}
        for items, count in values.counts.items():
            for item in items:
                found.setdefault(item, []).append(count)
        counts = {item: total(each) for item, each in found.items()}
        return Bag(counts, total(counts.values()), None, (values,))

    def compared(self, compare: Callable[..., Value], left: Value, right: Value) -> Value:
        """A die that is compared with the highest, say, needs only a count of the dice past it."""
        terms = self._terms
        if not (type(left) is int and type(right) is Term and right.function is rank):
            return terms.apply(compare, left, right, bound=1)
        bag, place, from_top = right.arguments[0]
        step, counts = 1 if from_top else -1, bag.counts.items()
        past = total(n for face, n in counts if (face - left) * step > 0)
        reached = total((past, bag.counts.get(left, 0)))
        beyond, at = (terms.apply(operator.ge, n, place, bound=1) for n in (past, reached))
        nearer = terms.chosen(at, compare(0, 0), compare(0, -step))
        return terms.chosen(beyond, compare(0, step), nearer)

    def sign(self, left: Value, right: Value) -> Table | None:
        """The sign of their difference, if they are the same place in two bags."""
        if not all(type(side) is Term and side.function is rank for side in (left, right)):
            return None
        pair = mine, theirs = left.arguments[0], right.arguments[0]
        if mine[1:] != theirs[1:]:
            return None
        if pair not in self._duels:
            cases = [Case(duel, (mine, theirs, sign), 1) for sign in (-1, 0, 1)]
            self._duels[pair] = tuple(cases)
            for case in cases:
                case.among = self._duels[pair]
        return Table(self._duels[pair], (-1, 0, 1))


def is_single(value: Value) -> bool:
    """Whether it may be an argument of a term."""
    return isinstance(value, Term | Table | Linear) or is_known(value)


#: The operations that `Lists` has a method for.
FOLLOWED = frozenset(
    [
        "count",
        "count_compared",
        "contains",
        "sum",
        "any",
        "every",
        "max_of",
        "min_of",
        "item",
        "first",
        "last",
        "part",
        "highest",
        "lowest",
        "take",
        "reversed",
        "unique",
        "sets",
        "joined",
        "without",
        "flattened",
    ]
)
