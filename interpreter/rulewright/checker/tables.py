"""Checks tables and bands. Each becomes a routine that tries its rows in order."""

from collections.abc import Sequence
from itertools import groupby

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable, literal, local, operation
from rulewright.checker.conversion import as_text, convert, typed, unified
from rulewright.checker.expressions import text_of
from rulewright.checker.operators import comparison
from rulewright.checker.program import Enum, Routine, Row
from rulewright.checker.rerolls import rerolled_values, rolls_again
from rulewright.checker.scope import Checker, Problem, Scope, Skipped, checks
from rulewright.checker.signatures import implied_parameter, parameters_of, type_of
from rulewright.checker.statements import inferred_type
from rulewright.checker.types import BOOL, DICE, INT, NEVER, Type
from rulewright.rolling import min_roll
from rulewright.rolling.recipes import Pool, as_sum
from rulewright.syntax import nodes


def declare_lookup(checker: Checker, bands: Enum, node: nodes.Bands) -> None:
    lookup = bands.lookup = Routine("bands", node.heading, node)
    lookup.returns = bands
    lookup.parameters = [implied_parameter(Variable("total", INT, lookup.span))]

    def fill() -> None:
        scope = Scope(checker, "a band", "read")
        for band in node.rows:
            with checker.reporting(band.span):
                label = literal(band.heading.span, band.heading.name.text, bands)
                lookup.rows.append(Row(band.span, _bounds(scope, lookup, (band.pattern,)), label))
        _build_body(scope, lookup)

    checker.later.append((node.span, fill))


@checks(nodes.Origin)
def _origin(scope: Scope, node: nodes.Origin, expected: Type | None) -> Expression:
    """A constant's rows in a file. What reads them is imported only by a ruleset that has some."""
    from rulewright.checker.content.constants import constant_from

    return constant_from(scope, node, expected)


def check_table(checker: Checker, table: Routine, node: nodes.Table) -> None:
    if node.origin:
        from rulewright.checker.content.tables import spelt_table

        node = table.node = spelt_table(checker, table, node)
    if node.dice:
        table.dice = typed(Scope(checker, "a table's dice", "read"), node.dice, DICE)
        table.parameters = [implied_parameter(Variable("total", INT, table.span))]
    else:
        table.parameters = parameters_of(checker, node.keys)
    if node.returns:
        # With its type known, a row may roll on its own table again.
        table.returns = type_of(checker, node.returns)
        checker.later.append((node.span, lambda: _fill_table(checker, table, node)))
    else:
        _fill_table(checker, table, node)


def _fill_table(checker: Checker, table: Routine, node: nodes.Table) -> None:
    scope = Scope(checker, "a table", "roll").seeing(*(p.variable for p in table.parameters))
    rows: list[Row] = []
    rerolled = rerolled_values(scope, table, node) if rolls_again(table, node) else {}
    results: dict[nodes.Expression, Expression] = {}
    for row in node.rows:
        with checker.reporting(row.span):
            expected = table.returns if node.returns else rows[0].value.type if rows else None
            if rerolled:
                value = rerolled[row]
            elif row.value in results:
                value = results[row.value]  # The rows of a line with `or` share their result.
            else:
                value = scope.value(row.value, expected)
                value = convert(scope, value, table.returns) if node.returns else value
                results[row.value] = value
            rows.append(Row(row.span, _bounds(scope, table, row.patterns), value))
    if len(rows) < len(node.rows):
        raise Skipped
    if not node.returns:
        values, shared = unified(scope, [row.value for row in rows])
        table.returns = inferred_type(literal(values[0].span, None, shared), "let value")
        rows = [row._replace(value=value) for row, value in zip(rows, values, strict=True)]
    table.rows = rows
    _build_body(scope, table)


