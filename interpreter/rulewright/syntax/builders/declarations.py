"""Builds declarations and their members."""

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.nodes import Expression, Heading, Name, TypeSyntax


def build_heading(context: Context, span: Span, name: Name, label: str | None) -> Heading:
    return Heading(name.span, name, label, context.documentation.get(span.start), None, False)


def build_signature(
    context: Context, span: Span, name: Name, label: str | None, brackets: object
) -> list[object]:
    """A heading and what its brackets hold: parameters, or the enum of `die[Stat]`."""
    return [build_heading(context, span, name, label), brackets]


def build_labelled_last(
    context: Context, span: Span, name: Name, brackets: object, label: str
) -> list[object]:
    return build_signature(context, span, name, label, brackets)


def build_prefaced(
    context: Context,
    span: Span,
    assumed: str | None,
    override: str | None,
    definition: nodes.Named | nodes.Periods,
) -> nodes.Declaration:
    """Gives a definition what stands before its keyword. `##` may go above or below `assumed`."""
    above = map(context.documentation.get, range(span.start, definition.span.start + 1))
    documentation = "\n".join(filter(None, above)) or None
    headings = definition.chain if isinstance(definition, nodes.Periods) else [definition.heading]
    for heading in headings:
        heading.documentation = documentation
        heading.assumed = assumed
        heading.override = bool(override)
    return definition


def build_header(
    context: Context, span: Span, title: str, details: tuple[nodes.Detail, ...] = ()
) -> nodes.Header:
    return nodes.Header(span, title, context.documentation.get(span.start), details)


def build_band(
    context: Context, span: Span, pattern: nodes.Pattern, heading: Heading
) -> nodes.Band:
    heading.documentation = context.documentation.get(span.start)
    return nodes.Band(span, pattern, heading)


def build_exactly(_: Context, span: Span, value: Expression) -> nodes.Pattern:
    return nodes.Pattern(span, value, value)


def build_row(
    _: Context, span: Span, first: nodes.Pattern, second: nodes.Pattern | None, value: Expression
) -> nodes.Row:
    return nodes.Row(span, (first, second) if second else (first,), value)


def build_table(
    context: Context,
    span: Span,
    heading: Heading,
    keys: tuple[nodes.Parameter, ...] | None,
    dice: Expression | None,
    returns: TypeSyntax | None,
    rows: tuple[nodes.Row, ...],
) -> nodes.Table:
    if bool(keys) == bool(dice):
        name = heading.name.text
        message = "a table is looked up by keys or rolled on dice: give it one or the other"
        hint = f"Write `table {name}(margin: int):` or `table {name} on 1d6:`."
        context.error("syntax", message, heading.span, hint)
    return nodes.Table(span, heading, keys or (), dice, returns, rows)


def build_priority(context: Context, span: Span, number: nodes.Number) -> nodes.Priority:
    if not isinstance(number.value, int):
        hint = "Write one such as `priority 1`; higher goes first."
        context.error("syntax", "a priority is a whole number", number.span, hint)
    return nodes.Priority(span, int(number.value))
