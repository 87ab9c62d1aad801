"""Fits an expression to the type that its place needs, or says why it does not fit."""

from collections.abc import Sequence
from typing import NoReturn

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable, literal, local, operation
from rulewright.checker.program import Enum, FaceRecord, Kind
from rulewright.checker.scope import Problem, Scope
from rulewright.checker.types import (
    ANYONE,
    BOOL,
    BOXES,
    DICE,
    INT,
    NEVER,
    NONE,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    PresetOf,
    Type,
    maybe,
    present,
)
from rulewright.diagnostics import Span, shortened
from rulewright.syntax import nodes


def typed(scope: Scope, node: nodes.Expression, wanted: Type) -> Expression:
    return convert(scope, scope.value(node, wanted), wanted)


def convert(scope: Scope, value: Expression, wanted: Type) -> Expression:
    if converted := _converted(scope, value, wanted):
        return converted
    if isinstance(value.type, Maybe) and indexed_path(value.span) in scope.narrowed:
        span, of = value.span, value.type.item
        return convert(scope, operation(span, of, "still", value, literal(span, of)), wanted)
    _mismatch(scope, value, wanted)


def indexed_path(span: Span) -> tuple[str, ...]:
    """What a test of `x.slot[head]` is known by; empty for a call or a plain name.

    An index may come to mean another item, so such a test counts only where `none` will not do.
    """
    text = "".join(span.text.split())
    return (text,) if "[" in text and "(" not in text else ()


def _converted(scope: Scope, value: Expression, wanted: Type) -> Expression | None:
    found, span = value.type, value.span
    if wanted.accepts(found):
        return value
    if isinstance(wanted, Maybe) and isinstance(found, Maybe):
        held = Variable("value", found.item, span)
        inner = _converted(scope, local(held, span), wanted.item)
        return inner and unless_none(value, held, inner, literal(span, None, NONE), wanted)
    if isinstance(wanted, Maybe):
        return _converted(scope, value, wanted.item)
    if isinstance(wanted, ListOf) and isinstance(found, ListOf):
        item = Variable("item", found.item, span)
        inner = _converted(scope, local(item, span), wanted.item)
        return inner and checked.Each(span, wanted, item, value, None, inner)
    if isinstance(found, Enum) and found.face and wanted == ListOf(found):
        return operation(span, wanted, "list", value)
    if found is ROLL and wanted in (INT, NUMBER, DICE):
        return _converted(scope, operation(span, INT, "total", value), wanted)
    if found is DICE and wanted in (INT, NUMBER, ROLL) and scope.rolling:
        return _converted(scope, throw(scope, value), wanted)
    if found is INT and wanted is DICE:
        return operation(span, DICE, "flat_dice", value)
    if found is INT and wanted is ROLL:
        return operation(span, ROLL, "flat_roll", value)
    return None


def unless_none(
    value: Expression, held: Variable, then: Expression, otherwise: Expression, result: Type
) -> Expression:
    span = value.span
    absent = operation(span, BOOL, "is_none", local(held, span))
    choice = checked.Conditional(span, result, absent, otherwise, then)
    return checked.Bind(span, result, (held,), (value,), choice)


def throw(scope: Scope, dice: Expression) -> Expression:
    scope.allow("roll", dice.span, "roll dice")
    return checked.Throw(dice.span, ROLL, dice)


def _mismatch(scope: Scope, value: Expression, wanted: Type) -> NoReturn:
    found, span, text = value.type, value.span, excerpt(value)
    if found is DICE and present(wanted) in (INT, NUMBER, ROLL):
        message = f"`{text}` is dice that have not been rolled, and a number is needed here"
        hint = f"Write `roll {text}`, in brackets if it is part of a calculation."
        raise Problem("needs-roll", span, message, hint, f"(roll {span.text})")
    if found is NUMBER and present(wanted) in (INT, DICE, ROLL):
        message = f"`{text}` may be a fraction, and a whole number is needed here"
        hint = f"Say how to round it: `floor({text})`, `ceil({text})` or `round({text})`."
        raise Problem("needs-rounding", span, message, hint)
    message = f"`{text}` is {found.phrase()}, but {wanted.phrase()} is needed here"
    raise Problem("type-mismatch", span, message, _mismatch_hint(scope, value, wanted))


