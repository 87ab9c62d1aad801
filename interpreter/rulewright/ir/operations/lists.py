"""Operations on lists. Each is charged by the size of its list."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from math import floor
from operator import eq, itemgetter

from rulewright.checker.types import BOOL, INT, NEVER, NOTHING, ListOf, Maybe, Type
from rulewright.errors import Refused
from rulewright.ir.host import Host
from rulewright.ir.operations.values import Number, fail, fitting
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, DYNAMIC, LIST, DraftOf, N, T, TupleOf
from rulewright.languages import Message
from rulewright.values.display import shown
from rulewright.values.order import size
from rulewright.values.state import State, Value

Items = tuple[Value, ...]

operation([LIST], INT, "count")(len)
# A draft that is built in place, where no copy of it is ever kept.
operation([], DraftOf(NEVER), "new_draft", records=True)(list)
operation([DraftOf(T), T], NOTHING, "append", records=True)(list.append)
operation([DraftOf(T)], LIST, "frozen")(tuple)

#: A list under construction is (full chunks, last chunk): hashable, and cheap to extend.
EMPTY_DRAFT: tuple[tuple[Items, ...], Items] = ((), ())
_CHUNK = 128
#: Work on a shorter list than this is not worth charging.
SHORT = 16
_KEY, _ITEM = itemgetter(0), itemgetter(1)


@operation([INT, INT], ListOf(INT))
def span(low: int, high: int) -> range:
    return range(low, high + 1)


@operation([INT, INT], ListOf(INT), "range", host=True)
def _range(host: Host, low: int, high: int) -> Items:
    host.room_for(max(0, high - low + 1))
    return tuple(range(low, high + 1))


@operation([LIST, INT], LIST, host=True)
def charged(host: Host, values: Sequence[Value], steps_each: int) -> Sequence[Value]:
    host.steps -= (len(values) if type(values) is tuple else size(values)) * steps_each
    if host.steps < 0:
        host.overrun(0)
    return values


@operation([LIST, INT, DATA, T], INT, host=True)
def count_compared(
    host: Host, values: Sequence[Value], steps_each: int, compare: Callable[..., bool], other: Value
) -> int:
    charged(host, values, steps_each)
    return values.count(other) if compare is eq else sum(map(compare, values, repeat(other)))


def _deep_size(values: Items, most: int) -> int:
    total = len(values)
    for value in values:
        if total > most:
            break
        if isinstance(value, tuple):
            total += _deep_size(value, most - total)
        elif isinstance(value, str):
            total += len(value) // 1000
    return total


@operation([T], T, host=True)
def bounded(host: Host, values: Items) -> Items:
    """Holds a list, or a record, to the limit on items, counting those inside its items too."""
    host.room_for(_deep_size(values, host.limits.list_items))
    return values


def _bulk(value: Value) -> int:
    if isinstance(value, str):
        return len(value) // 1000
    if not isinstance(value, tuple):
        return 0
    if len(value) >= _CHUNK and type(value[0]) is int:
        return len(value) // 8
    total = len(value) // 2
    for part in value:
        if type(part) is str:
            total += len(part) // 1000
        elif type(part) is not int:
            total += _bulk(part)
    return total


@operation([T], T, host=True)
def weighed(host: Host, value: Value) -> Value:
    """Charges for comparing or hashing a list, a record or a text, which reads all of it."""
    if steps := _bulk(value):
        host.charge(steps)
    return value


@operation([LIST, INT], LIST, host=True)
def weighed_by_length(host: Host, values: Items, eighths_each: int) -> Items:
    """`weighed`, for a list whose items are all of one size."""
    if len(values) >= SHORT:
        host.charge(len(values) * eighths_each // 8)
    return values


@operation([LIST, INT], LIST, host=True)
def bounded_by_length(host: Host, values: Items, size_each: int) -> Items:
    host.room_for(len(values) * size_each)
    return values


@operation([DraftOf(T), T], DraftOf(T))
def drafted(draft: tuple[tuple[Items, ...], Items], item: Value) -> tuple[tuple[Items, ...], Items]:
    full, last = draft
    return (full, (*last, item)) if len(last) < _CHUNK else ((*full, last), (item,))


@operation([DraftOf(T)], LIST)
def finished(draft: tuple[tuple[Items, ...], Items]) -> Items:
    return (*chain.from_iterable(draft[0]), *draft[1]) if draft[0] else draft[1]


@operation([LIST, LIST], LIST, host=True)
def joined(host: Host, left: Items, right: Items) -> Items:
    length = len(left) + len(right)
    # Copying is far quicker than a step an item, so that a list can be built with `add`.
    if length > host.limits.list_items or length >= 256:
        host.room_for(length if length > host.limits.list_items else length // 256)
    return left + right


@operation([ListOf(LIST)], LIST, host=True)
def flattened(host: Host, lists: tuple[Items, ...]) -> Items:
    host.room_for(sum(map(len, lists)))
    return tuple(chain.from_iterable(lists))


@operation([LIST, LIST], LIST, host=True, compares=True)
def without(host: Host, values: Items, unwanted: Items) -> Items:
    """Takes out one item for each unwanted one."""
    host.charge(len(values) + len(unwanted))
    left = dict.fromkeys(unwanted, 0)
    for value in unwanted:
        left[value] += 1
    kept = []
    for value in values:
        if left.get(value):
            left[value] -= 1
        else:
            kept.append(value)
    return tuple(kept)


@operation([LIST, T, DATA], LIST, host=True, compares=True, reads=Part.CAST, refuses=True)
def removed(state: State, host: Host, values: Items, item: Value, of: Type) -> Items:
    place = position(host, values, item)
    if place is None:
        raise Refused(Message("{item} is not there to be removed", item=shown(state, of, item)))
    return values[: place - 1] + values[place:]


@operation([T, LIST], BOOL, host=True, compares=True)
def contains(host: Host, item: Value, values: Sequence[Value]) -> bool:
    if type(values) is range:
        return item is not None and item == floor(item) and floor(item) in values
    if len(values) >= 4:
        host.charge(len(values) // 4)
    return item in values


@operation([LIST, T], Maybe(INT), host=True, compares=True)
def position(host: Host, values: Items, item: Value) -> int | None:
    return values.index(item) + 1 if contains(host, item, values) else None


@operation([LIST, INT], T, fails=True)
def item(values: Items, place: int) -> Value:
    if 0 < place <= len(values):
        return values[place - 1]
    if not -len(values) <= place < 0:
        hint = "The first item is 1 and the last is -1. Test `count(...)` first."
        fail(f"there is no item {place}" + (f" in a list of {len(values)}" if place else ""), hint)
    return values[place]


def _some(values: Items) -> Items:
    if not values:
        fail("this list is empty", "Test `count(...) > 0` first.")
    return values


@operation([LIST], T, fails=True, folds=True)
def first(values: Items) -> Value:
    return _some(values)[0]


@operation([LIST], T, fails=True, folds=True)
def last(values: Items) -> Value:
    return _some(values)[-1]


@operation([ListOf(N)], N, host=True, fails=True)
def min_of(host: Host, values: Items) -> Value:
    return min(charged(host, _some(values), 1))


@operation([ListOf(N)], N, host=True, fails=True)
def max_of(host: Host, values: Items) -> Value:
    return max(charged(host, _some(values), 1))


@operation([ListOf(N)], N, "sum", host=True)
def _sum(host: Host, values: Items) -> Number:
    if len(values) < SHORT:
        return fitting(host, sum(values))
    host.charge(len(values))
    total: Number = 0
    for value in values:
        total += value
        if type(total) is not int:
            total = fitting(host, total)
    return fitting(host, total)


@operation([ListOf(BOOL)], BOOL, "any", host=True)
def _any(host: Host, values: Items) -> bool:
    return any(charged(host, values, 1))


@operation([ListOf(BOOL)], BOOL, host=True)
def every(host: Host, values: Items) -> bool:
    return all(charged(host, values, 1))


@operation([LIST], LIST, "reversed", host=True)
def _reversed(host: Host, values: Items) -> Items:
    return tuple(charged(host, values, 1))[::-1]


@operation([LIST], LIST, host=True, compares=True)
def unique(host: Host, values: Items) -> Items:
    return tuple(dict.fromkeys(values if len(values) < SHORT else charged(host, values, 1)))


@operation([LIST, INT], LIST, host=True)
def take(host: Host, values: Sequence[Value], count: int) -> Items:
    taken = values[:count] if count > 0 else ()
    return tuple(taken if count < SHORT else charged(host, taken, 1))


@operation([ListOf(N), INT], ListOf(N), host=True)
def highest(host: Host, values: Items, count: int) -> Items:
    return take(host, sorted(charged(host, values, 1), reverse=True), count)


@operation([ListOf(N), INT], ListOf(N), host=True)
def lowest(host: Host, values: Items, count: int) -> Items:
    return take(host, sorted(charged(host, values, 1)), count)


@operation([LIST], ListOf(INT), host=True, compares=True)
def sets(host: Host, values: Items) -> Items:
    # A `Counter` takes longer to set up than a pool of dice takes to count.
    sizes = dict.fromkeys(charged(host, values, 1), 0)
    for value in values:
        sizes[value] += 1
    return tuple(sorted(sizes.values(), reverse=True))


@operation([ListOf(TupleOf((DYNAMIC, T))), BOOL], LIST, host=True, compares=True)
def by_key(host: Host, pairs: Items, descending: bool) -> Items:
    if len(pairs) < 2:
        return pairs[0][1:] if pairs else ()
    if len(pairs) == 2:
        (first_key, one), (second_key, other) = pairs
        is_swapped = first_key < second_key if descending else second_key < first_key
        return (other, one) if is_swapped else (one, other)
    return tuple(map(_ITEM, sorted(charged(host, pairs, 2), key=_KEY, reverse=descending)))


@operation([LIST], LIST)
def rest(values: Sequence[Value]) -> Sequence[Value]:
    return values[1:]
