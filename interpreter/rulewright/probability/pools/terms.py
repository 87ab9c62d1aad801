"""Numbers, and other single values, that depend on draws. A known value stands as itself."""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

from rulewright.errors import RulewrightError
from rulewright.values.state import Value

Function = Callable[..., Value]
#: Terms are worked out on every path, so also on values that the rule would have turned away.
MISHAPS = (RulewrightError, TypeError, ValueError, ArithmeticError, LookupError, AttributeError)


class Unfollowed(Exception):
    """There is no rule for this use of a symbol, so the whole of it is observed."""


class Failed(NamedTuple):
    """The value of a term that has none."""

    reason: str


def attempt(function: Function, *arguments: Value) -> Value:
    try:
        return function(*arguments)
    except MISHAPS as error:
        return Failed(error.message if isinstance(error, RulewrightError) else "")


def failure(value: Value) -> Failed | None:
    return value if type(value) is Failed else None


def choose(condition: Value, then: Value, otherwise: Value) -> Value:
    return then if condition else otherwise


def both(left: Value, right: Value) -> bool:
    return bool(left and right)


def either(left: Value, right: Value) -> bool:
    return bool(left or right)


#: Their arguments may be taken in any order.
GATHERING: tuple[Function, ...] = (max, min, both, either)


class Symbol:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Unknown(Symbol):
    """Not followed. All that it comes from has been observed, or is one of the hidden inputs."""

    hidden: frozenset[Hashable] = frozenset()


@dataclass(eq=False, slots=True)
class Term(Symbol):
    """A function of its arguments. With none, it is a leaf."""

    function: Function | None
    arguments: tuple[Value, ...]
    #: It is no further than this from 0.
    bound: int | None = None


@dataclass(eq=False, slots=True)
class Linear(Symbol):
    """A sum of terms, each times a whole number."""

    parts: dict[Term, int]
    constant: int


@dataclass(eq=False, slots=True)
class Table(Symbol):
    """One value for each case. Exactly one of the `cases` is 1, and the others are 0."""

    cases: tuple[Term, ...]
    values: tuple[Value, ...]


@dataclass(eq=False, slots=True)
class Case(Term):
    """One of the ways that a single draw, or a comparison, can go."""

    among: tuple[Term, ...] = field(default=())


def is_known(*values: Value) -> bool:
    return not any(map(isinstance, values, repeat(Symbol)))


def bound_of(value: Value) -> int | None:
    if isinstance(value, Term):
        return value.bound
    if isinstance(value, Linear):
        bounds = [None if t.bound is None else t.bound * abs(n) for t, n in value.parts.items()]
        return None if None in bounds else abs(value.constant) + sum(filter(None, bounds))
    values = value.values if isinstance(value, Table) else (value,)
    return max(map(abs, values)) if all(isinstance(v, int) for v in values) else None


def is_whole(value: Value) -> bool:
    """Whether it is plainly a whole number."""
    if isinstance(value, Table):
        return all(type(each) is int for each in value.values)
    return type(value) is int or isinstance(value, Linear)


def as_linear(value: Value) -> Linear:
    if isinstance(value, Linear):
        return value
    if isinstance(value, Table) and all(isinstance(each, int) for each in value.values):
        pairs = zip(value.cases, value.values, strict=True)
        return Linear({case: int(n) for case, n in pairs if n}, 0)
    if isinstance(value, Term):
        return Linear({value: 1}, 0)
    if not isinstance(value, int):
        raise Unfollowed
    return Linear({}, int(value))


def total(values: Iterable[Value], factors: Iterable[int] | None = None) -> Value:
    """The sum of whole numbers or truth values, perhaps each times a factor."""
    parts: dict[Term, int] = {}
    constant, scales = 0, iter(factors or ())
    for value in values:
        factor, linear = next(scales, 1), as_linear(value)
        constant += factor * linear.constant
        for term, n in linear.parts.items():
            parts[term] = parts.get(term, 0) + factor * n
    parts = {term: n for term, n in parts.items() if n}
    return Linear(parts, constant) if parts else constant


