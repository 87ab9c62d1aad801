"""Builds procedures. Each is lowered when first needed, so unused rules cost nothing."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from rulewright import metering
from rulewright.checker import checked
from rulewright.checker.checked import Variable
from rulewright.checker.dependencies import Dependencies
from rulewright.checker.program import Ability, Field, Kind, Option, Preset, Program, Trigger
from rulewright.checker.types import INT, NOTHING, Type
from rulewright.diagnostics import Span
from rulewright.ir import nodes as ir
from rulewright.ir import notes, operations  # noqa: F401 (importing registers them)
from rulewright.ir.layout import KIND, Layout, Slot
from rulewright.ir.lower.watchers import Watchers
from rulewright.ir.nodes import Const, Expr, Procedure, Var, op
from rulewright.ir.types import item_of
from rulewright.syntax.nodes import walk

P = ParamSpec("P")
C = TypeVar("C", bound=checked.Checked | Trigger)


class Head(NamedTuple):
    """What is known of a procedure before its body. With no span, it belongs to the ruleset."""

    span: Span | None = None
    returns: Type = NOTHING
    title: str | None = None


class Lowering:
    def __init__(self, program: Program, reached: set[Span] | None = None) -> None:
        self.program = program
        #: If given, compiled code adds to it the span of each statement and trigger that it runs.
        self.reached = reached
        self.dependencies = Dependencies(program)
        self.layout = Layout(program, self.dependencies)
        self.known: dict[Hashable, Procedure] = {}
        self.reentrant: dict[Ability, bool] = {}
        self._count = 0
        self._unbuilt: dict[Procedure, Callable[[Code], None]] = {}

    @cached_property
    def watchers(self) -> Watchers:
        return Watchers(self.program, self.dependencies)

    @cached_property
    def presets_setting(self) -> dict[Field, list[Preset]]:
        found: dict[Field, list[Preset]] = {}
        for preset in self.program.all(Preset):
            for field in preset.values:
                found.setdefault(field, []).append(preset)
        return found

    def procedure(self, head: Head, build: Callable[[Code], None]) -> Procedure:
        self._count += 1
        procedure = Procedure(self._count, head.span or self.program.span, head.returns, head.title)
        self._unbuilt[procedure] = build
        return procedure

    def build(self, procedure: Procedure) -> None:
        if procedure in self._unbuilt:
            code = Code(self, procedure.span)
            self._unbuilt[procedure](code)
            procedure.parameters, procedure.body = tuple(code.parameters), tuple(code.statements)
            del self._unbuilt[procedure]


def procedure(
    head: Callable[..., Head],
) -> Callable[
    [Callable[Concatenate[Code, P], None]], Callable[Concatenate[Lowering, P], Procedure]
]:
    """Turns a function that writes a body into one that gives its procedure, made once for the
    same arguments. `head` is given those arguments too."""

    def define(write: Callable[Concatenate[Code, P], None]) -> Callable[..., Procedure]:
        def once(lowering: Lowering, /, *given: P.args, **named: P.kwargs) -> Procedure:
            if (key := (once, *given)) not in lowering.known:
                made = lowering.procedure(head(*given), lambda code: write(code, *given, **named))
                made.subject = next(iter(given), None)
                lowering.known[key] = made
            return lowering.known[key]

        return once

    return define


RULES: dict[type, Callable[[Code, Any], Any]] = {}


def lowers(node_type: type[C]) -> Callable[[Callable[[Code, C], Expr | None]], None]:
    """Registers the function that lowers one sort of checked node, or a trigger's effect."""

    def register(rule: Callable[[Code, C], Expr | None]) -> None:
        RULES[node_type] = rule

    return register


