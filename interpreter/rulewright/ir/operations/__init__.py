"""The operations that compiled code calls. Each declares its signature and its footprint."""

from rulewright.ir.operations import (  # noqa: F401 (importing registers them)
    boxes,
    choices,
    conferrals,
    decks,
    dice,
    entities,
    equality,
    grants,
    lists,
    parts,
    primitives,
    tests,
    translated,
    values,
)
