"""Checks `shown` lines, which word an account of play and are no part of any rule's code."""

from collections.abc import Iterable

from rulewright.checker import checked
from rulewright.checker.checked import Block, Statement, Variable
from rulewright.checker.conversion import typed
from rulewright.checker.narrowing import assuming
from rulewright.checker.program import Record, Routine, Shown, Worded
from rulewright.checker.scope import Checker, Problem, Scope
from rulewright.checker.statements import checks_statement
from rulewright.checker.types import BOOL, NOTHING, NUMBER, Maybe
from rulewright.syntax import nodes


@checks_statement(nodes.Shown)
def _misplaced(scope: Scope, node: nodes.Shown) -> Statement:
    message = "`shown` words a whole action, function, ability or record"
    hint = "Put it under that heading, outside any `if`, loop or `effect:`. It may end in `when`."
    raise Problem("not-allowed-here", node.span, message, hint)


def without_wording(body: nodes.Block) -> nodes.Block:
    return tuple(line for line in body if not isinstance(line, nodes.Shown))


def check_wording(
    scope: Scope, subject: Worded, lines: Iterable[nodes.Node], body: Block = ()
) -> None:
    """Takes the `shown` ones among the lines. They see the outermost `let`s of the body too."""
    if not (written := [line for line in lines if isinstance(line, nodes.Shown)]):
        return
    result = None
    scope = scope.inner(where="a `shown` line", power="read", trigger=None)
    scope.narrowed.clear()
    scope = scope.seeing(*(line.variable for line in body if isinstance(line, checked.Set)))
    if isinstance(subject, Routine) and subject.returns is not NOTHING:
        result = scope.declare(Variable("result", subject.returns, subject.span))
    for node in written:
        with scope.checker.reporting(node.span):
            wording = _wording(scope, subject, node, result)
            scope.program.wordings.setdefault(subject, []).append(wording)


def check_record_wording(checker: Checker, record: Record, node: nodes.Record) -> None:
    scope = Scope(checker, "a record", "read").seeing(*(p.variable for p in record.parameters))
    check_wording(scope, record, node.wording)


def _wording(scope: Scope, subject: Worded, node: nodes.Shown, result: Variable | None) -> Shown:
    if node.against and isinstance(subject, Record):
        message, hint = "a record is not rolled against anything", "Leave out `against`."
        raise Problem("not-allowed-here", node.against.span, message, hint)
    condition = typed(scope, node.condition, BOOL) if node.condition else None
    scope = assuming(scope, node.condition) if node.condition else scope
    text = scope.value(node.text) if node.text else None
    against = typed(scope, node.against, Maybe(NUMBER)) if node.against else None
    return Shown(node.span, text, against, condition, result)
