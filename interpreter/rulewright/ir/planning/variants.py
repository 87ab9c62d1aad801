"""Copies of procedures, changed to suit one question. The originals serve all the other runs."""

from collections.abc import Callable, Hashable
from dataclasses import replace

from rulewright.graphs import components
from rulewright.ir import nodes as ir
from rulewright.ir.linker import link
from rulewright.ir.lower.code import Code, Head, Lowering
from rulewright.ir.nodes import Body, Procedure, Stmt
from rulewright.ir.passes.rewriting import with_statements


def callees_first(root: Procedure) -> list[list[Procedure]]:
    """The procedures that a linked one reaches. Those that call each other are together."""
    return list(components([root], lambda procedure: procedure.callees))


def variants(
    lowering: Lowering,
    root: Procedure,
    plan: Callable[[Procedure], Hashable],
    rewrite: Callable[[Procedure, Callable[[Body], Body]], Body],
) -> dict[Procedure, Procedure]:
    """The linked variant of each procedure that the root reaches.

    `plan` stands for all that `rewrite` does to one, and is None if it does nothing. Questions with
    equal plans share their variants, and so their compiled code. `rewrite` is also given a function
    that points a body's calls at the variants, which it must apply.
    """
    made: dict[Procedure, Procedure] = {}

    def redirected(node: Stmt) -> Body:
        if isinstance(node, ir.Call) and node.procedure in made:
            node = replace(node, procedure=made[node.procedure])
        return (node,)

    def variant(procedure: Procedure) -> Procedure:
        def build(code: Code) -> None:
            code.parameters = list(procedure.parameters)
            code.statements = list(rewrite(procedure, lambda b: with_statements(b, redirected)))

        copy = lowering.procedure(Head(procedure.span, procedure.returns, procedure.title), build)
        copy.is_tried = procedure.is_tried
        return copy

    for group in callees_first(root):
        plans = frozenset((procedure, plan(procedure)) for procedure in group)
        changed = frozenset(made[c] for p in group for c in p.callees if made.get(c, c) is not c)
        is_same = not changed and all(its is None for _, its in plans)
        for procedure in group:
            key = variants, procedure, plans, changed
            if not is_same and key not in lowering.known:
                lowering.known[key] = variant(procedure)
            made[procedure] = procedure if is_same else lowering.known[key]
    link(lowering, made[root])
    return made
