"""Checks calls of the built-in functions. A ruleset's own declaration of a name comes first."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple, cast

from rulewright.checker import checked, symbols
from rulewright.checker.checked import Expression, Variable, literal, local, operation
from rulewright.checker.conversion import (
    as_totals,
    convert,
    entity,
    item_type_of,
    listed,
    numeric,
    settled,
    typed,
    unified,
)
from rulewright.checker.expressions import stable_sort
from rulewright.checker.given import measured
from rulewright.checker.names import place_of, stored_place
from rulewright.checker.operators import comparison, held_by, rank_of
from rulewright.checker.program import Ability, Enum
from rulewright.checker.scope import Problem, Scope
from rulewright.checker.tallies import tallied
from rulewright.checker.types import BOOL, DICE, INT, NEVER, NUMBER, TEXT, ListOf, Type, maybe
from rulewright.diagnostics import Span
from rulewright.syntax import nodes


class BuiltinCall(NamedTuple):
    scope: Scope
    span: Span
    name: str
    arguments: list[nodes.Expression]
    expected: Type | None

    def gives(self, result: Type, *arguments: Expression) -> Expression:
        return operation(self.span, result, self.name, *arguments)


class Builtin(NamedTuple):
    #: As hints spell them. One that ends in `...` takes one value or more.
    parameters: str
    check: Callable[[BuiltinCall], Expression]


BUILTINS: dict[str, Builtin] = {}


def builtin(names: str, parameters: str) -> Callable[[Callable[[BuiltinCall], Expression]], None]:
    def register(check: Callable[[BuiltinCall], Expression]) -> None:
        BUILTINS.update(dict.fromkeys(names.split(), Builtin(parameters, check)))

    return register


def call_builtin(scope: Scope, node: nodes.Call, name: str, expected: Type | None) -> Expression:
    parameters, check = BUILTINS[name]
    count = len(node.arguments)
    fits = count > 0 if parameters.endswith("...") else count == len(parameters.split(","))
    fits |= name == "count" and count == 2
    if not fits or any(argument.name for argument in node.arguments):
        message = f"`{name}` is not given the values that it takes"
        hint = f"Write `{name}({parameters})`."
        if name in ("highest", "lowest"):
            hint += f" For one item, write `{'max' if name == 'highest' else 'min'}(list)`."
        raise Problem("wrong-arguments", node.span, message, hint)
    return check(BuiltinCall(scope, node.span, name, [a.value for a in node.arguments], expected))


def _numbers(scope: Scope, values: Expression, item: Type) -> tuple[Expression, Type]:
    """A list as one of numbers, and the type of one."""
    item = NUMBER if item is NUMBER else INT
    return convert(scope, values, ListOf(item)), item


@builtin("min max", "a, b, ...")
def _extreme(call: BuiltinCall) -> Expression:
    scope = call.scope
    values = [settled(scope, scope.value(call.arguments[0], call.expected))]
    values += [settled(scope, scope.value(node, values[0].type)) for node in call.arguments[1:]]
    item = values[0].type
    if len(values) == 1 and isinstance(item, ListOf):
        items, item = values[0], item.item
    elif isinstance(item, Enum):
        ranks = [rank_of(convert(scope, value, item)) for value in values]
        rank = call.gives(INT, *ranks) if len(ranks) > 1 else ranks[0]
        return operation(
            call.span, item, "at", literal(call.span, tuple(item.labels), ListOf(item)), rank
        )
    else:
        numbers, shared = unified(scope, [numeric(scope, value) for value in values])
        return call.gives(shared, *numbers) if len(numbers) > 1 else numbers[0]
    if isinstance(item, Enum):
        in_order = _sorted(call, items, item, descending=call.name == "max")
        return operation(call.span, item, "first", in_order)
    items, item = _numbers(scope, items, item)
    return operation(call.span, item, f"{call.name}_of", items)


@builtin("clamp", "value, low, high")
def _clamp(call: BuiltinCall) -> Expression:
    values, shared = unified(call.scope, [typed(call.scope, a, NUMBER) for a in call.arguments])
    return call.gives(shared, *values)


@builtin("abs floor ceil round", "number")
def _one_number(call: BuiltinCall) -> Expression:
    value = typed(call.scope, call.arguments[0], NUMBER)
    return call.gives(value.type if call.name == "abs" else INT, value)


@builtin("count", "list")
def _count(call: BuiltinCall) -> Expression:
    """`count(xs, x)` counts the items that equal `x`. In faces, it counts a symbol."""
    scope, span = call.scope, call.span
    if len(call.arguments) == 1:
        return tallied(scope, listed(scope, call.arguments[0])[0], partial(call.gives, INT), "sum")
    values = scope.value(call.arguments[0])
    face = symbols.rolled_face(values.type) or symbols.pool_face(values.type)
    item = symbols.resolved(scope, face).symbols if face else item_type_of(scope, values)
    wanted = scope.value(call.arguments[1], item)
    if face and wanted.type is face.symbols:
        values = symbols.symbols_of(scope, span, symbols.thrown_first(scope, values), face)
    each, held = Variable("it", item_type_of(scope, values), span), Variable("x", wanted.type, span)
    alike = comparison(scope, span, local(each, span), "==", local(held, wanted.span))
    items = Variable("items", values.type, span)
    found = checked.Each(span, values.type, each, local(items, span), alike, local(each, span))

    def counted(values: Expression) -> Expression:
        return checked.Bind(span, INT, (items, held), (values, wanted), call.gives(INT, found))

    return tallied(scope, values, counted, "sum", wanted)


@builtin("sum", "list")
def _sum(call: BuiltinCall) -> Expression:
    values, item = listed(call.scope, call.arguments[0])
    if item is DICE:
        return operation(call.span, DICE, "sum_dice", values)
    values, item = _numbers(call.scope, values, item)
    return tallied(call.scope, values, partial(call.gives, item), "sum")


@builtin("any every", "list of bool")
def _quantifier(call: BuiltinCall) -> Expression:
    values, item = listed(call.scope, call.arguments[0])
    if call.name == "any" and item not in (BOOL, NEVER):
        size = operation(call.span, INT, "count", values)
        return operation(call.span, BOOL, ">", size, literal(call.span, 0, INT))
    return call.gives(BOOL, convert(call.scope, values, ListOf(BOOL)))


@builtin("first last reversed unique", "list")
def _of_list(call: BuiltinCall) -> Expression:
    gives_one = call.name in ("first", "last")
    values, item = listed(call.scope, call.arguments[0], call.expected if gives_one else None)
    return call.gives(item if gives_one else values.type, values)


def _sorted(call: BuiltinCall, values: Expression, item: Type, *, descending: bool) -> Expression:
    each = Variable("it", item, values.span)
    return stable_sort(call.scope, call.span, values, each, local(each, values.span), descending)


@builtin("sorted", "list")
def _in_order(call: BuiltinCall) -> Expression:
    return _sorted(call, *listed(call.scope, call.arguments[0]), descending=False)


@builtin("highest lowest take", "list, how_many")
def _some(call: BuiltinCall) -> Expression:
    values, item = listed(call.scope, call.arguments[0])
    if call.name != "take":
        values, _ = _numbers(call.scope, values, item)
    return call.gives(values.type, values, typed(call.scope, call.arguments[1], INT))


@builtin("sets", "list")
def _sets(call: BuiltinCall) -> Expression:
    values, item = listed(call.scope, call.arguments[0])
    item = INT if item is DICE and call.scope.rolling else as_totals(item)
    return call.gives(ListOf(INT), convert(call.scope, values, ListOf(item)))


@builtin("position", "list, item")
def _position(call: BuiltinCall) -> Expression:
    values, item = listed(call.scope, call.arguments[0])
    values = convert(call.scope, values, ListOf(as_totals(item)))
    return call.gives(maybe(INT), values, typed(call.scope, call.arguments[1], as_totals(item)))


@builtin("pick shuffled", "list")
def _at_random(call: BuiltinCall) -> Expression:
    call.scope.allow("roll", call.span, "leave anything to chance")
    values, item = listed(call.scope.inner(rolling_lists=False), call.arguments[0])
    every = call.name == "shuffled"
    return checked.Pick(call.span, values.type if every else item, values, every)


@builtin("max_roll min_roll dice_only", "dice")
def _about_dice(call: BuiltinCall) -> Expression:
    dice = typed(call.scope, call.arguments[0], DICE)
    return call.gives(DICE if call.name == "dice_only" else INT, dice)


@builtin("initial minimum maximum unmodified", "entity.field")
def _about_field(call: BuiltinCall) -> Expression:
    place = place_of(call.scope, call.arguments[0])
    for field in place.fields:
        if call.name == "initial" and field.form == "derived":
            message, hint = f"`{field}` is derived, so it has no starting value", "Name a stat."
            raise Problem("type-mismatch", call.span, message, hint)
        # Its range may not have been checked yet, so the syntax is asked.
        assert isinstance(field.node, nodes.Field)
        bounded = field.form == "ladder" or field.node.bounds
        if call.name in ("minimum", "maximum") and not bounded:
            hint = f"Give it one, as in `stat {field}: 0..5`. For the larger of two, use `max`."
            raise Problem("type-mismatch", call.span, f"`{field}` has no range", hint)
        if call.name == "maximum" and isinstance(bounded, nodes.Pattern):
            hint = f"Give it one, as in `{field.word} {field}: 0..5`."
            raise Problem("type-mismatch", call.span, f"`{field}` has no maximum", hint)
    return checked.Read(call.span, place.type, place, cast(checked.Aspect, call.name))


@builtin("stacks uses_left grants", "entity, ability")
def _about_ability(call: BuiltinCall) -> Expression:
    owner, kind = entity(call.scope, call.arguments[0])
    name = call.arguments[1]
    if not isinstance(name, nodes.Name):
        hint = f"Write `{call.name}(hero, ward)`."
        raise Problem("wrong-arguments", name.span, "an ability's name is needed here", hint)
    ability = held_by(call.scope.checker, name, kind)
    assert isinstance(ability.node, nodes.Ability)
    clauses = ability.node.clauses
    if call.name == "uses_left" and not any(isinstance(c, nodes.Uses) for c in clauses):
        hint = "Give it a line such as `uses 1 per scene`."
        raise Problem("type-mismatch", name.span, f"`{ability}` has no limit on its uses", hint)
    if call.name == "grants":
        return checked.Holding(call.span, ListOf(ability.record), owner, ability, "grants")
    aspect = cast(Literal["stacks", "uses_left"], call.name)
    return checked.Holding(call.span, INT, owner, ability, aspect)


@builtin("abilities", "entity")
def _abilities(call: BuiltinCall) -> Expression:
    """Spelt out as `has` for each ability, so that later passes know what it reads."""
    owner, kind = entity(call.scope, call.arguments[0])
    span, held, names = call.span, Variable("holder", kind, call.span), ListOf(TEXT)
    lists = []
    for ability in call.scope.program.all(Ability):
        of = call.scope.checker.resolve(ability).owner if ability.word == "ability" else None
        if of and (of.accepts(kind) or kind.accepts(of)):
            has = checked.Holding(span, BOOL, local(held, span), ability, "has")
            named, nothing = literal(span, (ability.name,), names), literal(span, (), names)
            lists.append(checked.Conditional(span, names, has, named, nothing))
    every = operation(span, names, "flattened", operation(span, ListOf(names), "list", *lists))
    return checked.Bind(span, names, (held,), (owner,), every)


@builtin("absorb", "entity.boxes, amount")
def _absorb(call: BuiltinCall) -> Expression:
    tracks, amount = call.arguments
    named = tracks.items if isinstance(tracks, nodes.ListOf) and tracks.items else (tracks,)
    places = tuple(stored_place(call.scope, node, "boxes") for node in named)
    return checked.Absorb(call.span, BOOL, places, typed(call.scope, amount, INT))


@builtin("advice", "entity")
def _advice(call: BuiltinCall) -> Expression:
    call.scope.allow("roll", call.span, "ask for advice")
    return checked.Advice(call.span, ListOf(TEXT), entity(call.scope, call.arguments[0])[0])


@builtin("chance mean", "what")
def _measure(call: BuiltinCall) -> Expression:
    if call.scope.cast is None:
        message = f"`{call.name}` works only in tests and queries"
        raise Problem("not-allowed-here", call.span, message, "Move this into a `test`.")
    inner = call.scope.inner(rolling=True, rolling_lists=True)
    asked, of = call.arguments[0], BOOL if call.name == "chance" else NUMBER
    value = (
        measured(inner, asked, of) if isinstance(asked, nodes.Given) else typed(inner, asked, of)
    )
    return checked.Measure(call.span, NUMBER, cast(Literal["chance", "mean"], call.name), value)
