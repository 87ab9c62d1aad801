"""Checks `roll 2 on TABLE`."""

from rulewright.checker.checked import Expression
from rulewright.checker.scope import Problem, Scope, checks
from rulewright.checker.types import Type
from rulewright.syntax import nodes


@checks(nodes.RollOn)
def _roll_on(scope: Scope, node: nodes.RollOn, expected: Type | None) -> Expression:
    hint = f"Write `[roll {node.table.text} for n in 1..2]`."
    raise Problem("not-allowed-here", node.span, "a table is rolled once at a time", hint)
