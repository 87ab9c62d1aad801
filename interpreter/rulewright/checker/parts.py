"""Checks a change to one part of a value: `x.pack[2].wear += 1` stores a changed copy."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable, local
from rulewright.checker.conversion import excerpt
from rulewright.checker.narrowing import widened
from rulewright.checker.scope import Problem, Scope
from rulewright.diagnostics import Span
from rulewright.syntax import nodes

#: Makes a new value from the present one, and of its type.
NewValue = Callable[[Expression], Expression]


class Target(NamedTuple):
    """What holds the value, as written and as checked, and the steps from there to the part."""

    node: nodes.Expression
    whole: Expression
    path: tuple[checked.Operation, ...]


def target_of(scope: Scope, node: nodes.Expression) -> Target:
    value = widened(scope.value(node))
    path: list[checked.Operation] = []
    while isinstance(value, checked.Operation):
        if value.name in ("part", "item") and isinstance(node, nodes.Attribute | nodes.Index):
            node = node.owner
        elif value.name != "still":
            break
        path.insert(0, replace(value, arguments=value.arguments[1:]))
        value = value.arguments[0]
    if path and not isinstance(value, checked.Local | checked.Read | checked.Holding):
        message = f"`{excerpt(node)}` is not a field or a local, so its parts cannot change"
        hint = "Name it by its place, as in `hero.pack[1]`, or change a copy made with `let`."
        raise Problem("not-changeable", node.span, message, hint)
    return Target(node, value, tuple(path))


def changed(
    whole: Variable, path: tuple[checked.Operation, ...], new_value: NewValue, span: Span
) -> Expression:
    """The variable's new value, in which the part at the end of the path is the new one."""
    if not path:
        return new_value(local(whole, span))
    current = Variable("current", path[-1].type, span)
    value = new_value(local(current, span))
    return checked.Changed(span, whole.type, local(whole, span), path, current, value)


def amendment(
    scope: Scope, node: nodes.Statement, target: Target, new_value: NewValue
) -> checked.Statement:
    """`grants(x, c)[1].level += 1`"""
    grants, (step, *path) = target.whole, target.path
    assert isinstance(grants, checked.Holding)
    scope.allow("change", node.span, "change a grant")
    grants.ability.is_amended = True
    current = Variable("current", step.type, step.span)
    value = changed(current, tuple(path), new_value, step.span)
    return checked.AmendListed(node.span, grants, step.arguments[0], value, current)


def unassignable(variable: Variable, target: Target) -> Problem:
    hint = f"Copy it first: `let changed = {variable.name}`."
    if target.path:
        hint = (
            "It is a copy, so change the original where it lies. A `for` can change its items "
            "if it goes over a stat or a local, as in `for item in hero.pack:`."
        )
    return Problem("not-changeable", target.node.span, f"`{variable}` cannot change here", hint)
