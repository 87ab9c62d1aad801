"""Questions about a table that says "roll twice", and so can give lists without end.

There are too many such lists to follow. A question that only counts them, adds them up or looks
for one result is put to each roll in turn, and then the odds follow a number alone.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from rulewright.checker import checked
from rulewright.checker.checked import Effect, Expression, local, operation
from rulewright.checker.program import Routine
from rulewright.checker.scope import Scope
from rulewright.checker.types import ListOf
from rulewright.syntax import nodes


def tallied(
    scope: Scope,
    values: Expression,
    measure: Callable[[Expression], Expression],
    join: Literal["any", "sum"],
    *sought: Expression,
) -> Expression:
    """`measure(values)`. `join` puts together the measures of a list's parts."""
    whole = measure(values)
    # In a rule, the whole list is told to the players.
    if scope.cast is None or not isinstance(values, checked.Invoke) or not _are_fixed(sought):
        return whole
    table, span = values.routine, whole.span
    if not any(_each_roll(table, row.value) for row in table.rows):
        return whole
    tally = Routine("function", nodes.Heading(span, nodes.Name(span, table.name)))
    tally.parameters, tally.returns = table.parameters, whole.type
    totals = tuple(local(parameter.variable, span) for parameter in table.parameters)
    otherwise = measure(replace(values, arguments=totals))

    def of(value: Expression) -> Expression:
        if isinstance(value, checked.Invoke) and value.routine is table:
            return replace(value, type=whole.type, routine=tally)
        if each := _each_roll(table, value):
            parts = replace(each, type=ListOf(whole.type), item=of(each.item))
            return operation(span, whole.type, join, parts)
        return otherwise

    branches = [
        replace(branch, body=(replace(jump, value=of(jump.value)),))
        for line in table.body
        if isinstance(line, checked.If)
        for branch in line.branches
        for jump in branch.body
        if isinstance(jump, checked.Jump) and jump.value
    ]
    lines = (checked.If(span, (branch,), ()) for branch in branches)
    tally.body = (*lines, checked.Jump(span, "return", otherwise))
    return of(values)


def _are_fixed(values: tuple[Expression, ...]) -> bool:
    return not checked.every(checked.Local, *values) and not checked.involves(~Effect.NONE, *values)


def _each_roll(table: Routine, value: Expression) -> checked.Each | None:
    """The rolls of a row that is `roll 2 on` its own table."""
    match value:
        case checked.Operation(name="flattened", arguments=(checked.Each() as each,)):
            if isinstance(each.item, checked.Invoke) and each.item.routine is table:
                return each
    return None
