"""Puts a small procedure's body in the place of each call to it.

An error is traced through the calls under way, so a procedure that an author named is taken in
only if it can raise none. This pass comes last, and takes bodies that have been through the rest.
"""

from dataclasses import replace

from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Const, Expr, Stmt, Var
from rulewright.ir.passes.rewriting import Context, with_expressions, with_statements
from rulewright.syntax.tree import walk

_MOST_NODES = 150


def inline_calls(body: Body, context: Context) -> Body:
    def inlined(node: Stmt) -> Body:
        if not isinstance(node, ir.Call) or node.mode != "plain" or node.procedure.recursive:
            return (node,)
        # Callees are compiled before their callers.
        callee, inner = node.procedure, node.procedure.prepared.get("simulation")
        if inner is None:
            return (node,)
        ending = ir.Return(node.span, ir.NONE)
        if not _is_small(inner, callee) or not (inner := _assigning((*inner, ending), node.target)):
            return (node,)
        # A local or a constant can stand for a parameter that the callee never sets.
        changed = {ir.target_of(part) for part in walk(*inner) if isinstance(part, ir.Stmt)}
        given = dict(zip(callee.parameters, node.arguments, strict=True))
        same = {p: a for p, a in given.items() if p not in changed and _is_plain(a)}
        first = [ir.Assign(node.span, p, a) for p, a in given.items() if p not in same]

        def argument(part: Expr) -> Expr:
            return same.get(part, part) if isinstance(part, Var) else part

        return (*first, *(with_expressions(statement, argument) for statement in inner))

    return with_statements(body, inlined)


def _is_plain(argument: Expr) -> bool:
    # Python warns of `None[0]`, even where it cannot be reached.
    return isinstance(argument, Var) or (isinstance(argument, Const) and argument.value is not None)


def _is_small(body: Body, procedure: ir.Procedure) -> bool:
    nodes = list(walk(*body))
    if len(nodes) > _MOST_NODES or any(isinstance(node, ir.Call) for node in nodes):
        return False
    operations = [node.operation for node in nodes if isinstance(node, ir.Op)]
    may_raise = any(each.host or each.footprint.fails for each in operations)
    return not (procedure.title and (may_raise or procedure.footprint.draws))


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
