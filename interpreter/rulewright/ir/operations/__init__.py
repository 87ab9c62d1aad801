"""The operations that compiled code calls. Those that are Python syntax are in `emitting`."""

from rulewright.ir.operations import (  # noqa: F401 (importing registers them)
    boxes,
    choices,
    decks,
    entities,
    grants,
    lists,
    tests,
    values,
)
from rulewright.ir.operations.registry import OPERATIONS

__all__ = ["OPERATIONS"]
