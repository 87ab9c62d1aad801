"""Checks arithmetic, comparisons and logic."""

from functools import partial

from rulewright.checker import checked
from rulewright.checker.checked import Effect, Expression, Variable, literal, local, operation
from rulewright.checker.conversion import (
    as_totals,
    common_type,
    convert,
    entity,
    excerpt,
    listed,
    numeric,
    settled,
    typed,
    unified,
    unless_none,
)
from rulewright.checker.names import is_bare_label
from rulewright.checker.narrowing import assuming, facts, widened
from rulewright.checker.program import Ability, Enum, Kind
from rulewright.checker.scope import Checker, Problem, Scope, checks
from rulewright.checker.symbols import pool_arithmetic
from rulewright.checker.tallies import tallied
from rulewright.checker.types import (
    ANYONE,
    BOOL,
    DICE,
    INT,
    NONE,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    Type,
    present,
)
from rulewright.diagnostics import Span
from rulewright.syntax import nodes

#: A long sum is cut into runs of this many terms, so that no later pass recurses far.
_RUN = 8


@checks(nodes.Arithmetic)
def _arithmetic(scope: Scope, node: nodes.Arithmetic, expected: Type | None) -> Expression:
    result = scope.value(node.terms[0], expected)
    variables: list[Variable] = []
    values: list[Expression] = []
    for count, (operator, term) in enumerate(zip(node.operators, node.terms[1:], strict=True), 1):
        span = Span(node.span.source, node.span.start, term.span.end)
        if count == len(node.operators):
            span = node.span
        if count % _RUN == 0:
            variables.append(Variable("so_far", result.type, result.span))
            values.append(result)
            result = local(variables[-1], result.span)
        hint = result.type if isinstance(result.type, ListOf) else None
        result = arithmetic(scope, span, result, operator, scope.value(term, hint))
    if variables:
        return checked.Bind(node.span, result.type, tuple(variables), tuple(values), result)
    return result


def arithmetic(
    scope: Scope, span: Span, left: Expression, operator: str, right: Expression
) -> Expression:
    """One step of arithmetic, on numbers, dice, labels, lists or texts."""
    if pool := pool_arithmetic(scope, span, left, operator, right):
        return pool
    additive = operator in ("+", "-")
    if isinstance(left.type, Enum) and additive and not _means_field(scope, left):
        steps = convert(scope, right, INT)
        steps = steps if operator == "+" else operation(span, INT, "negate", steps)
        order = literal(span, tuple(left.type.labels), ListOf(left.type))
        return operation(span, left.type, "shift", order, left, steps)
    if isinstance(left.type, ListOf) and additive:
        (left, right), shared = unified(scope, [left, right])
        return operation(span, shared, "joined" if operator == "+" else "without", left, right)
    if left.type is TEXT and operator == "+":
        return operation(span, TEXT, "text", left, convert(scope, right, TEXT))
    if DICE in (left.type, right.type) and (
        dice := _dice_arithmetic(scope, span, left, operator, right)
    ):
        return dice
    left, right = numeric(scope, left), numeric(scope, right)
    whole = operator != "/" and NUMBER not in (left.type, right.type)
    name = operator if whole or operator in ("/", "mod") else f"exact{operator}"
    return operation(span, INT if whole else NUMBER, name, left, right)


def _means_field(scope: Scope, label: Expression) -> bool:
    """`might + 1`, where a kind has that field, is a slip for `self.might + 1`."""
    if not isinstance(label, checked.Constant) or label.span.text != label.value:
        return False
    return any(label.value in kind.members for kind in scope.program.all(Kind))


def _dice_arithmetic(
    scope: Scope, span: Span, left: Expression, operator: str, right: Expression
) -> Expression | None:
    """Dice that stay unrolled, where the arithmetic allows it."""
    if not {left.type, right.type} <= {DICE, INT, ROLL}:
        return None
    if scope.rolling and checked.involves(Effect.ROLLS, right):
        return None  # Dice are thrown from the left, so these cannot wait for the ones after.
    if operator == "*" and left.type is not right.type:
        dice, factor = (left, right) if left.type is DICE else (right, left)
        return operation(span, DICE, "scale_dice", dice, convert(scope, factor, INT))
    if operator not in ("+", "-"):
        return None
    if right.type is DICE:
        right = right if operator == "+" else operation(span, DICE, "negate_dice", right)
        return operation(span, DICE, "add_dice", convert(scope, left, DICE), right)
    bonus = convert(scope, right, INT)
    if isinstance(left, checked.Operation) and left.name == "with_bonus":
        left, earlier = left.arguments
        bonus = operation(span, INT, operator, earlier, bonus)
    elif operator == "-":
        bonus = operation(span, INT, "negate", bonus)
    return operation(span, DICE, "with_bonus", left, bonus)


