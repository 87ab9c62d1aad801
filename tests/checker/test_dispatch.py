"""Every sort of syntax node has a rule that checks it."""

import pytest

from rulewright.checker import check_files
from rulewright.checker.scope import EXPRESSION_RULES
from rulewright.checker.statements import STATEMENT_RULES
from rulewright.diagnostics import Source, Span
from rulewright.limits import DEFAULT_LIMITS
from rulewright.syntax import nodes


def sorts(base):
    found = {sort for sort in vars(nodes).values() if isinstance(sort, type)}
    return {sort for sort in found if issubclass(sort, base)} - {base}


@pytest.mark.parametrize(
    ("base", "rules"), [(nodes.Expression, EXPRESSION_RULES), (nodes.Statement, STATEMENT_RULES)]
)
def test_every_sort_has_its_rule(base, rules):
    assert sorts(base)
    assert sorts(base) - rules.keys() == set()


def test_a_declaration_without_a_rule_is_not_passed_over():
    class Novel(nodes.Named):
        pass

    span = Span(Source("game.rules", "novel"), 0, 5)
    novel = Novel(span, nodes.Heading(span, nodes.Name(span, "novel")))
    with pytest.raises(TypeError, match="Novel"):
        check_files([nodes.File(span, (novel,))], {}, DEFAULT_LIMITS)
