"""Takes out the temporaries that lowering and inlining leave, and what nothing reads.

A local that is set in one place is set before every use. So a copy of another such local can stand
for it everywhere, and one that only the next statement reads can be worked out there.
"""

from collections import Counter
from dataclasses import replace

from rulewright.checker.types import BOOL
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Const, Expr, Stmt, Var
from rulewright.ir.passes.rewriting import Context, substituted, with_statements
from rulewright.ir.signatures import Footprint
from rulewright.syntax.tree import Tree, walk

#: Python's compiler gives up on deep expressions, so none is grown past this many nodes.
_MOST_NODES = 120


class Locals:
    """How often each local is set and read."""

    def __init__(self, body: Body, parameters: tuple[Var, ...]) -> None:
        self.sets = Counter(parameters)
        self.reads: Counter[Var] = Counter()
        for node in walk(*body):
            if type(node) is Var:
                self.reads[node] += 1
            elif target := getattr(node, "target", None) or getattr(node, "variable", None):
                self.sets[target] += 1
                self.reads[target] -= 1


def is_quiet(*code: Stmt | Expr) -> bool:
    """Whether leaving it out would change nothing but the work done."""
    footprint = ir.footprint(code, simulated=True)
    return footprint == Footprint(footprint.reads)


def tidy(body: Body, context: Context) -> Body:
    parameters = context.procedure.parameters
    while True:
        plain = _without_copies(body, Locals(body, parameters))
        shorter = _Tidier(Locals(plain, parameters)).block(plain)
        if shorter == body:
            return body
        body = shorter


def _without_copies(body: Body, found: Locals) -> Body:
    same: dict[Var, Expr] = {}
    for node in walk(*body):
        if type(node) is ir.Assign and found.sets[node.target] == 1:
            value = node.value
            # Python warns of `None[0]`, even where it cannot be reached.
            is_literal = type(value) is Const and value.value is not None
            if is_literal or (type(value) is Var and found.sets[value] == 1):
                same[node.target] = same.get(value, value) if type(value) is Var else value

    def copied(node: Stmt) -> Body:
        return () if type(node) is ir.Assign and node.target in same else (node,)

    if not same:
        return body
    return tuple(substituted(node, same) for node in with_statements(body, copied))


class _Tidier:
    def __init__(self, found: Locals) -> None:
        self._found = found

    def block(self, body: Body) -> Body:
        made: list[Stmt] = []
        for written in body:
            for node in self._statement(written):
                while made and (joined := self._joined(made[-1], node)):
                    made.pop()
                    node = joined
                made.append(node)
        return tuple(made)

    def _statement(self, node: Stmt) -> Body:
        match node:
            case ir.Assign() if node.value is node.target:
                self._count(node.target, sets=-1, reads=-1)
                return ()
            case ir.Assign() if not self._found.reads[node.target]:
                return () if is_quiet(node.value) else (ir.Do(node.span, node.value),)
            case ir.If():
                return self._branch(node)
            case ir.Loop() | ir.ForEach():
                inner = self.block(node.body)
                return (node if inner == node.body else replace(node, body=inner),)
        return (node,)

    def _branch(self, node: ir.If) -> Body:
        if type(node.condition) is Const:
            return self.block(node.then if node.condition.value else node.otherwise)
        then, otherwise = self.block(node.then), self.block(node.otherwise)
        match then, otherwise:
            case (), () if is_quiet(node.condition):
                return ()
            case (ir.Assign() as yes,), (ir.Assign() as no,) if yes.target is no.target:
                parts = (
                    _placed(node.condition, node),
                    _placed(yes.value, yes),
                    _placed(no.value, no),
                )
                if _fit_together(*parts):
                    self._count(yes.target, sets=-1)
                    return (ir.Assign(node.span, yes.target, ir.IfElse(*parts, yes.target.type)),)
        is_same = (then, otherwise) == (node.then, node.otherwise)
        return (node if is_same else ir.If(node.span, node.condition, then, otherwise),)

    def _joined(self, first: Stmt, second: Stmt) -> Stmt | None:
        """One statement that does the work of both."""
        if type(first) is not ir.Assign:
            return None
        return self._as_logic(first, second) or self._forwarded(first, second)

    def _as_logic(self, first: ir.Assign, second: Stmt) -> Stmt | None:
        """`v = a`, and then `v = b` if `v` holds, is `v = a and b`."""
        local = first.target
        if type(second) is not ir.If or second.otherwise or len(second.then) != 1:
            return None
        test, (then,) = second.condition, second.then
        if type(then) is not ir.Assign or then.target is not local:
            return None
        is_or = type(test) is ir.Op and test.name == "not" and test.arguments[0] is local
        parts = _placed(first.value, first), _placed(then.value, then)
        if local.type is not BOOL or not (is_or or test is local) or local in walk(then.value):
            return None
        if not _fit_together(*parts):
            return None
        self._count(local, sets=-1, reads=-1)
        return ir.Assign(first.span, local, ir.Logic("or" if is_or else "and", parts))

    def _forwarded(self, first: ir.Assign, second: Stmt) -> Stmt | None:
        local, value = first.target, _placed(first.value, first)
        if self._found.reads[local] != 1 or self._found.sets[local] != 1:
            return None
        # A store reads its entity twice, and a call's arguments are inside what it may undo.
        if isinstance(second, ir.Store) or (isinstance(second, ir.Call) and second.mode != "plain"):
            return None
        operands = ir.operands(second)
        if ir.footprint([value]).writes or not _can_wait(local, value, operands):
            return None
        if sum(1 for _ in walk(value, *operands)) > _MOST_NODES:
            return None
        fields = {name: getattr(second, name) for name in second.field_names}
        for name, old in fields.items():
            if isinstance(old, Expr) and name != "target":
                fields[name] = substituted(old, {local: value})
            elif name == "arguments":
                fields[name] = tuple(substituted(part, {local: value}) for part in old)
        return type(second)(**fields)

    def _count(self, local: Var, *, sets: int = 0, reads: int = 0) -> None:
        self._found.sets[local] += sets
        self._found.reads[local] += reads


def _fit_together(*parts: Expr) -> bool:
    return not ir.footprint(parts).writes and sum(1 for _ in walk(*parts)) <= _MOST_NODES


def _can_wait(local: Var, value: Expr, operands: list[Expr]) -> bool:
    """Whether the value may be worked out where the local is read."""
    nodes = list(walk(*operands))
    if local not in nodes:
        return False
    if any(type(node) is ir.Comprehension and local in walk(node) for node in nodes):
        return False
    if is_quiet(value):
        return True
    # What can fail must still be the first thing done, and be done in any case.
    leading: Tree = operands[0]
    while leading is not local and (parts := leading.children()):
        leading = parts[0]
    return leading is local


def _placed(value: Expr, statement: Stmt) -> Expr:
    """The value, with the place that an error in it has in that statement."""
    if type(value) is ir.Op:
        return value if value.span else replace(value, span=statement.span)
    changes: dict[str, object] = {}
    for name in () if isinstance(value, Const | Var) else value.field_names:
        if isinstance(part := getattr(value, name), Expr):
            changes[name] = _placed(part, statement)
        elif name == "operands":
            changes[name] = tuple(_placed(each, statement) for each in part)
    return replace(value, **changes) if changes else value  # type: ignore[arg-type]
