"""Makes code ready for the odds to forget the fallen; see `probability.forgetting`.

An entity has fallen when the loops that run a fight pass over it. Its row then carries the answers
of the procedures that tell so, which give them without reading further. Any list of entities may be
`Thinned`, so each use of one says what it needs of the order.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from rulewright.checker.program import Kind, Option
from rulewright.checker.types import ListOf, Type, present
from rulewright.ir import nodes as ir
from rulewright.ir.layout import STARTS, Slot
from rulewright.ir.nodes import Body, Const, Expr, Procedure, Stmt, Var, op
from rulewright.ir.passes.regions import is_cut
from rulewright.ir.passes.rewriting import with_statements
from rulewright.ir.planning.skipping import EntityLoop, own_places
from rulewright.ir.planning.variants import callees_first
from rulewright.syntax.tree import Tree, walk
from rulewright.values.state import Value

N = TypeVar("N", bound=Tree)

#: These give the same for any order of a list.
_ORDERLESS = frozenset(["count", "not", "is_none", "contains"])


def is_entity_list(of: Type) -> bool:
    return isinstance(held := present(of), ListOf) and isinstance(held.item, Kind)


def answer_name(name: str) -> str:
    """Where a fallen entity's starting values hold a procedure's answer. No field is so named."""
    return f"?{name}"


class Survey:
    """What a question's procedures do with entities."""

    def __init__(self, root: Procedure, constants: Mapping[Option, Value]) -> None:
        nodes = {p: list(walk(*p.body)) for group in callees_first(root) for p in group}
        #: Each loop over entities, by its variable.
        self.loops = {
            variable: EntityLoop(node, procedure, constants)
            for procedure, inside in nodes.items()
            for node in inside
            if isinstance(node, ir.ForEach | ir.Comprehension)
            if isinstance((variable := _variable(node)).type, Kind)
        }
        #: For each procedure that has a fight's loop, groups of loops. An entity has fallen if all
        #: those of one group pass over it.
        self.judges = {
            procedure: groups
            for procedure, inside in nodes.items()
            if (groups := [g for node in inside for g in self._judges(node) if g])
        }
        everything = [node for inside in nodes.values() for node in inside]
        self.loaded: set[Slot] = {node.slot for node in everything if isinstance(node, ir.Load)}
        #: The locals whose every use is made ready for a thinned list.
        self.lists = {v for v in everything if isinstance(v, Var) and is_entity_list(v.type)}
        self._tests = {
            node.procedure
            for loop in self.loops.values()
            for node in walk(loop.node)
            if isinstance(node, ir.Call) and own_places(node.procedure)
        }

    def _judges(self, node: Tree) -> Iterator[list[EntityLoop]]:
        """The loops that give out turns, and those that say whether the fight goes on."""
        if not (isinstance(node, ir.Loop) and any(map(is_cut, walk(node)))):
            return
        yield self._nearest(node.body, lambda loop: any(map(is_cut, walk(loop))))
        first = next(n for n, part in enumerate(node.body) if any(map(is_cut, walk(part))))
        yield self._nearest(node.body[:first], lambda _: True)

    def _nearest(self, body: Body, fits: Callable[[Tree], bool]) -> list[EntityLoop]:
        """The outermost loops that fit, and are behind the fewest calls."""
        seen: set[Procedure] = set()
        while nodes := list(walk(*body)):
            found: list[EntityLoop] = []
            for node in nodes:
                is_loop = isinstance(node, ir.ForEach | ir.Comprehension)
                loop = self.loops.get(_variable(node)) if is_loop else None
                if loop and fits(node) and not any(node in walk(other.node) for other in found):
                    found.append(loop)
            if found:
                return found
            called = [node.procedure for node in nodes if isinstance(node, ir.Call)]
            body = tuple(part for p in dict.fromkeys(called) if p not in seen for part in p.body)
            seen.update(called)
        return []

    def plan(self, procedure: Procedure) -> tuple[str, bool]:
        return "fallen", procedure in self._tests

    def rewritten(self, procedure: Procedure) -> Body:
        body = with_statements(procedure.body, lambda node: (self._statement(node),))
        if procedure not in self._tests:
            return body
        span, name = procedure.span, Const(answer_name(procedure.name))
        starts = ir.Load(procedure.parameters[0], STARTS)
        is_known = ir.Logic("and", (starts, op("has_entry", starts, name)))
        return (ir.If(span, is_known, (ir.Return(span, op("entry", starts, name)),), ()), *body)

    def _statement(self, node: Stmt) -> Stmt:
        match node:
            case ir.Assign():
                return replace(node, value=self._handed(node.value, node.target))
            case ir.Call():
                given = map(self._handed, node.arguments, node.procedure.parameters)
                return replace(node, arguments=tuple(given))
            case ir.If():
                return replace(node, condition=self._used(node.condition, _any_order))
            case ir.ForEach():
                return replace(node, values=self._used(node.values, self._for_loop(node.target)))
            case ir.Loop():
                return node
        return self._parts(node, _in_order)

    def _handed(self, node: Expr, to: Var) -> Expr:
        return self._used(node, (lambda same: same) if is_entity_list(to.type) else _in_order)

    def _for_loop(self, variable: Var) -> Callable[[Expr], Expr]:
        if variable not in self.loops:
            return _in_order
        return lambda node: op("for_loop", node, Const(self.loops[variable].passes_over))

    def _used(self, node: Expr, use: Callable[[Expr], Expr]) -> Expr:
        """`use` is put around the node, if it may be a thinned list."""
        match node:
            case Var() | ir.Load():
                node = self._parts(node, _in_order)
                return use(node) if is_entity_list(node.type) else node
            case ir.IfElse():
                then, otherwise = self._used(node.then, use), self._used(node.otherwise, use)
                return ir.IfElse(self._used(node.condition, _any_order), then, otherwise, node.type)
            case ir.Comprehension(values=ir.Op(name="charged", arguments=(values, steps))):
                values = self._used(values, self._for_loop(node.variable))
                test = node.condition and self._used(node.condition, _any_order)
                item = self._used(node.item, _in_order)
                return ir.Comprehension(node.variable, op("charged", values, steps), test, item)
            case ir.Op() if node.name in _ORDERLESS:
                *others, last = node.arguments
                given = (*(self._used(o, _in_order) for o in others), self._used(last, _any_order))
                return replace(node, arguments=given)
        return self._parts(node, _in_order)

    def _parts(self, node: N, use: Callable[[Expr], Expr]) -> N:
        changes: dict[str, object] = {}
        for name in () if isinstance(node, Const) else node.field_names:
            part = getattr(node, name)
            if isinstance(part, Expr) and name not in ("target", "variable"):
                changes[name] = self._used(part, use)
            elif type(part) is tuple:
                changes[name] = tuple(self._used(item, use) for item in part)
        return replace(node, **changes) if changes else node  # type: ignore[type-var]


def _variable(loop: Tree) -> Var:
    assert isinstance(loop, ir.ForEach | ir.Comprehension)
    return loop.target if isinstance(loop, ir.ForEach) else loop.variable


def _in_order(node: Expr) -> Expr:
    return op("in_order", node)


def _any_order(node: Expr) -> Expr:
    return op("in_any_order", node)
