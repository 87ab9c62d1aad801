"""Makes the tree's nodes as the grammar's rules are recognised.

A rule is built by the function that bears its name or alias, called with the context, the span and
the children. A rule with no such function is built by the node class of that name.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from rulewright.syntax import nodes
from rulewright.syntax.builders import declarations, dice, expressions, statements, texts

_WRITTEN: dict[str, Callable[..., Any]] = {
    name.removeprefix("build_"): function
    for module in (declarations, statements, texts, dice, expressions)
    for name, function in vars(module).items()
    if name.startswith("build_")
}


@cache
def builder_for(rule: str) -> Callable[..., Any]:
    if rule in _WRITTEN:
        return _WRITTEN[rule]
    node = getattr(nodes, rule.title().replace("_", ""))
    return lambda _context, *fields: node(*fields)
