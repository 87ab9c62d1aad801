"""Checks calls of the built-in functions. A ruleset's own declaration of a name comes first."""

from collections.abc import Callable
from typing import Literal, NamedTuple, cast

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable
from rulewright.checker.conversion import (
    as_totals,
    convert,
    entity,
    listed,
    numeric,
    settled,
    typed,
    unified,
)
from rulewright.checker.expressions import ordered
from rulewright.checker.names import place_of, stored_place
from rulewright.checker.operators import held_by, ranked
from rulewright.checker.program import Ability, Enum
from rulewright.checker.scope import Problem, Scope, literal, local, operation
from rulewright.checker.types import (
    BOOL,
    DICE,
    INT,
    NEVER,
    NUMBER,
    TEXT,
    ListOf,
    Type,
    maybe,
)
from rulewright.diagnostics import Span
from rulewright.syntax import nodes


class Use(NamedTuple):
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
    check: Callable[[Use], Expression]


BUILTINS: dict[str, Builtin] = {}


def builtin(names: str, parameters: str) -> Callable[[Callable[[Use], Expression]], None]:
    def register(check: Callable[[Use], Expression]) -> None:
        BUILTINS.update(dict.fromkeys(names.split(), Builtin(parameters, check)))

    return register


def call_builtin(scope: Scope, node: nodes.Call, name: str, expected: Type | None) -> Expression:
    parameters, check = BUILTINS[name]
    count = len(node.arguments)
    fits = count > 0 if parameters.endswith("...") else count == len(parameters.split(","))
    if not fits or any(argument.name for argument in node.arguments):
        message = f"`{name}` is not given the values that it takes"
        hint = f"Write `{name}({parameters})`."
        if name in ("highest", "lowest"):
            hint += f" For one item, write `{'max' if name == 'highest' else 'min'}(list)`."
        raise Problem("wrong-arguments", node.span, message, hint)
    return check(Use(scope, node.span, name, [a.value for a in node.arguments], expected))


def _numbers(scope: Scope, values: Expression, item: Type) -> tuple[Expression, Type]:
    """A list as one of numbers, and the type of one."""
    item = NUMBER if item is NUMBER else INT
    return convert(scope, values, ListOf(item)), item


@builtin("min max", "a, b, ...")
def _extreme(use: Use) -> Expression:
    scope = use.scope
    values = [settled(scope, scope.value(use.arguments[0], use.expected))]
    values += [settled(scope, scope.value(node, values[0].type)) for node in use.arguments[1:]]
    item = values[0].type
    if len(values) == 1 and isinstance(item, ListOf):
        items, item = values[0], item.item
    elif isinstance(item, Enum):
        ranks = [ranked(convert(scope, value, item)) for value in values]
        rank = use.gives(INT, *ranks) if len(ranks) > 1 else ranks[0]
        return operation(use.span, item, "part", literal(use.span, tuple(item.labels)), rank)
    else:
        numbers, shared = unified(scope, [numeric(scope, value) for value in values])
        return use.gives(shared, *numbers) if len(numbers) > 1 else numbers[0]
    if isinstance(item, Enum):
        in_order = _sorted(use, items, item, descending=use.name == "max")
        return operation(use.span, item, "first", in_order)
    items, item = _numbers(scope, items, item)
    return operation(use.span, item, f"{use.name}_of", items)


@builtin("clamp", "value, low, high")
def _clamp(use: Use) -> Expression:
    values, shared = unified(use.scope, [typed(use.scope, a, NUMBER) for a in use.arguments])
    return use.gives(shared, *values)


@builtin("abs floor ceil round", "number")
def _one_number(use: Use) -> Expression:
    value = typed(use.scope, use.arguments[0], NUMBER)
    return use.gives(value.type if use.name == "abs" else INT, value)


@builtin("count", "list")
def _count(use: Use) -> Expression:
    return use.gives(INT, listed(use.scope, use.arguments[0])[0])


@builtin("sum", "list")
def _sum(use: Use) -> Expression:
    values, item = listed(use.scope, use.arguments[0])
    if item is DICE:
        return operation(use.span, DICE, "sum_dice", values)
    values, item = _numbers(use.scope, values, item)
    return use.gives(item, values)


@builtin("any every", "list of bool")
def _quantifier(use: Use) -> Expression:
    values, item = listed(use.scope, use.arguments[0])
    if use.name == "any" and item not in (BOOL, NEVER):
        size = operation(use.span, INT, "count", values)
        return operation(use.span, BOOL, ">", size, literal(use.span, 0, INT))
    return use.gives(BOOL, convert(use.scope, values, ListOf(BOOL)))


@builtin("first last", "list")
def _end(use: Use) -> Expression:
    values, item = listed(use.scope, use.arguments[0], use.expected)
    return use.gives(item, values)


@builtin("reversed unique", "list")
def _rearranged(use: Use) -> Expression:
    values, _ = listed(use.scope, use.arguments[0])
    return use.gives(values.type, values)


def _sorted(use: Use, values: Expression, item: Type, *, descending: bool) -> Expression:
    each = Variable("it", item, values.span)
    key = local(each, values.span)
    return ordered(use.scope, use.span, values, each, key, descending=descending)


@builtin("sorted", "list")
def _in_order(use: Use) -> Expression:
    return _sorted(use, *listed(use.scope, use.arguments[0]), descending=False)