def tabled(value: Value) -> Value:
    """A sum that depends on one draw alone, as a table. Anything else is left as it is."""
    if isinstance(value, Linear) and isinstance(first := next(iter(value.parts)), Case):
        cases, parts = first.among, value.parts
        if len(parts) <= len(cases) and all(type(t) is Case and t.among is cases for t in parts):
            return Table(cases, tuple(value.constant + parts.get(case, 0) for case in cases))
    return value


def key_of(value: Value) -> Hashable:
    if isinstance(value, Linear):
        return frozenset(value.parts.items()), value.constant
    if isinstance(value, Table):
        return value.cases[0], value.values
    return value.__class__, value


class Terms:
    """Makes each term once, so that what is read twice is followed once."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Term] = {}

    def term(self, function: Function, *arguments: Value, bound: int | None = None) -> Term:
        key = (function, *map(key_of, arguments))
        if key not in self._made:
            self._made[key] = Term(function, arguments, bound)
        return self._made[key]

    def apply(self, function: Function, *arguments: Value, bound: int | None = None) -> Value:
        """Worked out now if it can be: once, or for each case of a single draw."""
        given = list(map(tabled, arguments))
        symbols = [value for value in given if isinstance(value, Symbol)]
        if not symbols:
            return attempt(function, *given)
        cases = symbols[0].cases if isinstance(symbols[0], Table) else ()
        if all(isinstance(value, Table) and value.cases is cases for value in symbols):
            columns = [v.values if isinstance(v, Table) else (v,) * len(cases) for v in given]
            values = tuple([attempt(function, *row) for row in zip(*columns, strict=True)])
            if Failed not in map(type, values):
                return values[0] if len(set(values)) == 1 else Table(cases, values)
        return self.term(function, *arguments, bound=bound)

    def gathered(self, function: Function, values: Sequence[Value]) -> Value:
        """One of `GATHERING`, of any number of values."""
        flat: list[Value] = []
        for value in values:
            is_same = type(value) is Term and value.function is function
            flat += value.arguments if is_same else [value]
        if len(flat) == 1:
            return flat[0]
        bounds = list(map(bound_of, flat))
        bound = None if None in bounds else max(filter(None, bounds), default=0)
        if len(flat) > 2 and function in (both, either):
            return self.term(function, *flat, bound=1)
        return self.apply(function, *flat, bound=bound)

    def truth(self, value: Value) -> Value:
        return self.apply(bool, value, bound=1)

    def negated(self, test: Value) -> Value:
        return self.apply(operator.not_, test, bound=1)

    def all_of(self, left: Value, right: Value) -> Value:
        """Of two truth values."""
        if is_known(left) or is_known(right):
            return (right if left else False) if is_known(left) else left if right else False
        return self.apply(both, left, right, bound=1)

    def any_of(self, left: Value, right: Value) -> Value:
        if is_known(left) or is_known(right):
            return (True if left else right) if is_known(left) else True if right else left
        return self.apply(either, left, right, bound=1)

    def chosen(self, test: Value, then: Value, otherwise: Value) -> Value:
        """What two sums have in common stays outside the choice, and so stays a sum."""
        if is_known(test) or then is otherwise:
            return then if is_known(test) and test else otherwise
        if is_whole(then) and is_whole(otherwise):
            mine, theirs = as_linear(then), as_linear(otherwise)
            shared = {term: n for term, n in mine.parts.items() if theirs.parts.get(term) == n}
            if shared:
                common = Linear(shared, theirs.constant)
                rests = (total((side, common), (1, -1)) for side in (then, otherwise))
                return total((common, self.chosen(test, *rests)))
        bounds = [bound_of(then), bound_of(otherwise)]
        bound = None if None in bounds else max(filter(None, bounds), default=0)
        made = self.apply(choose, test, then, otherwise, bound=bound)
        return total([made]) if is_whole(then) and is_whole(otherwise) else made
