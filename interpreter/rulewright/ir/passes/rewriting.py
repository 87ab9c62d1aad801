"""What passes share. A node with nothing changed in it is kept, not copied."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple, TypeVar

from rulewright.checker.program import Option
from rulewright.ir import nodes as ir
from rulewright.ir.host import Host
from rulewright.ir.nodes import Body, Const, Expr, Procedure, Stmt, Var
from rulewright.syntax.tree import Tree
from rulewright.values.state import Value

N = TypeVar("N", bound=Tree)


class Context(NamedTuple):
    #: The value of each option, constant, ladder and deck.
    constants: Mapping[Option, Value]
    #: For operations that are worked out while compiling.
    host: Host
    #: The one whose body the pass is given.
    procedure: Procedure


def with_statements(body: Body, rule: Callable[[Stmt], Body]) -> Body:
    """Replaces each statement by what the rule gives for it, the innermost first."""
    made: list[Stmt] = []
    for node in body:
        if isinstance(node, ir.If):
            branches = with_statements(node.then, rule), with_statements(node.otherwise, rule)
            if branches != (node.then, node.otherwise):
                node = ir.If(node.span, node.condition, *branches)
        elif isinstance(node, (ir.Loop, ir.ForEach)):
            inner = with_statements(node.body, rule)
            node = node if inner == node.body else replace(node, body=inner)
        made += rule(node)
    return tuple(made)


def with_expressions(node: N, rule: Callable[[Expr], Expr], *, outside: type = Const) -> N:
    """Replaces each expression in a node, the innermost first, but none inside `outside`."""
    changes: dict[str, object] = {}
    for name in () if isinstance(node, (Const, Var, outside)) else node.field_names:
        old = getattr(node, name)
        if isinstance(old, Tree):
            if (new := with_expressions(old, rule, outside=outside)) is not old:
                changes[name] = new
        elif type(old) is tuple:
            items = tuple([with_expressions(item, rule, outside=outside) for item in old])
            if items != old:
                changes[name] = items
    node = replace(node, **changes) if changes else node  # type: ignore[type-var]
    return node if isinstance(node, ir.Statement) else rule(node)  # type: ignore[arg-type,return-value]


def substituted(node: N, values: Mapping[Var, Expr]) -> N:
    """The node with other expressions in the place of some locals."""
    return with_expressions(node, lambda old: values.get(old, old) if type(old) is Var else old)


def with_operations(body: Body, rule: Callable[[ir.Op], Expr], *, outside: type = Const) -> Body:
    def visit(node: Expr) -> Expr:
        return rule(node) if type(node) is ir.Op else node

    return tuple(with_expressions(node, visit, outside=outside) for node in body)
