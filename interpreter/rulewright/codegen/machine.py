"""A compiled ruleset. Procedures are lowered and compiled on first use, under one lock."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from threading import RLock
from types import TracebackType
from typing import Concatenate, ParamSpec

from rulewright import metering
from rulewright.checker import size_of
from rulewright.checker.checked import Constant, Expression
from rulewright.checker.dependencies import Source, direct_sources
from rulewright.checker.program import Deck, Option, Program
from rulewright.codegen.emitter import FILENAME, Emitter, Resolver, Site
from rulewright.codegen.regions import CutProcedure, RegionEmitter
from rulewright.diagnostics import Span
from rulewright.errors import LimitError, RulewrightError
from rulewright.graphs import components
from rulewright.ir.host import Host
from rulewright.ir.linker import link
from rulewright.ir.lower import Lowering, evaluator
from rulewright.ir.nodes import Body, Procedure
from rulewright.ir.passes import Mode, observed, prepared
from rulewright.ir.passes.inlining import InlinedCall
from rulewright.ir.passes.regions import Regions
from rulewright.ir.passes.rewriting import Context
from rulewright.ir.passes.stages import Stage, stages
from rulewright.ir.planning.plans import Plan, Planner
from rulewright.limits import Limits
from rulewright.values.sizes import written_size
from rulewright.values.state import State, Value

P = ParamSpec("P")

_LONGEST_CHAIN = 12


class Machine:
    def __init__(self, program: Program, limits: Limits, reached: set[Span] | None = None) -> None:
        """`reached` collects the spans of the code that runs, for test coverage."""
        self.program = program
        self.limits = limits
        self._lock = RLock()
        self.size = size_of(program)
        with self.request():
            self._lowering = Lowering(program, reached)
        self.layout = self._lowering.layout
        self.dependencies = self._lowering.dependencies
        #: The value of each option, constant, ladder and deck.
        self.constants: dict[Option, Value] = {}
        self._host = Host(self.layout, limits)
        self._regions = RegionEmitter(self.constants)
        self._emitters: dict[Mode, Emitter] = {
            "play": Emitter(self.constants, records=True),
            "silent": self._regions,
            "simulation": Emitter(self.constants),
        }
        self._cut: dict[Procedure, CutProcedure] = {}
        self._planner = Planner(self._lowering, self.constants)
        self._stages: dict[Procedure, list[Stage]] = {}
        ladders = [field.rungs for field in program.fields if field.rungs]
        fixed = [*program.all(Option), *ladders, *(deck.cards for deck in program.all(Deck))]
        with self.request():
            self._work_out(fixed)

    def request(self, span: Span | None = None) -> AbstractContextManager[None]:
        """Opens a request about these rules, or joins the one under way."""
        top = Span(self.program.span.source, 0, 0) if self.program.files else None
        return metering.request(self.limits, span or top, self.size)

    def _work_out(self, options: list[Option]) -> None:
        """Finds each value after those that it reads, as compiled code holds them as constants."""
        code = self.dependencies.code
        for group in components(map(Source, options), lambda s: direct_sources(code(s))):
            for option, _ in group:
                if isinstance(option, Option):
                    with self.request(option.span):
                        self.constants[option] = value = self.evaluate(option.value)
                        most = self.limits.request_bytes
                        metering.hold(written_size(option.value.type, value, most))

    def evaluate(self, expression: Expression, state: State | None = None) -> Value:
        """The value of an expression that reads no local, and neither draws nor asks."""
        if isinstance(expression, Constant):
            return expression.value
        return self.inspect(self.procedure(evaluator, expression), state or [])

    def inspect(self, procedure: Procedure, state: State, *arguments: Value) -> Value:
        """Runs a procedure that neither draws nor asks."""
        run = self.resolver(procedure, "silent")
        host = Host(self.layout, self.limits)
        host.pace()
        try:
            return run(state, host, self.limits.depth, *arguments)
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

    @contextmanager
    def _compiling(self, procedure: Procedure) -> Iterator[None]:
        with self.request(procedure.span):
            try:
                with self._lock:
                    link(self._lowering, procedure)
                    yield
            # Python's own compiler gives up on deep nesting, in one of three ways.
            except (RecursionError, SyntaxError, MemoryError):
                hint = "Split it into smaller steps with `let`, or into functions."
                message = "this is nested too deeply to run"
                raise RulewrightError(message, hint, procedure.span, code="limit") from None

    def body(self, procedure: Procedure, mode: Mode) -> Body:
        """Its statements after the passes for a mode."""
        with self._compiling(procedure):
            return prepared(Context(self.constants, self._host, procedure), mode)

    def resolver(self, procedure: Procedure, mode: Mode) -> Resolver:
        ready = self._emitters[mode].ready
        if procedure not in ready:
            with self._compiling(procedure):
                self._define(mode, [procedure])
        return ready[procedure]

    def regions(self, procedure: Procedure) -> CutProcedure:
        if procedure not in self._cut:
            with self._compiling(procedure):
                self._define("silent", [c for c in procedure.callees if not c.footprint.draws])
                cut = Regions(procedure, self.body(procedure, "silent"))
                observed(procedure, tuple(cut.regions[0].body))
                self._cut[procedure] = self._regions.regions(procedure, cut)
        return self._cut[procedure]

    def plan(self, procedure: Procedure) -> Plan:
        """The procedure as it is run for its odds."""
        with self._compiling(procedure):
            return self._planner.plan(procedure)

    def stages(self, procedure: Procedure) -> list[Stage]:
        """The procedure in parts, of which only the last draws."""
        with self._compiling(procedure):
            if procedure not in self._stages:
                self._stages[procedure] = stages(self._lowering, procedure)
            return self._stages[procedure]

    def _define(self, mode: Mode, roots: list[Procedure]) -> None:
        emitter = self._emitters[mode]

        def missing(procedures: list[Procedure]) -> list[Procedure]:
            return [procedure for procedure in procedures if procedure not in emitter.ready]

        fresh = [
            p for group in components(missing(roots), lambda p: missing(p.callees)) for p in group
        ]
        emitter.run([emitter.function(p, self.body(p, mode)) for p in fresh])
        emitter.ready.update({procedure: emitter.namespace[procedure.name] for procedure in fresh})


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
        if frame.f_code.co_filename == FILENAME:
            span, title = frame.f_globals["sites"][traceback.tb_lineno - 1]
            while isinstance(span, InlinedCall):
                yield Site(Span(*span), title)
                title, span = span.title, span.inside
            yield Site(span, title)
        traceback = traceback.tb_next
