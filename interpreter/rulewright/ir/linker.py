"""Lowers all that a procedure calls, and works out what each may do."""

from rulewright.graphs import components
from rulewright.ir import nodes as ir
from rulewright.ir.lower import Lowering
from rulewright.ir.nodes import Procedure
from rulewright.ir.passes.charges import weight
from rulewright.syntax.tree import walk


def link(lowering: Lowering, root: Procedure) -> None:
    def unlinked_callees(procedure: Procedure) -> list[Procedure]:
        lowering.build(procedure)
        calls = (node.procedure for node in walk(*procedure.body) if isinstance(node, ir.Call))
        procedure.callees = list(dict.fromkeys(calls))
        return [callee for callee in procedure.callees if not callee.is_linked]

    for group in components([] if root.is_linked else [root], unlinked_callees):
        footprint = ir.footprint(node for procedure in group for node in procedure.body)
        # Weighing may pass a limit, which must not leave half of the group linked.
        weights = [weight(procedure.body) for procedure in group]
        for procedure, steps in zip(group, weights, strict=True):
            procedure.footprint, procedure.weight = footprint, steps
            procedure.recursive = len(group) > 1 or procedure in procedure.callees
            procedure.is_linked = True