def _mismatch_hint(scope: Scope, value: Expression, wanted: Type) -> str:
    found, text = value.type, excerpt(value)
    if isinstance(found, Maybe) and "(" in value.span.text:
        return f"Name it with `let` and test that against `none`, or write `{text} or ...`."
    if isinstance(found, Maybe) and scope.in_test:
        return f"Write `expect {text} != none` above it, or give a fallback: `{text} or ...`."
    if isinstance(found, Maybe):
        return f"Test it first with `if {text} != none:`, or give a fallback: `{text} or ...`."
    if isinstance(found, Kind) and found.accepts(wanted):
        return f"Test it first with `if {text} is {wanted}:`."
    if isinstance(found, PresetOf) and isinstance(wanted, Kind):
        return f"Outside tests and queries a preset is only a pattern: make one with `new {text}`."
    if isinstance(found, Enum) and isinstance(wanted, FaceRecord):
        return f"A face can show several symbols: write `count(faces, {text}) > 0`."
    if isinstance(found, Enum) and wanted in (INT, NUMBER):
        if found.lookup:
            return f"To compare a number with a band, find its band first: `{found}(number)`."
        if not any(field.name in found.labels for field in scope.program.fields):
            return "Compare a label with a label, or look its number up in a `table`."
        owner = "self" if "self" in scope.names else "hero"
        return f"To read the field that it names, write `{owner}[{text}]`."
    if isinstance(wanted, Enum):
        if wanted.lookup and found in (INT, ROLL):
            return f"Find its band with `{wanted}({text})`."
        return f"Write one of {', '.join(list(wanted.labels)[:12])}, without quotes."
    if found is BOXES:
        return f"Read `{text}.free`, `{text}.ticked` or `{text}.boxes`."
    if wanted is BOOL:
        return f"Compare it with something, as in `{text} > 0` or `{text} == ...`."
    if wanted is TEXT:
        return f'Put it inside a text: "{{{text}}}".'
    if isinstance(wanted, ListOf) and not isinstance(found, ListOf):
        return f"A list is written in square brackets: `[{text}]`, or `[{text}, ...]` for more."
    return f"Give {wanted.phrase()} here, or change the type that is declared."


def excerpt(node: nodes.Node | checked.Checked) -> str:
    start, end = node.span.start, node.span.end
    text = " ".join(node.span.source.text[start : min(end, start + 200)].split())
    return shortened(text)


def as_totals(of: Type) -> Type:
    """The type with each roll in it replaced by its total."""
    if isinstance(of, ListOf | Maybe):
        return type(of)(as_totals(of.item))
    return INT if of is ROLL else of


def numeric(scope: Scope, value: Expression) -> Expression:
    return convert(scope, value, NUMBER)


def settled(scope: Scope, value: Expression) -> Expression:
    """A roll as its total; dice too, where they are rolled without asking."""
    if value.type is ROLL or (value.type is DICE and scope.rolling):
        return convert(scope, value, INT)
    return value


def listed(
    scope: Scope, node: nodes.Expression, item: Type | None = None
) -> tuple[Expression, Type]:
    """A list, and the type of its items."""
    values = scope.value(node, item and ListOf(item))
    if values.type is ROLL:
        spelt = f"({excerpt(node)})" if isinstance(node, nodes.Roll) else excerpt(node)
        hint = f"Its dice are `{spelt}.dice`, and the highest is `max({spelt}.dice)`."
        raise Problem("type-mismatch", node.span, "this is a roll, not a list", hint)
    return values, item_type_of(scope, values)


def item_type_of(scope: Scope, values: Expression) -> Type:
    if not isinstance(values.type, ListOf):
        _mismatch(scope, values, ListOf(NEVER))
    return values.type.item


def entity(scope: Scope, node: nodes.Expression) -> tuple[Expression, Kind]:
    value = scope.value(node)
    if isinstance(value.type, Kind):
        return value, value.type
    if isinstance(value.type, Maybe | PresetOf) and isinstance(value.type.item, Kind):
        _mismatch(scope, value, value.type.item)
    message = f"`{excerpt(node)}` is {value.type.phrase()}, but an entity is needed here"
    raise Problem("type-mismatch", node.span, message, "Name a character, such as `self`.")


def common_type(first: Type, second: Type) -> Type | None:
    """The narrowest type to which both convert."""
    if first.accepts(second):
        return first
    if second.accepts(first):
        return second
    if any(t is NONE or isinstance(t, Maybe) for t in (first, second)):
        sides = [NEVER if t is NONE else present(t) for t in (first, second)]
        inner = common_type(*sides)
        return inner and maybe(inner)
    if {first, second} == {ROLL, DICE}:
        return ROLL
    if {first, second} <= {INT, ROLL, DICE, NUMBER}:
        widest = {first, second} - {INT, ROLL}
        return None if len(widest) > 1 else widest.pop() if widest else INT
    for die, pool in ((first, second), (second, first)):
        if isinstance(die, Enum) and die.face and pool in (ListOf(die), ListOf(NEVER)):
            return ListOf(die)
    if isinstance(first, Kind) and isinstance(second, Kind):
        return next((k for k in reversed(first.lineage) if k.accepts(second)), ANYONE)
    if isinstance(first, ListOf) and isinstance(second, ListOf):
        item = common_type(first.item, second.item)
        return item and ListOf(item)
    if isinstance(first, PresetOf) and isinstance(second, PresetOf):
        kind = common_type(first.item, second.item)
        return PresetOf(kind) if isinstance(kind, Kind) else None
    return None


def unified(
    scope: Scope, values: Sequence[Expression], expected: Type | None = None
) -> tuple[tuple[Expression, ...], Type]:
    """The values, all converted to one type."""
    shared: Type = NEVER
    for value in values:
        shared = common_type(shared, value.type) or expected or shared
    return tuple(convert(scope, value, shared) for value in values), shared


def as_text(scope: Scope, value: Expression) -> Expression:
    """The value as a text."""
    if value.type is TEXT:
        return value
    return operation(value.span, TEXT, "show", literal(value.span, value.type), value)
