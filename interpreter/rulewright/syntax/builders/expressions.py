"""Builds expressions and types, and the plain values that larger rules are made of."""

import unicodedata
from fractions import Fraction

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.nodes import Expression, Name
from rulewright.syntax.tokens import brief

_SPLIT_IT = "Work it out in parts, or put the values in a list."
_AMOUNTS = (nodes.Number, nodes.Arithmetic, nodes.DiceTerm, nodes.DiceGroup, nodes.DiceModified)


def build_several(_: Context, span: Span, *items: object) -> tuple[object, ...]:
    return items


def build_name(_: Context, span: Span) -> Name:
    return Name(span, unicodedata.normalize("NFC", span.text))


def build_number(context: Context, span: Span) -> nodes.Number:
    whole, _, decimals = span.text.removesuffix("%").partition(".")
    value = context.whole_number(whole + decimals, span)
    places = min(len(decimals), context.limits.digits) + 2 * span.text.endswith("%")
    if not places:
        return nodes.Number(span, value, 1)
    return nodes.Number(span, Fraction(value, 10**places), Fraction(1, 10**places))


def build_negative_number(_: Context, span: Span, number: nodes.Number) -> nodes.Number:
    return nodes.Number(span, -number.value, number.precision)


def build_labelled(_: Context, span: Span, value: Expression, label: Span) -> nodes.Labelled:
    return nodes.Labelled(span, value, label.text[1:-1].strip())


def build_list_for(
    context: Context,
    span: Span,
    item: Expression,
    sources: tuple[nodes.Source, ...],
    test: Expression | None,
) -> nodes.ListFor:
    context.within("nested_blocks", len(sources), "`for` parts", span, "Build the list in steps.")
    return nodes.ListFor(span, item, sources, test)


def build_call(
    context: Context, span: Span, callee: Expression, arguments: tuple[nodes.Argument, ...]
) -> nodes.Call:
    if isinstance(callee, _AMOUNTS):
        hint = "To multiply, write the sign: `2 * (a + b)`."
        context.error("syntax", "a sign is missing before the bracket", span, hint)
    return nodes.Call(span, callee, arguments)


def build_argument(
    context: Context, span: Span, target: Expression | None, value: Expression
) -> nodes.Argument:
    match target:
        case None | Name():
            return nodes.Argument(span, target, value, None)
        case nodes.Index(owner=Name() as name, key=Name() as key):
            return nodes.Argument(span, name, value, key)
    hint = "To compare two values, write `==`."
    message = f"`{brief(target.span.text)}` is not a name that `=` can give a value to"
    context.error("syntax", message, span, hint)
    return nodes.Argument(span, None, value, None)


def build_arithmetic(context: Context, span: Span, *parts: Expression | str) -> nodes.Arithmetic:
    context.within("terms", len(parts) // 2 + 1, "terms", span, _SPLIT_IT)
    terms = tuple(part for part in parts if isinstance(part, Expression))
    return nodes.Arithmetic(span, terms, tuple(map(str, parts[1::2])))


def build_not_in(_: Context, span: Span) -> str:
    return "not in"


def build_both(context: Context, span: Span, *operands: Expression) -> nodes.Logic:
    context.within("terms", len(operands), "terms", span, _SPLIT_IT)
    return nodes.Logic(span, "and", operands)


def build_either(context: Context, span: Span, *operands: Expression) -> nodes.Logic:
    context.within("terms", len(operands), "terms", span, _SPLIT_IT)
    return nodes.Logic(span, "or", operands)


def build_roll_type(_: Context, span: Span) -> nodes.TypeName:
    return nodes.TypeName(span, Name(span, "roll"))
