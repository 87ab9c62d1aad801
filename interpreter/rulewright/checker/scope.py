"""The checker's working state: the problems found, and what names mean at one place.

A mistake raises `Problem`, which gives up the statement or clause at hand and no more. A name whose
own declaration was given up raises `Skipped`, so one mistake is reported once.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal, NoReturn, TypeVar

from rulewright import metering
from rulewright.checker.checked import Expression, Variable
from rulewright.checker.program import D, Declared, Kind, Period, Preset, Program, Trigger
from rulewright.checker.types import NOTHING, Type
from rulewright.diagnostics import Diagnostic, Source, Span, closest, suggestion
from rulewright.errors import LimitError
from rulewright.limits import Limits
from rulewright.syntax import nodes


class Problem(Exception):
    def __init__(
        self,
        code: str,
        span: Span,
        message: str,
        hint: str | None = None,
        replacement: str | None = None,
    ) -> None:
        self.diagnostic = Diagnostic(code, message, span, hint, replacement=replacement)


class Skipped(Exception):
    pass


def cycle_problem(cycle: list[Declared]) -> Problem:
    path = " -> ".join(declared.name for declared in [*cycle, cycle[0]])
    message = f"`{cycle[0].name}` depends on itself: {path}"
    return Problem("cycle", cycle[0].span, message, "Write one of these without the others.")


class Checker:
    def __init__(self, program: Program, limits: Limits, *, incomplete: bool = False) -> None:
        self.program = program
        self.limits = limits
        self.diagnostics: list[Diagnostic] = []
        self.references: dict[Span, Declared | Variable] = {}
        self.expressions: dict[Span, Expression] = {}
        #: Declarations and locals that have a reported mistake.
        self.broken: set[Declared | Variable] = set()
        self.broken_names: set[str] = set()
        #: Part of the ruleset could not be read, so an unknown name may be no mistake.
        self.incomplete = incomplete
        self.pending: dict[Declared, Callable[[], None]] = {}
        #: Work that needs other declarations' types.
        self.later: list[tuple[Span, Callable[[], None]]] = []
        self.ending_counts: dict[str, int] = {}
        self._resolving: list[Declared] = []

    @contextmanager
    def reporting(self, span: Span, subject: Declared | Variable | None = None) -> Iterator[None]:
        """Records a problem raised in the block, and goes on after it."""
        try:
            metering.check()
            yield
            return
        except LimitError as error:
            error.span = error.span or span
            raise
        except Problem as problem:
            self.diagnostics.append(problem.diagnostic)
        except RecursionError:
            hint = "Split it into smaller steps with `let`, or into functions."
            self.diagnostics.append(Diagnostic("limit", "this is nested too deeply", span, hint))
        except Skipped:
            pass
        if subject:
            self.broken.add(subject)

    def defer(self, declared: D, work: Callable[[Checker, D, N], None], node: N) -> D:
        """Leaves the work that gives a declaration its type until the type is first needed."""
        self.pending[declared] = partial(work, self, declared, node)
        return declared

    def resolve(self, declared: D) -> D:
        """The declaration, with its type or signature known."""
        if declared in self._resolving:
            raise cycle_problem(self._resolving[self._resolving.index(declared) :])
        if work := self.pending.pop(declared, None):
            self._resolving.append(declared)
            with self.reporting(declared.span, declared):
                work()
            self._resolving.pop()
        if declared in self.broken:
            raise Skipped
        return declared

    def is_resolving(self, declared: Declared) -> bool:
        """Whether its type is being worked out, so that to ask for it would make a cycle."""
        return declared in self._resolving

    def use(self, name: nodes.Name, declared: D) -> D:
        self.references[name.span] = declared
        return self.resolve(declared)

    def unknown(self, name: nodes.Name, message: str, candidates: Iterable[str]) -> NoReturn:
        if self.incomplete or name.text in self.broken_names:
            raise Skipped
        known = list(candidates)
        match = closest(name.text, known)
        raise Problem("unknown-name", name.span, message, suggestion(name.text, known), match)

    def find(self, name: nodes.Name, sort: type[D], noun: str, *, resolved: bool = True) -> D:
        declared = self.program.names.get(name.text)
        if isinstance(declared, sort):
            self.references[name.span] = declared
            return self.resolve(declared) if resolved else declared
        known = [other.name for other in self.program.all(sort)]
        if declared:
            message = f"`{name.text}` is {article(declared.word)}, not {article(noun)}"
            raise Problem("type-mismatch", name.span, message, suggestion(name.text, known))
        self.unknown(name, f"there is no {noun} called `{name.text}`", known)

    def period(self, name: nodes.Name) -> Period:
        if period := self.program.periods.get(name.text):
            return self.use(name, period)
        message = f"there is no period called `{name.text}`"
        if self.incomplete or closest(name.text, self.program.periods):
            self.unknown(name, message, self.program.periods)
        raise Problem("unknown-name", name.span, message, f"Declare it: `periods {name.text}`.")


def article(noun: str) -> str:
    return noun if noun in ("bands", "boxes") else f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


#: What code may do: read constants and state only, also roll and ask, or also change state.
Power = Literal["read", "roll", "change"]

N = TypeVar("N", bound=nodes.Node)
ExpressionRule = Callable[["Scope", N, Type | None], Expression]
EXPRESSION_RULES: dict[type, ExpressionRule[Any]] = {}


def checks(node_type: type[N]) -> Callable[[ExpressionRule[N]], ExpressionRule[N]]:
    """Registers the function that checks one sort of expression."""
    return partial(EXPRESSION_RULES.setdefault, node_type)


@dataclass(eq=False, repr=False)
class Home:
    """The list that an item was taken from, as written, and what names meant there."""

    node: nodes.Expression
    names: dict[str, Variable | Expression]
    narrowed: dict[tuple[str, ...], Type]
    #: In a `for`: all its items, and which of them it is at.
    loop: tuple[Variable, Variable] | None = None
    is_used: bool = False
    #: In a `for` that picks or sorts its items: the list as it was when the loop began.
    start: Variable | None = None


@dataclass(eq=False, repr=False)
class Scope:
    checker: Checker
    #: "a function", "a derived value": for messages.
    where: str
    power: Power
    names: ChainMap[str, Variable | Expression] = field(default_factory=ChainMap)
    #: What conditions have shown about `x` or `x.field`.
    narrowed: dict[tuple[str, ...], Type] = field(default_factory=dict)
    #: Where each item of a `for` or a `from` lies, or None once it has been removed.
    homes: dict[Variable, Home | None] = field(default_factory=dict)
    #: The kind whose fields are named bare here.
    kind: Kind | None = None
    #: Dice are rolled wherever a number is needed: in a query, and after `roll`.
    rolling: bool = False
    #: In a query itself, dice are also rolled as they are put in a list.
    rolling_lists: bool = False
    #: The call that a `can` asks about.
    tried: nodes.Expression | None = None
    #: In a test or a query, the entity that each preset named so far stands for.
    cast: dict[Preset, Variable] | None = None
    returns: Type = NOTHING
    trigger: Trigger | None = None
    #: The texts that a query's steps come from, in order.
    texts: tuple[Source, ...] = ()
    in_loop: bool = False
    in_test: bool = False
    #: The declaration being checked, by which saves name its `until` clauses.
    title: str | None = None

    @property
    def program(self) -> Program:
        return self.checker.program

    def rank(self, span: Span) -> tuple[int, int]:
        """Orders places in a test, or in the several texts of a query."""
        return self.texts.index(span.source) if span.source in self.texts else -1, span.start

    def inner(self, **changes: Any) -> Scope:
        return replace(self, names=self.names.new_child(), narrowed=dict(self.narrowed), **changes)

    def seeing(self, *variables: Variable | None) -> Scope:
        scope = self.inner()
        for variable in filter(None, variables):
            scope.declare(variable)
        return scope

    def declare(self, variable: Variable) -> Variable:
        self.names[variable.name] = variable
        self.forget(variable.name)
        return variable

    def forget(self, *path: str) -> None:
        for known in [known for known in self.narrowed if known[: len(path)] == path]:
            del self.narrowed[known]

    def check(self, node: nodes.Expression, expected: Type | None = None) -> Expression:
        """Checks an expression. `expected` guides bare labels; it is not enforced."""
        expression = EXPRESSION_RULES[type(node)](self, node, expected)
        self.checker.expressions[node.span] = expression
        return expression

    def value(self, node: nodes.Expression, expected: Type | None = None) -> Expression:
        expression = self.check(node, expected)
        if expression.type is NOTHING:
            hint = "Give it a result (`-> int` and `return`), or call it on a line of its own."
            raise Problem("type-mismatch", node.span, "this gives no value", hint)
        return expression

    def allow(self, power: Power, span: Span, doing: str) -> None:
        if self.power == "change" or self.power == power:
            return
        hint = "Do this in an `action`." if power == "change" else "Do this in a `function`."
        raise Problem("not-allowed-here", span, f"{self.where} cannot {doing}", hint)
