"""Cuts off a procedure's set-up, which draws nothing, so that a simulation runs it only once."""

from typing import NamedTuple

from rulewright.ir import nodes as ir
from rulewright.ir.lower.code import Code, Head, Lowering
from rulewright.ir.nodes import Procedure, Var
from rulewright.ir.passes.regions import is_cut
from rulewright.ir.types import DYNAMIC
from rulewright.syntax.tree import walk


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

        return Stage(
            lowering.procedure(Head(procedure.span, DYNAMIC, procedure.title), build), depth
        )

    def set_up(results: tuple[ir.Expr, ...]) -> Stage:
        ending = ir.Return(procedure.span, ir.packed(*results))
        return part(procedure.parameters, (*before, ending))

    match after:
        # With no title it never shows in an error, so nothing is lost by leaving it behind.
        case (ir.Call(mode="plain") as call, ir.Return(value=value)) if (
            value is call.target and not procedure.title and not call.procedure.recursive
        ):
            inner = stages(lowering, call.procedure, depth + bool(call.procedure.title))
            return [set_up(call.arguments), *inner]
    known = dict.fromkeys([*procedure.parameters, *_surely_set(before)])
    perhaps_set = {ir.target_of(node) for node in walk(*before) if isinstance(node, ir.Stmt)}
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
