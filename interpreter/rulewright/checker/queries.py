"""Checks the steps of a query."""

from collections.abc import Sequence

from rulewright.checker import checked
from rulewright.checker.checked import Expression
from rulewright.checker.conversion import convert, settled
from rulewright.checker.given import conditioned
from rulewright.checker.names import named_declaration
from rulewright.checker.program import Routine
from rulewright.checker.scope import Problem, Scope
from rulewright.checker.statements import statement
from rulewright.checker.symbols import thrown_first
from rulewright.checker.types import DICE, INT, NOTHING, ListOf
from rulewright.syntax import nodes


def check_steps(
    scope: Scope, query: Routine, steps: Sequence[nodes.Expression | nodes.Statement]
) -> list[checked.Statement]:
    """A body that runs the steps in order and gives the value of the last."""
    body: list[checked.Statement] = []
    for step in steps:
        step = step.value if isinstance(step, nodes.Evaluate) else step
        if isinstance(step, nodes.Statement):
            body.append(statement(scope, step))
            continue
        follows = bool(body) and isinstance(body[-1], checked.Evaluate)
        if isinstance(step, nodes.Given):
            query.given = query.given or step
            body += conditioned(scope, step, _outcome(scope, step.query, follows))
        else:
            body.append(checked.Evaluate(step.span, _outcome(scope, step, follows)))
    if isinstance(last := body[-1], checked.Evaluate) and last.value.type is not NOTHING:
        body[-1] = checked.Jump(last.span, "return", last.value)
        query.returns = last.value.type
    return body


def offer_result(
    scope: Scope, result: checked.Variable, steps: Sequence[nodes.Expression | nodes.Statement]
) -> None:
    """Lets the steps read the value of the action that they follow, if it gives one."""
    if result.type is not NOTHING:
        scope.names[result.name] = result
    elif result.name not in scope.program.names:
        # After `given`, `result` is the value of the query itself.
        asked = (step.value if isinstance(step, nodes.Evaluate) else step for step in steps)
        for node in nodes.walk(*(a.query if isinstance(a, nodes.Given) else a for a in asked)):
            if isinstance(node, nodes.Name) and node.text == result.name:
                message = "the action that waits gives no value, so there is no `result`"
                hint = "Ask about the game instead, as in `Ada.health > 0`."
                raise Problem("unknown-name", node.span, message, hint)


def _outcome(scope: Scope, step: nodes.Expression, follows: bool) -> Expression:
    table = named_declaration(scope, step)
    if isinstance(table, Routine) and table.dice:
        step = nodes.Roll(step.span, step)
    value = scope.check(step)
    # After an action, a field that holds dice is being looked at, not rolled.
    if not (follows and isinstance(value, checked.Read)):
        value = settled(scope, value)
        # `(roll pool)[1].die` asks which die it was.
        if not checked.involves(checked.Effect.CHANCE, value):
            value = thrown_first(scope, value)
    return convert(scope, value, ListOf(INT)) if value.type == ListOf(DICE) else value
