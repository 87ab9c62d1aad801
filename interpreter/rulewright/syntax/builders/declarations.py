"""Builds declarations and their members."""

from itertools import product

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.nodes import Expression, Heading, Name, TypeSyntax

_OPEN_ENDS = {
    **dict.fromkeys(("higher", "above", "over", "up", "greater", "better"), "more"),
    **dict.fromkeys(("lower", "below", "under", "fewer", "worse"), "less"),
}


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


def build_preset_extension(
    _: Context,
    span: Span,
    heading: Heading,
    members: tuple[nodes.Setting | nodes.Holds | nodes.Exempt, ...],
) -> nodes.Preset:
    base = Name(heading.name.span, heading.name.text)
    return nodes.Preset(span, heading, base, members, extends=True)


def build_prefaced(
    context: Context,
    span: Span,
    assumed: str | None,
    override: str | None,
    definition: nodes.Named | nodes.Periods | nodes.Chart,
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
    context: Context, span: Span, patterns: tuple[nodes.Pattern, ...], heading: Heading
) -> list[nodes.Band]:
    heading.documentation = context.documentation.get(span.start)
    return [nodes.Band(span, pattern, heading) for pattern in patterns]


def build_symbol_dice(
    _: Context, span: Span, heading: Heading, symbols: Name, dice: tuple[nodes.SymbolDie, ...]
) -> nodes.Enum:
    return nodes.Enum(span, heading, tuple(die.heading for die in dice), symbols=symbols, dice=dice)


def build_faces_type(_: Context, span: Span, dice: Name) -> nodes.ListType:
    return nodes.ListType(span, nodes.FaceType(span, dice))


def build_exactly(_: Context, span: Span, value: Expression) -> nodes.Pattern:
    return nodes.Pattern(span, value, value)


def build_otherwise(_: Context, span: Span) -> tuple[nodes.Pattern]:
    return (nodes.Pattern(span, None, None),)


def build_more_or_less(_: Context, span: Span) -> Span:
    return span


def build_patterns(
    context: Context, span: Span, first: nodes.Pattern, *parts: nodes.Pattern | Span
) -> tuple[nodes.Pattern, ...]:
    patterns = [first]
    for part in parts:
        last = patterns[-1]
        if isinstance(part, nodes.Pattern):
            _refuse_misworded_end(context, last, part)
            patterns.append(part)
        elif last.low is last.high:
            ends = (last.low, None) if part.text == "more" else (None, last.high)
            patterns[-1] = nodes.Pattern(last.span._replace(end=part.end), *ends)
        else:
            hint = f"Write one value before it, as in `10 or {part.text}`."
            context.error("syntax", f"`or {part.text}` cannot follow a range", part, hint)
    return tuple(patterns)


def _refuse_misworded_end(context: Context, first: nodes.Pattern, second: nodes.Pattern) -> None:
    meant = _OPEN_ENDS.get(second.span.text)
    if meant and isinstance(first.low, nodes.Number) and first.low is first.high:
        span, right = first.span._replace(end=second.span.end), f"{first.span.text} or {meant}"
        message = f"`{span.text}` is not how a band or a row is written"
        context.error("bad-range", message, span, f"Write `{right}`.", right)


def build_row(
    context: Context,
    span: Span,
    first: tuple[nodes.Pattern, ...],
    second: tuple[nodes.Pattern, ...] | None,
    value: Expression,
) -> list[nodes.Row]:
    keys = (first, second) if second else (first,)
    cases = len(first) * len(keys[-1]) if second else len(first)
    if not context.within("terms", cases, "cases", span, "Use ranges, or several rows."):
        return []
    return [nodes.Row(span, patterns, value) for patterns in product(*keys)]


def build_ranged_parameter(
    _: Context, span: Span, heading: Heading, bounds: nodes.Range, default: Expression | None
) -> nodes.Parameter:
    nowhere = bounds.span._replace(end=bounds.span.start)
    whole = nodes.TypeName(nowhere, Name(nowhere, "int"))
    return nodes.Parameter(span, heading, whole, default, bounds)


def build_chart_title(_: Context, span: Span, title: str) -> Heading:
    return Heading(span, Name(span, title))


def build_chart(
    context: Context,
    span: Span,
    heading: Heading,
    query: Expression,
    sources: tuple[nodes.Source, ...] | None,
    condition: Expression | None = None,
) -> nodes.Chart:
    sources = sources or ()
    context.within("nested_blocks", len(sources), "`for` parts", span, "Make several charts.")
    if condition:
        query = nodes.Given(query.span._replace(end=condition.span.end), query, condition)
    return nodes.Chart(span, heading, query, sources)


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


def build_record(
    _: Context, span: Span, heading: Heading, lines: tuple[nodes.Parameter | nodes.Shown, ...]
) -> nodes.Record:
    fields = tuple(line for line in lines if isinstance(line, nodes.Parameter))
    wording = tuple(line for line in lines if isinstance(line, nodes.Shown))
    return nodes.Record(span, heading, fields, wording)


def build_priority(context: Context, span: Span, number: nodes.Number) -> nodes.Priority:
    if not isinstance(number.value, int):
        hint = "Write one such as `priority 1`; higher goes first."
        context.error("syntax", "a priority is a whole number", number.span, hint)
    return nodes.Priority(span, int(number.value))
