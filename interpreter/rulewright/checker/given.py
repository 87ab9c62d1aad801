"""Checks `QUERY given CONDITION`."""

from rulewright.checker.checked import Expression
from rulewright.checker.scope import Problem, Scope, checks
from rulewright.checker.types import Type
from rulewright.syntax import nodes


@checks(nodes.Given)
def _misplaced(scope: Scope, node: nodes.Given, expected: Type | None) -> Expression:
    hint = "Put it last in a query, in a `chart`, or in `chance(...)` or `mean(...)`."
    raise Problem("not-allowed-here", node.span, "`given` belongs to a question about odds", hint)
