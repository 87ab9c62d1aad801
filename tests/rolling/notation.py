"""Builds dice from their notation, through the parser alone."""

from functools import reduce

from rulewright import rolling
from rulewright.limits import DEFAULT_LIMITS as LIMITS
from rulewright.syntax import nodes, parse_query, text_source


def problems(text):
    return parse_query(text_source(text, "test"))[1]


def parsed(text):
    tree, found = parse_query(text_source(text, "test"))
    assert not [problem for problem in found if problem.severity == "error"], found
    return _as_dice(_value(tree))


def _as_dice(value):
    return rolling.constant(value) if isinstance(value, int) else value


def _modified(dice, modifier):
    amount = modifier.amount and _value(modifier.amount)
    return rolling.modified(dice, modifier.kind, modifier.comparison, amount, LIMITS)


def _value(node):
    match node:
        case nodes.Number():
            return node.value
        case nodes.ListOf():
            items = [_value(item) for item in node.items]
            return tuple(n for item in items for n in (item if type(item) is range else [item]))
        case nodes.Range():
            return range(_value(node.low), _value(node.high) + 1)
        case nodes.Negate():
            return _combined(-1, "*", _value(node.operand))
        case nodes.Labelled():
            return rolling.labelled(_as_dice(_value(node.value)), node.label)
        case nodes.Arithmetic():
            value, *others = map(_value, node.terms)
            for operator, other in zip(node.operators, others, strict=True):
                value = _combined(value, operator, other)
            return value
        case nodes.DiceTerm():
            faces = node.faces if isinstance(node.faces, str) else _value(node.faces)
            dice = rolling.pool(_value(node.count) if node.count else 1, faces, LIMITS)
        case nodes.DiceGroup():
            dice = rolling.group(tuple(_as_dice(_value(m)) for m in node.members), LIMITS)
        case _:
            dice = _as_dice(_value(node.dice))
    return reduce(_modified, node.modifiers, dice)


def _combined(a, operator, b):
    if operator == "-":
        return _combined(a, "+", _combined(-1, "*", b))
    if isinstance(a, int) and isinstance(b, int):
        return a * b if operator == "*" else a + b
    if operator == "+":
        return rolling.add(_as_dice(a), _as_dice(b), LIMITS)
    return rolling.scale(b, a) if isinstance(a, int) else rolling.scale(a, b)
