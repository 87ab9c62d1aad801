"""What a value may be, whatever the dice do, and what the operations make of that."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from math import ceil, floor, inf
from typing import NamedTuple

from rulewright.probability.envelopes import Envelope, envelope, exactly, thrown
from rulewright.probability.intervals import End, Interval
from rulewright.rolling import Roll
from rulewright.rolling.recipes import Dice
from rulewright.values.order import size
from rulewright.values.state import Value

MOST_OPTIONS = 24
_COUNT = Interval(0, inf)
_ZERO = exactly(0)


class Options(NamedTuple):
    """One of a few values. With none, the code that gives it is never reached."""

    values: tuple[Value, ...]


class Shape(NamedTuple):
    """A number, or the total of a roll or of dice; and the items of a list, or a roll's dice."""

    number: Envelope = Envelope()
    #: That of the item furthest from zero, and so of every one.
    item: Envelope = Envelope()
    length: Envelope = Envelope(_COUNT)


Abstract = Options | Shape
ANYTHING, NEVER, TRUTH = Shape(), Options(()), Options((False, True))


def known(value: Value) -> Options:
    return Options((value,))


def one_of(values: Iterable[Value]) -> Abstract:
    distinct: list[Value] = []
    for value in values:
        # Equal rolls may hold different dice.
        if isinstance(value, Roll) or value not in distinct:
            distinct.append(value)
    options = Options(tuple(distinct))
    return options if len(distinct) <= MOST_OPTIONS else shape(options)


def _shape_of(value: Value) -> Shape:
    if type(value) in (int, bool, Fraction):
        return Shape(exactly(value + 0))
    if isinstance(value, Dice):
        return Shape(*thrown(value))
    if isinstance(value, Roll):
        return _shape_of(value.dice)._replace(number=exactly(value.total))
    if not isinstance(value, tuple | range):
        return ANYTHING
    items = (value[0], value[-1]) if isinstance(value, range) and value else value
    is_plain = all(type(item) in (int, bool, Fraction) for item in items)
    ends = Interval(min(items, default=0), max(items, default=0)) if is_plain else Interval()
    return Shape(item=envelope(ends), length=exactly(size(value)))


def shape(value: Abstract) -> Shape:
    if isinstance(value, Shape):
        return value
    return reduce(_either_shape, map(_shape_of, value.values or (0,)))


def _either_shape(a: Shape, b: Shape) -> Shape:
    return Shape(*map(Envelope.either, a, b))


def either(a: Abstract, b: Abstract) -> Abstract:
    if a is b or b == NEVER:
        return a
    if a == NEVER:
        return b
    if isinstance(a, Options) and isinstance(b, Options):
        return one_of(a.values + b.values)
    return _either_shape(shape(a), shape(b))


def any_of(values: Iterable[Abstract]) -> Abstract:
    found: Abstract = NEVER
    for value in values:
        found = either(found, value)
    return found


def truths(value: Abstract) -> set[bool]:
    return set(map(bool, value.values)) if isinstance(value, Options) else {False, True}


def widened(before: Abstract, after: Abstract) -> Abstract:
    """Holds both, and can be widened only so often. It keeps no bound on moments."""
    both = either(before, after)
    if isinstance(both, Options):
        assert isinstance(before, Options)
        is_counting = any(type(new) in (int, Fraction, tuple) for new in both.values)
        if len(both.values) <= max(len(before.values), 2) or not is_counting:
            return both
    parts = []
    for old, new in zip(shape(before), shape(both), strict=True):
        low, high = new.values.low, new.values.high
        low = low if low == old.values.low else 0 if low >= 0 else -inf
        parts.append(envelope(Interval(low, high if high == old.values.high else inf)))
    return Shape(*parts)


def _extreme(pick: Callable[[Iterable[End]], End], numbers: Sequence[Envelope]) -> Envelope:
    low, high = pick(n.values.low for n in numbers), pick(n.values.high for n in numbers)
    return reduce(Envelope.either, numbers).within(Interval(low, high))


def _clamp(value: Envelope, low: Envelope, high: Envelope) -> Envelope:
    return _extreme(max, [low, _extreme(min, [value, high])])


