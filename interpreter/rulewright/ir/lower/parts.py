"""Lowers a copy of a list or a record with one part changed."""

from rulewright.checker import checked
from rulewright.ir import nodes as ir
from rulewright.ir.lower.code import Code, lowers
from rulewright.ir.nodes import Expr, op
from rulewright.ir.operations import parts  # noqa: F401 (importing registers them)


@lowers(checked.Changed)
def _changed(code: Code, node: checked.Changed) -> Expr:
    keys = [code.held(code.value(step.arguments[1])) for step in node.path]
    whole = reached = code.value(node.whole)
    for step, key in zip(node.path, keys, strict=True):
        reached = _down(step, reached, key)
    # The new value comes first, so that whatever it does to the whole is kept.
    code.names[node.current] = ir.Late(reached, node.current.type)
    value = _now(code, code.value(node.value))
    owners = [_now(code, whole)]
    for step, key in zip(node.path[:-1], keys, strict=False):
        owners.append(code.held(_down(step, owners[-1], key)))
    for step, owner, key in reversed(list(zip(node.path, owners, keys, strict=True))):
        if step.name != "still":
            value = op(f"with_{step.name}", owner, key, value, type=owner.type, span=step.span)
    return op("bounded", value, span=node.span)


def _now(code: Code, value: Expr) -> Expr:
    return code.held(value.value if isinstance(value, ir.Late) else value)


def _down(step: checked.Operation, owner: Expr, key: Expr) -> Expr:
    if step.name == "still":
        return op("still_present", owner, type=step.type, span=step.span)
    return op(step.name, owner, key, type=step.type, span=step.span)
