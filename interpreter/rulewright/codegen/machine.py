"""A compiled ruleset. Procedures are lowered and compiled on first use, under one lock."""

import ast
from collections.abc import Callable, Iterator
from threading import RLock
from types import TracebackType
from typing import Any, Concatenate, ParamSpec

from rulewright.checker.checked import Constant, Expression, Invoke, Jump
from rulewright.checker.dependencies import Source, direct_sources
from rulewright.checker.program import Deck, Option, Program, Routine
from rulewright.codegen.emitter import Emitter, Mode, Site, weight_of_nodes
from rulewright.codegen.regions import CutProcedure, RegionEmitter, writes_state
from rulewright.codegen.simulation import SimulationEmitter, Stage, stages
from rulewright.diagnostics import Span
from rulewright.errors import LimitError, RulewrightError
from rulewright.graphs import components
from rulewright.ir import nodes as ir
from rulewright.ir.host import Host
from rulewright.ir.lower import Lowering, evaluator, needs_table, procedure_of, title_of
from rulewright.ir.nodes import Procedure
from rulewright.ir.operations import OPERATIONS
from rulewright.limits import Limits
from rulewright.syntax.nodes import Tree
from rulewright.values.state import State

P = ParamSpec("P")
Resolver = Callable[..., Any]

_FILENAME = "<ruleset>"
_LONGEST_CHAIN = 12


class _Compiling:
    """Python's own compiler gives up on deep nesting, in one of three ways."""

    def __init__(self, procedure: Procedure) -> None:
        self._span = procedure.span

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: TracebackType | None) -> None:
        if error and isinstance(error, RecursionError | SyntaxError | MemoryError):
            hint = "Split it into smaller steps with `let`, or into functions."
            message = "this is nested too deeply to run"
            raise RulewrightError(message, hint, self._span, code="limit") from None


