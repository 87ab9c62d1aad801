"""Operations on entities and their rows."""

from typing import NoReturn

from rulewright.checker.program import Field, Kind
from rulewright.checker.types import BOOL, INT, NEVER, NOTHING, NUMBER, TEXT, Type
from rulewright.errors import LimitError, Refused
from rulewright.ir.host import Host
from rulewright.ir.operations.values import Number, fail
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, DYNAMIC, ENTITIES, ENTITY, PAIRS, N, T, TupleOf
from rulewright.languages import Message
from rulewright.values.display import called, owned
from rulewright.values.entities import ON_NAMES, as_entity_name
from rulewright.values.state import KIND, MADE, PRESENT, UNCHECKED, State, Value, store
from rulewright.values.text import brief


@operation([DATA, TEXT, PAIRS, TEXT], ENTITY, host=True, writes=Part.CAST)
def enter(
    state: State, host: Host, kind: Kind, preset: str | None, starts: Value, name: str | None
) -> int:
    """Adds a blank row. Entities made under one name are `Thug`, `Thug 2` and so on."""
    if len(state) > host.limits.entities:
        message = f"a game holds at most {host.limits.entities:,} entities"
        raise LimitError("entities", message, "Make fewer of them.")
    base = name or preset or kind.name
    made = dict(state[0][MADE])
    made[base] = made.get(base, 0) + 1
    while made[base] > 1 and f"{base} {made[base]}" in made:
        made[base] += 1
    store(state, 0, MADE, tuple(sorted(made.items())))
    name = base if made[base] == 1 else f"{base} {made[base]}"
    blank = host.layout.blank_rows[kind]
    host.charge(len(blank) + len(made) // 8)
    state.append((kind.name, name, preset, starts, *blank[PRESENT:]))
    return len(state) - 1


@operation([TEXT], TEXT, reads=Part.CAST, fails=True)
def entity_name(state: State, text: str) -> str:
    name = as_entity_name(text) or fail(f"{brief(text)} cannot be a name", ON_NAMES)
    made, (stem, _, number) = dict(state[0][MADE]), name.rpartition(" ")
    # `enter` numbers a name that it has been given before, but not one that it has made up.
    is_taken = name not in made and number in map(str, range(2, made.get(stem, 0) + 1))
    return f"{name} 2" if is_taken else name


@operation([DATA], ENTITIES, host=True, reads=Part.CAST)
def members(state: State, host: Host, kinds: frozenset[str]) -> tuple[int, ...]:
    host.charge(len(state))
    return tuple([place for place, row in enumerate(state) if row[KIND] in kinds and row[PRESENT]])


@operation([ENTITY, DATA], BOOL, reads=Part.CAST)
def is_kind(state: State, entity: int | None, kinds: frozenset[str]) -> bool:
    return entity is not None and state[entity][KIND] in kinds


@operation([T], T, fails=True)
def still_present(value: Value) -> Value:
    if value is None:
        fail("this has become `none` since it was tested", "Keep it in a `let`, and test that.")
    return value


@operation([ENTITY, DATA, DATA], ENTITY, reads=Part.CAST, fails=True)
def still_kind(state: State, entity: int | None, kinds: frozenset[str], kind: Type) -> int | None:
    if not is_kind(state, entity, kinds):
        fail(f"this is no longer a `{kind}`", "Keep it in a `let`, and test that.")
    return entity


@operation([PAIRS, TEXT], BOOL)
def has_entry(pairs: tuple[tuple[str, Value], ...], name: str) -> bool:
    return any(key == name for key, _ in pairs)


@operation([PAIRS, TEXT], DYNAMIC)
def entry(pairs: tuple[tuple[str, Value], ...], name: str) -> Value:
    return dict(pairs)[name]


@operation([DATA, ENTITY, INT, INT, INT], NEVER, reads=Part.CAST, refuses=True)
def out_of_range(
    state: State, field: Field, entity: int, value: int, low: int, high: int | None
) -> NoReturn:
    holes = {"field": owned(state, field, entity), "low": low, "high": high, "value": value}
    if high is None:
        raise Refused(Message("{field} must be {low} or more, not {value}", **holes))
    raise Refused(Message("{field} must be from {low} to {high}, not {value}", **holes))


@operation([DATA, ENTITY, NUMBER, NUMBER], NEVER, reads=Part.CAST, refuses=True)
def unaffordable(state: State, field: Field, entity: int, amount: Number, held: Number) -> NoReturn:
    holes = {"amount": amount, "field": owned(state, field, entity), "held": held}
    raise Refused(Message("it costs {amount}, and {field} is {held}", **holes))


@operation([TupleOf((ENTITY, DATA, NUMBER, NUMBER))], BOOL, repeats=True)
def payable(*costs: tuple[int, Field, Number, Number]) -> bool:
    """Whether all can be paid. Each is (entity, field, amount, what the field can spare)."""
    left: dict[tuple[int, Field], Number] = {}
    for entity, field, amount, spare in costs:
        left[entity, field] = left.get((entity, field), spare) - amount
    return min(left.values()) >= 0


@operation([N], N, fails=True, folds=True)
def price(amount: Number) -> Number:
    if amount < 0:
        fail(f"a cost cannot be {amount}", "Write `max(0, ...)` around it, or use `+=` for a gain.")
    return amount


@operation([ENTITY, DATA], NEVER, reads=Part.CAST, refuses=True)
def refuse_for(state: State, entity: int, reason: Message) -> NoReturn:
    raise Refused(reason.with_holes(who=called(state[entity])))


@operation([ENTITY], NOTHING, writes=Part.AGENDA)
def mark_unchecked(state: State, entity: int) -> None:
    if entity not in state[0][UNCHECKED]:
        store(state, 0, UNCHECKED, tuple(sorted((*state[0][UNCHECKED], entity))))
