"""Makes a procedure of each sort by a key that is left to chance, and one of its key.

The odds can then draw the order at once, without going through every list of keys.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from rulewright.checker.types import Type
from rulewright.ir import nodes as ir
from rulewright.ir.lower.code import Code, Head, Lowering
from rulewright.ir.nodes import Body, Const, Expr, Procedure, Stmt, Var
from rulewright.ir.operations.lists import EMPTY_DRAFT
from rulewright.ir.passes.regions import is_cut
from rulewright.ir.passes.rewriting import with_operations, with_statements
from rulewright.syntax.tree import walk


class Sort(NamedTuple):
    """The sort takes a list and its key an item, and then both take the same further values."""

    key: Procedure
    descending: bool


class _Found(NamedTuple):
    loop: ir.ForEach
    #: What works out the key, and then what adds it to the draft.
    making: Body
    adding: ir.Assign
    key: Expr
    sorting: ir.Op


def _draft_sorted(node: ir.Op) -> Expr | None:
    if node.name != "by_key" or not isinstance(node.arguments[1], Const):
        return None
    pairs = node.arguments[0]
    while isinstance(pairs, ir.Op) and pairs.name == "bounded":
        pairs = pairs.arguments[0]
    return pairs.arguments[0] if isinstance(pairs, ir.Op) and pairs.name == "finished" else None


def chance_sorts(procedure: Procedure) -> list[_Found]:
    """The sorts that stand in no other."""
    nodes = list(walk(*procedure.body)) if procedure.footprint.draws else []
    sortings = {draft: n for n in nodes if isinstance(n, ir.Op) and (draft := _draft_sorted(n))}
    found: list[_Found] = []
    for node in nodes if sortings else ():
        match node:
            case ir.ForEach(
                body=(ir.If(condition=ir.TRUE, then=(*making, ir.Assign() as adding)),)
            ):
                is_inner = any(node in walk(outer.loop) for outer in found)
                if adding.target in sortings and any(map(is_cut, walk(node))) and not is_inner:
                    pair = adding.value.children()[1]
                    if isinstance(pair, ir.Op) and pair.arguments[1:] == (node.target,):
                        key, sorting = pair.arguments[0], sortings[adding.target]
                        found.append(_Found(node, tuple(making), adding, key, sorting))
    return found


def with_sorts_apart(
    lowering: Lowering,
    procedure: Procedure,
    redirect: Callable[[Body], Body],
    sorts: dict[Procedure, Sort],
) -> Body:
    """It adds each new procedure to `sorts`."""
    calls: dict[Var, ir.Call] = {}
    results: dict[Expr | None, Var] = {}
    for found in chance_sorts(procedure):
        call = calls[found.loop.target] = _call(lowering, found, redirect, sorts)
        results[found.adding.target] = call.target

    def called(node: Stmt) -> Body:
        return (calls.get(node.target, node) if isinstance(node, ir.ForEach) else node,)

    def result(node: ir.Op) -> Expr:
        return results.get(_draft_sorted(node), node)

    return redirect(with_operations(with_statements(procedure.body, called), result))


def _call(
    lowering: Lowering,
    found: _Found,
    redirect: Callable[[Body], Body],
    sorts: dict[Procedure, Sort],
) -> ir.Call:
    loop, making, adding, key, sorting = found
    span, item = loop.span, loop.target
    nodes = list(walk(*making, key))
    bound = {ir.target_of(node) for node in nodes if isinstance(node, ir.Stmt)}
    bound |= {item, *(node.variable for node in nodes if isinstance(node, ir.Comprehension))}
    free = list(dict.fromkeys(n for n in nodes if isinstance(n, Var) and n not in bound))

    def defined(first: Var, returns: Type, *body: Stmt) -> Procedure:
        def build(code: Code) -> None:
            code.parameters, code.statements = [first, *free], list(redirect(body))

        return lowering.procedure(Head(span, returns), build)

    keying = defined(item, key.type, *making, ir.Return(span, key))
    values, drawn, draft = Var(loop.values.type), Var(key.type), adding.target
    steps = (
        ir.Call(span, drawn, keying, (item, *free)),
        replace(adding, value=ir.op("drafted", draft, ir.packed(drawn, item))),
    )
    whole = defined(
        values,
        sorting.type,
        ir.Assign(span, draft, Const(EMPTY_DRAFT, draft.type)),
        ir.ForEach(span, item, values, steps),
        ir.Return(span, sorting),
    )
    descending = sorting.arguments[1]
    assert isinstance(descending, Const)
    sorts[whole] = Sort(keying, descending.value)
    return ir.Call(span, Var(sorting.type), whole, (loop.values, *free))
