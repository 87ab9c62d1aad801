"""Passes that only make code quicker. Without any of them, a rule gives the same results."""

from contextlib import suppress
from dataclasses import replace

from rulewright.checker.program import Kind, Record
from rulewright.checker.types import TEXT, ListOf, Type, is_compound
from rulewright.errors import RulewrightError
from rulewright.ir import nodes as ir
from rulewright.ir.layout import KIND
from rulewright.ir.nodes import Body, Const, Expr, Stmt, Var, op
from rulewright.ir.operations.primitives import COMPARISONS
from rulewright.ir.passes.rewriting import (
    Context,
    with_expressions,
    with_operations,
    with_statements,
)
from rulewright.ir.types import DYNAMIC, item_of, parts_of
from rulewright.syntax.tree import walk

_MOST_STEPS_FOLDED = 20
_MOST_UNROLLED = 4
_MOST_PARTS = 8
_Atom = Var | Const | ir.Global


def fold_constants(body: Body, context: Context) -> Body:
    host = context.host

    def folded(node: Expr) -> Expr:
        match node:
            case ir.Global():
                return Const(context.constants[node.option], node.type)
            case ir.Op(operation=operation) if operation.folds:
                given = [part.value for part in node.arguments if isinstance(part, Const)]
                host.steps = _MOST_STEPS_FOLDED
                # One that fails, or takes long, is left to do so if it is ever run.
                with suppress(RulewrightError):
                    if len(given) == len(node.arguments):
                        value = operation.function(*[host] * operation.host, *given)
                        return Const(value, node.type)
        return node

    return tuple(with_expressions(node, folded) for node in body)


def count_without_lists(body: Body, context: Context) -> Body:
    """`count(xs where test)` becomes a sum of tests, or one comparison of the whole list."""

    def counted(node: ir.Op) -> Expr:
        each = node.arguments[0] if node.name == "count" else None
        if not isinstance(each, ir.Comprehension) or each.item is not each.variable:
            return node
        assert isinstance(each.values, ir.Op)
        values, steps = each.values.arguments
        variable, test = each.variable, each.condition
        if test and isinstance(values, Const) and 2 <= len(values.value) <= _MOST_UNROLLED:
            inner = {part.name for part in walk(test) if isinstance(part, ir.Op)}
            if inner.isdisjoint(("tally", "charged", "count_compared")):
                items = (Const(item, variable.type) for item in values.value)
                return op("tally", *(_with(test, variable, item) for item in items))
        if isinstance(test, ir.Op) and test.name in COMPARISONS:
            item, other = test.arguments
            if item is variable and other is not variable and isinstance(other, _Atom):
                compare = Const(COMPARISONS[test.name])
                return op("count_compared", values, steps, compare, other, span=node.span)
        return node

    return with_operations(body, counted)


def _with(test: Expr, variable: Var, value: Const) -> Expr:
    return with_expressions(test, lambda node: value if node is variable else node)


def skip_undoing(body: Body, context: Context) -> Body:
    """A call that cannot refuse need not be ready to be taken back."""

    def plain(node: Stmt) -> Body:
        match node:
            case ir.Call(mode="attempt") if not node.procedure.footprint.refuses:
                node = replace(node, mode="plain")
        return (node,)

    return with_statements(body, plain)


def use_types(body: Body, context: Context) -> Body:
    """Where a value's type tells its size, or that it is not none, nothing need look at it."""

    def typed(node: ir.Op) -> Expr:
        value = node.arguments[0] if node.arguments else node
        if node.name == "is_kind" and isinstance(value.type, Kind):
            return op("in", ir.Load(value, KIND), node.arguments[1])
        if node.name not in ("weighed", "bounded"):
            return node
        is_list = isinstance(value.type, ListOf)
        # Texts are compared far faster than they are counted, and were bounded when listed.
        parts = _fixed_parts(item_of(value.type) if is_list else value.type, node.name == "weighed")
        if parts is None:
            return node
        if not is_list:
            return value
        each = 1 + parts if node.name == "bounded" else max(1, 4 * parts)
        return op(f"{node.name}_by_length", value, Const(each), span=node.span)

    return with_operations(body, typed)


def _fixed_parts(of: Type, with_texts: bool) -> int | None:
    """How many values one of this type holds, if they are few and always as many."""
    if not is_compound(of) and parts_of(of) is None:
        return None if of is DYNAMIC else 0
    parts = parts_of(of) if isinstance(of, Record) else None
    large = [p for p in parts or () if is_compound(p) and not (with_texts and p is TEXT)]
    return len(parts) if parts and len(parts) <= _MOST_PARTS and not large else None