class Code:
    """One procedure under construction."""

    def __init__(self, lowering: Lowering, span: Span) -> None:
        self.lowering = lowering
        self.layout = lowering.layout
        self.program = lowering.program
        self.span = span
        self.parameters: list[Var] = []
        self.statements: list[ir.Stmt] = []
        self.names: dict[Variable, Expr] = {}
        #: Locals that hold only the total of their roll.
        self.totals: set[Variable] = set()
        #: What must run when control leaves each enclosing block early, the outermost first.
        self.finishers: list[Callable[[], None]] = []
        #: How many finishers lie outside the innermost loop.
        self.loop_base = 0
        #: Makes the value to return for `return`, `cancel` or `redo`.
        self.exit_value: Callable[[str, Expr], Expr] = lambda word, value: value

    def parameter(self, of: Variable | Type) -> Var:
        self.parameters.append(self.local(of) if isinstance(of, Variable) else Var(of))
        return self.parameters[-1]

    def local(self, variable: Variable) -> Var:
        of = INT if variable in self.totals else variable.type
        made = self.names[variable] = Var(of, not variable.assignable, variable.name, variable)
        return made

    def variable(self, first: Expr, of: Type | None = None) -> Var:
        """A new local that will be set again."""
        return self.assign(Var(of or first.type, False), first)

    def fixed(self, option: Option) -> Expr:
        return ir.Global(option, option.type)

    def value(self, node: checked.Expression) -> Expr:
        metering.check()
        outer, self.span = self.span, node.span
        lowered: Expr = RULES[type(node)](self, node)
        self.span = outer
        return lowered

    def values(self, nodes: Sequence[checked.Expression]) -> tuple[Expr, ...]:
        return self.in_order([partial(self.value, node) for node in nodes])

    def in_order(self, makers: Sequence[Callable[[], Expr]]) -> tuple[Expr, ...]:
        """Several values, worked out from the left even where a later one draws or calls."""
        results: list[Expr] = []
        settled, statements = 0, self.statements
        for make in makers:
            before = len(statements)
            result = make()
            if len(statements) > before:
                later, statements[before:] = statements[before:], []
                results[settled:] = map(self.held, results[settled:])
                settled = len(results)
                statements += later
            results.append(result)
        return tuple(results)

    def block(self, body: checked.Block) -> None:
        outer = self.span
        for node in body:
            self.span = node.span
            self.reach(node.span)
            RULES[type(node)](self, node)
        self.span = outer

    def reach(self, span: Span) -> None:
        if self.lowering.reached is not None:
            self.do("reach", Const(self.lowering.reached), Const(span))

    @contextmanager
    def apart(self) -> Iterator[list[ir.Stmt]]:
        """Collects statements in a list of their own."""
        outer, self.statements = self.statements, []
        yield self.statements
        self.statements = outer

    def add(self, statement: ir.Stmt) -> None:
        self.statements.append(statement)

    def held(self, value: Expr) -> Expr:
        """The value as it is now, safe to use later and more than once."""
        if isinstance(value, Const | ir.Global | ir.Late) or (
            isinstance(value, Var) and value.fixed
        ):
            return value
        return self.assign(Var(value.type), value)

    def assign(self, target: Var, value: Expr) -> Var:
        self.add(ir.Assign(self.span, target, value))
        return target

    def store(self, entity: Expr, slot: Slot, value: Expr) -> None:
        self.add(ir.Store(self.span, entity, slot, value))

    def do(self, name: str, *arguments: Expr) -> None:
        self.add(ir.Do(self.span, op(name, *arguments)))

    def note(self, sort: type[notes.Note], *parts: Expr) -> None:
        self.add(ir.Note(self.span, op(sort.__name__, *parts)))

    def call(self, procedure: Procedure, *arguments: Expr, mode: ir.CallMode = "plain") -> Var:
        target = Var(procedure.returns)
        self.add(ir.Call(self.span, target, procedure, arguments, mode))
        return target

    def give(self, value: Expr = ir.NONE) -> None:
        """Returns, by way of every finisher."""
        if self.finishers:
            value = self.held(value)
        self.finish(0)
        self.add(ir.Return(self.span, value))

    def finish(self, base: int) -> None:
        for finisher in reversed(self.finishers[base:]):
            finisher()

    @contextmanager
    def then(self, finisher: Callable[[], None]) -> Iterator[None]:
        """Runs the finisher after the block, however it is left."""
        self.finishers.append(finisher)
        yield
        self.finishers.pop()()

    @contextmanager
    def when(self, condition: Expr) -> Iterator[None]:
        with self.apart() as body:
            yield
        if isinstance(condition, Const):
            self.statements += body if condition.value else []
        else:
            self.add(ir.If(self.span, condition, tuple(body), ()))

    @contextmanager
    def each(self, values: Expr, variable: Variable | None = None) -> Iterator[Var]:
        item = self.local(variable) if variable else Var(item_of(values.type))
        with self.apart() as body:
            yield item
        self.add(ir.ForEach(self.span, item, values, tuple(body)))

    def of_kind(self, entity: Expr, kind: Kind, known: Kind | None = None) -> Expr:
        """Whether an entity, already known to be of one kind, is of another."""
        family = self.layout.families[kind]
        if kind.accepts(known) if known else len(family) == len(self.layout.families):
            return ir.TRUE
        return op("in", ir.Load(entity, KIND), Const(family))

    def members(self, kind: Kind) -> Expr:
        return op("members", Const(self.layout.families[kind]))

    def closure(self, node: checked.Expression) -> tuple[Procedure, tuple[Expr, ...]]:
        """A procedure that gives the expression's value, and the locals to call it with."""
        read = (part.variable for part in walk(node) if isinstance(part, checked.Local))
        free = [variable for variable in dict.fromkeys(read) if variable in self.names]
        totals = self.totals

        def build(code: Code) -> None:
            code.totals = totals
            for variable in free:
                code.parameter(variable)
            code.give(code.value(node))

        procedure = self.lowering.procedure(Head(node.span, node.type), build)
        return procedure, tuple(self.names[variable] for variable in free)


def all_of(*conditions: Expr) -> Expr:
    needed = tuple(condition for condition in conditions if condition is not ir.TRUE)
    return ir.Logic("and", needed) if len(needed) > 1 else needed[0] if needed else ir.TRUE
