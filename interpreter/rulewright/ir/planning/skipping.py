"""Whether a loop is sure to do nothing for an entity, from a few facts about that entity alone.

The loop's body is run on what is known. Where a test is not known, both ways are taken.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from enum import Enum, auto
from functools import cache, cached_property

from rulewright.checker.program import Option
from rulewright.checker.types import BOOL
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Expr, Procedure, Var
from rulewright.ir.operations.forgetting import Facts
from rulewright.ir.operations.primitives import COMPARISONS
from rulewright.ir.signatures import Footprint
from rulewright.syntax.tree import walk
from rulewright.values.state import Value

_PLAIN = {*COMPARISONS, "not", "is_none", "+", "-", "negate", "min", "max", "between", "count"}


class Symbol(Enum):
    SUBJECT = auto()
    UNKNOWN = auto()


#: Gives what is in a place of the subject's row, or a procedure's answer for it, or UNKNOWN.
Oracle = Callable[[int | Procedure], Value]
_Known = dict[Var, Value]


class _Acts(Exception):
    """The loop may do something."""


def _is_idle(does: Footprint) -> bool:
    return not (does.writes or does.draws or does.refuses or does.fails or does.records)


def own_places(procedure: Procedure) -> frozenset[int] | None:
    """The places that it reads, if it takes one entity and only reads that one's row."""
    if len(procedure.parameters) != 1 or procedure.recursive or not _is_idle(procedure.footprint):
        return None
    nodes, own, places = list(walk(*procedure.body)), set[Expr](procedure.parameters), set[int]()
    sets = Counter(ir.target_of(node) for node in nodes if isinstance(node, ir.Stmt))
    if sets[procedure.parameters[0]]:
        return None
    for node in nodes:
        match node:
            case ir.Assign() if node.value in own and sets[node.target] == 1:
                own.add(node.target)
            case ir.Load() if node.entity in own:
                places.add(node.slot.place)
            case ir.Call() if node.procedure.footprint.reads:
                inner = own_places(node.procedure)
                if inner is None or node.arguments[0] not in own:
                    return None
                places |= inner
            case ir.Load():
                return None
            case ir.Op() if node.operation.footprint.reads:
                return None
    return frozenset(places)


class EntityLoop:
    def __init__(
        self,
        node: ir.ForEach | ir.Comprehension,
        procedure: Procedure,
        constants: Mapping[Option, Value],
    ) -> None:
        self.node = node
        self.variable = node.target if isinstance(node, ir.ForEach) else node.variable
        self.procedure = procedure
        self._constants = constants
        self.passes_over = cache(self._passes_over)

    @cached_property
    def _outer(self) -> set[Var]:
        uses = Counter(walk(*self.procedure.parameters, *self.procedure.body))
        return {local for local in uses - Counter(walk(self.node)) if isinstance(local, Var)}

    def _passes_over(self, facts: Facts) -> bool:
        known = dict(facts)
        return self.is_idle(lambda asked: known.get(fact_name(asked), Symbol.UNKNOWN))

    def is_idle(self, oracle: Oracle) -> bool:
        node = self.node
        try:
            if isinstance(node, ir.Comprehension):
                run = _Run(oracle, self._constants, set())
                test = run.value(node.condition or ir.TRUE, {node.variable: Symbol.SUBJECT})
                return not isinstance(test, Symbol) and not test
            run = _Run(oracle, self._constants, self._outer)
            run.block(node.body, {node.target: Symbol.SUBJECT})
        except _Acts:
            return False
        return True


def fact_name(asked: int | Procedure) -> int | str:
    return asked.name if isinstance(asked, Procedure) else asked


class _Run:
    def __init__(self, oracle: Oracle, constants: Mapping[Option, Value], outer: set[Var]) -> None:
        self._oracle = oracle
        self._constants = constants
        #: The locals that outlive one time round.
        self._outer = outer
        self._has_seen_subject = False

    def block(self, body: Body, known: _Known) -> _Known | None:
        """What is known after it, or None if it leaves this time round."""
        for node in body:
            match node:
                case ir.Assign() if node.target not in self._outer:
                    known = known | {node.target: self.value(node.value, known)}
                case ir.Call() if node.target not in self._outer:
                    known = known | {node.target: self._call(node, known)}
                case ir.If():
                    test = self.value(node.condition, known)
                    ways = [True, False] if isinstance(test, Symbol) else [bool(test)]
                    after = (self._way(node, known, holds=holds) for holds in ways)
                    if not (ends := [end for end in after if end is not None]):
                        return None
                    known = {
                        v: _either(x, ends[-1].get(v, Symbol.UNKNOWN)) for v, x in ends[0].items()
                    }
                case ir.Continue():
                    return None
                # The next entity would end the loop in the same way.
                case ir.Break() if not self._has_seen_subject:
                    return None
                case _:
                    raise _Acts
        return known

    def _way(self, node: ir.If, known: _Known, *, holds: bool) -> _Known | None:
        test, value = node.condition, holds
        while isinstance(test, ir.Op) and test.name == "not":
            test, value = test.arguments[0], not value
        if isinstance(test, Var) and test.type is BOOL:
            known = known | {test: value}
        return self.block(node.then if holds else node.otherwise, known)

    def _call(self, node: ir.Call, known: _Known) -> Value:
        given = [self.value(argument, known) for argument in node.arguments]
        if not _is_idle(node.procedure.footprint):
            raise _Acts
        is_own = given == [Symbol.SUBJECT] and own_places(node.procedure) is not None
        return self._oracle(node.procedure) if is_own else Symbol.UNKNOWN

    def value(self, node: Expr, known: _Known) -> Value:
        match node:
            case ir.Const():
                return node.value
            case ir.Global():
                return self._constants[node.option]
            case Var():
                found = known.get(node, Symbol.UNKNOWN)
                self._has_seen_subject |= found is Symbol.SUBJECT
                return found
            case ir.Load():
                is_own = self.value(node.entity, known) is Symbol.SUBJECT
                return self._oracle(node.slot.place) if is_own else Symbol.UNKNOWN
            case ir.Logic():
                return self._logic(node, known)
            case ir.Op() if _is_idle(node.operation.footprint):
                given = [self.value(argument, known) for argument in node.arguments]
                if node.name in _PLAIN and not any(isinstance(part, Symbol) for part in given):
                    # Behind a test of its kind, a place may hold anything.
                    with suppress(TypeError):
                        return node.operation.function(*given)
                return Symbol.UNKNOWN
        if not _is_idle(ir.footprint([node])):
            raise _Acts
        self._has_seen_subject = True
        return Symbol.UNKNOWN

    def _logic(self, node: ir.Logic, known: _Known) -> Value:
        is_sure = True
        for operand in node.operands:
            value = self.value(operand, known)
            if isinstance(value, Symbol):
                is_sure = False
            elif bool(value) == (node.operator == "or"):
                return value if is_sure or type(value) is bool else Symbol.UNKNOWN
        return value if is_sure else Symbol.UNKNOWN


def _either(one: Value, other: Value) -> Value:
    return one if one is other else Symbol.UNKNOWN
