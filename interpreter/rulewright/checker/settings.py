"""Checks a value given from outside the ruleset, as text, for an option or a free name."""

import unicodedata

from rulewright.checker.checked import Expression, literal
from rulewright.checker.scope import Scope, Skipped, checks
from rulewright.checker.types import TEXT, Type, present
from rulewright.syntax import nodes, parse_query, text_source


class Setting(nodes.Expression):
    """Taken as it is where a text is expected; otherwise read as an expression."""

    text: str


@checks(Setting)
def _setting(scope: Scope, node: Setting, expected: Type | None) -> Expression:
    is_quoted = len(node.text) > 1 and node.text[0] == node.text[-1] == '"'
    if expected and present(expected) is TEXT and not is_quoted:
        return literal(node.span, unicodedata.normalize("NFC", node.text), TEXT)
    limits = scope.checker.limits
    written, found = parse_query(text_source(node.text, node.span.source.path, limits), limits)
    scope.checker.diagnostics += found
    if written is None:
        raise Skipped
    return scope.value(written, expected)
