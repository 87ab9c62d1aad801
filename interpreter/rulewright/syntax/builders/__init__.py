"""Makes the tree's nodes as the grammar's rules are recognised.

A rule is built by the function that bears its name or alias, called with the context, the span and
the children. A rule with no such function is built by the node class of that name.
"""

from collections.abc import Callable
from typing import Any

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders import declarations, dice, expressions, statements, texts
from rulewright.syntax.builders.context import Context

#: By the name of the rule, in lower case and without its underscores.
_PLAIN = {name.lower(): node for name, node in vars(nodes).items() if isinstance(node, type)}
_WRITTEN: dict[str, Callable[..., Any]] = {
    name.removeprefix("build_"): function
    for module in (declarations, statements, texts, dice, expressions)
    for name, function in vars(module).items()
    if name.startswith("build_")
}


def build(context: Context, rule: str, span: Span, children: list[Any]) -> Any:
    if written := _WRITTEN.get(rule):
        return written(context, span, *children)
    return _PLAIN[rule.replace("_", "")](span, *children)
