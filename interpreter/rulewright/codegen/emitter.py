"""The one emitter, from the intermediate form to Python `ast`. It optimises nothing.

Every name is generated, and a ruleset's text enters only as a constant. A function's first
parameters are the state `s`, the host `x` and the depth `d` that is left. A node's line number is
its index in `sites`, which is how an error finds its place in the rule file at no cost to play.
"""

import ast
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any, NamedTuple, TypeVar, assert_never

from rulewright.checker.program import Option
from rulewright.diagnostics import Span
from rulewright.errors import Refused
from rulewright.ir import nodes as ir
from rulewright.ir.host import Declined
from rulewright.ir.nodes import Const, Expr, Procedure, Var
from rulewright.ir.operations.primitives import ATTRIBUTES
from rulewright.values.state import Value

FILENAME = "<ruleset>"

_ARITHMETIC = {"+": ast.Add(), "++": ast.Add(), "-": ast.Sub(), "*": ast.Mult()}
_UNARY = {"not": ast.Not(), "negate": ast.USub()}
_COMPARISONS = {
    "==": ast.Eq(),
    "!=": ast.NotEq(),
    "<": ast.Lt(),
    "<=": ast.LtE(),
    ">": ast.Gt(),
    ">=": ast.GtE(),
    "in": ast.In(),
}
_LOAD, _STORE = ast.Load(), ast.Store()

A = TypeVar("A", bound=ast.AST)
#: A compiled procedure. It takes the state, the host, the depth left, and then its arguments.
Resolver = Callable[..., Value]


class Site(NamedTuple):
    span: Span
    title: str | None


