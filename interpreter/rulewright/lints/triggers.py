"""Triggers that hear everyone or never fire, and comparisons that decide nothing."""

from collections.abc import Iterator
from math import inf

from rulewright.checker import checked
from rulewright.checker.checked import Expression, every
from rulewright.checker.conversion import excerpt
from rulewright.checker.program import Enum, Trigger
from rulewright.checker.types import BOOL, INT, present
from rulewright.diagnostics import Diagnostic
from rulewright.lints.estimates import ORDERINGS, Estimator, is_steady
from rulewright.lints.intervals import End
from rulewright.lints.survey import Survey, warning
from rulewright.syntax import nodes

_MIRRORED = {"==": "==", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def lint(survey: Survey, estimate: Estimator) -> Iterator[Diagnostic]:
    for trigger in survey.triggers:
        yield from _forgets_self(trigger)
        yield from _never_fires(trigger, estimate)
    endings = survey.every(checked.ActionEnding, in_tests=True)
    for grant in survey.every(checked.Grant):
        yield from _forgets_holder(grant)
    heard = {variable: ending.action for ending in endings for variable in ending.heard}
    for node in survey.every(checked.Operation, in_tests=True):
        if node.name in ("==", "!=", *ORDERINGS) and _same(*node.arguments):
            left = node.arguments[0]
            verdict = "true" if node.name in ("==", "<=", ">=") else "false"
            message = f"this compares `{excerpt(left)}` with itself, so it is always {verdict}"
            hint = "One side should name something else."
            if isinstance(left, checked.Local) and left.variable in heard:
                hint = (
                    f"Here `{left.variable}` is the parameter of `{heard[left.variable]}`. "
                    "Whoever is granted it is `holder`."
                )
            yield warning("self-comparison", node.span, message, hint)


def _spelling(node: Expression) -> str:
    return "".join(node.span.text.split())


def _same(left: Expression, right: Expression) -> bool:
    # A comparison that the checker made has the same place for both its sides.
    if left.span == right.span or isinstance(left, checked.Constant):
        return False
    if _spelling(left) != _spelling(right) or not is_steady(left) or not is_steady(right):
        return False
    # `expect` keeps each side in a local of its own, which hides a roll or a draw.
    first, second = ([n.variable for n in every(checked.Local, side)] for side in (left, right))
    return first == second


def _forgets_self(trigger: Trigger) -> Iterator[Diagnostic]:
    moment, owner = trigger.node, trigger.ability.owner
    if not owner or not isinstance(moment, nodes.ActionMoment) or moment.anyone:
        return
    if any(name.text == "self" for name in every(nodes.Name, moment.condition)):
        return
    action = moment.action.text
    roles = [
        variable.name
        for variable in trigger.heard
        if variable.type.accepts(owner) or owner.accepts(present(variable.type))
    ]
    hint = f"If that is meant, write `{moment.timing} any {action}`."
    if roles:
        hint = f"Add `{'and' if moment.condition else 'when'} {roles[0]} == self`. {hint}"
    message = f"`{trigger.ability}` fires for everyone's `{action}`, not only its owner's"
    yield warning("missing-self", moment.span, message, hint)


def _forgets_holder(grant: checked.Grant) -> Iterator[Diagnostic]:
    for ending in grant.endings:
        if not isinstance(ending, checked.ActionEnding) or ending.condition:
            continue
        roles = [v.name for v in ending.heard if v.type.accepts(ending.holder.type)]
        if roles and "any" not in ending.span.text.split()[1:-1]:
            action = ending.action
            message = f"`{grant.ability}` ends with anyone's `{action}`, not only its holder's"
            hint = f"Add `when {roles[0]} == holder`, or write `{ending.timing} any {action}`."
            yield warning("missing-self", ending.span, message, hint)


def _never_fires(trigger: Trigger, estimate: Estimator) -> Iterator[Diagnostic]:
    condition, uses = trigger.condition, trigger.ability.uses
    if isinstance(uses, checked.Constant) and uses.value <= 0:
        message = f"`{trigger.ability}` can never fire: it has no uses"
        yield warning("never-fires", uses.span, message, "Give it at least one use.")
    if not condition or any(n.option.word == "option" for n in every(checked.Shared, condition)):
        return  # Another setting of an option may let the trigger fire.
    parts = list(_conjuncts(condition))
    impossible = next((part for part in parts if estimate(part).high == 0), None)
    reason = impossible and f"`{excerpt(impossible)}` is never true"
    if reason := reason or _contradiction(parts, estimate):
        message = f"`{trigger.ability}` can never fire: {reason}"
        hint = "Compare the `when` with the values that it can see."
        yield warning("never-fires", condition.span, message, hint)


def _conjuncts(condition: Expression) -> Iterator[Expression]:
    if isinstance(condition, checked.Logic) and condition.operator == "and":
        for operand in condition.operands:
            yield from _conjuncts(operand)
    else:
        yield condition


def _contradiction(parts: list[Expression], estimate: Estimator) -> str | None:
    """Narrows each name by the comparisons with fixed values, until nothing is left of one."""
    left_over: dict[str, tuple[End, End]] = {}
    for part in parts:
        if not isinstance(part, checked.Operation) or part.name not in _MIRRORED:
            continue
        (subject, bound), sign = part.arguments, part.name
        if estimate(bound).exact is None:
            subject, bound, sign = bound, subject, _MIRRORED[sign]
        value = estimate(bound).exact
        counts = subject.type in (INT, BOOL) or isinstance(subject.type, Enum)
        if not isinstance(value, int) or not counts or not is_steady(subject):
            continue
        low, high = left_over.get(_spelling(subject), (-inf, inf))
        low = max(low, {"==": value, ">=": value, ">": value + 1}.get(sign, low))
        high = min(high, {"==": value, "<=": value, "<": value - 1}.get(sign, high))
        if low > high:
            return f"no value of `{excerpt(subject)}` meets every part of its `when`"
        left_over[_spelling(subject)] = low, high
    return None
