"""Builds statements."""

from typing import Literal

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.nodes import Expression, Name
from rulewright.syntax.tokens import brief


def build_if(context: Context, span: Span, *parts: nodes.Branch | nodes.Block | None) -> nodes.If:
    branches = tuple(part for part in parts if isinstance(part, nodes.Branch))
    context.within("terms", len(branches), "branches", span, "Use a table.")
    return nodes.If(span, branches, parts[-1] if isinstance(parts[-1], tuple) else ())


def build_assign(
    context: Context,
    span: Span,
    target: Expression,
    operator: Literal["=", "+=", "-=", "*="],
    value: Expression,
) -> nodes.Assign:
    if isinstance(target, nodes.Constant):
        message = f"`{target.span.text}` is a reserved word, so it cannot be a name"
        context.error("reserved-word", message, target.span, "Choose another name.")
    elif not isinstance(target, Name | nodes.Attribute | nodes.Index):
        message = f"`{brief(target.span.text)}` cannot be given a value"
        hint = "Put a name or a field on the left. To compare two values, write `==`."
        context.error("syntax", message, target.span, hint)
    return nodes.Assign(span, target, operator, value)
