"""Checks `constant NAME: TYPE from "FILE"`."""

from rulewright.checker.checked import Expression
from rulewright.checker.scope import Problem, Scope, checks
from rulewright.checker.types import Type
from rulewright.syntax import nodes


@checks(nodes.Origin)
def _origin(scope: Scope, node: nodes.Origin, expected: Type | None) -> Expression:
    raise Problem("bad-use", node.span, "this file has not been read", "Write the values here.")
