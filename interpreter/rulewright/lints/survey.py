"""All the code of a program, walked once for every lint and for test coverage."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from rulewright.checker import checked
from rulewright.checker.checked import Checked, T
from rulewright.checker.program import (
    Ability,
    Deck,
    Declared,
    Kind,
    Option,
    Preset,
    Program,
    Record,
    Routine,
    Trigger,
)
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, Span
from rulewright.syntax.nodes import Tree
from rulewright.syntax.tree import unseen


class Unit(NamedTuple):
    """The nodes of one declaration, or of one trigger."""

    owner: Declared | Trigger
    nodes: list[Tree]

    @property
    def is_test(self) -> bool:
        return isinstance(self.owner, Routine) and self.owner.word == "test"


class Survey:
    """`machine` is None where the program has errors, and any part of it may then be missing."""

    def __init__(self, program: Program, machine: Machine | None) -> None:
        self.program = program
        self.machine = machine
        self.triggers = [t for ability in program.all(Ability) for t in ability.triggers]
        self.tables = [r for r in program.routines if r.word == "table"] + program.lookups
        seen: set[Tree] = set()
        self.units = [Unit(owner, unseen(code, seen)) for owner, code in self._code()]

    def every(self, sort: type[T], *, in_tests: bool = False) -> list[T]:
        """The nodes of one sort in the rules and, if asked, in the tests too."""
        units = (unit for unit in self.units if in_tests or not unit.is_test)
        return [node for unit in units for node in unit.nodes if isinstance(node, sort)]

    def _code(self) -> Iterator[tuple[Declared | Trigger, list[Checked | None]]]:
        program = self.program
        for declared in [*program.names.values(), *program.replaced, *program.tests]:
            yield declared, _code_of(program, declared)
        for field in program.fields:
            rungs = field.rungs.value if field.rungs else None
            yield field, [field.low, field.high, field.value, rungs]
            for modifier in field.modifiers:
                yield modifier.ability, [modifier.value, modifier.condition]
        for conferral in program.conferrals:
            yield conferral.source, list(conferral.body)
        for t in self.triggers:
            yield t, [t.condition, *t.guards, *(t.optional or ()), *t.body]


def _code_of(program: Program, declared: Declared) -> list[Checked | None]:
    match declared:
        case Option() if declared.has_value:
            return [declared.value]
        case Deck() if declared not in program.broken:
            return [declared.cards.value]
        case Routine() if declared.word == "table":
            # Its body is made from its rows, and nobody wrote it.
            return [declared.dice, *(row.value for row in declared.rows)]
        case Routine():
            return [*(parameter.default for parameter in declared.parameters), *declared.body]
        case Record():
            return [parameter.default for parameter in declared.parameters]
        case Kind():
            return list(declared.requirements)
        case Preset():
            return list(declared.values.values())
        case Ability():
            used = _code_of(program, declared.routine) if declared.routine else []
            return [declared.uses, *(p.default for p in declared.parameters), *used]
    return []


def is_operation(node: Tree, *names: str) -> bool:
    return isinstance(node, checked.Operation) and node.name in names


def inside(inner: Span, outer: Span) -> bool:
    return inner.source is outer.source and outer.start <= inner.start and inner.end <= outer.end


def severity(is_error: bool) -> Literal["error", "warning"]:
    return "error" if is_error else "warning"


def warning(
    code: str, span: Span, message: str, hint: str, replacement: str | None = None
) -> Diagnostic:
    return Diagnostic(code, message, span, hint, "warning", replacement)
