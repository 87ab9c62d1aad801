"""Checks literals, lists, cards and choices."""

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable, literal, local, operation
from rulewright.checker.conversion import (
    as_text,
    convert,
    excerpt,
    listed,
    numeric,
    settled,
    typed,
    unified,
)
from rulewright.checker.names import GM, warn_of_twins
from rulewright.checker.narrowing import assuming, facts
from rulewright.checker.operators import rank_of
from rulewright.checker.program import Deck, Enum, Kind
from rulewright.checker.scope import Problem, Scope, checks
from rulewright.checker.types import (
    ANYONE,
    BOOL,
    DICE,
    INT,
    NEVER,
    NONE,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Type,
    present,
)
from rulewright.diagnostics import Span
from rulewright.languages import Message
from rulewright.languages.messages import Deferred
from rulewright.syntax import nodes


@checks(nodes.Number)
def _number(scope: Scope, node: nodes.Number, expected: Type | None) -> Expression:
    if node.value.denominator == 1:
        return literal(node.span, int(node.value), INT)
    return literal(node.span, node.value, NUMBER)


@checks(nodes.Constant)
def _constant(scope: Scope, node: nodes.Constant, expected: Type | None) -> Expression:
    return literal(node.span, node.value, NONE if node.value is None else BOOL)


@checks(nodes.Text)
def _text(scope: Scope, node: nodes.Text, expected: Type | None) -> Expression:
    parts = [
        part if isinstance(part, str) else as_text(scope, scope.value(part)) for part in node.parts
    ]
    return text_of(node.span, *parts)


def text_of(span: Span, *parts: str | Expression) -> Expression:
    if all(isinstance(part, str) for part in parts):
        return literal(span, "".join(map(str, parts)), TEXT)
    pieces = [literal(span, part, TEXT) if isinstance(part, str) else part for part in parts]
    return operation(span, TEXT, "text", *pieces)


def _item_type(expected: Type | None) -> Type | None:
    wanted = expected and present(expected)
    return wanted.item if isinstance(wanted, ListOf) else None


def _as_item(scope: Scope, value: Expression, wanted: Type | None) -> Expression:
    """A roll goes into a list as its total, unless a list of rolls is asked for."""
    if wanted and present(wanted) in (ROLL, DICE):
        return value
    if value.type is ROLL or (value.type is DICE and scope.rolling_lists):
        return convert(scope, value, INT)
    return value


def _each_item(
    scope: Scope, node: nodes.Where | nodes.SortedBy, expected: Type | None
) -> tuple[Expression, Variable, Scope]:
    """Dice that are looked at to filter or sort a list are not the ones that it will hold."""
    values, item_type = listed(scope, node.values, _item_type(expected))
    item = Variable("it", item_type, node.span)
    return values, item, scope.seeing(item).inner(rolling=scope.rolling and item_type is not DICE)


@checks(nodes.ListOf)
def _list(scope: Scope, node: nodes.ListOf, expected: Type | None) -> Expression:
    wanted = _item_type(expected)
    items: list[Expression] = []
    for item in node.items:
        value = scope.value(item, wanted or (items[0].type if items else None))
        items.append(_as_item(scope, value, wanted))
    warn_of_twins(scope, items)
    if wanted is ROLL and {item.type for item in items} == {ROLL, INT}:
        items = [convert(scope, item, ROLL) for item in items]
    converted, shared = unified(scope, items, wanted)
    constants = tuple(item.value for item in converted if isinstance(item, checked.Constant))
    if len(constants) == len(converted) <= scope.checker.limits.list_items:
        return literal(node.span, constants, ListOf(shared))
    return operation(node.span, ListOf(shared), "list", *converted)


@checks(nodes.Range)
def _range(scope: Scope, node: nodes.Range, expected: Type | None) -> Expression:
    low, high = typed(scope, node.low, INT), typed(scope, node.high, INT)
    return operation(node.span, ListOf(INT), "range", low, high)


