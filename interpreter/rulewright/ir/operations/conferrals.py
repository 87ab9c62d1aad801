"""The grants that `gets` and `brings` lines confer. They stand after the holder's own."""

from collections import Counter
from collections.abc import Sequence

from rulewright.checker.types import BOOL, NOTHING, TEXT, ListOf
from rulewright.ir.host import Host
from rulewright.ir.operations.grants import set_grants
from rulewright.ir.operations.values import fail
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DYNAMIC, ENTITIES, ENTITY, TupleOf
from rulewright.values.equality import same
from rulewright.values.state import CONFERRED, KIND, TIMED, Grant, State, Value

#: A holder, the name of an ability or none, and its arguments.
Conferred = tuple[int, str, tuple[Value, ...]]
CONFERRAL = TupleOf((ENTITY, TEXT, DYNAMIC))
_ALL = ListOf(CONFERRAL)


@operation([ENTITY, DYNAMIC, DYNAMIC], CONFERRAL)
def conferral(entity: int, name: str, arguments: tuple[Value, ...]) -> Conferred:
    return entity, name, arguments


@operation([ENTITIES], _ALL, host=True, reads=Part.GRANTS)
def conferred(state: State, host: Host, entities: Sequence[int]) -> tuple[Conferred, ...]:
    host.charge(len(state[0][TIMED]) + len(entities))
    asked = set(entities)
    return tuple(
        (entity, name, held.arguments)
        for entity, name in state[0][TIMED]
        if entity in asked
        for held in state[entity][host.layout.abilities[name].grants]
        if held.is_conferred
    )


@operation([ENTITIES, _ALL], BOOL, host=True, reads=Part.CAST, writes=Part.GRANTS)
def confer(state: State, host: Host, entities: Sequence[int], wanted: Sequence[Conferred]) -> bool:
    """Makes these the only conferred grants of the entities. False if they already were."""
    host.room_for(len(wanted))
    given: dict[tuple[int, str], list[tuple[Value, ...]]] = {
        (entity, name): [] for entity, name, _ in conferred(state, host, entities)
    }
    for entity, name, arguments in wanted:
        owner = name and host.layout.abilities[name].ability.owner
        if owner and state[entity][KIND] in host.layout.families[owner]:
            given.setdefault((entity, name), []).append(arguments)
    is_changed = False
    for (entity, name), all_arguments in given.items():
        slots = host.layout.abilities[name]
        before = state[entity][slots.grants]
        grants = [held for held in before if not held.is_conferred]
        for arguments in all_arguments:
            host.charge(1 if slots.ability.stacks else len(grants))
            if slots.ability.stacks or not any(same(g.arguments, arguments) for g in grants):
                grants.append(Grant(arguments, CONFERRED))
        if tuple(grants) != before:
            set_grants(state, entity, slots, tuple(grants))
            is_changed = True
    return is_changed


@operation([_ALL, _ALL], _ALL)
def missing(these: Sequence[Conferred], those: Sequence[Conferred]) -> tuple[Conferred, ...]:
    return tuple((Counter(these) - Counter(those)).elements())


@operation([], NOTHING, fails=True)
def unsettled() -> None:
    hint = "What a line gives must not undo its own `when`: test `unmodified(...)` there."
    fail("the `gets` and `brings` lines keep giving something and taking it away again", hint)