@builtin("highest lowest take", "list, how_many")
def _some(use: Use) -> Expression:
    values, item = listed(use.scope, use.arguments[0])
    if use.name != "take":
        values, _ = _numbers(use.scope, values, item)
    return use.gives(values.type, values, typed(use.scope, use.arguments[1], INT))


@builtin("sets", "list")
def _sets(use: Use) -> Expression:
    values, item = listed(use.scope, use.arguments[0])
    item = INT if item is DICE and use.scope.rolling else as_totals(item)
    return use.gives(ListOf(INT), convert(use.scope, values, ListOf(item)))


@builtin("position", "list, item")
def _position(use: Use) -> Expression:
    values, item = listed(use.scope, use.arguments[0])
    values = convert(use.scope, values, ListOf(as_totals(item)))
    return use.gives(maybe(INT), values, typed(use.scope, use.arguments[1], as_totals(item)))


@builtin("pick shuffled", "list")
def _at_random(use: Use) -> Expression:
    use.scope.allow("roll", use.span, "leave anything to chance")
    values, item = listed(use.scope.inner(rolling_lists=False), use.arguments[0])
    every = use.name == "shuffled"
    return checked.Pick(use.span, values.type if every else item, values, every)


@builtin("max_roll min_roll dice_only", "dice")
def _about_dice(use: Use) -> Expression:
    dice = typed(use.scope, use.arguments[0], DICE)
    return use.gives(DICE if use.name == "dice_only" else INT, dice)


@builtin("initial minimum maximum unmodified", "entity.field")
def _about_field(use: Use) -> Expression:
    place = place_of(use.scope, use.arguments[0])
    for field in place.fields:
        if use.name == "initial" and field.form == "derived":
            message, hint = f"`{field}` is derived, so it has no starting value", "Name a stat."
            raise Problem("type-mismatch", use.span, message, hint)
        # Its range may not have been checked yet, so the syntax is asked.
        assert isinstance(field.node, nodes.Field)
        bounded = field.form == "ladder" or field.node.bounds
        if use.name in ("minimum", "maximum") and not bounded:
            hint = f"Give it one, as in `stat {field}: 0..5`. For the larger of two, use `max`."
            raise Problem("type-mismatch", use.span, f"`{field}` has no range", hint)
    return checked.Read(use.span, place.type, place, cast(checked.Aspect, use.name))


@builtin("stacks uses_left", "entity, ability")
def _about_ability(use: Use) -> Expression:
    owner, kind = entity(use.scope, use.arguments[0])
    name = use.arguments[1]
    if not isinstance(name, nodes.Name):
        hint = f"Write `{use.name}(hero, ward)`."
        raise Problem("wrong-arguments", name.span, "an ability's name is needed here", hint)
    ability = held_by(use.scope, name, kind)
    assert isinstance(ability.node, nodes.Ability)
    clauses = ability.node.clauses
    if use.name == "uses_left" and not any(isinstance(c, nodes.Uses) for c in clauses):
        hint = "Give it a line such as `uses 1 per scene`."
        raise Problem("type-mismatch", name.span, f"`{ability}` has no limit on its uses", hint)
    aspect = cast(Literal["stacks", "uses_left"], use.name)
    return checked.Holding(use.span, INT, owner, ability, aspect)


@builtin("abilities", "entity")
def _abilities(use: Use) -> Expression:
    """Spelt out as `has` for each ability, so that later passes know what it reads."""
    owner, kind = entity(use.scope, use.arguments[0])
    span, held, names = use.span, Variable("holder", kind, use.span), ListOf(TEXT)
    lists = []
    for ability in use.scope.program.all(Ability):
        of = use.scope.checker.resolve(ability).owner if ability.word == "ability" else None
        if of and (of.accepts(kind) or kind.accepts(of)):
            has = checked.Holding(span, BOOL, local(held, span), ability, "has")
            named, nothing = literal(span, (ability.name,), names), literal(span, (), names)
            lists.append(checked.Conditional(span, names, has, named, nothing))
    every = operation(span, names, "flattened", operation(span, ListOf(names), "list", *lists))
    return checked.Bind(span, names, (held,), (owner,), every)


@builtin("absorb", "entity.boxes, amount")
def _absorb(use: Use) -> Expression:
    tracks, amount = use.arguments
    named = tracks.items if isinstance(tracks, nodes.ListOf) and tracks.items else (tracks,)
    places = tuple(stored_place(use.scope, node, "boxes") for node in named)
    return checked.Absorb(use.span, BOOL, places, typed(use.scope, amount, INT))


@builtin("advice", "entity")
def _advice(use: Use) -> Expression:
    use.scope.allow("roll", use.span, "ask for advice")
    return checked.Advice(use.span, ListOf(TEXT), entity(use.scope, use.arguments[0])[0])


@builtin("chance mean", "what")
def _measure(use: Use) -> Expression:
    if use.scope.cast is None:
        message = f"`{use.name}` works only in tests and queries"
        raise Problem("not-allowed-here", use.span, message, "Move this into a `test`.")
    inner = use.scope.inner(rolling=True, rolling_lists=True)
    value = typed(inner, use.arguments[0], BOOL if use.name == "chance" else NUMBER)
    return checked.Measure(use.span, NUMBER, cast(Literal["chance", "mean"], use.name), value)
