"""The order of values, and runs of numbers."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from rulewright.checker.program import Enum
from rulewright.checker.types import INT, Type, present
from rulewright.values.state import Value


def in_order(of: Type, values: Iterable[Value]) -> list[Value]:
    """Exported values from the least to the greatest, labels as declared, and `none` first."""
    if of is INT:
        return sorted(values)
    of, values = present(of), list(values)
    known = [value for value in values if value is not None]
    key: Callable[[Value], Value] | None = list(of.labels).index if isinstance(of, Enum) else None
    try:
        known.sort(key=key)
    except TypeError:
        known.sort(key=str)
    return [None] * (len(values) - len(known)) + known


def size(values: Sequence[Value]) -> int:
    """`len`, for ranges of any length too."""
    return max(0, values.stop - values.start) if isinstance(values, range) else len(values)


def is_run(numbers: Sequence[int]) -> bool:
    return isinstance(numbers, range) or all(b == a + 1 for a, b in pairwise(numbers))
