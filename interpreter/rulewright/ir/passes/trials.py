"""`can` only wants to know whether a call would be refused, not why, nor what it would change."""

from dataclasses import replace

from rulewright.checker.types import NEVER, TEXT
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Stmt
from rulewright.ir.passes.rewriting import Context, with_statements


def answer_trials(body: Body, context: Context) -> Body:
    """In a procedure that is only tried, a refusal gives false, and a last write is left out."""
    if not context.procedure.is_tried:
        return body
    *lines, ending = _without_refusals(body)
    return (*_without_last_write(tuple(lines)), ending)


def skip_trying(body: Body, context: Context) -> Body:
    """Without its events and its messages, a call may have nothing left to refuse or to undo."""

    def plain(node: Stmt) -> Body:
        if isinstance(node, ir.Call) and (left := node.procedure.simulated):
            is_harmless = not left.refuses and (node.mode == "attempt" or not left.writes)
            node = replace(node, mode="plain") if is_harmless and node.mode != "plain" else node
        return (node,)

    return with_statements(body, plain)


def _without_refusals(body: Body) -> Body:
    made: list[Stmt] = []
    for node in body:
        match node:
            case ir.If():
                then, otherwise = map(_without_refusals, (node.then, node.otherwise))
                node = replace(node, then=then, otherwise=otherwise)
            case ir.Do(value=ir.Op() as stop) if stop.type is NEVER and _only_refuses(stop):
                if made and _is_message(made[-1]):
                    made.pop()
                node = ir.Return(node.span, ir.FALSE)
        made.append(node)
    return tuple(made)


def _only_refuses(stop: ir.Op) -> bool:
    footprint = ir.footprint([stop])
    return footprint.refuses and not footprint.fails


def _is_message(node: Stmt) -> bool:
    is_text = isinstance(node, ir.Assign) and node.target.type is TEXT
    return is_text and not ((footprint := ir.footprint([node])).fails or footprint.writes)


def _without_last_write(body: Body) -> Body:
    match body[-1:]:
        case (ir.Store(value=ir.Var()),):
            return body[:-1]
        case (ir.If(otherwise=()) as last,):
            return (*body[:-1], replace(last, then=_without_last_write(last.then)))
    return body
