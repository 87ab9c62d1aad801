"""Spares the odds the wording of texts that are only compared with constants.

A table that says "roll twice" has more texts than can be listed. But a text with " + " in it is
not "fog" whatever else it holds, so a copy of the table can give " + " in its place.
"""

from copy import copy
from dataclasses import replace
from itertools import count

from rulewright.checker.types import TEXT
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Const, Procedure, Stmt, Var
from rulewright.ir.passes.rewriting import Context, with_statements
from rulewright.syntax.tree import Tree, walk

_NUMBERS = count()


def shorten_texts(body: Body, context: Context) -> Body:
    def shortened(node: Stmt) -> Body:
        if isinstance(node, ir.Call) and node.target.type is TEXT and node.mode == "plain":
            callee = node.procedure
            is_endless = callee.recursive and callee.footprint.draws
            if is_endless and (wanted := _compared_with(node.target, body)):
                return (replace(node, procedure=_telling_apart(callee, wanted)),)
        return (node,)

    procedure = context.procedure
    may_apply = not procedure.recursive and any(callee.recursive for callee in procedure.callees)
    return with_statements(body, shortened) if may_apply else body


def _users(local: Var, body: Body) -> list[Tree]:
    return [
        node
        for node in walk(*body)
        if local in (ir.operands(node) if isinstance(node, Stmt) else node.children())
    ]


def _compared_with(local: Var, body: Body) -> list[str] | None:
    """The texts that a local is compared with, if nothing else is done with it."""
    wanted: list[str] = []
    holders = [local]
    for holder in holders:
        for user in _users(holder, body):
            match user:
                case ir.Assign(target=target):
                    holders += [target] * (target not in holders)
                case (
                    ir.Op(name="==" | "!=", arguments=(_, Const(value=str(text))))
                    | ir.Op(name="==" | "!=", arguments=(Const(value=str(text)), _))
                ):
                    wanted.append(text)
                case _:
                    return None
    return wanted


def _telling_apart(callee: Procedure, wanted: list[str]) -> Procedure:
    """A copy that gives one of the wanted texts exactly when the procedure does."""

    def plain(node: Stmt) -> Body:
        match node:
            case ir.Return(value=ir.Op(name="text" | "translated_text", arguments=parts)) if all(
                isinstance(part, Var | Const) for part in parts
            ):
                for part in parts:
                    words = part.value if isinstance(part, Const) and part.type is TEXT else ""
                    if words and not any(words in text for text in wanted):
                        return (replace(node, value=part),)
        return (node,)

    def redirected(node: Stmt) -> Body:
        if not isinstance(node, ir.Call) or node.procedure is not callee:
            return (node,)
        is_handed_on = all(isinstance(user, ir.Return) for user in _users(node.target, body))
        return (replace(node, procedure=made) if is_handed_on else node,)

    made, body = copy(callee), with_statements(callee.body, plain)
    made.name, made.prepared = f"{callee.name}t{next(_NUMBERS)}", {}
    made.body = with_statements(body, redirected)
    return made
