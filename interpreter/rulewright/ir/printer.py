"""The intermediate form as text, for reading and for tests."""

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from rulewright.ir import nodes as ir
from rulewright.ir.layout import AbilitySlots, DeckSlots
from rulewright.ir.nodes import Expr, Procedure, Stmt, Var
from rulewright.ir.signatures import Footprint
from rulewright.values.state import Value


def printed(procedure: Procedure, body: Sequence[Stmt] | None = None) -> str:
    """A procedure, with its own body or with one that passes have made of it."""
    printer = _Printer()
    head = f"{procedure.name}({', '.join(map(printer.declared, procedure.parameters))})"
    about = filter(None, [procedure.title, *_footprint(procedure.footprint)])
    lines = [f"{head} -> {procedure.returns}:  # {'; '.join(about)}".removesuffix("  # ")]
    lines += printer.block(procedure.body if body is None else body)
    for region in printer.regions:
        carried = ", ".join(map(printer.declared, region.carried))
        lines += [f"region {region.rank}({carried}):", *printer.block(region.body)]
    return "\n".join(lines)


def _footprint(footprint: Footprint) -> Iterator[str]:
    for verb, parts in (("reads", footprint.reads), ("writes", footprint.writes)):
        if parts:
            yield f"{verb} {', '.join(str(part.name).lower() for part in parts)}"
    yield from (
        v for v in ("draws", "asks", "refuses", "fails", "records") if getattr(footprint, v)
    )


def _constant(value: Value) -> str:
    match value:
        case AbilitySlots() | DeckSlots():
            return f"slots({value[0]})"
        case frozenset():
            return f"{{{', '.join(sorted(value))}}}"
        case tuple():
            return f"[{', '.join(map(_constant, value))}]"
        case Procedure():
            return value.name
    return repr(value) if isinstance(value, str) else getattr(value, "__name__", None) or str(value)


class _Printer:
    def __init__(self) -> None:
        self._names: dict[Var, str] = {}
        #: Those that the code printed so far leads to.
        self.regions: list[ir.Region] = []

    def declared(self, local: Var) -> str:
        """Its type is given where it is first seen."""
        typed = "" if local in self._names else f": {local.type}"
        return self._value(local) + typed

    def _values(self, nodes: Iterable[Expr]) -> str:
        return ", ".join(map(self._value, nodes))

    def _value(self, node: Expr) -> str:
        value = self._value
        match node:
            case ir.Const():
                return _constant(node.value)
            case Var():
                return self._names.setdefault(node, f"{node.name}%{len(self._names)}")
            case ir.Global():
                return f"@{node.option}"
            case ir.Op():
                return f"{node.name}({self._values(node.arguments)})"
            case ir.Load():
                return f"{value(node.entity)}.{node.slot.name}"
            case ir.Late():
                return f"late({value(node.value)})"
            case ir.Named():
                return f"({self.declared(node.target)} := {value(node.value)})"
            case ir.IfElse():
                return (
                    f"({value(node.then)} if {value(node.condition)} else {value(node.otherwise)})"
                )
            case ir.Logic():
                return f"({f' {node.operator} '.join(map(value, node.operands))})"
            case ir.Comprehension():
                each = f"for {self.declared(node.variable)} in {value(node.values)}"
                test = f" if {value(node.condition)}" if node.condition else ""
                return f"[{value(node.item)} {each}{test}]"
            case _:
                assert_never(node)

    def block(self, body: Iterable[Stmt]) -> list[str]:
        return [f"  {line}" for node in body for line in self._lines(node)]

    def _lines(self, node: Stmt) -> list[str]:
        given = self._values(ir.operands(node))
        target = f"{self.declared(local)} " if (local := ir.target_of(node)) else ""
        match node:
            case ir.Assign():
                return [f"{target}= {given}"]
            case ir.Store():
                return [f"{self._value(node.entity)}.{node.slot.name} = {self._value(node.value)}"]
            case ir.Do() | ir.Note() | ir.Return() | ir.Break() | ir.Continue():
                return [f"{type(node).__name__.lower()} {given}".strip()]
            case ir.Draw():
                return [f"{target}= draw {node.how} {given}"]
            case ir.Face():
                return [f"{target}= face {node.sides}"]
            case ir.Ask():
                return [f"{target}= ask {given}"]
            case ir.Call():
                word = "call" if node.mode == "plain" else node.mode
                return [f"{target}= {word} {node.procedure.name}({given})"]
            case ir.Charge():
                return [f"charge {node.amount} {node.limit}"]
            case ir.If():
                then, otherwise = self.block(node.then), self.block(node.otherwise)
                return [f"if {given}:", *then, *["else:"] * bool(otherwise), *otherwise]
            case ir.Loop():
                return ["loop:", *self.block(node.body)]
            case ir.ForEach():
                return [f"for {target}in {given}:", *self.block(node.body)]
            case ir.Goto():
                if node.region not in self.regions:
                    self.regions.append(node.region)
                return [*(self._lines(node.cut) if node.cut else ()), f"goto {node.region.rank}"]
            case _:
                assert_never(node)