class Machine:
    def __init__(self, program: Program, limits: Limits, reached: set[Span] | None = None) -> None:
        """`reached` collects the spans of the code that runs, for test coverage."""
        self.program = program
        self.limits = limits
        self._lock = RLock()
        self._lowering = Lowering(program, reached)
        self.layout = self._lowering.layout
        self.dependencies = self._lowering.dependencies
        #: The value of each option, constant, ladder and deck.
        self.constants: dict[Option, Any] = {}
        host = Host(self.layout, limits)
        self._regions = RegionEmitter("silent", self.constants, host)
        self._emitters = {
            "play": Emitter("play", self.constants, host),
            "silent": self._regions,
            "simulation": SimulationEmitter("simulation", self.constants, host),
        }
        self._linked: set[Procedure] = set()
        self._cut: dict[Procedure, CutProcedure] = {}
        self._stages: dict[Procedure, list[Stage]] = {}
        ladders = [field.rungs for field in program.fields if field.rungs]
        fixed = [*program.all(Option), *ladders, *(deck.cards for deck in program.all(Deck))]
        self._work_out(fixed)

    def _work_out(self, options: list[Option]) -> None:
        """Finds each value after those that it reads, as compiled code holds them as constants."""
        code = self.dependencies.code
        for group in components(map(Source, options), lambda s: direct_sources(code(s))):
            for option, _ in group:
                if isinstance(option, Option):
                    self.constants[option] = self.evaluate(option.value)

    def evaluate(self, expression: Expression, state: State | None = None) -> Any:
        """The value of an expression that reads no local, and neither draws nor asks."""
        if isinstance(expression, Constant):
            return expression.value
        return self.inspect(self.procedure(evaluator, expression), state or [])

    def inspect(self, procedure: Procedure, state: State, *arguments: Any) -> Any:
        """Runs a procedure that neither draws nor asks."""
        run = self.resolver(procedure, "silent")
        try:
            return run(state, Host(self.layout, self.limits), self.limits.depth, *arguments)
        except (RulewrightError, RecursionError) as error:
            raise locate(error) from None

    def procedure(
        self,
        define: Callable[Concatenate[Lowering, P], Procedure],
        *given: P.args,
        **named: P.kwargs,
    ) -> Procedure:
        """The procedure that one of `lowering`'s functions defines for these arguments."""
        with self._lock:
            return define(self._lowering, *given, **named)

    def sole_call(
        self, query: Routine, *, fresh: bool
    ) -> tuple[Procedure, tuple[Any, ...], Site] | None:
        """The function that a query only calls, on constants, and from where.

        Most questions about odds are such, and then the query itself need not be compiled.
        """
        ending = query.body[0]
        call = ending.value if isinstance(ending, Jump) and len(query.body) == 1 else None
        if not isinstance(call, Invoke) or call.routine.word != "function":
            return None
        values = tuple([part.value for part in call.arguments if isinstance(part, Constant)])
        if len(values) < len(call.arguments) or (fresh and needs_table(self._lowering, query)):
            return None
        with self._lock:
            procedure = procedure_of(self._lowering, call.routine)
            with _Compiling(procedure):
                self._link(procedure)
        # Any other would be run one call less deep than in play.
        is_solved_apart = procedure.draws and not procedure.recursive
        return (procedure, values, Site(call.span, title_of(query))) if is_solved_apart else None

    def resolver(self, procedure: Procedure, mode: Mode) -> Resolver:
        """The function to call with (state, host, depth, arguments...)."""
        emitter = self._emitters[mode]
        if not (ready := emitter.ready.get(procedure)):
            with self._lock, _Compiling(procedure):
                self._link(procedure)
                self._define(emitter, [procedure])
                ready = emitter.ready[procedure]
        return ready

    def regions(self, procedure: Procedure) -> CutProcedure:
        if procedure not in self._cut:
            with self._lock, _Compiling(procedure):
                self._link(procedure)
                if plain := [callee for callee in procedure.callees if not callee.draws]:
                    self._define(self._regions, plain)
                definitions, finish = self._regions.regions(procedure)
                self._run(self._regions, definitions)
                self._cut[procedure] = finish()
        return self._cut[procedure]

    def stages(self, procedure: Procedure) -> list[Stage]:
        """The procedure in parts, of which only the last draws."""
        with self._lock, _Compiling(procedure):
            if procedure not in self._stages:
                self._link(procedure)
                self._stages[procedure] = stages(self._lowering, procedure)
            return self._stages[procedure]

    def _link(self, root: Procedure) -> None:
        """Lowers all that the root calls, and works out what each may do."""
        if root in self._linked:
            return
        bodies: dict[Procedure, list[Tree]] = {}

        def callees(procedure: Procedure) -> list[Procedure]:
            self._lowering.build(procedure)
            nodes = bodies[procedure] = list(procedure.nodes())
            calls = (node.procedure for node in nodes if isinstance(node, ir.Call))
            procedure.callees = list(dict.fromkeys(calls))
            return [callee for callee in procedure.callees if callee not in self._linked]

        for group in components([root], callees):
            nodes = [node for procedure in group for node in bodies[procedure]]
            draws, reads, refuses = _effects_of(nodes)
            writes = reads and any(map(writes_state, nodes))
            for procedure in group:
                procedure.draws, procedure.reads = draws, reads
                procedure.writes, procedure.refuses = writes, refuses
                procedure.recursive = len(group) > 1 or procedure in procedure.callees
                procedure.weight = weight_of_nodes(bodies[procedure])
            self._linked.update(group)

    def _define(self, emitter: Emitter, roots: list[Procedure]) -> None:
        def missing(procedure: Procedure) -> list[Procedure]:
            return [callee for callee in procedure.callees if callee not in emitter.ready]

        roots = [root for root in roots if root not in emitter.ready]
        fresh = [procedure for group in components(roots, missing) for procedure in group]
        self._run(emitter, [emitter.function(procedure) for procedure in fresh])
        emitter.ready.update({procedure: emitter.namespace[procedure.name] for procedure in fresh})

    def _run(self, emitter: Emitter, definitions: list[ast.stmt]) -> None:
        if definitions:
            exec(compile(ast.Module(definitions, []), _FILENAME, "exec"), emitter.namespace)


def _effects_of(nodes: list[Tree]) -> tuple[bool, bool, bool]:
    """Whether some code, with all that it calls, may draw, read the state, and refuse."""
    draws = reads = refuses = False
    for node in nodes:
        if type(node) is ir.Op and (operation := OPERATIONS.get(node.name)):
            reads |= operation.state is not None
            refuses |= operation.refuses
        elif type(node) is ir.Call:
            draws |= node.procedure.draws
            reads |= node.procedure.reads
            refuses |= node.procedure.refuses and node.mode == "plain"
        else:
            draws |= type(node) is ir.Draw
            reads |= type(node) in (ir.Load, ir.Store)
    return draws, reads, refuses


def locate(error: RulewrightError | RecursionError) -> RulewrightError:
    """Gives an error from compiled code its place in the rule file, and the calls behind it."""
    sites = list(_sites(error.__traceback__))[::-1]
    if not isinstance(error, RulewrightError):
        message = "calls and triggers go too deep"
        error = LimitError("depth", message, "Look for a rule that calls itself without end.")
    if error.span is None and sites:
        error.span = sites[0].span
    extend_chain(error, sites)
    return error.with_traceback(None)


def extend_chain(error: RulewrightError, sites: list[Site]) -> None:
    steps = [f"in {site.title}, at {site.span}" for site in sites if site.title]
    error.chain = tuple(dict.fromkeys([*error.chain, *steps]))[:_LONGEST_CHAIN]


def _sites(traceback: TracebackType | None) -> Iterator[Site]:
    while traceback:
        frame = traceback.tb_frame
        if frame.f_code.co_filename == _FILENAME:
            yield frame.f_globals["sites"][traceback.tb_lineno - 1]
        traceback = traceback.tb_next
