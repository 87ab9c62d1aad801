"""Builds statements and moments."""

from typing import Any, Literal

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.nodes import Expression, Name
from rulewright.syntax.tokens import brief

Arguments = tuple[nodes.Argument, ...]


def build_if(context: Context, span: Span, *parts: Any) -> nodes.If:
    *branches, otherwise = parts
    context.within("terms", len(branches), "branches", span, "Use a table.")
    return nodes.If(span, tuple(branches), otherwise or ())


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


def build_jump(_: Context, span: Span, word: Any, *rest: Any) -> nodes.Jump:
    return nodes.Jump(span, word.kind, rest[-1] if rest else None)


def build_grant(
    _: Context,
    span: Span,
    ability: Name,
    arguments: Arguments | None,
    target: Expression,
    until: tuple[nodes.Moment, ...] | None,
) -> nodes.Grant:
    return nodes.Grant(span, ability, arguments or (), target, until or ())


def build_revoke(
    _: Context, span: Span, ability: Name, arguments: Arguments | None, target: Expression
) -> nodes.Revoke:
    return nodes.Revoke(span, ability, arguments or (), target)


def build_period(
    _: Context, span: Span, word: Literal["start", "end"], period: Name, who: Expression | None
) -> nodes.Period:
    return nodes.Period(span, word, period, who, ())


def build_during(
    _: Context, span: Span, period: Name, who: Expression | None, body: nodes.Block
) -> nodes.Period:
    return nodes.Period(span, "during", period, who, body)


def build_clear(_: Context, span: Span, first: Expression, place: Expression | None) -> nodes.Clear:
    return nodes.Clear(span, place, first) if place else nodes.Clear(span, first, None)


def build_script(
    _: Context, span: Span, word: Literal["dice", "cards", "answers", "seed"], *values: Expression
) -> nodes.Script:
    return nodes.Script(span, word, values)


def build_action_moment(
    _: Context,
    span: Span,
    timing: Literal["before", "after"],
    anyone: str | None,
    action: Name,
    condition: Expression | None,
) -> nodes.ActionMoment:
    return nodes.ActionMoment(span, timing, action, bool(anyone), condition)


def build_period_moment(
    _: Context,
    span: Span,
    timing: Literal["start", "end"],
    is_next: str | None,
    period: Name,
    who: Expression | None,
    condition: Expression | None,
) -> nodes.PeriodMoment:
    return nodes.PeriodMoment(span, timing, period, bool(is_next), who, condition)
