"""Passes that hold for one way of running only."""

from dataclasses import replace

from rulewright.checker.types import INT
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Const, Expr, Stmt, Var, op
from rulewright.ir.passes.rewriting import Context, with_operations, with_statements
from rulewright.rolling.recipes import Pool, as_sum
from rulewright.syntax.tree import walk

_MOST_DICE_IN_LINE = 8


def silence(body: Body, context: Context) -> Body:
    """Drops the events, and takes the default answer to each question."""

    def silent(node: Stmt) -> Body:
        if isinstance(node, ir.Ask):
            return (ir.Assign(node.span, node.target, node.default),)
        return () if isinstance(node, ir.Note) else (node,)

    return with_statements(body, silent)


def build_in_place(body: Body, context: Context) -> Body:
    """Adds to a list where it stands. Only the odds, which copy locals, cannot."""
    nodes = list(walk(*body))
    begun = {n.target for n in nodes if isinstance(n, ir.Assign) and type(n.value) is Const}
    # A simulation's set-up may begin a list that each of its runs goes on with.
    own = {n.arguments[0] for n in nodes if isinstance(n, ir.Op) and n.name == "finished"} & begun

    def in_place(node: Stmt) -> Body:
        match node:
            case ir.Assign(value=Const()) if node.target in own:
                return (replace(node, value=op("new_draft")),)
            case ir.Assign(value=ir.Op(name="drafted", arguments=arguments)) if node.target in own:
                return (ir.Do(node.span, op("append", *arguments)),)
        return (node,)

    def frozen(node: ir.Op) -> Expr:
        is_own = node.name == "finished" and node.arguments[0] in own
        return op("frozen", *node.arguments) if is_own else node

    return with_operations(with_statements(body, in_place), frozen) if own else body


def inline_dice(body: Body, context: Context) -> Body:
    """Throws a few plain dice without a call. A seed gives the same faces as through `Thrower`."""

    def thrown(node: Stmt) -> Body:
        if not (isinstance(node, ir.Draw) and node.how == "total" and type(node.source) is Const):
            return (node,)
        dice = as_sum(node.source.value)
        pools = [t for t in dice.terms if isinstance(t, Pool) and isinstance(t.faces, range)]
        is_plain = len(pools) == len(dice.terms) and not any(pool.modifiers for pool in pools)
        if not (is_plain and 0 < dice.size <= _MOST_DICE_IN_LINE):
            return (node,)
        flat, total, faces = dice.bonus, node.detail, list[Stmt]()
        for pool, factor in zip(pools, dice.factors, strict=True):
            flat += factor * pool.count * pool.lowest
            for _ in range(pool.count):
                faces.append(ir.Face(node.span, face := Var(INT), len(pool.faces)))
                total = op("+", total, face if factor == 1 else op("*", Const(factor), face))
        summed = ir.Assign(node.span, node.target, op("+", total, Const(flat)))
        return (*faces, summed, ir.Charge(node.span, "draws", dice.size))

    return with_statements(body, thrown)
