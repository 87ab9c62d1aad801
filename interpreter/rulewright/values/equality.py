"""What the rules call equal.

Python's `==` tells apart two rolls with one total and other dice, as the odds need it to. The rules
do not, so a value that may hold a roll is compared through `by_total`.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rulewright.checker.program import Record
from rulewright.checker.types import ROLL, ListOf, Maybe, Type
from rulewright.graphs import reachable
from rulewright.rolling import Roll
from rulewright.values.state import Value


def _parts(of: Type) -> list[Type]:
    if isinstance(of, Record):
        return [part.type for part in of.parameters]
    return [of.item] if isinstance(of, ListOf | Maybe) else []


def holds_rolls(of: Type) -> bool:
    return ROLL in reachable([of], _parts)


def by_total(value: Value) -> Value:
    """The value with each roll in it replaced by its total."""
    if type(value) is tuple:
        return tuple(map(by_total, value))
    return value.total if type(value) is Roll else value


def without_terms(value: Value) -> Value:
    """The value as an old save has it, where no roll knows its terms."""
    if type(value) is tuple:
        return tuple(map(without_terms, value))
    return replace(value, parts=()) if type(value) is Roll else value


def same(left: Value, right: Value) -> bool:
    return bool(left == right or by_total(left) == by_total(right))


def as_held(wanted: Sequence[Value], held: Sequence[Value]) -> tuple[Value, ...]:
    """For each wanted item, a different held one that equals it, else the item itself.

    The very same roll goes before another with its total.
    """
    exact = Counter(wanted) & Counter(held)
    taken = exact.copy()
    spare: dict[Value, list[Value]] = {}
    for item in held:
        taken[item] -= 1
        if taken[item] < 0:
            spare.setdefault(by_total(item), []).append(item)
    offers = {key: iter(items) for key, items in spare.items()}
    found = []
    for item in wanted:
        exact[item] -= 1
        found.append(item if exact[item] >= 0 else next(offers.get(by_total(item), iter(())), item))
    return tuple(found)
