"""Lowers how modifiers change the reading of a field."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import assert_never

from rulewright.checker.program import Declared, Enum, Field, Modifier
from rulewright.checker.types import DICE, INT, NUMBER, ListOf, Type
from rulewright.ir import nodes as ir
from rulewright.ir.lower import triggers
from rulewright.ir.lower.code import Code
from rulewright.ir.nodes import TABLE, Const, Expr, Load, Var, op

_ADDERS: dict[Type, str] = {DICE: "add_dice", NUMBER: "exact+", INT: "+"}


def apply_modifiers(code: Code, field: Field, entity: Expr, total: Var) -> None:
    for word in ("to", "by", "times", "least", "most"):
        modifiers = [modifier for modifier in field.modifiers if modifier.word == word]
        if not modifiers:
            continue
        match word:
            case "by":
                adder = "joined" if isinstance(field.type, ListOf) else _ADDERS[field.type]
                _combine(code, field, entity, modifiers, total, adder, Const(0))
            case "times":
                # The product is rounded once, so that the order of the factors does not matter.
                factor = code.variable(Const(1), INT if field.type is DICE else NUMBER)
                _combine(code, field, entity, modifiers, factor, "exact*", Const(1))
                scaled = op("scale_dice" if field.type is DICE else "exact*", total, factor)
                code.assign(total, op("floor", scaled) if field.type is INT else scaled)
            case "to" | "least" | "most":
                for modifier in modifiers:
                    with _each_value(code, field, entity, modifier) as value:
                        code.assign(total, _replaced(code, field, word, total, value))
            case _:
                assert_never(word)


def _replaced(code: Code, field: Field, word: str, total: Var, value: Expr) -> Expr:
    if word == "to":
        return value
    if not isinstance(field.type, Enum):
        return op("max" if word == "least" else "min", total, value)
    value = code.held(value)
    ranks = Const({label: rank for rank, label in enumerate(field.type.labels)})
    is_past = op("<" if word == "least" else ">", *(op("lookup", ranks, v) for v in (total, value)))
    return ir.IfElse(is_past, value, total, field.type)


def _combine(
    code: Code,
    field: Field,
    entity: Expr,
    modifiers: Sequence[Modifier],
    total: Var,
    operation: str,
    neutral: Const,
) -> None:
    """Takes in every modifier with no label, and each label's furthest on each side of neutral."""
    extremes: dict[Declared, tuple[Var, Var]] = {}
    for label in dict.fromkeys(modifier.label for modifier in modifiers if modifier.label):
        extremes[label] = code.variable(neutral, total.type), code.variable(neutral, total.type)
    for modifier in modifiers:
        with _each_value(code, field, entity, modifier) as value:
            if modifier.label is None:
                code.assign(total, op(operation, total, value))
            else:
                value, (best, worst) = code.held(value), extremes[modifier.label]
                code.assign(best, op("max", best, value))
                code.assign(worst, op("min", worst, value))
    for best, worst in extremes.values():
        code.assign(total, op(operation, op(operation, total, best), worst))


@contextmanager
def _each_value(code: Code, field: Field, entity: Expr, modifier: Modifier) -> Iterator[Expr]:
    """Runs the block for each grant through which the modifier applies."""
    ability = modifier.ability
    if ability.owner and not field.kind:
        holders: Expr = Load(TABLE, code.layout.holders(ability))
    else:
        holders = op("list", entity)
    with (
        triggers.over(code, holders) as owner,
        triggers.each_grant(code, ability, owner, field.kind),
        code.when(code.value(modifier.condition) if modifier.condition else ir.TRUE),
    ):
        code.reach(modifier.value.span)
        yield code.value(modifier.value)
