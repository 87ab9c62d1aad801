"""Lowers a copy of a list or a record with one part changed."""

from collections.abc import Sequence

from rulewright.checker import checked
from rulewright.ir import nodes as ir
from rulewright.ir.lower.code import Code, lowers
from rulewright.ir.nodes import Expr, op
from rulewright.ir.operations import parts  # noqa: F401 (importing registers them)


class Path:
    """The way to one part of a value, with each place in a list worked out once."""

    def __init__(self, code: Code, steps: Sequence[checked.Operation]) -> None:
        self.code, self.steps = code, steps
        self.keys = [code.held(code.value(step.arguments[0])) for step in steps]

    def part_of(self, whole: Expr) -> Expr:
        for step, key in zip(self.steps, self.keys, strict=True):
            whole = _down(step, whole, key)
        return whole

    def replaced(self, whole: Expr, value: Expr) -> Expr:
        value, owners = _now(self.code, value), [_now(self.code, whole)]
        for step, key in zip(self.steps[:-1], self.keys, strict=False):
            owners.append(self.code.held(_down(step, owners[-1], key)))
        for step, owner, key in reversed(list(zip(self.steps, owners, self.keys, strict=True))):
            if step.name != "still":
                value = op(f"with_{step.name}", owner, key, value, type=owner.type, span=step.span)
        return op("bounded", value, span=self.steps[-1].span)


@lowers(checked.Changed)
def _changed(code: Code, node: checked.Changed) -> Expr:
    path, whole = Path(code, node.path), code.value(node.whole)
    # The new value comes first, so that whatever it does to the whole is kept.
    code.names[node.current] = ir.Late(path.part_of(whole), node.current.type)
    return path.replaced(whole, code.value(node.value))


def _now(code: Code, value: Expr) -> Expr:
    return code.held(value.value if isinstance(value, ir.Late) else value)


def _down(step: checked.Operation, owner: Expr, key: Expr) -> Expr:
    if step.name == "still":
        return op("still_present", owner, type=step.type, span=step.span)
    return op(step.name, owner, key, type=step.type, span=step.span)
