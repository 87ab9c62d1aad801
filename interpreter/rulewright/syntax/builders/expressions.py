"""Builds expressions and types, and the plain values that larger rules are made of."""

from fractions import Fraction
from typing import Any

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.nodes import Expression, Name
from rulewright.syntax.tokens import Token, brief

_SPLIT_IT = "Work it out in parts, or put the values in a list."
_AMOUNTS = (nodes.Number, nodes.Arithmetic, nodes.DiceTerm, nodes.DiceGroup, nodes.DiceModified)


def build_several(_: Context, span: Span, *items: Any) -> tuple[Any, ...]:
    return items


def build_spelling(_: Context, span: Span, *words: Token) -> str:
    return words[-1].kind


def build_query(_: Context, span: Span, value: Expression) -> Expression:
    return value


def build_name(_: Context, span: Span, word: Token) -> Name:
    return Name(span, word.text)


def build_number(context: Context, span: Span, token: Token) -> nodes.Number:
    whole, _, decimals = token.text.removesuffix("%").partition(".")
    value = context.whole_number(whole + decimals, span)
    places = min(len(decimals), context.limits.digits) + 2 * token.text.endswith("%")
    if not places:
        return nodes.Number(span, value, 1)
    return nodes.Number(span, Fraction(value, 10**places), Fraction(1, 10**places))


def build_negative_number(_: Context, span: Span, number: nodes.Number) -> nodes.Number:
    return nodes.Number(span, -number.value, number.precision)


def build_truth(_: Context, span: Span, word: Token) -> nodes.Constant:
    return nodes.Constant(span, word.kind == "true")


def build_nothing(_: Context, span: Span) -> nodes.Constant:
    return nodes.Constant(span, None)


def build_labelled(_: Context, span: Span, value: Expression, label: Token) -> nodes.Labelled:
    return nodes.Labelled(span, value, label.text[1:-1].strip())


def build_list_of(_: Context, span: Span, *items: Expression) -> nodes.ListOf:
    return nodes.ListOf(span, items)


def build_list_for(context: Context, span: Span, item: Expression, *rest: Any) -> nodes.ListFor:
    *sources, condition = rest
    context.within("nested_blocks", len(sources), "`for` parts", span, "Build the list in steps.")
    return nodes.ListFor(span, item, tuple(sources), condition)


def build_new(
    _: Context, span: Span, name: Name, arguments: tuple[nodes.Argument, ...] = ()
) -> nodes.New:
    return nodes.New(span, name, arguments)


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


def build_arithmetic(context: Context, span: Span, *parts: Any) -> nodes.Arithmetic:
    context.within("terms", len(parts) // 2 + 1, "terms", span, _SPLIT_IT)
    return nodes.Arithmetic(span, parts[::2], parts[1::2])


def build_not_in(_: Context, span: Span, *words: Token) -> str:
    return "not in"


def build_is_kind(
    _: Context, span: Span, value: Expression, negated: str | None, kind: Name | None = None
) -> nodes.Is:
    return nodes.Is(span, value, kind, bool(negated))


def build_both(context: Context, span: Span, *operands: Expression) -> nodes.Logic:
    context.within("terms", len(operands), "terms", span, _SPLIT_IT)
    return nodes.Logic(span, "and", operands)


def build_either(context: Context, span: Span, *operands: Expression) -> nodes.Logic:
    context.within("terms", len(operands), "terms", span, _SPLIT_IT)
    return nodes.Logic(span, "or", operands)


def build_sorted_by(
    _: Context, span: Span, values: Expression, key: Expression, descending: str | None
) -> nodes.SortedBy:
    return nodes.SortedBy(span, values, key, bool(descending))


def build_roll_type(_: Context, span: Span) -> nodes.TypeName:
    return nodes.TypeName(span, Name(span, "roll"))
