"""The operations that compiled code calls. Each declares its signature and its footprint."""

from rulewright.ir.operations import (  # noqa: F401 (importing registers them)
    boxes,
    choices,
    decks,
    entities,
    equality,
    grants,
    lists,
    primitives,
    tests,
    translated,
    values,
)
