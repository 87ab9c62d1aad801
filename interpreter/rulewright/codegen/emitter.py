"""The one emitter, from the intermediate form to Python `ast`.

Every name is generated, and a ruleset's text enters only as a constant. A function's first
parameters are the state `s`, the host `x` and the depth `d` that is left. A node's line number is
its index in `sites`, which is how an error finds its place in the rule file at no cost to play.
"""

import ast
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any, Literal, NamedTuple, TypeVar

from rulewright.checker.program import Option
from rulewright.diagnostics import Span
from rulewright.errors import Refused, RulewrightError
from rulewright.ir import nodes as ir
from rulewright.ir.host import Declined, Host
from rulewright.ir.nodes import Const, Expr, Procedure, Var
from rulewright.ir.operations import OPERATIONS
from rulewright.ir.operations.lists import COMPARING, EMPTY_DRAFT, count_compared
from rulewright.syntax.nodes import Tree, walk

#: "play" asks and records events; "silent" takes default answers and records nothing;
#: "simulation" is silent, and throws plain dice itself.
Mode = Literal["play", "silent", "simulation"]

_ARITHMETIC = {"+": ast.Add(), "-": ast.Sub(), "*": ast.Mult()}
_COMPARISONS = {
    "==": ast.Eq(),
    "!=": ast.NotEq(),
    "<": ast.Lt(),
    "<=": ast.LtE(),
    ">": ast.Gt(),
    ">=": ast.GtE(),
    "in": ast.In(),
}
_ATTRIBUTES = frozenset({"total", "natural", "dice", "all_dice", "free", "ticked"})
_LOAD, _STORE = ast.Load(), ast.Store()
#: Adding less than this at each step cannot reach the limit on digits.
_PLAINLY_SMALL = 10**9
#: These depend on their arguments alone, so for constants they are worked out once.
_FOLDED = frozenset({"is_open", "first", "last", "unticked", "max_roll", "min_roll", "label_dice"})
_MOST_STEPS_FOLDED = 20
_MOST_UNROLLED = 4
_ATOMS = (Var, Const, ir.Global)

A = TypeVar("A", bound=ast.AST)


class Site(NamedTuple):
    span: Span
    title: str | None


def weight(body: Iterable[ir.Stmt]) -> int:
    """The steps that one pass through a body is charged."""
    return weight_of_nodes(list(walk(*body)))


def weight_of_nodes(nodes: Sequence[Tree]) -> int:
    leaves = (n.procedure for n in nodes if isinstance(n, ir.Call) and not n.procedure.callees)
    return 1 + len(nodes) // 12 + sum(leaf.weight for leaf in leaves)


