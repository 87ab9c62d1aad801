"""Checks a sub-kind's `override` of a field that it inherits.

The field stays one field, with one slot. Its range and its value become formulas that ask which
kind `self` is, so nothing after the checker needs to know of the override.
"""

from collections.abc import Callable
from copy import copy

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable, literal, local, operation
from rulewright.checker.program import Enum, Family, Field, Kind
from rulewright.checker.scope import Problem
from rulewright.checker.types import BOOL, INT, NUMBER, TEXT, ListOf, Maybe
from rulewright.syntax import nodes

_FORMS = {"counter": "track with a range", "derived": "derived value"}


def hold_to_shape(inherited: Field | Family, node: nodes.Field) -> None:
    """Rules written for the parent must still make sense, so only formulas may change."""
    original = inherited.node
    assert isinstance(original, nodes.Field)
    differences = {
        f"it is a {_FORMS.get(original.form, original.form)}": node.form != original.form,
        "it is one for each label" if original.each else "it is one value": _differ(
            node.each, original.each
        ),
        "it has no range": node.bounds and not original.bounds,
        "its range has another form": node.bounds
        and type(node.bounds) is not type(original.bounds),
        "it has another type": node.type and original.type and _differ(node.type, original.type),
        "it has other rungs": node.form == "ladder" and _differ(node.items, original.items),
        "it is not secret": node.secret and not original.secret,
        "it resets at other times": node.resets and _differ(node.resets, original.resets),
    }
    if reason := next((reason for reason, differs in differences.items() if differs), None):
        message = f"`{inherited}` cannot be overridden like this: where it is declared, {reason}"
        hint = "A sub-kind may change the ends of a range, a starting value, boxes or a formula."
        raise Problem("bad-override", node.heading.name.span, message, hint)


def _differ(*written: nodes.Node | None) -> bool:
    return len({node and "".join(node.span.text.split()) for node in written}) > 1


def add_variant(field: Field, kind: Kind, variant: Field) -> None:
    """What the variant leaves out is taken from the nearest ancestor."""
    assert field.kind
    field.variants.setdefault(field.kind, copy(field))
    field.variants[kind] = variant
    # A sub-kind may be declared above its parent, so all of them look upwards again.
    for each in _general_first(field)[1:]:
        own, above = field.variants[each], field.as_in(each.parent)
        assert isinstance(own.node, nodes.Field)
        if not own.node.bounds:
            own.low, own.high = above.low, above.high
        if not (own.node.value or own.form == "boxes"):
            own.value = above.value
    field.low = _merged(field, lambda each: each.low)
    field.high = _merged(field, lambda each: each.high)
    field.value = _merged(field, lambda each: each.value)


def _general_first(field: Field) -> list[Kind]:
    return sorted(field.variants, key=lambda kind: len(kind.lineage))


def _merged(field: Field, part: Callable[[Field], Expression | None]) -> Expression | None:
    """One formula for all kinds, which tries the most special first."""
    general, *special = _general_first(field)
    formula = part(field.variants[general])
    for kind in special:
        own = part(field.variants[kind])
        if own and own is not part(field.as_in(kind.parent)):
            formula = _by_kind(general, kind, own, formula or _usual_start(field, own))
    return formula


def _by_kind(parent: Kind, kind: Kind, own: Expression, usual: Expression) -> Expression:
    span = own.span
    entity = local(parent.self_variable, span)
    selves: tuple[Variable, ...] = (kind.self_variable,)
    bound = checked.Bind(span, own.type, selves, (entity,), own)
    is_kind = operation(span, BOOL, "is_kind", entity, literal(span, kind))
    return checked.Conditional(usual.span, usual.type, is_kind, bound, usual)


def _usual_start(field: Field, own: Expression) -> Expression:
    """What the parent's entities begin with, where it writes no starting value."""
    span, of = field.span, field.type
    if field.rungs:
        return operation(span, of, "first", checked.Shared(span, field.rungs.type, field.rungs))
    if field.low:
        floor = operation(span, INT, "max", literal(span, 0, INT), field.low)
        return operation(span, INT, "min", floor, field.high) if field.high else floor
    if isinstance(of, Enum):
        return literal(span, next(iter(of.labels)), of)
    if isinstance(of, ListOf | Maybe):
        return literal(span, () if isinstance(of, ListOf) else None, of)
    blanks = {INT: 0, NUMBER: 0, BOOL: False, TEXT: ""}
    if of not in blanks:
        message = f"`{field}` has no starting value to override"
        raise Problem("bad-override", own.span, message, f"Give it one in `{field.kind}` too.")
    return literal(span, blanks[of], of)
