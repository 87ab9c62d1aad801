"""Puts a small procedure's body in the place of each call to it.

It takes bodies that have been through every pass.
"""

from copy import copy
from dataclasses import replace

from rulewright.diagnostics import Span
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Expr, Stmt, Var
from rulewright.ir.passes.rewriting import Context, with_expressions, with_statements
from rulewright.syntax.tree import walk

_MOST_NODES = 150


class InlinedCall(Span):
    """The place of a call that is gone, and a place in its callee, so that errors name both."""

    title: str | None
    inside: Span


def inline_calls(body: Body, context: Context) -> Body:
    def inlined(node: Stmt) -> Body:
        if not isinstance(node, ir.Call) or node.mode != "plain" or node.procedure.recursive:
            return (node,)
        # Callees are compiled before their callers.
        callee, inner = node.procedure, node.procedure.prepared.get("simulation")
        if inner is None:
            return (node,)
        ending = ir.Return(node.span, ir.NONE)
        if not _is_small(inner) or not (inner := _assigning((*inner, ending), node.target)):
            return (node,)
        given = zip(callee.parameters, node.arguments, strict=True)
        # Each copy has locals of its own, so that those which are set once stay so.
        own = {*callee.parameters, *(part for part in walk(*inner) if type(part) is Var)}
        fresh = {local: copy(local) for local in own - {node.target}}
        first = [ir.Assign(node.span, fresh[parameter], value) for parameter, value in given]
        return (*first, *_moved(inner, node, fresh))

    return with_statements(body, inlined)


def _is_small(body: Body) -> bool:
    nodes = list(walk(*body))
    return len(nodes) <= _MOST_NODES and not any(isinstance(node, ir.Call) for node in nodes)


def _moved(body: Body, call: ir.Call, fresh: dict[Var, Var]) -> Body:
    def within(span: Span) -> Span:
        place = InlinedCall(*call.span)
        place.title, place.inside = call.procedure.title, span
        return place

    def expression(node: Expr) -> Expr:
        if type(node) is ir.Op and node.span:
            return replace(node, span=within(node.span))
        return fresh.get(node, node) if type(node) is Var else node

    moved = tuple(with_expressions(node, expression) for node in body)
    return with_statements(moved, lambda node: (replace(node, span=within(node.span)),))


def _assigning(body: Body, target: Var) -> Body:
    """The body with an assignment for each `return`, or nothing if that would take a jump."""
    for place, node in enumerate(body):
        if isinstance(node, ir.Return):
            return (*body[:place], ir.Assign(node.span, target, node.value))
        if any(isinstance(part, ir.Return) for part in walk(node)):
            if not (isinstance(node, ir.If) and node.then and type(node.then[-1]) is ir.Return):
                return ()
            then = _assigning(node.then, target)
            rest = _assigning((*node.otherwise, *body[place + 1 :]), target)
            return then and rest and (*body[:place], replace(node, then=then, otherwise=rest))
    return ()