class Emitter:
    """Emits functions that share one namespace."""

    def __init__(self, options: Mapping[Option, Value], *, records: bool = False) -> None:
        """With `records`, a call that is undone takes its events back too."""
        self._options = options
        self._records = records
        self.sites: list[Site] = []
        self.namespace: dict[str, Any] = {"__builtins__": {}, "sites": self.sites}
        self.ready: dict[Procedure, Resolver] = {}
        self._constants: dict[int, str] = {}
        self._variables: dict[Var, str] = {}
        self._title: str | None = None
        self._line = 0

    def run(self, definitions: list[ast.stmt]) -> None:
        exec(compile(ast.Module(definitions, []), FILENAME, "exec"), self.namespace)

    def at(self, span: Span) -> None:
        self.sites.append(Site(span, self._title))
        self._line = len(self.sites)

    def node(self, sort: Callable[..., A], *fields: Any, **named: Any) -> A:
        return sort(*fields, lineno=self._line, col_offset=0, **named)

    def name(self, identifier: str) -> ast.expr:
        return self.node(ast.Name, identifier, _LOAD)

    def variable(self, variable: Var) -> str:
        return self._variables.setdefault(variable, f"v{len(self._variables)}")

    def constant(self, value: Value) -> ast.expr:
        if value is None or type(value) in (int, bool, str):
            return self.node(ast.Constant, value)
        identifier = self._constants.setdefault(id(value), f"c{len(self._constants)}")
        self.namespace[identifier] = value
        return self.name(identifier)

    def call(self, function: ast.expr, *arguments: ast.expr) -> ast.expr:
        return self.node(ast.Call, function, list(arguments), [])

    def host(self, attribute: str) -> ast.expr:
        return self.node(ast.Attribute, self.name("x"), attribute, _LOAD)

    def assign(self, identifier: str, value: ast.expr) -> ast.stmt:
        return self.node(ast.Assign, [self.node(ast.Name, identifier, _STORE)], value)

    def unpack(self, identifiers: Iterable[str], values: ast.expr) -> ast.stmt:
        targets = [self.node(ast.Name, identifier, _STORE) for identifier in identifiers]
        return self.node(ast.Assign, [self.node(ast.Tuple, targets, _STORE)], values)

    def assign_item(self, owner: str, index: ast.expr, value: ast.expr) -> ast.stmt:
        target = self.node(ast.Subscript, self.name(owner), index, _STORE)
        return self.node(ast.Assign, [target], value)

    def item(self, owner: ast.expr, index: ast.expr) -> ast.expr:
        return self.node(ast.Subscript, owner, index, _LOAD)

    def tuple(self, items: Iterable[ast.expr]) -> ast.expr:
        return self.node(ast.Tuple, list(items), _LOAD)

    def compare(self, left: ast.expr, operator: str, right: ast.expr) -> ast.expr:
        return self.node(ast.Compare, left, [_COMPARISONS[operator]], [right])

    def named(self, identifier: str, value: ast.expr) -> ast.expr:
        return self.node(ast.NamedExpr, self.node(ast.Name, identifier, _STORE), value)

    def arithmetic(self, left: ast.expr, operator: str, right: ast.expr) -> ast.expr:
        return self.node(ast.BinOp, left, _ARITHMETIC[operator], right)

    def begin(self, procedure: Procedure) -> None:
        self._title, self._variables = procedure.title, {}
        self.at(procedure.span)

    def define(self, name: str, parameters: Sequence[str], body: list[ast.stmt]) -> ast.stmt:
        arguments = ast.arguments(
            [], [self.node(ast.arg, p) for p in parameters], None, [], [], None, []
        )
        return self.node(ast.FunctionDef, name, arguments, body or [self.node(ast.Pass)], [])

    def function(self, procedure: Procedure, body: ir.Body) -> ast.stmt:
        self.begin(procedure)
        parameters = ["s", "x", "d", *map(self.variable, procedure.parameters)]
        # One that calls nothing is charged by its caller.
        weight = self.constant(procedure.weight)
        entry = self._steps(weight, self.name("d")) if procedure.callees else []
        return self.define(procedure.name, parameters, entry + self.body(body))

    def _charge(
        self, owner: ast.expr, counter: str, amount: ast.expr, stop: ast.expr, *others: ast.expr
    ) -> list[ast.stmt]:
        """Takes from a counter, and stops the run if it, or one of the others, is under zero."""
        left, held = (self.node(ast.Attribute, owner, counter, use) for use in (_STORE, _LOAD))
        tests = [self.compare(value, "<", self.constant(0)) for value in (held, *others)]
        over = self.node(ast.BoolOp, ast.Or(), tests) if others else tests[0]
        charge = self.node(ast.AugAssign, left, ast.Sub(), amount)
        return [charge, self.branch(over, [self.node(ast.Expr, stop)], [])]

    def _steps(self, amount: ast.expr, *depth: ast.expr) -> list[ast.stmt]:
        stop = self.call(self.host("overrun"), self.name("d"))
        return self._charge(self.name("x"), "steps", amount, stop, *depth)

    def body(self, statements: Iterable[ir.Stmt]) -> list[ast.stmt]:
        emitted: list[ast.stmt] = []
        for statement in statements:
            self.at(statement.span)
            emitted += self.statement(statement)
        return emitted

    def branch(self, test: ast.expr, then: list[ast.stmt], otherwise: list[ast.stmt]) -> ast.stmt:
        return self.node(ast.If, test, then or [self.node(ast.Pass)], otherwise)

    def statement(self, node: ir.Stmt) -> list[ast.stmt]:
        match node:
            case ir.Assign():
                return [self.assign(self.variable(node.target), self.value(node.value))]
            case ir.Store():
                return self._store(node)
            case ir.Do():
                return [self.node(ast.Expr, self.value(node.value))]
            case ir.Note():
                return [self.node(ast.Expr, self.call(self.host("note"), self.value(node.value)))]
            case ir.If():
                test = self.value(node.condition)
                return [self.branch(test, self.body(node.then), self.body(node.otherwise))]
            case ir.Loop():
                return [self.node(ast.While, self.constant(True), self.body(node.body), [])]
            case ir.ForEach():
                target = self.node(ast.Name, self.variable(node.target), _STORE)
                values = self.value(node.values)
                return [self.node(ast.For, target, values, self.body(node.body), [])]
            case ir.Break():
                return [self.node(ast.Break)]
            case ir.Continue():
                return [self.node(ast.Continue)]
            case ir.Return() | ir.Goto():
                return [self.leave(node)]
            case ir.Draw():
                drawn = self.call(self.host(node.how), *map(self.value, (node.source, node.detail)))
                return [self.assign(self.variable(node.target), drawn)]
            case ir.Face():
                return [self._face(self.variable(node.target), node.sides)]
            case ir.Ask():
                parts = map(self.value, (node.question, node.default))
                answer = self.call(self.host("ask"), self.name("s"), *parts)
                return [self.assign(self.variable(node.target), answer)]
            case ir.Call():
                return self._call(node)
            case ir.Charge():
                amount = self.constant(node.amount)
                if node.each:
                    amount = self.arithmetic(self.value(ir.op("count", node.each)), "*", amount)
                if node.limit == "steps":
                    return self._steps(amount)
                stop = self.call(self.host("overdraw"))
                return self._charge(self.host("thrower"), "draws_left", amount, stop)
            case _:
                assert_never(node)

    def leave(self, node: ir.Return | ir.Goto) -> ast.stmt:
        assert isinstance(node, ir.Return), "only a region may lead to another"
        return self.node(ast.Return, self.value(node.value))

    def _face(self, name: str, sides: int) -> ast.stmt:
        """Draws as `Thrower.below` does."""
        width = (sides - 1).bit_length()
        drawn = self.call(self.host("bits"), self.constant(width))
        if sides == 1 << width:
            return self.assign(name, drawn)
        is_past = self.compare(self.named(name, drawn), ">=", self.constant(sides))
        return self.node(ast.While, is_past, [self.node(ast.Pass)], [])

    def _store(self, node: ir.Store) -> list[ast.stmt]:
        entity = self.value(node.entity)
        row = self.node(ast.Starred, self.item(self.name("s"), entity), _LOAD)
        return [
            self.assign("row", self.node(ast.List, [row], _LOAD)),
            self.assign_item("row", self.constant(node.slot.place), self.value(node.value)),
            self.assign_item("s", entity, self.call(self.constant(tuple), self.name("row"))),
        ]

    def _call(self, node: ir.Call) -> list[ast.stmt]:
        callee, target = node.procedure, self.variable(node.target)
        depth = self.name("d")
        if callee.title:
            depth = self.arithmetic(depth, "-", self.constant(1))
        arguments = (self.name("s"), self.name("x"), depth, *map(self.value, node.arguments))
        run = [self.assign(target, self.call(self.name(callee.name), *arguments))]
        if node.mode == "plain":
            return run
        everything = self.node(ast.Slice)
        before: list[ast.stmt] = []
        undo: list[ast.stmt] = []
        if callee.footprint.writes:
            before.append(self.assign("saved", self.item(self.name("s"), everything)))
            undo.append(self.assign_item("s", everything, self.name("saved")))
        if self._records:
            before.append(self.assign("mark", self.call(self.host("mark"))))
            outcome = self.name(target) if node.mode == "attempt" else self.constant(None)
            undo.append(
                self.node(ast.Expr, self.call(self.host("undo"), self.name("mark"), outcome))
            )
        reason = self.node(ast.Attribute, self.name("refusal"), "message", _LOAD)
        declined = [self.assign(target, self.call(self.constant(Declined), reason))]
        on_refusal, anyway = (undo, []) if node.mode == "attempt" else ([], undo)
        handler = self.node(
            ast.ExceptHandler, self.constant(Refused), "refusal", declined + on_refusal
        )
        return [*before, self.node(ast.Try, run, [handler], [], []), *anyway]

    def value(self, node: Expr) -> ast.expr:
        match node:
            case Var():
                return self.name(self.variable(node))
            case Const():
                return self.constant(node.value)
            case ir.Load():
                row = self.item(self.name("s"), self.value(node.entity))
                return self.item(row, self.constant(node.slot.place))
            case ir.Op():
                outer = self._line
                if node.span:
                    self.at(node.span)
                emitted = self._operation(node, list(map(self.value, node.arguments)))
                self._line = outer
                return emitted
            case ir.Global():
                return self.constant(self._options[node.option])
            case ir.Late():
                return self.value(node.value)
            case ir.Named():
                return self.named(self.variable(node.target), self.value(node.value))
            case ir.IfElse():
                parts = map(self.value, (node.condition, node.then, node.otherwise))
                return self.node(ast.IfExp, *parts)
            case ir.Logic():
                operator = ast.And() if node.operator == "and" else ast.Or()
                return self.node(ast.BoolOp, operator, list(map(self.value, node.operands)))
            case ir.Comprehension():
                target = self.node(ast.Name, self.variable(node.variable), _STORE)
                tests = [self.value(node.condition)] if node.condition else []
                loop = ast.comprehension(target, self.value(node.values), tests, 0)
                listed = self.node(ast.ListComp, self.value(node.item), [loop])
                return self.call(self.constant(tuple), listed)
            case _:
                assert_never(node)

    def _operation(self, node: ir.Op, arguments: list[ast.expr]) -> ast.expr:
        """In Python's own syntax where it has one, else as a call of the operation's function."""
        name, operation = node.name, node.operation
        if name in _COMPARISONS:
            return self.compare(arguments[0], name, arguments[1])
        if name in _ARITHMETIC or name == "tally":
            sign = "+" if name == "tally" else name
            return reduce(lambda left, right: self.arithmetic(left, sign, right), arguments)
        if name in _UNARY:
            return self.node(ast.UnaryOp, _UNARY[name], *arguments)
        if name in ATTRIBUTES:
            return self.node(ast.Attribute, arguments[0], name, _LOAD)
        match name:
            # Python warns of `is` after a literal.
            case "is_none" if not isinstance(arguments[0], ast.Constant):
                return self.node(ast.Compare, arguments[0], [ast.Is()], [self.constant(None)])
            case "is_whole":
                held_as = self.call(self.constant(type), *arguments)
                return self.node(ast.Compare, held_as, [ast.Is()], [self.constant(int)])
            case "holds":
                return arguments[0]
            case "new_draft":
                return self.node(ast.List, [], _LOAD)
            case "append":
                return self.call(self.node(ast.Attribute, arguments[0], name, _LOAD), arguments[1])
            case "between":
                return self.node(ast.Compare, arguments[0], [ast.LtE()] * 2, arguments[1:])
            case "tuple" | "list":
                return self.tuple(arguments)
            case "part" | "at" | "lookup":
                return self.item(*arguments)
        state = [self.name("s")] * operation.footprint.touches_state
        host = [self.name("x")] * operation.host
        return self.call(self.constant(operation.function), *state, *host, *arguments)