@checks(nodes.ListFor)
def _list_for(scope: Scope, node: nodes.ListFor, expected: Type | None) -> Expression:
    loops: list[tuple[Variable, Expression]] = []
    for source in node.sources:
        values, item_type = listed(scope, source.values)
        loops.append((Variable(source.name.text, item_type, source.name.span), values))
        scope = scope.seeing(loops[-1][0])
    condition = None
    if node.condition:
        condition = typed(scope, node.condition, BOOL)
        scope = assuming(scope, node.condition)
    item = _as_item(scope, scope.value(node.item, _item_type(expected)), _item_type(expected))
    whole = ListOf(item.type)
    result: Expression = checked.Each(node.span, whole, *loops.pop(), condition, item)
    for variable, values in reversed(loops):
        nested = checked.Each(node.span, ListOf(whole), variable, values, None, result)
        result = operation(node.span, whole, "flattened", nested)
    return result


@checks(nodes.Where)
def _where(scope: Scope, node: nodes.Where, expected: Type | None) -> Expression:
    values, item, inner = _each_item(scope, node, expected)
    condition = typed(inner, node.condition, BOOL)
    kept = facts(inner, node.condition, True).get(("it",), item.type)
    return checked.Each(node.span, ListOf(kept), item, values, condition, local(item, node.span))


@checks(nodes.SortedBy)
def _sorted_by(scope: Scope, node: nodes.SortedBy, expected: Type | None) -> Expression:
    values, item, inner = _each_item(scope, node, expected)
    key = inner.value(node.key)
    return stable_sort(inner, node.span, values, item, key, descending=node.descending)


def stable_sort(
    scope: Scope, span: Span, values: Expression, item: Variable, key: Expression, descending: bool
) -> Expression:
    """A stable sort. Each key is worked out once, in the list's order."""
    if isinstance(key.type, Enum):
        key = rank_of(key)
    elif key.type not in (TEXT, BOOL, ListOf(INT), ListOf(NUMBER)):
        if key.type not in (INT, NUMBER, ROLL, DICE, NEVER):
            hint = "Sort by a number, a label or a text, as in `heroes sorted by it.speed`."
            raise Problem("type-mismatch", key.span, f"values of `{key.type}` have no order", hint)
        key = numeric(scope, key)
    # Only keys are compared, so the pairs are typed as their keys.
    pair = operation(span, key.type, "tuple", key, local(item, span))
    pairs = checked.Each(span, ListOf(key.type), item, values, None, pair)
    return operation(span, values.type, "by_key", pairs, literal(span, descending))


@checks(nodes.All)
def _all(scope: Scope, node: nodes.All, expected: Type | None) -> Expression:
    if isinstance(scope.program.names.get(node.name.text), Enum):
        return scope.value(node.name)
    kind = scope.checker.find(node.name, Kind, "kind")
    return checked.Members(node.span, ListOf(kind), kind)


@checks(nodes.Draw)
def _draw(scope: Scope, node: nodes.Draw, expected: Type | None) -> Expression:
    deck = scope.checker.find(node.deck, Deck, "deck")
    scope.allow("change", node.span, "draw a card, which changes the deck")
    return checked.DrawCard(node.span, deck.card_type, deck)


@checks(nodes.Choose)
def _choose(scope: Scope, node: nodes.Choose, expected: Type | None) -> Expression:
    span = node.span
    scope.allow("roll", span, "ask a question")
    least = most = None
    if isinstance(node.count, nodes.Range):
        least, most = typed(scope, node.count.low, INT), typed(scope, node.count.high, INT)
    elif node.count:
        least = convert(scope, settled(scope, scope.value(node.count)), INT)
    wanted = _item_type(expected) if node.count else expected
    options, item_type = listed(scope.inner(rolling_lists=False), node.options, wanted)
    result = ListOf(item_type) if node.count else item_type
    chooser = typed(scope, node.chooser, ANYONE) if node.chooser else literal(span, GM, ANYONE)
    prompt = scope.value(node.prompt) if node.prompt else None
    default = typed(scope, node.default, result) if node.default else None
    # A player who has asked for a language is spared the rule's code.
    plain = Deferred(f"Choose from {excerpt(node.options)}", Message("Make a choice").translated)
    prompt = prompt or literal(span, plain, TEXT)
    return checked.Ask(span, result, options, least, most, chooser, prompt, default)