@checks(nodes.Negate)
def _negate(scope: Scope, node: nodes.Negate, expected: Type | None) -> Expression:
    value = scope.value(node.operand)
    if value.type is DICE:
        return operation(node.span, DICE, "negate_dice", value)
    value = numeric(scope, value)
    if isinstance(value, checked.Constant):
        return literal(node.span, -value.value, value.type)
    return operation(node.span, value.type, "negate", value)


def sides(scope: Scope, node: nodes.Compare) -> tuple[Expression, Expression]:
    """Both sides of a comparison, each read in the light of the other."""
    if node.operator in ("in", "not in"):
        if is_bare_label(scope, node.left):
            right, item = listed(scope, node.right)
            return scope.value(node.left, item), right
        left = scope.value(node.left)
        if not _is_held_dice(left):
            left = settled(scope, left)
        return left, listed(scope, node.right, left.type)[0]
    if is_bare_label(scope, node.left):
        right = scope.value(node.right)
        left = scope.value(node.left, right.type)
    else:
        left = scope.value(node.left)
        right = scope.value(node.right, left.type)
    recipes = left.type is DICE and right.type is DICE and node.operator in ("==", "!=")
    if recipes and (_is_held_dice(left) or _is_held_dice(right)):
        return left, right
    if NONE in (left.type, right.type):
        return widened(left), widened(right)
    return settled(scope, left), settled(scope, right)


def _is_held_dice(value: Expression) -> bool:
    """Dice that a name, a field or a call gives. They are compared as they are, never rolled."""
    is_spelt_out = isinstance(value, checked.Constant) or (
        isinstance(value, checked.Operation) and value.name.endswith(("pool", "_dice", "_bonus"))
    )
    return value.type is DICE and not is_spelt_out


@checks(nodes.Compare)
def _compare(scope: Scope, node: nodes.Compare, expected: Type | None) -> Expression:
    left, right = sides(scope, node)
    if node.operator not in ("in", "not in"):
        return comparison(scope, node.span, left, node.operator, right)
    found = tallied(scope, right, partial(comparison, scope, node.span, left, "in"), "any", left)
    return found if node.operator == "in" else operation(node.span, BOOL, "not", found)


def comparison(
    scope: Scope, span: Span, left: Expression, operator: str, right: Expression
) -> Expression:
    if operator in ("in", "not in"):
        assert isinstance(right.type, ListOf)
        shared = _comparable(scope, left, right.type.item)
        left, right = convert(scope, left, shared), convert(scope, right, ListOf(shared))
        found = operation(span, BOOL, "contains", left, right)
        return found if operator == "in" else operation(span, BOOL, "not", found)
    if operator in ("==", "!="):
        if {left.type, right.type} in ({DICE, INT}, {DICE, NUMBER}):
            left, right = numeric(scope, left), numeric(scope, right)
        shared = _comparable(scope, right, left.type)
        left, right = convert(scope, left, shared), convert(scope, right, shared)
    elif isinstance(left.type, Enum) and not _means_field(scope, left):
        right = rank_of(convert(scope, right, left.type))
        left = rank_of(left)
    else:
        left, right = numeric(scope, left), numeric(scope, right)
    return operation(span, BOOL, operator, left, right)


def _comparable(scope: Scope, value: Expression, other: Type) -> Type:
    is_item = isinstance(other, ListOf) and common_type(other.item, value.type)
    if is_item and not common_type(other, value.type):
        message = f"`{excerpt(value)}` is one value, and it is compared with a whole list"
        hint = f"To test each item, write `... where it == {excerpt(value)}`."
        raise Problem("type-mismatch", value.span, message, hint)
    shared = common_type(other, value.type) or convert(scope, value, other).type
    if scope.rolling and shared is DICE and other is not value.type:
        return INT
    return as_totals(shared)


def rank_of(label: Expression) -> Expression:
    assert isinstance(label.type, Enum)
    ranks = {name: rank for rank, name in enumerate(label.type.labels)}
    if isinstance(label, checked.Constant):
        return literal(label.span, ranks[label.value], INT)
    return operation(label.span, INT, "lookup", literal(label.span, ranks), label)


