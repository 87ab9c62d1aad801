"""What the rest of a procedure does with each local, found backwards over its regions.

Two questions are asked in one way. A *count* is a local that is only added into the result, so
what it holds can be paid out on an edge, and need not be state. A list whose order is never read
need be chosen in only one order.
"""

from collections.abc import Callable, Sequence
from typing import assert_never

from rulewright.checker.types import NEVER
from rulewright.graphs import reachable
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Expr, Region, Stmt, Var
from rulewright.syntax.tree import walk

#: How many times a value goes into the result, or None if anything else may be done with it.
Use = int | None
#: A local that is left out has the use 0. None is for code that is not known to return.
Uses = dict[Var, Use] | None
#: The operands of an expression that has some use, each with its own.
Rule = Callable[[Expr, Use], Sequence[tuple[Expr, Use]] | None]

_ORDERLESS = frozenset(
    ["count", "sum", "min_of", "max_of", "any", "every", "not", "sets", "highest", "lowest"]
)
_CHECKS = frozenset(["bounded", "bounded_by_length", "charged", "weighed", "weighed_by_length"])


def _added(node: Expr, use: Use) -> Sequence[tuple[Expr, Use]] | None:
    if use is None or not isinstance(node, ir.Op):
        return None
    match node.name, node.arguments:
        case "+" | "tally" | "whole", parts:
            return [(part, use) for part in parts]
        case "-", (left, right):
            return [(left, use), (right, -use)]
        case "negate", (only,):
            return [(only, -use)]
        case "*", (ir.Const(value=int(times)), part) | (part, ir.Const(value=int(times))):
            return [(part, use * times)]
    return None


def _unordered(node: Expr, use: Use) -> Sequence[tuple[Expr, Use]] | None:
    match node:
        case ir.Op(arguments=(first, *others)) if node.name in _ORDERLESS:
            return [(first, 0), *((other, None) for other in others)]
        case ir.Op(arguments=(first, *others)) if node.name in _CHECKS:
            return [(first, use), *((other, None) for other in others)]
        case ir.Op(name="contains", arguments=(item, values)):
            return [(item, None), (values, 0)]
        case ir.Op(name="joined"):
            return [(part, use) for part in node.arguments]
        case ir.Op(
            name="by_key",
            arguments=(ir.Comprehension(item=ir.Op(name="tuple", arguments=pair)) as each, order),
        ) if all(part is each.variable for part in pair):
            return [(each, 0), (order, None)]
        case ir.Comprehension():
            return [(node.values, use), (node.item, None), (node.condition or ir.NONE, None)]
    return None


def _either(first: Uses, second: Uses) -> Uses:
    if first is None or second is None:
        return second if first is None else first
    return {
        v: first.get(v, 0) if first.get(v, 0) == second.get(v, 0) else None for v in first | second
    }


class Usage:
    def __init__(self, rule: Rule, returned: Use) -> None:
        self._rule, self._returned = rule, returned
        self._entering: dict[Region, Uses] = {}

    def of(self, region: Region, local: Var | None) -> Use:
        """The use of a local from the start of a region on."""
        if region not in self._entering:
            self._analyse(region)
        uses = self._entering[region]
        return uses.get(local, 0) if uses is not None and local else 0

    def _analyse(self, start: Region) -> None:
        def onward(region: Region) -> list[Region]:
            following = (node.region for node in walk(*region.body) if isinstance(node, ir.Goto))
            return [other for other in following if other not in self._entering]

        regions = sorted(reachable([start], onward), key=lambda region: -region.rank)
        self._entering |= dict.fromkeys(regions)
        is_changing = True
        while is_changing:
            is_changing = False
            for region in regions:
                old = self._entering[region]
                new = self._entering[region] = _either(old, self._before(region.body, None, None))
                is_changing |= new != old

    def _reading(self, uses: Uses, node: Expr, use: Use) -> Uses:
        if uses is None:
            return None
        if isinstance(node, Var):
            old = uses.get(node, 0)
            new = None if old is None or use is None else old + use
            return uses if new == old else uses | {node: new}
        parts = self._rule(node, use)
        if parts is None:
            parts = [(part, None) for part in node.children() if isinstance(part, Expr)]
        found: Uses = uses
        for part in parts:
            found = self._reading(found, *part)
        return found

    def _before(self, body: Sequence[Stmt], uses: Uses, jumps: tuple[Uses, Uses] | None) -> Uses:
        for node in reversed(body):
            read, use = ir.operands(node), None
            match node:
                case ir.Goto():
                    uses = _without(self._entering[node.region], node.region.receives)
                    # A mark's `ahead` only repeats locals that are carried.
                    is_draw = isinstance(node.cut, ir.Draw)
                    read = ir.operands(node.cut)[: 2 if is_draw else None] if node.cut else []
                case ir.Return():
                    uses, use = {}, self._returned
                case ir.Break() | ir.Continue():
                    assert jumps
                    uses = jumps[isinstance(node, ir.Break)]
                # The test of a `while true`.
                case ir.If(condition=ir.Op(name="not", arguments=(ir.Const(value=True),))):
                    uses = self._before(node.otherwise, uses, jumps)
                case ir.Do() if node.value.type is NEVER:
                    uses = None
                case ir.If():
                    then, otherwise = node.then, node.otherwise
                    uses = _either(*(self._before(b, uses, jumps) for b in (then, otherwise)))
                case ir.Loop() | ir.ForEach():
                    uses = self._loop(node, uses)
                case ir.Assign():
                    use = uses.get(node.target, 0) if uses else 0
                    uses = _without(uses, node.target)
                case ir.Ask() | ir.Call() | ir.Draw() | ir.Face():
                    uses = _without(uses, node.target)
                case ir.Store() | ir.Do() | ir.Note() | ir.Charge():
                    pass
                case _:
                    assert_never(node)
            for operand in read:
                uses = self._reading(uses, operand, use)
        return uses

    def _loop(self, node: ir.Loop | ir.ForEach, after: Uses) -> Uses:
        head = after if isinstance(node, ir.ForEach) else None
        while True:
            again = _without(self._before(node.body, head, (head, after)), ir.target_of(node))
            if (again := _either(head, again)) == head:
                return head
            head = again


def _without(uses: Uses, local: Var | None) -> Uses:
    return uses and {other: use for other, use in uses.items() if other is not local}


def counts() -> Usage:
    """A use other than 0 and None is that of a count."""
    return Usage(_added, 1)


def orders() -> Usage:
    """A list's use is None if its order may be read."""
    return Usage(_unordered, None)
