"""Checks what every pass may rely on, and must leave true. A fault here is never a ruleset's.

Types fit; a local is set on every path before it is read; `break` and `continue` stand in a loop;
an operation that writes stands alone; and the body keeps within its procedure's footprint.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import assert_never

from rulewright.checker.types import DICE, INT, NEVER, ROLL, ListOf, Type
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Expr, Procedure, Stmt, Var
from rulewright.ir.printer import printed
from rulewright.ir.types import CHOICE, DYNAMIC, ENTITY, NOTE, TupleOf, fits, item_of, parts_of

#: The locals that are set, or None where no path leads.
_Known = frozenset[Var] | None


class MalformedError(Exception):
    """The compiler has made code that breaks a rule of the intermediate form."""


def verify(procedure: Procedure, body: Sequence[Stmt]) -> None:
    """The procedure must be linked."""
    verifier = _Verifier(procedure)
    try:
        verifier.block(body, frozenset(procedure.parameters), None)
        for region in verifier.regions:
            given = frozenset(filter(None, [*region.carried, region.receives]))
            _require(verifier.block(region.body, given, None) is None, "a region has no end")
        code = [*body, *(s for region in verifier.regions for s in region.body)]
        # A simulation calls plainly what can no longer refuse there.
        whole = ir.footprint(code, simulated=True)
        # Building a list in place leaves a mark that nobody else sees.
        beyond = replace(whole, records=False) | procedure.footprint
        _require(beyond == procedure.footprint, f"its footprint is {whole}")
    except MalformedError as error:
        error.add_note(f"at {verifier.span}, in\n{printed(procedure, body)}")
        raise


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise MalformedError(fault)


def _fit(wanted: Type, found: Type, where: str) -> None:
    if not fits(wanted, found, {}):
        raise MalformedError(f"{where} is `{found}`, and `{wanted}` is needed")


class _Verifier:
    def __init__(self, procedure: Procedure) -> None:
        self._procedure = procedure
        self.span = procedure.span
        self.regions: list[ir.Region] = []

    def _value(self, node: Expr, known: set[Var], *, alone: bool = False) -> None:
        if isinstance(node, ir.Comprehension):
            known = known | {node.variable}
        for child in node.children()[isinstance(node, ir.Named) :]:
            assert isinstance(child, Expr)
            self._value(child, known)
        match node:
            case Var():
                _require(node in known, f"the local `{node.name}` may not be set")
            case ir.Op():
                _require(alone or not node.operation.footprint.writes, f"`{node.name}` is nested")
                _fit(node.type, self._result(node), f"the result of `{node.name}`")
            case ir.Load():
                _fit(ENTITY, node.entity.type, "the owner of a slot")
            case ir.Late():
                _fit(node.type, node.value.type, "a late value")
            case ir.Named():
                _fit(node.target.type, node.value.type, "a named value")
                known.add(node.target)
            case ir.IfElse():
                _fit(node.type, node.then.type, "a branch")
                _fit(node.type, node.otherwise.type, "a branch")
            case ir.Comprehension():
                _fit(ListOf(node.variable.type), node.values.type, "what a list is made from")
            case ir.Const() | ir.Global() | ir.Logic():
                pass
            case _:
                assert_never(node)

    def _result(self, node: ir.Op) -> Type:
        given = tuple(part.type for part in node.arguments)
        # A signature cannot speak of a tuple's parts one by one.
        if node.name == "tuple":
            return TupleOf(given)
        if node.name == "part" and given[0] not in (DYNAMIC, NEVER):
            parts, place = parts_of(given[0]), node.arguments[1]
            _require(parts, f"`{given[0]}` has no parts")
            assert parts and isinstance(place, ir.Const)
            found: Type = parts[place.value]
            return found
        result = node.operation.signature.result(given)
        _require(result, f"`{node.name}` does not take {TupleOf(given)}")
        return result or NEVER

    def block(self, body: Sequence[Stmt], known: _Known, breaks: list[_Known] | None) -> _Known:
        """What is set after the body. `breaks` collects the same for each way out of a loop."""
        for node in body:
            if known is not None:
                known = self._statement(node, known, breaks)
        return known

    def _statement(self, node: Stmt, known: frozenset[Var], breaks: list[_Known] | None) -> _Known:
        self.span = node.span
        for operand in ir.operands(node):
            self._value(operand, set(known), alone=isinstance(node, ir.Assign | ir.Do))
        match node:
            case ir.If():
                return _common([self.block(b, known, breaks) for b in (node.then, node.otherwise)])
            case ir.Loop():
                self.block(node.body, known, ways_out := list[_Known]())
                return _common(ways_out)
            case ir.ForEach():
                _fit(ListOf(node.target.type), node.values.type, "what a loop runs through")
                self.block(node.body, known | {node.target}, [])
                return known
            case ir.Break() | ir.Continue():
                _require(breaks is not None, "a jump stands outside any loop")
                if breaks is not None and isinstance(node, ir.Break):
                    breaks.append(known)
                return None
            case ir.Return():
                _fit(self._procedure.returns, node.value.type, "the value returned")
                return None
            case ir.Goto():
                _require(known.issuperset(node.region.carried), "a carried local may not be set")
                self.block([node.cut] if node.cut else [], known, None)
                if node.region not in self.regions:
                    self.regions.append(node.region)
                return None
            case _:
                given = self._simple(node)
                if target := ir.target_of(node):
                    _fit(target.type, given, f"the value of the local `{target.name}`")
                return known | {target} if target else known

    def _simple(self, node: ir.Simple) -> Type:
        """Checks a statement that does not branch, and gives the type that it sets."""
        match node:
            case ir.Assign():
                return node.value.type
            case ir.Store():
                _fit(ENTITY, node.entity.type, "the owner of a slot")
                _fit(node.slot.type, node.value.type, f"the value of `{node.slot.name}`")
            case ir.Note():
                _fit(NOTE, node.value.type, "an event")
            case ir.Draw() if node.how == "pick":
                _fit(ListOf(DYNAMIC), node.source.type, "what is picked from")
                return item_of(node.source.type)
            case ir.Draw() if node.how == "answer":
                _fit(CHOICE, node.source.type, "a question")
                return node.detail.type
            case ir.Draw():
                _fit(DICE, node.source.type, "what is thrown")
                _fit(INT, node.detail.type, "a bonus")
                return ROLL if node.how == "roll" else INT
            case ir.Face():
                return INT
            case ir.Ask():
                _fit(CHOICE, node.question.type, "a question")
                return node.default.type
            case ir.Call():
                wanted = TupleOf(tuple(parameter.type for parameter in node.procedure.parameters))
                given = TupleOf(tuple(argument.type for argument in node.arguments))
                _fit(wanted, given, f"what is given to {node.procedure.name}")
                return node.procedure.returns
            case ir.Do() | ir.Charge():
                pass
            case _:
                assert_never(node)
        return NEVER


def _common(paths: list[_Known]) -> _Known:
    reached = [known for known in paths if known is not None]
    return frozenset.intersection(*reached) if reached else None
