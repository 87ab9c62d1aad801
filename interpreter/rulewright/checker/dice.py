"""Checks dice terms and `roll`. Dice written out in full are built here, so mistakes show early."""

from collections.abc import Callable

from rulewright import rolling
from rulewright.checker import checked, dice_builtins, symbols  # noqa: F401 (importing registers them)
from rulewright.checker.checked import Effect, Expression, literal, operation
from rulewright.checker.conversion import convert, settled, throw, typed
from rulewright.checker.names import named_declaration
from rulewright.checker.program import Enum, Routine
from rulewright.checker.scope import Problem, Scope, checks
from rulewright.checker.types import DICE, INT, NUMBER, ROLL, TEXT, ListOf, Type
from rulewright.diagnostics import Span
from rulewright.errors import RulewrightError
from rulewright.syntax import nodes


def _built(
    scope: Scope, span: Span, name: str, build: Callable[..., rolling.Dice], *arguments: Expression
) -> Expression:
    values = [part.value for part in arguments if isinstance(part, checked.Constant)]
    if len(values) < len(arguments):
        return operation(span, DICE, name, *arguments)
    try:
        return literal(span, build(*values, scope.checker.limits), DICE)
    except RulewrightError as error:
        raise Problem(error.code, span, error.message, error.hint) from None


def _modified(
    scope: Scope, span: Span, dice: Expression, modifiers: tuple[nodes.DiceModifier, ...]
) -> Expression:
    for modifier in modifiers:
        amount = typed(scope, modifier.amount, INT) if modifier.amount else literal(span, None)
        kind, comparison = literal(span, modifier.kind), literal(span, modifier.comparison)
        dice = _built(scope, span, "modify_dice", rolling.modified, dice, kind, comparison, amount)
    return dice


def _with_ranges(scope: Scope, faces: nodes.ListOf) -> Expression:
    """The faces of `d[0..9]` or `d[0, 2..4]`."""
    runs = tuple(
        item if isinstance(item, nodes.Range) else nodes.ListOf(item.span, (item,))
        for item in faces.items
    )
    lists = [typed(scope, run, ListOf(INT)) for run in runs]
    listed = operation(faces.span, ListOf(ListOf(INT)), "list", *lists)
    return operation(faces.span, ListOf(INT), "flattened", listed)


@checks(nodes.DiceTerm)
def _term(scope: Scope, node: nodes.DiceTerm, expected: Type | None) -> Expression:
    count = typed(scope, node.count, INT) if node.count else literal(node.span, 1)
    if isinstance(node.faces, str):
        faces: Expression = literal(node.span, node.faces)
    elif isinstance(node.faces, nodes.ListOf) and any(
        isinstance(item, nodes.Range) for item in node.faces.items
    ):
        faces = _with_ranges(scope, node.faces)
    else:
        faces = scope.value(node.faces)
        faces = convert(scope, faces, ListOf(INT) if isinstance(faces.type, ListOf) else INT)
    pool = _built(scope, node.span, "pool", rolling.pool, count, faces)
    return _modified(scope, node.span, pool, node.modifiers)


@checks(nodes.DiceGroup)
def _group(scope: Scope, node: nodes.DiceGroup, expected: Type | None) -> Expression:
    members = typed(scope, nodes.ListOf(node.span, node.members), ListOf(DICE))
    group = _built(scope, node.span, "group_dice", rolling.group, members)
    return _modified(scope, node.span, group, node.modifiers)


@checks(nodes.DiceModified)
def _with_modifiers(scope: Scope, node: nodes.DiceModified, expected: Type | None) -> Expression:
    dice = scope.value(node.dice)
    if dice.type in (INT, ROLL):
        hint = "A modifier goes on dice before they are rolled, as in `roll (hero.die)!`."
        raise Problem("bad-dice", node.span, "this is a number, so it takes no dice modifier", hint)
    return _modified(scope, node.span, convert(scope, dice, DICE), node.modifiers)


@checks(nodes.Labelled)
def _labelled(scope: Scope, node: nodes.Labelled, expected: Type | None) -> Expression:
    value = scope.value(node.value)
    if value.type not in (DICE, INT):
        return value
    dice = convert(scope, value, DICE)
    held = None if scope.cast is not None and not scope.in_test else scope.names.get(node.label)
    if isinstance(held, checked.Variable) and (held.type is TEXT or isinstance(held.type, Enum)):
        return operation(node.span, DICE, "labelled", dice, checked.local(held, node.span))
    return operation(node.span, DICE, "label_dice", dice, literal(node.span, node.label))


@checks(nodes.Roll)
def _roll(scope: Scope, node: nodes.Roll, expected: Type | None) -> Expression:
    scope.allow("roll", node.span, "roll dice")
    inner = scope.inner(rolling=True, rolling_lists=False)
    first = node.dice.terms[0] if isinstance(node.dice, nodes.Arithmetic) else node.dice
    table = named_declaration(scope, first)
    if isinstance(first, nodes.Name) and isinstance(table, Routine):
        scope.checker.use(first, table)
        if table.dice:
            return _roll_on(inner, node, table, first)
    value = inner.value(node.dice)
    if faces := symbols.rolled(scope, node.span, value):
        return faces
    if value.type is NUMBER or (value.type is INT and checked.involves(Effect.ROLLS, value)):
        return checked.Bind(node.span, value.type, (), (), value)
    if value.type is ROLL:
        hint = "Leave out this `roll`, or keep the dice unrolled until here."
        raise Problem("type-mismatch", node.dice.span, "this has been rolled already", hint)
    return checked.Throw(node.span, ROLL, convert(inner, value, DICE))


def _roll_on(scope: Scope, node: nodes.Roll, table: Routine, name: nodes.Name) -> Expression:
    """`roll weather`, or `roll weather + 1`, where the bonus goes on the table's dice."""
    assert table.dice
    scope.names[name.text] = table.dice
    total = scope.value(node.dice)
    scope.checker.references[name.span] = table
    if total.type is DICE:
        total = throw(scope, total)
    key = convert(scope, settled(scope, total), INT)
    return checked.Invoke(node.span, table.returns, table, (key,))
