"""Checks the built-in functions that take dice and rolls apart, and those on symbol dice."""

from rulewright.checker import checked, symbols
from rulewright.checker.builtins import BuiltinCall, builtin
from rulewright.checker.checked import Expression, Variable, literal, local, operation
from rulewright.checker.conversion import convert, excerpt, typed
from rulewright.checker.program import Enum
from rulewright.checker.scope import Problem
from rulewright.checker.types import BOOL, DICE, INT, ROLL, TEXT, ListOf


def _label(call: BuiltinCall) -> Expression:
    """A text, or a label of any enum, which stands for its name."""
    label = call.scope.value(call.arguments[1])
    return label if isinstance(label.type, Enum) else convert(call.scope, label, TEXT)


def _unrolled(call: BuiltinCall) -> Expression:
    dice = call.scope.value(call.arguments[0])
    if dice.type is ROLL:
        hint = f"Use it before the roll: `roll {call.name}(...)`."
        raise Problem(
            "type-mismatch", dice.span, f"`{excerpt(dice)}` has been rolled already", hint
        )
    return convert(call.scope, dice, DICE)


@builtin("only without", "dice_or_roll, label")
def _by_label(call: BuiltinCall) -> Expression:
    value = call.scope.value(call.arguments[0])
    value = value if value.type is ROLL else convert(call.scope, value, DICE)
    keeps = literal(call.span, call.name == "only", BOOL)
    return operation(call.span, value.type, f"{value.type}_called", value, _label(call), keeps)


@builtin("labelled", "dice, label")
def _labelled(call: BuiltinCall) -> Expression:
    return call.gives(DICE, _unrolled(call), _label(call))


@builtin("maximised", "dice, how_many")
def _maximised(call: BuiltinCall) -> Expression:
    return call.gives(DICE, _unrolled(call), typed(call.scope, call.arguments[1], INT))


@builtin("reroll", "faces, some_of_them")
def _reroll(call: BuiltinCall) -> Expression:
    scope, span = call.scope, call.span
    faces = symbols.thrown_first(scope, scope.value(call.arguments[0]))
    if not (face := symbols.rolled_face(faces.type)):
        message = f"`{excerpt(faces)}` is {faces.type.phrase()}, not a roll of symbol dice"
        hint = "Numbered dice are rerolled by a modifier, as in `2d6ro1`."
        raise Problem("type-mismatch", faces.span, message, hint)
    of = ListOf(face)
    some = convert(scope, symbols.as_list(scope.value(call.arguments[1], of)), of)
    old, kept = Variable("faces", of, span), Variable("kept", of, span)
    # A face that is not in the roll adds no die to it.
    again = operation(span, of, "without", local(old, span), local(kept, span))
    thrown = symbols.rolled(scope, span, again)
    assert thrown
    values = (symbols.as_list(faces), operation(span, of, "without", local(old, span), some))
    new = operation(span, of, "joined", local(kept, span), thrown)
    return checked.Bind(span, of, (old, kept), values, new)
