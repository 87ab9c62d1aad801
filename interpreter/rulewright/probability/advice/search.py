"""Looks for a good answer among too many to try: far and wide first, and then near the best."""

from collections.abc import Callable, Iterable, Iterator
from random import Random

from rulewright.ir.host import Choice
from rulewright.ir.operations.choices import among
from rulewright.rolling.samplers import below
from rulewright.values.order import size
from rulewright.values.state import Value

#: A range is cut into this many parts at each round.
_PARTS = 16
_LIST_ROUNDS = 8
#: A list that is made up is no longer than this, unless it must be.
_LONGEST = 1_000


def rounds(choice: Choice, default: Value, leader: Callable[[], Value]) -> Iterator[list[Value]]:
    """The answers to try at each round. `leader` gives the best of all those tried so far."""
    is_list = choice.form in ("several", "boxes")
    tried: set[Value] = set()
    for answers in (_lists if is_list else _places)(choice, leader):
        if fresh := [
            answer for answer in dict.fromkeys([default, *answers]) if answer not in tried
        ]:
            tried.update(fresh)
            yield fresh


def round_count(choice: Choice) -> int:
    """About how many there will be."""
    if choice.form in ("several", "boxes"):
        return _LIST_ROUNDS
    return max(1, size(choice.options).bit_length() // 3)


def _places(choice: Choice, leader: Callable[[], Value]) -> Iterator[Iterable[Value]]:
    options, last = choice.options, size(choice.options) - 1
    low, high = 0, last
    while True:
        yield [options[low + (high - low) * part // _PARTS] for part in range(_PARTS + 1)]
        if high - low <= _PARTS:
            return
        best, reach = options.index(leader()), -((low - high) // _PARTS)
        low, high = max(0, best - reach), min(last, best + reach)


def _lists(choice: Choice, leader: Callable[[], Value]) -> Iterator[Iterable[Value]]:
    options, generator, count = choice.options, Random(0), size(choice.options)
    shortest = 1 if choice.form == "boxes" else max(0, choice.least)
    longest = min(count, choice.most, max(shortest, _LONGEST))

    def any_place() -> int:
        return below(generator.getrandbits, count)

    def at_random() -> tuple[Value, ...]:
        length, places = generator.randint(shortest, longest), dict[int, None]()
        while len(places) < length:
            places[any_place()] = None
        return tuple(options[place] for place in places)

    def changed(items: tuple[Value, ...]) -> tuple[Value, ...]:
        """With an item added, dropped or replaced."""
        at = generator.randint(0, len(items))
        dropped, added = generator.choice([(0, 1), (1, 0), (1, 1), (1, 1)])
        return (*items[:at], *[options[any_place()]] * added, *items[at + dropped :])

    def is_allowed(items: tuple[Value, ...]) -> bool:
        is_enough = choice.form != "boxes" or sum(items) >= choice.least
        return shortest <= len(items) <= choice.most and is_enough and among(items, options)

    ends = [
        tuple(part) for n in (shortest, longest) for part in (options[:n], options[count - n :])
    ]
    yield filter(is_allowed, [*ends, *(at_random() for _ in range(_PARTS))])
    for _ in range(_LIST_ROUNDS - 1):
        best = leader()
        yield filter(is_allowed, [changed(best) for _ in range(2 * _PARTS)])