@checks(nodes.About)
def _about(scope: Scope, node: nodes.About, expected: Type | None) -> Expression:
    return about(node, typed(scope, node.value, NUMBER))


def about(node: nodes.About, value: Expression) -> Expression:
    target, precision = (literal(node.span, n) for n in (node.target.value, node.target.precision))
    return operation(node.span, BOOL, "about", value, target, precision)


@checks(nodes.Has)
def _has(scope: Scope, node: nodes.Has, expected: Type | None) -> Expression:
    owner, kind = entity(scope, node.owner)
    return checked.Holding(
        node.span, BOOL, owner, held_by(scope.checker, node.ability, kind), "has"
    )


def held_by(checker: Checker, name: nodes.Name, kind: Kind) -> Ability:
    """An ability that some entities of the kind can hold."""
    ability = checker.find(name, Ability, "ability or condition")
    if ability.word == "rule" or ability.owner is None:
        hint = "A rule holds for everyone. Make it an `ability` to give it to some only."
        raise Problem("type-mismatch", name.span, f"`{ability}` is a rule", hint)
    if not (ability.owner.accepts(kind) or kind.accepts(ability.owner)):
        message = f"`{ability}` is for `{ability.owner}`, so no `{kind}` can have it"
        hint = f"Declare it `for` a kind that includes `{kind}`."
        raise Problem("type-mismatch", name.span, message, hint)
    return ability


@checks(nodes.Is)
def _is(scope: Scope, node: nodes.Is, expected: Type | None) -> Expression:
    value = widened(scope.value(node.value))
    if node.kind is None:
        test = operation(node.span, BOOL, "is_none", value)
    elif isinstance(present(value.type), Kind) or present(value.type) is ANYONE:
        if isinstance(scope.program.names.get(node.kind.text), Ability):
            held = f"{excerpt(value)} has {node.kind.text}"
            held = f"not ({held})" if node.negated else held
            message = f"`is` tests a kind, and `{node.kind.text}` is something that one has"
            raise Problem("type-mismatch", node.span, message, f"Write `{held}`.", held)
        kind = scope.checker.find(node.kind, Kind, "kind")
        test = operation(node.span, BOOL, "is_kind", value, literal(node.span, kind))
    else:
        message = f"`is` tests an entity's kind, and `{excerpt(value)}` is {value.type.phrase()}"
        hint = f"Compare values with `{'!=' if node.negated else '=='}`."
        raise Problem("type-mismatch", node.span, message, hint)
    return operation(node.span, BOOL, "not", test) if node.negated else test


@checks(nodes.Not)
def _not(scope: Scope, node: nodes.Not, expected: Type | None) -> Expression:
    return operation(node.span, BOOL, "not", typed(scope, node.operand, BOOL))


@checks(nodes.Logic)
def _logic(scope: Scope, node: nodes.Logic, expected: Type | None) -> Expression:
    first = scope.value(node.operands[0], expected)
    if node.operator == "or" and isinstance(widened(first).type, Maybe):
        return _fallback(scope, node, widened(first))
    if node.operator == "or" and first.type is not BOOL:
        message = (
            f"`{excerpt(first)}` is {first.type.phrase()}: never `none`, and not true or false"
        )
        hint = "Compare it with something, or choose with `a if TEST else b`."
        raise Problem("type-mismatch", first.span, message, hint)
    operands = [convert(scope, first, BOOL)]
    inner = scope.inner()
    for earlier, operand in zip(node.operands, node.operands[1:], strict=False):
        inner.narrowed.update(facts(inner, earlier, node.operator == "and"))
        operands.append(typed(inner, operand, BOOL))
    return checked.Logic(node.span, BOOL, node.operator, tuple(operands))


def _fallback(scope: Scope, node: nodes.Logic, value: Expression) -> Expression:
    """`a or b`, where `a` may be none."""
    for operand in node.operands[1:]:
        held = Variable("value", present(value.type), value.span)
        both = [local(held, value.span), scope.value(operand, held.type)]
        (then, otherwise), shared = unified(scope, both)
        value = unless_none(value, held, then, otherwise, shared)
    return value


@checks(nodes.Conditional)
def _conditional(scope: Scope, node: nodes.Conditional, expected: Type | None) -> Expression:
    condition = typed(scope, node.condition, BOOL)
    then = assuming(scope, node.condition).value(node.then, expected)
    otherwise = assuming(scope, node.condition, False).value(node.otherwise, expected or then.type)
    (then, otherwise), shared = unified(scope, [then, otherwise], expected)
    return checked.Conditional(node.span, shared, condition, then, otherwise)