def _bounds(
    scope: Scope, table: Routine, patterns: tuple[nodes.Pattern, ...]
) -> tuple[tuple[Expression | None, Expression | None], ...]:
    keys = table.parameters
    if len(patterns) == 1 and not (patterns[0].low or patterns[0].high):
        patterns *= len(keys)
    if len(patterns) != len(keys):
        message = f"this row has {len(patterns)} keys, and `{table}` has {len(keys)}"
        hint = "Give one value or range for each key, with a row for each combination."
        if len(keys) == 1:
            hint = "A comma parts keys. For either value, write `a or b:`, and for a range `a..b:`."
        raise Problem("wrong-arguments", patterns[0].span, message, hint)
    bounds = []
    for pattern, key in zip(patterns, keys, strict=True):
        low = typed(scope, pattern.low, key.type) if pattern.low else None
        if pattern.high is pattern.low:
            low = low and _as_on_dice(table, low, after=None)
            bounds.append((low, low))
        else:
            high = typed(scope, pattern.high, key.type) if pattern.high else None
            bounds.append((low, _as_on_dice(table, high, after=low) if low and high else high))
    return tuple(bounds)


def _as_on_dice(table: Routine, end: Expression, after: Expression | None) -> Expression:
    """`00` is 100 on a d100, and `000` 1000 on a d1000, unless the table can mean 0 by it."""
    zeros = end.span.text
    if not table.dice or zeros not in ("00", "000"):
        return end
    face, dice = 10 ** len(zeros), table.dice
    while isinstance(dice, checked.Shared) and dice.option.has_value:
        dice = dice.option.value
    recipes = [n.value for n in checked.every(checked.Constant, dice) if n.type is DICE]
    pools = [term for recipe in recipes for term in as_sum(recipe).terms if isinstance(term, Pool)]
    if not any(pool.faces == range(1, face + 1) for pool in pools):
        return end
    if after:
        means_zero = isinstance(after, checked.Constant) and after.value <= 0
    else:
        means_zero = not isinstance(dice, checked.Constant) or min_roll(dice.value) <= 0
        assert isinstance(table.node, nodes.Table)
        # An extension's `00` is not changed by how the older rows write it.
        rows = (row for row in table.node.rows if row.span.source is end.span.source)
        ends = (pattern.high for row in rows for pattern in row.patterns)
        means_zero |= any(isinstance(e, nodes.Number) and e.value == face for e in ends)
    return end if means_zero else literal(end.span, face, INT)


def _matches(scope: Scope, keys: Sequence[Expression], row: Row) -> Expression:
    tests: list[Expression] = []
    for key, (low, high) in zip(keys, row.bounds, strict=True):
        ends = [("==", low)] if low is high else [(">=", low), ("<=", high)]
        tests += [comparison(scope, row.span, key, sign, end) for sign, end in ends if end]
    return checked.Logic(row.span, BOOL, "and", tuple(tests) or (literal(row.span, True),))


def _build_body(scope: Scope, table: Routine) -> None:
    span = table.span
    keys = [local(parameter.variable, span) for parameter in table.parameters]
    body: list[checked.Statement] = []
    # `otherwise` takes what is left wherever it stands.
    rows = sorted(table.rows, key=lambda row: row.is_otherwise)
    for _, line in groupby(rows, lambda row: (row.span, id(row.value))):
        row, *others = line
        give = checked.Jump(row.span, "return", row.value)
        either = tuple(_matches(scope, keys, each) for each in (row, *others))
        matches = checked.Logic(row.span, BOOL, "or", either) if others else either[0]
        body.append(checked.If(span, (checked.Branch(row.span, matches, (give,)),), ()))
    described = [part for key in keys for part in (", ", as_text(scope, key))][1:]
    noun = "band" if table.word == "bands" else "row"
    message = text_of(span, f"no {noun} of `{table}` covers ", *described)
    hint = literal(span, f"Add a {noun} for it, or end a range with `or more` or `or less`.")
    body.append(checked.Jump(span, "return", operation(span, NEVER, "fail", message, hint)))
    table.body = tuple(body)
