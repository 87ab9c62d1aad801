"""What makes many runs of one procedure cheap: dice thrown in line, and a set-up run only once.

Neither changes a run. A seed gives the same faces as it does through `Thrower`.
"""

import ast
from typing import NamedTuple

from rulewright.codegen.emitter import Emitter
from rulewright.codegen.regions import is_cut
from rulewright.ir import nodes as ir
from rulewright.ir.lower.code import Code, Lowering
from rulewright.ir.nodes import Const, Procedure, Var, op
from rulewright.rolling.recipes import Pool, as_sum
from rulewright.syntax.nodes import walk

_MOST_DICE_IN_LINE = 8


class SimulationEmitter(Emitter):
    def statement(self, node: ir.Stmt) -> list[ast.stmt]:
        if isinstance(node, ir.Draw) and node.how == "total" and (thrown := self._thrown(node)):
            return thrown
        return super().statement(node)

    def _thrown(self, node: ir.Draw) -> list[ast.stmt] | None:
        """Code for a few dice that are known now, and have no modifier."""
        if not isinstance(source := node.source, Const | ir.Global):
            return None
        dice = as_sum(source.value if isinstance(source, Const) else self.options[source.option])
        pools = [t for t in dice.terms if isinstance(t, Pool) and isinstance(t.faces, range)]
        if (
            not 0 < dice.size <= _MOST_DICE_IN_LINE
            or len(pools) < len(dice.terms)
            or any(pool.modifiers for pool in pools)
        ):
            return None
        flat, total, throws = dice.bonus, self.value(node.detail), list[ast.stmt]()
        for pool, factor in zip(pools, dice.factors, strict=True):
            flat += factor * pool.count * pool.lowest
            for _ in range(pool.count):
                index = self.name(name := f"die{len(throws)}")
                throws.append(self._index(name, len(pool.faces)))
                if factor != 1:
                    index = self.arithmetic(self.constant(factor), "*", index)
                total = self.arithmetic(total, "+", index)
        left = self.node(ast.Attribute, self.host("thrower"), "draws_left", ast.Load())
        stop = self.node(ast.Expr, self.call(self.host("overdraw")))
        total = self.arithmetic(total, "+", self.constant(flat))
        return [
            self.assign("bits", self.host("bits")),
            *throws,
            self.assign(self.variable(node.target), total),
            self.charge(self.host("thrower"), "draws_left", dice.size),
            self.branch(self.compare(left, "<", self.constant(0)), [stop], []),
        ]

    def _index(self, name: str, sides: int) -> ast.stmt:
        """Draws as `rolling.plans.below` does."""
        width = (sides - 1).bit_length()
        drawn = self.call(self.name("bits"), self.constant(width))
        if sides == 1 << width:
            return self.assign(name, drawn)
        is_past = self.compare(self.named(name, drawn), ">=", self.constant(sides))
        return self.node(ast.While, is_past, [self.node(ast.Pass)], [])


class Stage(NamedTuple):
    """All but the last stage of a procedure give the next one's arguments."""

    procedure: Procedure
    #: How many calls deep it stands.
    depth: int


def stages(lowering: Lowering, procedure: Procedure, depth: int = 0) -> list[Stage]:
    """Cuts a linked procedure before the first statement that may draw or return."""
    body = procedure.body
    first = next((n for n, node in enumerate(body) if _ends_set_up(node)), len(body))
    before, after = body[:first], body[first:]

    def part(parameters: tuple[Var, ...], statements: ir.Body) -> Stage:
        def build(code: Code) -> None:
            code.parameters, code.statements = list(parameters), list(statements)

        return Stage(lowering.procedure(procedure.span, build, procedure.title), depth)

    def set_up(results: tuple[ir.Expr, ...]) -> Stage:
        ending = ir.Return(procedure.span, op("tuple", *results))
        return part(procedure.parameters, (*before, ending))

    match after:
        # With no title it never shows in an error, so nothing is lost by leaving it behind.
        case (ir.Call(mode="plain") as call, ir.Return(value=value)) if (
            value is call.target and not procedure.title and not call.procedure.recursive
        ):
            inner = stages(lowering, call.procedure, depth + bool(call.procedure.title))
            return [set_up(call.arguments), *inner]
    known = dict.fromkeys([*procedure.parameters, *_surely_set(before)])
    perhaps_set = {getattr(node, "target", None) for node in walk(*before)}
    used = dict.fromkeys(node for node in walk(*after) if isinstance(node, Var))
    if not before or any(local in perhaps_set and local not in known for local in used):
        return [Stage(procedure, depth)]
    carried = tuple(local for local in used if local in known)
    return [set_up(carried), part(carried, after)]


def _ends_set_up(statement: ir.Stmt) -> bool:
    return any(is_cut(node) or isinstance(node, ir.Return) for node in walk(statement))


def _surely_set(body: ir.Body) -> list[Var]:
    found: list[Var] = []
    for node in body:
        if isinstance(node, ir.Assign | ir.Ask | ir.Call):
            found.append(node.target)
        elif isinstance(node, ir.If):
            found += set(_surely_set(node.then)).intersection(_surely_set(node.otherwise))
    return found
