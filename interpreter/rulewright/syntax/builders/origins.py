"""Builds the declarations that take their content from a file."""

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.builders.fields import filler

build_use = filler(nodes.Use, "override target base")
build_option_from = filler(nodes.Option, "heading type value", settable=False)


def build_table_from(
    context: Context,
    span: Span,
    heading: nodes.Heading,
    keys: tuple[nodes.Parameter, ...] | None,
    dice: nodes.Expression | None,
    returns: nodes.TypeSyntax | None,
    origin: nodes.Origin,
) -> nodes.Table:
    if keys and dice:
        message = "a table is looked up by keys or rolled on dice, not both"
        context.error("syntax", message, heading.span, "Leave out the brackets, or the `on`.")
    if isinstance(dice, nodes.DiceTerm):
        # The file's numbers show which `d66` is meant.
        context.problems[:] = [
            problem
            for problem in context.problems
            if (problem.code, problem.span) != ("digit-dice", dice.span)
        ]
    return nodes.Table(span, heading, keys or (), dice, returns, (), origin=origin)
