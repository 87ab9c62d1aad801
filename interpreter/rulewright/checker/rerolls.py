"""Checks `roll 2 on TABLE`, and the tables whose rows roll again."""

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable, literal, local, operation
from rulewright.checker.conversion import as_text, convert, settled, throw, unified
from rulewright.checker.expressions import text_of
from rulewright.checker.operators import comparison
from rulewright.checker.program import Routine, Row
from rulewright.checker.scope import Problem, Scope, Skipped, checks
from rulewright.checker.signatures import implied_parameter
from rulewright.checker.statements import inferred_type
from rulewright.checker.types import BOOL, INT, NEVER, ListOf, Type
from rulewright.diagnostics import Span
from rulewright.rolling import max_roll, min_roll
from rulewright.rolling.modifiers import EXPLODING
from rulewright.rolling.recipes import Pool, as_sum
from rulewright.syntax import nodes

_MOST_TOTALS = 1000


def rolled_name(value: nodes.Expression) -> nodes.Name | None:
    """What a row rolls, if that is all that it does."""
    match value:
        case nodes.RollOn(table=name) | nodes.Roll(dice=nodes.Name() as name):
            return name
    return None


def _is_again(table: Routine, row: nodes.Row) -> bool:
    name = rolled_name(row.value)
    return bool(table.dice and name and name.text == table.name)


def _gives_several(table: Routine, node: nodes.Table) -> bool:
    """Whether each of its plain rows is a list of one result."""
    if node.origin and node.returns and isinstance(table.returns, ListOf):
        return any(rolled_name(row.value) for row in node.rows)
    return any(isinstance(row.value, nodes.RollOn) for row in node.rows)


def rolls_again(table: Routine, node: nodes.Table) -> bool:
    """Whether a row rolls in a way that bears on the type of the others."""
    is_again = not node.returns and any(_is_again(table, row) for row in node.rows)
    return is_again or _gives_several(table, node)


def rerolled_values(scope: Scope, table: Routine, node: nodes.Table) -> dict[nodes.Row, Expression]:
    """Each row's value, in a table that `rolls_again`. It also settles the table's type."""
    checker, several = scope.checker, _gives_several(table, node)
    expected = table.returns if node.returns else None
    if several and expected:
        if not isinstance(expected, ListOf):
            span = next(row.value.span for row in node.rows if isinstance(row.value, nodes.RollOn))
            message = f"this gives several results, and `{table}` gives {expected.phrase()}"
            raise Problem("type-mismatch", span, message, f"Declare it `-> list of {expected}`.")
        expected = expected.item
    plain = [row for row in node.rows if not _is_again(table, row)]
    values: dict[nodes.Row, Expression] = {}
    for row in plain:
        with checker.reporting(row.span):
            value = scope.value(row.value, expected)
            is_one = isinstance(expected, ListOf) and expected.accepts(value.type)
            if several and (is_one or not isinstance(value.type, ListOf)):
                value = settled(scope, value)
                value = operation(value.span, ListOf(value.type), "list", value)
            if not expected:
                expected = (
                    value.type.item if several and isinstance(value.type, ListOf) else value.type
                )
            values[row] = convert(scope, value, table.returns) if node.returns else value
    if len(values) < len(plain):
        raise Skipped
    if not plain:
        message = f"every row of `{table}` rolls again"
        raise Problem("cycle", table.span, message, "Give some row a result.")
    if not node.returns:
        converted, shared = unified(scope, list(values.values()))
        table.returns = inferred_type(literal(converted[0].span, None, shared), "let value")
        values = dict(zip(values, converted, strict=True))
    for row in node.rows:
        if row not in values and (name := rolled_name(row.value)):
            checker.references[name.span] = table
            is_many = isinstance(row.value, nodes.RollOn)
            values[row] = (
                _many(scope, row.value, table) if is_many else _once(scope, row.value.span, table)
            )
    return values


@checks(nodes.RollOn)
def _roll_on(scope: Scope, node: nodes.RollOn, expected: Type | None) -> Expression:
    scope.allow("roll", node.span, "roll dice")
    table = scope.checker.find(node.table, Routine, "table")
    if not table.dice:
        message = f"`{table}` is not a table with dice"
        hint = f"Call it for each result: `[{table}(...) for n in 1..2]`."
        raise Problem("type-mismatch", node.table.span, message, hint)
    return _many(scope, node, table)


def _total(scope: Scope, table: Routine) -> Expression:
    assert table.dice
    return convert(scope, throw(scope, table.dice), INT)


def _once(scope: Scope, span: Span, table: Routine) -> Expression:
    return checked.Invoke(span, table.returns, table, (_total(scope, table),))