def _rounded(
    number: Envelope, down: Callable[[End], int] = floor, up: Callable[[End], int] = ceil
) -> Envelope:
    low, high = number.values.low, number.values.high
    ends = Interval(low if low == -inf else down(low), high if high == inf else up(high))
    return number.plus(exactly(1)).within(ends)


def _mod(_: Envelope, divisor: Envelope) -> Envelope:
    return divisor.within(divisor.values | _ZERO.values)


_ARITHMETIC: dict[str, Callable[..., Envelope]] = {
    "+": Envelope.plus,
    "-": lambda a, b: a.plus(b.negated()),
    "*": Envelope.times,
    "/": lambda a, b: a.times(envelope(b.values.inverse())),
    "mod": _mod,
    "negate": Envelope.negated,
    "abs": lambda a: a.within(abs(a.values)),
    "min": lambda *numbers: _extreme(min, numbers),
    "max": lambda *numbers: _extreme(max, numbers),
    "clamp": _clamp,
    "floor": lambda a: _rounded(a, up=floor),
    "ceil": lambda a: _rounded(a, down=ceil),
    "round": _rounded,
    "total": lambda a: a,
    "flat_roll": lambda a: a,
    "flat_dice": lambda a: a,
    "add_dice": Envelope.plus,
    "with_bonus": Envelope.plus,
    "scale_dice": Envelope.times,
    "negate_dice": Envelope.negated,
}
_ARITHMETIC |= {f"exact{sign}": _ARITHMETIC[sign] for sign in "+-*"}

_COMPARISONS: dict[str, Callable[[Interval, Interval], bool | None]] = {
    "<": Interval.is_under,
    "<=": lambda a, b: a.is_under(b, or_equal=True),
    ">": lambda a, b: b.is_under(a),
    ">=": lambda a, b: b.is_under(a, or_equal=True),
    "==": Interval.equals,
    "!=": lambda a, b: None if (same := a.equals(b)) is None else not same,
}


def some_of(items: Shape, *_: Shape) -> Shape:
    """A list that holds some of these items."""
    length = items.length.within(Interval(0, items.length.values.high))
    return Shape(item=items.item, length=length)


def _joined(a: Shape, b: Shape) -> Shape:
    return Shape(item=a.item.either(b.item), length=a.length.plus(b.length))


def _listed(*items: Shape) -> Shape:
    each = reduce(Envelope.either, [item.number for item in items] or [_ZERO])
    return Shape(item=each, length=exactly(len(items)))


def _range(low: Shape, high: Shape) -> Shape:
    length = high.number.plus(low.number.negated()).plus(exactly(1))
    return Shape(item=low.number.either(high.number), length=_extreme(max, [length, _ZERO]))


def _item(items: Shape, *_: Shape) -> Shape:
    return Shape(items.item)


_OF_LISTS: dict[str, Callable[..., Shape]] = {
    "list": _listed,
    "span": _range,
    "range": _range,
    "joined": _joined,
    "drafted": lambda draft, item: _joined(draft, _listed(item)),
    "count": lambda items: Shape(items.length),
    "sum": lambda items: Shape(items.item.times(items.length)),
    "with_total": lambda roll, total: roll._replace(number=total.number),
    "dice": lambda roll: roll._replace(number=Envelope()),
    **dict.fromkeys(("charged", "bounded", "weighed", "finished", "reversed"), lambda a, *_: a),
    **dict.fromkeys(("without", "removed", "unique", "take", "highest", "lowest"), some_of),
    **dict.fromkeys(("at", "item", "first", "last", "min_of", "max_of"), _item),
}


def applied(name: str, arguments: Sequence[Abstract], *, on_numbers: bool) -> Abstract | None:
    """What an operation may give, or None if there is no rule for it."""
    shapes = list(map(shape, arguments))
    if name in _ARITHMETIC:
        return Shape(_ARITHMETIC[name](*(part.number for part in shapes)))
    if name in _COMPARISONS and on_numbers:
        holds = _COMPARISONS[name](*(part.number.values for part in shapes))
        return TRUTH if holds is None else known(holds)
    return _OF_LISTS[name](*shapes) if name in _OF_LISTS else None
