"""Lowers comparisons of values that hold rolls, which are equal when their totals are."""

from rulewright.checker.types import Type
from rulewright.ir.lower.code import Code
from rulewright.ir.nodes import Const, Expr, op
from rulewright.values.equality import holds_rolls


def as_held(item: Expr, held: Expr, of: Type) -> Expr:
    """The item of `held` that equals this one, else the item itself."""
    if not holds_rolls(of):
        return item
    return op("at", op("as_held", op("list", item), held), Const(0), type=of)


def for_rolls(code: Code, name: str, arguments: tuple[Expr, ...]) -> tuple[str, tuple[Expr, ...]]:
    """The operation and the arguments that take the place of one that compares."""
    if name == "unique":
        return "unique_by_total", arguments
    if name == "without":
        values = code.held(arguments[0])
        return name, (values, op("as_held", arguments[1], values))
    if name == "removed":
        values, item, of = code.held(arguments[0]), *arguments[1:]
        assert isinstance(of, Const)
        return name, (values, as_held(item, values, of.value), of)
    if name == "by_key":
        return name, arguments
    return name, tuple(op("by_total", argument) for argument in arguments)
