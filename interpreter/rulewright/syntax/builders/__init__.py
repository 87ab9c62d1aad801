"""Makes the tree's nodes as the grammar's rules are recognised.

A rule is built by the function that bears its name or alias, called with the context, the span and
the children. A rule with no such function is built by the node class of that name.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from rulewright.syntax import nodes
from rulewright.syntax.builders import declarations, dice, expressions, statements, texts


@cache
def builder_for(rule: str) -> Callable[..., Any]:
    for module in (expressions, dice, texts, statements, declarations):
        if function := getattr(module, f"build_{rule}", None):
            return function  # type: ignore[no-any-return]
    node = getattr(nodes, rule.title().replace("_", ""))
    return lambda _context, *fields: node(*fields)
