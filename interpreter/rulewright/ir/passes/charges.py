"""Passes that hold code to the limits. They come first, so that every mode is charged alike."""

from dataclasses import replace

from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Const, Expr, Stmt, op
from rulewright.ir.passes.rewriting import Context, with_operations, with_statements
from rulewright.syntax.tree import walk

#: Adding less than this at each step cannot reach the limit on digits.
_PLAINLY_SMALL = 10**9


def weight(body: Body) -> int:
    """The steps that one pass through a body is charged."""
    nodes = [node for node in walk(*body) if not isinstance(node, ir.Charge)]
    leaves = (n.procedure for n in nodes if isinstance(n, ir.Call) and not n.procedure.callees)
    return 1 + len(nodes) // 12 + sum(leaf.weight for leaf in leaves)


def charge_loops(body: Body, context: Context) -> Body:
    def charged(node: Stmt) -> Body:
        if isinstance(node, ir.Loop | ir.ForEach):
            charge = ir.Charge(node.span, "steps", weight(node.body))
            node = replace(node, body=(charge, *node.body))
        return (node,)

    return with_statements(body, charged)


def limit_digits(body: Body, context: Context) -> Body:
    """Checks the author's arithmetic where repeating it could make a number too long."""

    def is_small(part: Expr) -> bool:
        return isinstance(part, Const) and abs(part.value) < _PLAINLY_SMALL

    def limited(node: ir.Op) -> Expr:
        adds_much = node.name in ("+", "-") and not any(map(is_small, node.arguments))
        may_soar = node.span is not None and (node.name == "*" or adds_much)
        return op("whole", node, span=node.span) if may_soar else node

    return with_operations(body, limited)