def _many(scope: Scope, node: nodes.Expression, table: Routine) -> Expression:
    """A list of results. Those of a table that gives lists are strung together."""
    assert isinstance(node, nodes.RollOn)
    span, inner = node.span, scope.inner(rolling=True, rolling_lists=False)
    count = convert(inner, settled(inner, inner.value(node.count)), INT)
    results = ListOf(table.returns)
    if node.rows:
        picker = Routine("function", nodes.Heading(span, nodes.Name(span, table.name)))
        picker.returns = results
        picker.parameters = [implied_parameter(Variable("count", INT, span))]

        def fill() -> None:
            picker.body = _picking(scope, picker, table, is_different=node.rows == "different")

        if table.rows:
            fill()
        else:
            scope.checker.later.append((span, fill))
        rolled: Expression = checked.Invoke(span, results, picker, (count,))
    else:
        turns = operation(span, ListOf(INT), "range", literal(span, 1, INT), count)
        turn = Variable("turn", INT, span)
        rolled = checked.Each(span, results, turn, turns, None, _once(scope, span, table))
    is_nested = isinstance(table.returns, ListOf)
    return operation(span, table.returns, "flattened", rolled) if is_nested else rolled


def _totals(table: Routine) -> set[int] | None:
    """All that its dice may give, where they are written out and have an end."""
    if not isinstance(table.dice, checked.Constant):
        return None
    dice = table.dice.value
    for term in as_sum(dice).terms:
        if not isinstance(term, Pool) or any(step.kind in EXPLODING for step in term.modifiers):
            return None
    totals = range(min_roll(dice), max_roll(dice) + 1)
    return set(totals) if totals.stop - totals.start <= _MOST_TOTALS else None


def _takes_some(row: Row, totals: set[int]) -> bool:
    """Whether a total that is left may fall on this row. Takes out those that surely do."""
    ends = row.bounds[0]
    if not all(end is None or isinstance(end, checked.Constant) for end in ends):
        return bool(totals)
    low, high = (end.value if isinstance(end, checked.Constant) else None for end in ends)
    taken = {n for n in totals if (low is None or low <= n) and (high is None or n <= high)}
    totals -= taken
    return bool(taken)


def _picking(scope: Scope, picker: Routine, table: Routine, *, is_different: bool) -> checked.Block:
    """Rolls until it has enough results, and passes over the rows that it may not take."""
    span, numbers = picker.span, ListOf(INT)
    assert isinstance(table.node, nodes.Table)
    if len(table.rows) != len(table.node.rows):
        raise Skipped
    taken, total, index = (
        Variable(name, of, span) for name, of in (("taken", numbers), ("total", INT), ("row", INT))
    )
    results = Variable("results", picker.returns, span)
    wanted = local(picker.parameters[0].variable, span)

    def number(value: int) -> Expression:
        return literal(span, value, INT)

    def when(test: Expression, *body: checked.Statement) -> checked.If:
        return checked.If(span, (checked.Branch(span, test, body),), ())

    def append(values: Variable, item: Expression) -> checked.Set:
        one = operation(span, values.type, "list", item)
        return checked.Set(
            span, values, operation(span, values.type, "joined", local(values, span), one)
        )

    # Rows that are written alike are one result. -1 stands for a row that rolls again.
    indexes: dict[str, int] = {}
    finding, in_reach, totals = [], set(), _totals(table)
    rows = zip(table.rows, table.node.rows, strict=True)
    for row, written in sorted(rows, key=lambda pair: pair[0].is_otherwise):
        text = written.value.span.text
        found = -1 if _is_again(table, written) else indexes.setdefault(text, len(indexes) + 1)
        if (totals is None or _takes_some(row, totals)) and found > 0:
            in_reach.add(found)
        tests = [comparison(scope, span, local(index, span), "==", number(0))]
        ends = zip((">=", "<="), row.bounds[0], strict=True)
        tests += [
            comparison(scope, span, local(total, span), sign, end) for sign, end in ends if end
        ]
        fits = checked.Logic(span, BOOL, "and", tuple(tests))
        finding.append(when(fits, checked.Set(span, index, number(found))))
    may_take = [comparison(scope, span, local(index, span), ">=", number(0))]
    # A total that no row covers is left for the table to report.
    take = [append(results, checked.Invoke(span, table.returns, table, (local(total, span),)))]
    body: list[checked.Statement] = [checked.Set(span, results, literal(span, (), results.type))]
    if is_different:
        may_take.append(comparison(scope, span, local(index, span), "not in", local(taken, span)))
        take.append(append(taken, local(index, span)))
        message = text_of(
            span, f"`{table}` has {len(in_reach)} different results, not ", as_text(scope, wanted)
        )
        failure = operation(span, NEVER, "fail", message, literal(span, "Roll fewer, or add rows."))
        too_many = comparison(scope, span, wanted, ">", number(len(in_reach)))
        body += [
            checked.Set(span, taken, literal(span, (), numbers)),
            when(too_many, checked.Jump(span, "return", failure)),
        ]
    lacking = comparison(
        scope, span, operation(span, INT, "count", local(results, span)), "<", wanted
    )
    turn = (
        checked.Set(span, total, _total(scope, table)),
        checked.Set(span, index, number(0)),
        *finding,
        when(checked.Logic(span, BOOL, "and", tuple(may_take)), *take),
    )
    return (
        *body,
        checked.While(span, lacking, turn),
        checked.Jump(span, "return", local(results, span)),
    )
