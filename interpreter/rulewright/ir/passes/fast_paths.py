"""Writes the usual case of a small operation in line, where the call would cost more than the work.

The operation itself still runs for whatever is long, large or wrong, so limits and errors stand.
"""

from dataclasses import replace
from functools import partial, reduce

from rulewright.checker.types import BOOL, INT, NUMBER, Type
from rulewright.ir import nodes as ir
from rulewright.ir.layout import KIND
from rulewright.ir.nodes import Body, Const, Expr, Stmt, Var, op
from rulewright.ir.operations.lists import SHORT
from rulewright.ir.passes.rewriting import (
    Context,
    with_expressions,
    with_operations,
    with_statements,
)
from rulewright.ir.passes.searches import asked_of
from rulewright.ir.types import item_of
from rulewright.syntax.tree import walk

_MOST_UNROLLED, _MOST_NODES = 4, 200
#: A loop over this few is not worth charging, unless something in it repeats.
_FEW = 8
_REPEATING = (ir.Loop, ir.ForEach, ir.Call, ir.Comprehension)
_Atom = Var | Const | ir.Global


def inline_checks(body: Body, context: Context) -> Body:
    limits = context.host.limits
    small, short = 10 ** min(limits.digits, 9) - 1, min(SHORT, limits.list_items // 2)

    def inlined(node: ir.Op) -> Expr:
        return _on_numbers(node, small) or _on_lists(node, short) or _on_narrowed(node) or node

    # Python allows no `:=` in the part of a comprehension that gives its values.
    return with_operations(body, inlined, outside=ir.Comprehension)


def _on_numbers(node: ir.Op, small: int) -> Expr | None:
    match node.name, node.arguments:
        case "clamp", (value, low, high) if all(isinstance(p, _Atom) for p in node.arguments):
            return ir.IfElse(op("between", low, value, high), value, node, node.type)
        case "min" | "max", parts if 2 <= len(parts) <= _MOST_UNROLLED:
            return reduce(partial(_extreme, "<=" if node.name == "min" else ">=", node.type), parts)
        case "whole", (result,) if _size(result) <= _MOST_NODES:
            first, kept = _kept(result)
            is_small = op("between", Const(-small), first, Const(small))
            return ir.IfElse(is_small, kept, replace(node, arguments=(kept,)), INT)
        case "exact+" | "exact-" | "exact*", parts if _size(node) <= _MOST_NODES:
            first, kept = _kept(op(node.name[-1], *parts), node.type)
            is_small = op("between", Const(-small), kept, Const(small))
            is_plain = ir.Logic("and", (op("is_whole", first), is_small))
            return ir.IfElse(is_plain, kept, op("fitting", kept, span=node.span), node.type)
    return None


def _on_lists(node: ir.Op, short: int) -> Expr | None:
    def if_short(first: Expr, usual: Expr, *arguments: Expr) -> Expr:
        is_short = op("<", op("count", first), Const(short))
        return ir.IfElse(is_short, usual, replace(node, arguments=arguments), node.type)

    match node.name, node.arguments:
        case "contains", (item, Const(value=tuple(known)) as values) if len(known) < short:
            return op("in", item, values)
        case "contains", (Var() | Const() as item, values) if _is_tuple(values):
            first, kept = _kept(values)
            return if_short(first, op("in", item, kept), item, kept)
        case "joined", (values, ir.Op(name="list") as more) if _size(more) <= short:
            first, kept = _kept(values)
            return if_short(first, op("++", kept, more, type=node.type), kept, more)
        case "is_open", (Var() as options, Const(value=1), Const(value=1)) if _is_tuple(options):
            differ = op("!=", *(op("at", options, Const(place)) for place in (0, -1)))
            return ir.Logic("or", (ir.Logic("and", (op("holds", options), differ)), node))
        case ("first", (values,)) | ("item", (values, Const(value=1))):
            first, kept = _kept(values)
            rare = replace(node, arguments=(kept, *node.arguments[1:]))
            return ir.IfElse(first, op("at", kept, Const(0), type=node.type), rare, node.type)
    return None


def _on_narrowed(node: ir.Op) -> Expr | None:
    match node.name, node.arguments:
        case "still_present", (value,):
            first, kept = _kept(value)
            return ir.IfElse(
                op("is_none", first), replace(node, arguments=(kept,)), kept, node.type
            )
        case "is_kind", (value, kinds):
            first, kept = _kept(value)
            is_there = op("not", op("is_none", first))
            return ir.Logic("and", (is_there, op("in", ir.Load(kept, KIND), kinds)))
        case "still_kind", (Var() as value, kinds, _):
            holds = _on_narrowed(op("is_kind", value, kinds))
            return holds and ir.IfElse(holds, value, node, node.type)
    return None


def _size(node: Expr) -> int:
    return sum(1 for _ in walk(node))


def _is_tuple(values: Expr) -> bool:
    """A list of numbers may be a range, which can be too long to count."""
    return item_of(values.type) not in (INT, NUMBER)


def _kept(value: Expr, of: Type | None = None) -> tuple[Expr, Expr]:
    """The value where it is worked out, and where it is used again."""
    if isinstance(value, _Atom):
        return value, value
    local = Var(of or value.type)
    return ir.Named(local, value, local.type), local


def _extreme(sign: str, of: Type, *parts: Expr) -> Expr:
    sides, kept = zip(*(_kept(part, of) for part in parts), strict=True)
    return ir.IfElse(op(sign, *sides), kept[0], kept[1], of)


def check_sums_once(body: Body, context: Context) -> Body:
    """Adding two numbers gains one digit at most, so only the end of a short sum is checked."""

    def checked_once(node: ir.Op) -> Expr:
        match node:
            case ir.Op(name="whole", arguments=(ir.Op(name="+" | "-") as total,)):
                terms = tuple(map(_unchecked, total.arguments))
                return replace(node, arguments=(replace(total, arguments=terms),))
        return node

    return with_operations(body, checked_once)


def _unchecked(term: Expr) -> Expr:
    match term:
        case ir.Op(name="whole", arguments=(ir.Op(name="+" | "-") as total,)):
            return total
    return term


def shorten_conditions(body: Body, context: Context) -> Body:
    """As a condition, a list already says whether it has an item, and a trial whether it passed."""

    def tested(node: Expr) -> Expr:
        match node, asked_of(node):
            case ir.Logic() as logic, _:
                return replace(logic, operands=tuple(map(tested, logic.operands)))
            case ir.Op(name="!=", arguments=(values, Const(value=()))), _:
                return op("holds", values)
            case ir.Op(name="==", arguments=(trial, Const(value=True))), _ if trial.type is BOOL:
                return tested(trial)
            case ir.IfElse(condition=fails, then=Const(value=False), otherwise=rest), _:
                return ir.Logic("and", (op("not", fails), tested(rest)))
            case _, (values, "any", answer):
                return op("holds" if answer else "not", values)
        return node

    def expression(node: Expr) -> Expr:
        match node:
            case ir.Op(name="not", arguments=(inner,)):
                return replace(node, arguments=(tested(inner),))
            case ir.IfElse():
                return replace(node, condition=tested(node.condition))
        return node

    def statement(node: Stmt) -> Body:
        if isinstance(node, ir.If):
            node = replace(node, condition=tested(node.condition))
        return (node,)

    return with_statements(tuple(with_expressions(node, expression) for node in body), statement)


def charge_ahead(body: Body, context: Context) -> Body:
    """A loop that always runs through its list is charged for all of it at once."""

    def charged(node: Stmt) -> Body:
        match node:
            case ir.ForEach(body=(ir.Charge(limit="steps", each=None) as charge, *rest)) if (
                rest
                and _is_tuple(node.values)
                and not any(isinstance(part, ir.Break | ir.Return) for part in walk(*rest))
            ):
                values = node.values if type(node.values) is Var else Var(node.values.type)
                first = [ir.Assign(node.span, values, node.values)] * (values is not node.values)
                ahead: Stmt = replace(charge, each=values)
                if not any(isinstance(part, _REPEATING) for part in walk(*rest)):
                    if type(node.values) is Const and len(node.values.value or ()) <= _FEW:
                        return (replace(node, body=tuple(rest)),)
                    is_long = op(">", op("count", values), Const(_FEW))
                    ahead = ir.If(node.span, is_long, (ahead,), ())
                return *first, ahead, ir.ForEach(node.span, node.target, values, tuple(rest))
        return (node,)

    return with_statements(body, charged)
