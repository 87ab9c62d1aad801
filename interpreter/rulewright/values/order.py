"""The order of values, and runs of numbers."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from rulewright.checker.program import Enum, Record
from rulewright.checker.types import INT, ListOf, Type, present
from rulewright.values.state import Value


def in_order(of: Type, values: Iterable[Value]) -> list[Value]:
    """Exported values from the least to the greatest, labels as declared, and `none` first.

    Lists and records go by their parts, from the first.
    """
    if of is INT:
        return sorted(values)
    ranks: dict[Enum, dict[str, int]] = {}

    def key(of: Type, value: Value) -> tuple[Value, ...]:
        of = present(of)
        if value is None:
            return ()
        if isinstance(of, Enum):
            if of not in ranks:
                ranks[of] = {label: rank for rank, label in enumerate(of.labels)}
            return (ranks[of][value],)
        if isinstance(of, ListOf):
            return (tuple(value) if of.item is INT else tuple(key(of.item, v) for v in value),)
        if isinstance(of, Record):
            return tuple(key(part.type, value[part.name]) for part in of.parameters)
        return tuple(value.values()) if isinstance(value, dict) else (value,)

    return sorted(values, key=lambda value: key(of, value))


def size(values: Sequence[Value]) -> int:
    """`len`, for ranges of any length too."""
    return max(0, values.stop - values.start) if isinstance(values, range) else len(values)


def is_run(numbers: Sequence[int]) -> bool:
    return isinstance(numbers, range) or all(b == a + 1 for a, b in pairwise(numbers))
