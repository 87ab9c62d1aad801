"""Checks `QUERY given CONDITION`.

A run that misses the condition is refused, so play, odds and simulation need no other way to end.
Whoever asked then leaves out every refusal, and divides by what is left.
"""

from collections.abc import Iterator

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable, literal, local, operation
from rulewright.checker.conversion import convert, settled, typed
from rulewright.checker.scope import Problem, Scope, checks
from rulewright.checker.types import BOOL, INT, NEVER, NOTHING, NUMBER, TEXT, Type
from rulewright.syntax import nodes

#: The reason for which such a run is refused. No text of a ruleset can hold its first character.
UNMET = "\0the condition does not hold"

_HINT = "Put it last in a question for `odds` or `simulate`, a `chart`, `chance()` or `mean()`."


@checks(nodes.Given)
def _misplaced(scope: Scope, node: nodes.Given, expected: Type | None) -> Expression:
    raise misplaced(node)


def misplaced(node: nodes.Given) -> Problem:
    return Problem("not-allowed-here", node.span, "`given` belongs to a question about odds", _HINT)


def conditioned(scope: Scope, node: nodes.Given, value: Expression) -> Iterator[checked.Statement]:
    span, result = node.span, Variable("result", value.type, node.span)
    if value.type is NOTHING:
        yield checked.Evaluate(span, value)
        value = literal(span, None)
    else:
        yield checked.Set(span, result, value)
        value = local(result, span)
        # In a later step, `result` is still the first query's.
        scope.names.setdefault(result.name, result)
    condition = _condition(scope, node)
    yield checked.Require(span, "require", condition, literal(span, UNMET, TEXT))
    yield checked.Evaluate(span, value)


def _condition(scope: Scope, node: nodes.Given) -> Expression:
    names = (name for name in nodes.walk(node.condition) if isinstance(name, nodes.Name))
    is_known = "result" in scope.names or "result" in scope.program.names
    if not is_known and (use := next((n for n in names if n.text == "result"), None)):
        hint = "Ask about the game instead, as in `given Ada.health > 0`."
        raise Problem(
            "unknown-name", use.span, "this gives no value, so there is no `result`", hint
        )
    return typed(scope, node.condition, BOOL)


def measured(scope: Scope, node: nodes.Given, of: Type) -> Expression:
    """A number whose mean, over the runs that are not refused, is the chance or the mean wanted."""
    span, value = node.span, typed(scope, node.query, of)
    result = Variable("result", value.type, node.query.span)
    if of is NUMBER:
        # A condition may need the whole number itself: `given result in 1..3`.
        written = settled(scope, scope.checker.expressions[node.query.span])
        if written.type is INT:
            value, result.type = written, INT
    condition = _condition(scope.seeing(result), node)
    number: Expression = local(result, span)
    if of is BOOL:
        one, zero = literal(span, 1, INT), literal(span, 0, INT)
        number = checked.Conditional(span, INT, number, one, zero)
    refusal = operation(span, NEVER, "refuse", literal(span, UNMET, TEXT))
    kept = checked.Conditional(span, NUMBER, condition, convert(scope, number, NUMBER), refusal)
    return checked.Bind(span, NUMBER, (result,), (value,), kept)
