"""Checks the statements that only tests have."""

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Statement, Variable, literal, local, operation
from rulewright.checker.conversion import as_text, convert, typed
from rulewright.checker.expressions import text_of
from rulewright.checker.names import is_bare_label
from rulewright.checker.narrowing import facts
from rulewright.checker.operators import about, comparison, sides
from rulewright.checker.scope import Problem, Scope
from rulewright.checker.statements import checks_statement
from rulewright.checker.symbols import scripted_face
from rulewright.checker.types import BOOL, INT, NUMBER, ROLL, TEXT, ListOf
from rulewright.syntax import nodes


def _only_in_tests(scope: Scope, node: nodes.Statement, word: str) -> None:
    if not scope.in_test:
        hint = "In a rule, use `require`." if word == "expect" else "Move it into a `test`."
        raise Problem("not-allowed-here", node.span, f"`{word}` works only in a test", hint)


@checks_statement(nodes.Script)
def _script(scope: Scope, node: nodes.Script) -> Statement:
    _only_in_tests(scope, node, node.word)
    if node.word == "seed":
        if len(node.values) > 1:
            raise Problem("wrong-arguments", node.span, "a seed is one number", "Write `seed 7`.")
        return checked.Script(node.span, node.word, (typed(scope, node.values[0], INT),))
    values = (
        (scripted_face(scope, value) if node.word == "dice" else None) or _scripted(scope, value)
        for value in node.values
    )
    return checked.Script(node.span, node.word, tuple(values))


def _scripted(scope: Scope, node: nodes.Expression) -> Expression:
    """A scripted value. A label that several enums share suits whichever one is asked for."""
    labels = node.items if isinstance(node, nodes.ListOf) else (node,)
    names = [label.text for label in labels if isinstance(label, nodes.Name)]
    bare = names and all(is_bare_label(scope, label) for label in labels)
    if bare and all(name in scope.program.labels for name in names):
        if isinstance(node, nodes.ListOf):
            return literal(node.span, tuple(names), ListOf(TEXT))
        return literal(node.span, names[0], TEXT)
    value = scope.value(node)
    return convert(scope, value, INT) if value.type is ROLL else value


@checks_statement(nodes.Expect)
def _expect(scope: Scope, node: nodes.Expect) -> Statement:
    _only_in_tests(scope, node, "expect")
    span, test = node.span, node.condition
    if isinstance(test, nodes.Logic) and test.operator == "and":
        # One after the other, so that the part that fails shows its own values.
        parts = tuple(_expect(scope, nodes.Expect(part.span, part)) for part in test.operands)
        return checked.If(span, (checked.Branch(span, literal(span, True, BOOL), parts),), ())
    if isinstance(test, nodes.Compare):
        values: tuple[Expression, ...] = sides(scope, test)
        if test.operator in ("in", "not in") and isinstance(test.right, nodes.Range):
            return _expect_in_range(scope, node, test, *values)
    elif isinstance(test, nodes.About):
        values = (typed(scope, test.value, NUMBER),)
    else:
        condition = typed(scope, test, BOOL)
        scope.narrowed.update(facts(scope, test, True))
        return checked.Expect(span, condition, text_of(span, "it is false"))
    variables = tuple(Variable("side", value.type, value.span) for value in values)
    held = [local(variable, variable.span) for variable in variables]
    if isinstance(test, nodes.Compare):
        condition = comparison(scope, test.span, held[0], test.operator, held[1])
        left, right = (_shown(scope, side) for side in held)
        account = text_of(span, "the left side is ", left, " and the right side is ", right)
        scope.narrowed.update(facts(scope, test, True))
    else:
        condition = about(test, held[0])
        account = text_of(span, "it is ", operation(span, TEXT, "decimal", held[0]))
    return checked.Expect(span, checked.Bind(span, BOOL, variables, values, condition), account)


def _shown(scope: Scope, side: Expression) -> Expression:
    if side.type is NUMBER:
        return operation(side.span, TEXT, "figure", side)
    return as_text(scope, side)


def _expect_in_range(
    scope: Scope, node: nodes.Expect, test: nodes.Compare, value: Expression, bounds: Expression
) -> Statement:
    """The range is not kept to be shown, which would make a list of it."""
    span, held = node.span, Variable("side", value.type, value.span)
    condition = comparison(scope, test.span, local(held, span), test.operator, bounds)
    account = text_of(span, "the left side is ", _shown(scope, local(held, span)))
    return checked.Expect(span, checked.Bind(span, BOOL, (held,), (value,), condition), account)


@checks_statement(nodes.ExpectRefused)
def _expect_refused(scope: Scope, node: nodes.ExpectRefused) -> Statement:
    _only_in_tests(scope, node, "expect")
    reason = scope.value(node.reason) if node.reason else text_of(node.span)
    return checked.ExpectRefused(node.span, scope.check(node.attempt), reason)
