"""Builds declarations and their members."""

from typing import Any, Literal

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.nodes import Expression, Heading, Name, TypeSyntax

#: A heading and what its brackets hold: parameters, or the enum of `die[Stat]`.
Signature = tuple[Heading, Any]


def build_heading(context: Context, span: Span, name: Name, label: str | None) -> Heading:
    return Heading(name.span, name, label, context.documentation.get(span.start), None, False)


def build_signature(
    context: Context, span: Span, name: Name, label: str | None, brackets: Any
) -> Signature:
    return build_heading(context, span, name, label), brackets


def build_labelled_last(
    context: Context, span: Span, name: Name, brackets: Any, label: str
) -> Signature:
    return build_heading(context, span, name, label), brackets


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


def build_header(context: Context, span: Span, title: str, *details: nodes.Detail) -> nodes.Header:
    return nodes.Header(span, title, context.documentation.get(span.start), details)


def build_periods(_: Context, span: Span, *chain: Heading) -> nodes.Periods:
    return nodes.Periods(span, chain)


def build_option(
    _: Context, span: Span, word: str, heading: Heading, type: TypeSyntax | None, value: Expression
) -> nodes.Option:
    return nodes.Option(span, heading, word == "option", type, value)


def build_enum(_: Context, span: Span, heading: Heading, *labels: Heading) -> nodes.Enum:
    return nodes.Enum(span, heading, labels)


def build_bands(_: Context, span: Span, heading: Heading, *rows: nodes.Band) -> nodes.Bands:
    return nodes.Bands(span, heading, rows)


def build_band(
    context: Context, span: Span, pattern: nodes.Pattern, heading: Heading
) -> nodes.Band:
    heading.documentation = context.documentation.get(span.start)
    return nodes.Band(span, pattern, heading)


def build_exactly(_: Context, span: Span, value: Expression) -> nodes.Pattern:
    return nodes.Pattern(span, value, value)


def build_or_more(_: Context, span: Span, low: Expression) -> nodes.Pattern:
    return nodes.Pattern(span, low, None)


def build_or_less(_: Context, span: Span, high: Expression) -> nodes.Pattern:
    return nodes.Pattern(span, None, high)


def build_otherwise(_: Context, span: Span) -> nodes.Pattern:
    return nodes.Pattern(span, None, None)


def build_row(
    _: Context, span: Span, first: nodes.Pattern, second: nodes.Pattern | None, value: Expression
) -> nodes.Row:
    return nodes.Row(span, (first, second) if second else (first,), value)


def build_table(
    context: Context,
    span: Span,
    signature: Signature,
    dice: Expression | None,
    returns: TypeSyntax | None,
    *rows: nodes.Row,
) -> nodes.Table:
    heading, keys = signature
    if bool(keys) == bool(dice):
        name = heading.name.text
        message = "a table is looked up by keys or rolled on dice: give it one or the other"
        hint = f"Write `table {name}(margin: int):` or `table {name} on 1d6:`."
        context.error("syntax", message, heading.span, hint)
    return nodes.Table(span, heading, keys or (), dice, returns, rows)


def build_record(
    _: Context, span: Span, heading: Heading, *fields: nodes.Parameter
) -> nodes.Record:
    return nodes.Record(span, heading, fields)


def build_stat(
    _: Context,
    span: Span,
    secret: str | None,
    signature: Signature,
    shape: nodes.Range | TypeSyntax | None,
    value: Expression | None,
    resets: Name | None,
) -> nodes.Field:
    heading, each = signature
    bounds, type = (shape, None) if isinstance(shape, nodes.Range) else (None, shape)
    return nodes.Field(span, heading, "stat", bool(secret), each, bounds, type, None, value, resets)


def build_counter(
    _: Context,
    span: Span,
    secret: str | None,
    signature: Signature,
    bounds: nodes.Range,
    value: Expression | None,
    resets: Name | None,
) -> nodes.Field:
    heading, each = signature
    return nodes.Field(
        span, heading, "counter", bool(secret), each, bounds, None, None, value, resets
    )


def build_track(
    _: Context,
    span: Span,
    secret: str | None,
    signature: Signature,
    form: Literal["boxes", "ladder"],
    items: Expression,
    value: Expression | None,
    resets: Name | None,
) -> nodes.Field:
    heading, each = signature
    return nodes.Field(span, heading, form, bool(secret), each, None, None, items, value, resets)


def build_derived(
    _: Context,
    span: Span,
    secret: str | None,
    heading: Heading,
    type: TypeSyntax | None,
    value: Expression,
) -> nodes.Field:
    return nodes.Field(span, heading, "derived", bool(secret), None, None, type, None, value, None)


def build_holds(_: Context, span: Span, *abilities: Name) -> nodes.Holds:
    return nodes.Holds(span, abilities)


def build_kind(
    _: Context, span: Span, heading: Heading, parent: Name | None, *members: Any
) -> nodes.Kind:
    return nodes.Kind(span, heading, False, parent, members)


def build_extension(_: Context, span: Span, heading: Heading, *members: Any) -> nodes.Kind:
    return nodes.Kind(span, heading, True, None, members)


def build_setting(
    _: Context, span: Span, field: Name, key: Name | None, value: Expression
) -> nodes.Setting:
    return nodes.Setting(span, field, key, value, False)


def build_test_option(_: Context, span: Span, option: Name, value: Expression) -> nodes.Setting:
    return nodes.Setting(span, option, None, value, False)


def build_test(
    _: Context, span: Span, title: str, options: tuple[nodes.Setting, ...] | None, body: nodes.Block
) -> nodes.Test:
    return nodes.Test(span, title, options or (), body)


def build_preset(
    _: Context, span: Span, heading: Heading, base: Name, *members: Any
) -> nodes.Preset:
    return nodes.Preset(span, heading, base, members)


def build_routine(
    _: Context,
    span: Span,
    word: Literal["function", "action"],
    signature: Signature,
    returns: TypeSyntax | None,
    body: nodes.Block,
) -> nodes.Routine:
    heading, parameters = signature
    return nodes.Routine(span, heading, word, parameters or (), returns, body)


def build_ability(
    _: Context,
    span: Span,
    word: Literal["ability", "condition", "rule"],
    signature: Signature,
    returns: TypeSyntax | None,
    owner: Name | None,
    *clauses: nodes.Clause,
) -> nodes.Ability:
    heading, parameters = signature
    return nodes.Ability(span, heading, word, parameters or (), returns, owner, clauses)


def build_ability_owner_first(
    context: Context,
    span: Span,
    word: Literal["ability", "condition", "rule"],
    signature: Signature,
    owner: Name,
    returns: TypeSyntax,
    *clauses: nodes.Clause,
) -> nodes.Ability:
    return build_ability(context, span, word, signature, returns, owner, *clauses)


def build_priority(context: Context, span: Span, number: nodes.Number) -> nodes.Priority:
    if not isinstance(number.value, int):
        hint = "Write one such as `priority 1`; higher goes first."
        context.error("syntax", "a priority is a whole number", number.span, hint)
    return nodes.Priority(span, int(number.value))