class Emitter:
    """Emits functions that share one namespace."""

    def __init__(self, mode: Mode, options: dict[Option, Any], host: Host) -> None:
        """`host` is for operations that are worked out while compiling."""
        self.mode = mode
        self._host = host
        self.options = options
        self.sites: list[Site] = []
        self.namespace: dict[str, Any] = {"__builtins__": {}, "sites": self.sites}
        self.ready: dict[Procedure, Callable[..., Any]] = {}
        self._constants: dict[int, str] = {}
        self._variables: dict[Var, str] = {}
        self._title: str | None = None
        self._line = 0
        #: A number below this needs no look at the limit on digits.
        self._short: int = 10 ** min(host.limits.digits, 9)
        #: Python allows no `:=` in the part of a comprehension that gives its values.
        self._in_comprehension = False
        #: The value of the variable of the loop being unrolled.
        self._standing_for: dict[Var, Any] = {}

    def at(self, span: Span) -> None:
        self.sites.append(Site(span, self._title))
        self._line = len(self.sites)

    def node(self, sort: Callable[..., A], *fields: Any, **named: Any) -> A:
        return sort(*fields, lineno=self._line, col_offset=0, **named)

    def name(self, identifier: str) -> ast.expr:
        return self.node(ast.Name, identifier, _LOAD)

    def variable(self, variable: Var) -> str:
        return self._variables.setdefault(variable, f"v{len(self._variables)}")

    def constant(self, value: Any) -> ast.expr:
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

    def charge(self, counter: ast.expr, attribute: str, amount: int) -> ast.stmt:
        left = self.node(ast.Attribute, counter, attribute, _STORE)
        return self.node(ast.AugAssign, left, ast.Sub(), self.constant(amount))

    def begin(self, procedure: Procedure) -> None:
        self._title, self._variables, self._standing_for = procedure.title, {}, {}
        self.at(procedure.span)

    def define(self, name: str, parameters: Sequence[str], body: list[ast.stmt]) -> ast.stmt:
        arguments = ast.arguments(
            [], [self.node(ast.arg, p) for p in parameters], None, [], [], None, []
        )
        return self.node(ast.FunctionDef, name, arguments, body or [self.node(ast.Pass)], [])

    def function(self, procedure: Procedure) -> ast.stmt:
        self.begin(procedure)
        parameters = ["s", "x", "d", *map(self.variable, procedure.parameters)]
        toll = self.toll(procedure.weight, depth=True) if procedure.callees else []
        return self.define(procedure.name, parameters, toll + self.body(procedure.body))

    def toll(self, steps: int, *, depth: bool = False) -> list[ast.stmt]:
        """Charges steps, and stops the run if they or the depth have run out."""
        zero = self.constant(0)
        over = self.compare(self.host("steps"), "<", zero)
        if depth:
            over = self.node(ast.BoolOp, ast.Or(), [over, self.compare(self.name("d"), "<", zero)])
        stop = self.node(ast.Expr, self.call(self.host("overrun"), self.name("d")))
        return [self.charge(self.name("x"), "steps", steps), self.node(ast.If, over, [stop], [])]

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
            case ir.Assign() if self.mode == "play" and (drafting := self._drafting(node)):
                return [drafting]
            case ir.Assign():
                return [self.assign(self.variable(node.target), self.value(node.value))]
            case ir.Store():
                return self._store(node)
            case ir.Do():
                return [self.node(ast.Expr, self.value(node.value))]
            case ir.Note() if self.mode == "play":
                event = self.tuple(map(self.value, node.parts))
                return [self.node(ast.Expr, self.call(self.host("note"), event))]
            case ir.If():
                test = self.value(node.condition)
                return [self.branch(test, self.body(node.then), self.body(node.otherwise))]
            case ir.Loop():
                body = self.toll(weight(node.body)) + self.body(node.body)
                return [self.node(ast.While, self.constant(True), body, [])]
            case ir.ForEach():
                target = self.node(ast.Name, self.variable(node.target), _STORE)
                values = self.value(node.values)
                body = self.toll(weight(node.body)) + self.body(node.body)
                return [self.node(ast.For, target, values, body, [])]
            case ir.Break():
                return [self.node(ast.Break)]
            case ir.Continue():
                return [self.node(ast.Continue)]
            case ir.Return():
                return [self.node(ast.Return, self.value(node.value))]
            case ir.Draw():
                drawn = self.call(self.host(node.how), *map(self.value, (node.source, node.detail)))
                return [self.assign(self.variable(node.target), drawn)]
            case ir.Ask():
                answer = self.value(node.default)
                if self.mode == "play":
                    question = self.value(node.question)
                    answer = self.call(self.host("ask"), self.name("s"), question, answer)
                return [self.assign(self.variable(node.target), answer)]
            case ir.Call():
                return self._call(node)
        return []

    def _drafting(self, node: ir.Assign) -> ast.stmt | None:
        """Play never copies its locals, so it can build a list in place."""
        draft = self.variable(node.target)
        if isinstance(node.value, Const) and node.value.value is EMPTY_DRAFT:
            return self.assign(draft, self.node(ast.List, [], _LOAD))
        if isinstance(node.value, ir.Op) and node.value.name == "drafted":
            append = self.node(ast.Attribute, self.name(draft), "append", _LOAD)
            return self.node(ast.Expr, self.call(append, self.value(node.value.arguments[1])))
        return None

    def _store(self, node: ir.Store) -> list[ast.stmt]:
        entity = self.value(node.entity)
        row = self.node(ast.Starred, self.item(self.name("s"), entity), _LOAD)
        return [
            self.assign("row", self.node(ast.List, [row], _LOAD)),
            self.assign_item("row", self.constant(node.slot), self.value(node.value)),
            self.assign_item("s", entity, self.call(self.constant(tuple), self.name("row"))),
        ]

    def _call(self, node: ir.Call) -> list[ast.stmt]:
        callee, target = node.procedure, self.variable(node.target)
        depth = self.name("d")
        if callee.title:
            depth = self.arithmetic(depth, "-", self.constant(1))
        arguments = (self.name("s"), self.name("x"), depth, *map(self.value, node.arguments))
        run = [self.assign(target, self.call(self.name(callee.name), *arguments))]
        if node.mode == "plain" or (node.mode == "attempt" and not callee.refuses):
            return run
        everything = self.node(ast.Slice)
        before: list[ast.stmt] = []
        undo: list[ast.stmt] = []
        if callee.writes:
            before.append(self.assign("saved", self.item(self.name("s"), everything)))
            undo.append(self.assign_item("s", everything, self.name("saved")))
        if self.mode == "play":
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
            case Var() if node in self._standing_for:
                return self.constant(self._standing_for[node])
            case Var():
                return self.name(self.variable(node))
            case Const():
                return self.constant(node.value)
            case ir.Load():
                row = self.item(self.name("s"), self.value(node.entity))
                return self.item(row, self.constant(node.slot))
            case ir.Op():
                outer = self._line
                if node.span:
                    self.at(node.span)
                emitted = self._operation(node)
                self._line = outer
                return emitted
            case ir.Global():
                return self.constant(self.options[node.option])
            case ir.Late():
                return self.value(node.value)
            case ir.IfElse():
                return self.node(
                    ast.IfExp, *map(self.value, (node.condition, node.then, node.otherwise))
                )
            case ir.Logic():
                operator = ast.And() if node.operator == "and" else ast.Or()
                return self.node(ast.BoolOp, operator, list(map(self.value, node.operands)))
        assert isinstance(node, ir.Comprehension)
        return self.call(self.constant(tuple), self._listed(node))

    def _listed(self, node: ir.Comprehension) -> ast.expr:
        outer, self._in_comprehension = self._in_comprehension, True
        target = self.node(ast.Name, self.variable(node.variable), _STORE)
        tests = [self.value(node.condition)] if node.condition else []
        loop = ast.comprehension(target, self.value(node.values), tests, 0)
        listed = self.node(ast.ListComp, self.value(node.item), [loop])
        self._in_comprehension = outer
        return listed

    def _count(self, counted: ir.Comprehension) -> ast.expr:
        """How many items pass a test. Where it is simple, no list is made of them."""
        assert isinstance(counted.values, ir.Op)
        values, steps = counted.values.arguments
        variable, test = counted.variable, counted.condition
        if test and counted.item is variable:
            items = values.value if isinstance(values, Const) else ()
            if 2 <= len(items) <= _MOST_UNROLLED and not self._standing_for:
                return self._unrolled(variable, items, test)
            if isinstance(test, ir.Op) and test.name in COMPARING:
                item, other = test.arguments
                if item is variable and other is not variable and isinstance(other, _ATOMS):
                    parts = map(self.value, (values, steps, Const(COMPARING[test.name]), other))
                    return self.call(self.constant(count_compared), self.name("x"), *parts)
        return self.call(self.constant(len), self._listed(counted))

    def _unrolled(self, variable: Var, items: Sequence[Any], test: Expr) -> ast.expr:
        """The sum of the test for each item. It is so short that it is charged as plain code."""
        tests: list[ast.expr] = []
        for item in items:
            self._standing_for = {variable: item}
            passes = self.value(test)
            if not isinstance(passes, ast.Compare):
                passes = self.node(ast.IfExp, passes, self.constant(1), self.constant(0))
            tests.append(passes)
        self._standing_for = {}
        return reduce(lambda left, right: self.arithmetic(left, "+", right), tests)

    def _whole(self, node: ir.Op, result: ast.expr) -> ast.expr:
        """The result, held to the limit on digits. A short one is not worth a call."""
        is_nested = any(isinstance(part, ir.Op) for part in node.arguments)
        # The odds need to see each number, as it may stand for many.
        if self.mode == "silent" or is_nested or self._in_comprehension:
            return self.call(self.host("whole"), result)
        bounds = [self.named("n", result), self.constant(self._short)]
        is_short = self.node(ast.Compare, self.constant(-self._short), [ast.Lt()] * 2, bounds)
        checked = self.call(self.host("whole"), self.name("n"))
        return self.node(ast.IfExp, is_short, self.name("n"), checked)

    def _clamp(self, value: ast.expr, low: ast.expr, high: ast.expr) -> ast.expr:
        is_within = self.node(ast.Compare, low, [ast.LtE()] * 2, [value, high])
        clamped = self.call(self.constant(OPERATIONS["clamp"].function), value, low, high)
        return self.node(ast.IfExp, is_within, value, clamped)

    def _folded(self, node: ir.Op) -> ast.expr | None:
        values = [
            part.value if isinstance(part, Const) else self.options[part.option]
            for part in node.arguments
            if isinstance(part, Const | ir.Global)
        ]
        if len(values) < len(node.arguments):
            return None
        operation, self._host.steps = OPERATIONS[node.name], _MOST_STEPS_FOLDED
        try:
            return self.constant(operation.function(*[self._host] * operation.host, *values))
        except RulewrightError:
            # It is left to fail, or to be charged, if it is ever run.
            return None

    def _operation(self, node: ir.Op) -> ast.expr:
        name = node.name
        if name in _FOLDED and (folded := self._folded(node)):
            return folded
        if name == "count" and isinstance(node.arguments[0], ir.Comprehension):
            return self._count(node.arguments[0])
        arguments = list(map(self.value, node.arguments))
        if name in _COMPARISONS:
            return self.compare(arguments[0], name, arguments[1])
        if name in _ARITHMETIC:
            result = self.arithmetic(arguments[0], name, arguments[1])
            return self._whole(node, result) if _may_soar(node) else result
        if name in _ATTRIBUTES:
            return self.node(ast.Attribute, arguments[0], name, _LOAD)
        match name:
            case "not" | "negate":
                return self.node(
                    ast.UnaryOp, ast.Not() if name == "not" else ast.USub(), *arguments
                )
            case "is_none" if isinstance(arguments[0], ast.Constant):
                # Python warns of `is` after a literal.
                return self.constant(arguments[0].value is None)
            case "is_none":
                return self.node(ast.Compare, arguments[0], [ast.Is()], [self.constant(None)])
            case "tuple":
                return self.tuple(arguments)
            case "part":
                return self.item(*arguments)
            case "item_within":
                values, place = arguments
                if isinstance(place, ast.Constant) and isinstance(place.value, int):
                    return self.item(values, self.constant(place.value - 1))
                return self.item(values, self.arithmetic(place, "-", self.constant(1)))
            case "finished" if self.mode == "play":
                return self.call(self.constant(tuple), *arguments)
            case "charged" if (size := _known_size(node)) is not None:
                charge = self.call(self.host("charge"), self.constant(size))
                return self.node(ast.BoolOp, ast.Or(), [charge, arguments[0]])
            case "clamp" if all(isinstance(part, _ATOMS) for part in node.arguments):
                return self._clamp(*arguments)
        operation = OPERATIONS[name]
        context = [self.name("s")] * bool(operation.state) + [self.name("x")] * operation.host
        return self.call(self.constant(operation.function), *context, *arguments)


def _known_size(charged: ir.Op) -> int | None:
    """The steps that a list written out in full is charged."""
    match charged.arguments:
        case (Const(value=tuple(items)) | ir.Op(name="tuple", arguments=items), Const(value=each)):
            return int(len(items) * each)
    return None


def _may_soar(node: ir.Op) -> bool:
    """Whether repeating the operation could make a number too long within the steps allowed."""

    def is_small(part: Tree) -> bool:
        return isinstance(part, Const) and abs(part.value) < _PLAINLY_SMALL

    return node.span is not None and (node.name == "*" or not any(map(is_small, node.arguments)))
