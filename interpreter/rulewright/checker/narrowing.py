"""What a condition shows about a value: that it is not none, or that it is of a narrower kind."""

from rulewright.checker import checked
from rulewright.checker.checked import Expression, literal, operation
from rulewright.checker.conversion import common_type, indexed_path
from rulewright.checker.program import Kind
from rulewright.checker.scope import Scope
from rulewright.checker.types import Type, present
from rulewright.syntax import nodes


def path_of(node: nodes.Expression) -> tuple[str, ...]:
    """`x.a.b` as names; empty for any other expression."""
    if isinstance(node, nodes.Name):
        return (node.text,)
    if isinstance(node, nodes.Attribute) and (owner := path_of(node.owner)):
        return (*owner, node.name.text)
    return ()


def narrowed(scope: Scope, node: nodes.Expression, value: Expression) -> Expression:
    """Applies what a condition has shown. It is checked again, as a call may have changed it."""
    known = scope.narrowed.get(path_of(node)) if scope.narrowed else None
    if known is None or known == value.type:
        return value
    return operation(node.span, known, "still", value, literal(node.span, known))


def widened(value: Expression) -> Expression:
    if isinstance(value, checked.Operation) and value.name == "still":
        return value.arguments[0]
    return value


def facts(scope: Scope, node: nodes.Expression, holds: bool) -> dict[tuple[str, ...], Type]:
    """What a checked condition shows about names and fields when it holds, or when it fails."""
    if isinstance(node, nodes.Not):
        return facts(scope, node.operand, not holds)
    if isinstance(node, nodes.Logic) and holds == (node.operator == "and"):
        return {k: v for part in node.operands for k, v in facts(scope, part, holds).items()}
    kind = None
    if isinstance(node, nodes.Is):
        # `x is Hero` and `x is not none` show something when they hold.
        subject, shown = node.value, holds == (node.negated == (node.kind is None))
        kind = node.kind and scope.program.names.get(node.kind.text)
    elif isinstance(node, nodes.Compare) and node.operator in ("==", "!="):
        if not isinstance(node.right, nodes.Constant) or node.right.value is not None:
            return {}
        subject, shown = node.left, holds == (node.operator == "!=")
    else:
        return {}
    value = scope.checker.expressions.get(subject.span)
    if not shown or value is None or not (path := path_of(subject) or indexed_path(subject.span)):
        return {}
    if isinstance(kind, Kind) and common_type(kind, present(value.type)) is not kind:
        return {path: kind}
    return {path: present(value.type)}


def assuming(scope: Scope, node: nodes.Expression, holds: bool = True) -> Scope:
    inner = scope.inner()
    inner.narrowed.update(facts(scope, node, holds))
    return inner
