"""Who holds which abilities, and until when. `set_grants` keeps the table's indexes in step."""

from bisect import bisect_left
from collections.abc import Callable, Container
from operator import attrgetter

from rulewright.checker.types import BOOL, INT, NOTHING, TEXT, ListOf
from rulewright.ir.host import Host
from rulewright.ir.layout import AbilitySlots
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, DYNAMIC, ENDING, ENTITIES, ENTITY, GRANT, HOLDINGS, TupleOf
from rulewright.values.equality import same
from rulewright.values.state import (
    FOR_GOOD,
    KIND,
    PRESENT,
    TIMED,
    Ending,
    Grant,
    State,
    Value,
    store,
)

#: An entity and the name of an ability that it has lost a grant of.
Lost = tuple[tuple[int, str], ...]

#: A grant that may end: its holder, its ability's name, itself and the values that it captured.
_DUE = TupleOf((ENTITY, TEXT, GRANT, DYNAMIC))

_ENDINGS = attrgetter("endings")

operation([TEXT, TEXT, DYNAMIC, INT], ENDING, "ending")(Ending)


def _index(state: State, slot: int, entry: int | tuple[int, str], *, listed: bool) -> None:
    entries = state[0][slot]
    place = bisect_left(entries, entry)
    found = entries[place : place + 1] == (entry,)
    if found != listed:
        store(state, 0, slot, entries[:place] + (entry,) * listed + entries[place + found :])


def _others(held: tuple[Grant, ...], arguments: tuple[Value, ...]) -> tuple[Grant, ...]:
    return tuple(grant for grant in held if not same(grant.arguments, arguments))


def set_grants(state: State, entity: int, slots: AbilitySlots, grants: tuple[Grant, ...]) -> None:
    store(state, entity, slots.grants, grants)
    _index(state, slots.holders, entity, listed=bool(grants))
    _index(state, TIMED, (entity, slots.ability.name), listed=any(map(_ENDINGS, grants)))


@operation([ENTITY, ListOf(TEXT)], NOTHING, host=True, writes=Part.GRANTS)
def hold(state: State, host: Host, entity: int, abilities: tuple[str, ...]) -> None:
    for name in abilities:
        set_grants(state, entity, host.layout.abilities[name], FOR_GOOD)


@operation(
    [ENTITY, DATA, DYNAMIC, ListOf(ENDING)],
    BOOL,
    host=True,
    reads=Part.CAST,
    writes=Part.GRANTS | Part.USES,
)
def grant(
    state: State,
    host: Host,
    entity: int,
    slots: AbilitySlots,
    arguments: tuple[Value, ...],
    endings: tuple[Ending, ...],
) -> bool:
    """Adds a grant, or refreshes the one with the same arguments. False if nothing is given."""
    ability, held = slots.ability, state[entity][slots.grants]
    host.room_for(len(held) + 1)
    # An ability held for good is not cut short by a loan of it.
    is_loan = ability.word == "ability" and not ability.stacks
    kept = is_loan and any(not g.endings and same(g.arguments, arguments) for g in held)
    if kept or not state[entity][PRESENT]:
        return False
    others = held if ability.stacks else _others(held, arguments)
    set_grants(state, entity, slots, (*others, Grant(arguments, endings)))
    if ability.word == "condition" and ability.uses:
        store(state, entity, slots.spent, 0)
    return True


@operation([ENTITY, DATA, DYNAMIC, INT], HOLDINGS, writes=Part.GRANTS)
def revoke(
    state: State, entity: int, slots: AbilitySlots, arguments: Value, count: int | None
) -> Lost:
    """Takes the oldest grants with these arguments. None stands for any, and for all."""
    held = state[entity][slots.grants]
    places = [
        place
        for place, each in enumerate(held)
        if not each.is_conferred and (arguments is None or same(each.arguments, arguments))
    ]
    taken = set(places if count is None else places[: max(0, count)])
    if not taken:
        return ()
    set_grants(state, entity, slots, tuple(g for n, g in enumerate(held) if n not in taken))
    return ((entity, slots.ability.name),)


@operation([ENTITY, DATA, DYNAMIC, DYNAMIC, INT], BOOL, host=True, writes=Part.GRANTS)
def amend(
    state: State,
    host: Host,
    entity: int,
    slots: AbilitySlots,
    new: tuple[Value, ...],
    old: tuple[Value, ...],
    place: int,
) -> bool:
    """Changes the grant with the old arguments that is nearest the place, which counts from 1."""
    held = list(state[entity][slots.grants])
    host.charge(len(held))
    near = place - 1 if place > 0 else len(held) + place
    places = [n for n, each in enumerate(held) if each.arguments == old]
    found = min(places, key=lambda n: abs(n - near), default=None)
    if found is None or new == old or held[found].is_conferred:
        return False
    held[found] = Grant(new, held[found].endings)
    set_grants(state, entity, slots, tuple(held))
    return True


@operation([ENTITY], NOTHING, host=True, writes=Part.CAST | Part.GRANTS)
def leave(state: State, host: Host, entity: int) -> None:
    store(state, entity, PRESENT, False)
    for slots in host.layout.abilities.values():
        owner = slots.ability.owner
        if owner and state[entity][KIND] in host.layout.families[owner]:
            set_grants(state, entity, slots, ())


@operation([ListOf(GRANT), GRANT], BOOL)
def still_held(grants: tuple[Grant, ...], held: Grant) -> bool:
    return any(same(other.arguments, held.arguments) for other in grants)


@operation([ListOf(GRANT), ListOf(GRANT), INT], BOOL, host=True)
def still_waiting(
    host: Host, grants: tuple[Grant, ...], before: tuple[Grant, ...], place: int
) -> bool:
    """Whether the grant at this place from the end is left, given that the oldest go first."""
    host.charge(len(before) // 8)
    arguments = before[place].arguments
    left, later = (sum(g.arguments == arguments for g in some) for some in (grants, before[place:]))
    return left >= later


@operation([ENTITIES], ENTITIES, repeats=True)
def listeners(*holders: tuple[int, ...]) -> tuple[int, ...]:
    """The holders of any of several abilities, in the order they joined."""
    found: tuple[int, ...] = ()
    for some in holders:
        if some and some != found:
            found = tuple(sorted({*found, *some})) if found else some
    return found


def _timed(
    state: State, host: Host, subjects: Container[str]
) -> list[tuple[int, AbilitySlots, tuple[Grant, ...]]]:
    """The grants of each ability of each entity, if one of them waits for such a period or call."""
    found = []
    for entity, name in state[0][TIMED]:
        slots = host.layout.abilities[name]
        grants = state[entity][slots.grants]
        host.steps -= len(grants)
        if _waits_for(grants, subjects):
            found.append((entity, slots, grants))
    host.charge(0)
    return found


def _waits_for(grants: tuple[Grant, ...], subjects: Container[str]) -> bool:
    for held in grants:
        for ending in held.endings:
            if ending.subject in subjects:
                return True
    return False


def _revise(
    state: State,
    host: Host,
    subjects: Container[str],
    revised: Callable[[int, Ending], Ending | None],
) -> Lost:
    """Replaces each ending; a grant with one that becomes None is over."""
    lost = []
    for entity, slots, grants in _timed(state, host, subjects):
        kept = []
        for held in grants:
            endings = tuple([left for old in held.endings if (left := revised(entity, old))])
            if len(endings) == len(held.endings):
                kept.append(held if endings == held.endings else Grant(held.arguments, endings))
        if tuple(kept) != grants:
            set_grants(state, entity, slots, tuple(kept))
        if len(kept) < len(grants):
            lost.append((entity, slots.ability.name))
    return tuple(lost)


def _concerns(ending: Ending, holder: int, who: int | None) -> bool:
    return who is None or who == (holder if ending.data is None else ending.data)


@operation([TEXT, ENTITY], HOLDINGS, host=True, writes=Part.GRANTS)
def period_starts(state: State, host: Host, period: str, who: int | None) -> Lost:
    def revised(holder: int, ending: Ending) -> Ending | None:
        if ending.timing == "for" or ending.subject != period or not _concerns(ending, holder, who):
            return ending
        return None if ending.timing == "start" else ending.at(0)

    return _revise(state, host, (period,), revised)


@operation([TEXT, DATA, DATA, ENTITY], HOLDINGS, host=True, writes=Part.GRANTS)
def period_ends(
    state: State,
    host: Host,
    period: str,
    covered: frozenset[str],
    spared: frozenset[str],
    who: int | None,
) -> Lost:
    """Durations in the shorter periods that it covers are over, unless those are `spared`."""

    def revised(holder: int, ending: Ending) -> Ending | None:
        if ending.timing == "for" and ending.subject in covered and _concerns(ending, holder, who):
            if ending.subject == period and ending.stage > 1:
                return ending.at(ending.stage - 1)
            return ending if ending.subject in spared else None
        due = ending.timing == "end" and ending.subject in covered and not ending.stage
        return None if due and _concerns(ending, holder, who) else ending

    return _revise(state, host, covered, revised)


@operation([TEXT], NOTHING, host=True, writes=Part.GRANTS)
def call_begins(state: State, host: Host, clause: str) -> None:
    """Marks the grants that wait for this call, so that one made during it outlasts it."""
    _revise(
        state,
        host,
        (clause,),
        lambda _, e: e.at(e.stage + 1) if e.subject == clause else e,
    )


@operation([TEXT, BOOL], ListOf(_DUE), host=True, writes=Part.GRANTS)
def call_ends(state: State, host: Host, clause: str, marked_only: bool) -> tuple[Value, ...]:
    """The grants that may end now, each as (entity, ability name, grant, captured values)."""
    due = []
    for entity, slots, grants in _timed(state, host, (clause,)):
        revised = list(grants)
        for place, held in enumerate(grants):
            for ending in held.endings:
                if ending.subject == clause and (ending.stage or not marked_only):
                    unmarked = ending.at(max(0, ending.stage - 1))
                    endings = tuple(unmarked if e is ending else e for e in held.endings)
                    revised[place] = Grant(held.arguments, endings)
                    due.append((entity, slots.ability.name, revised[place], ending.data))
        if tuple(revised) != grants:
            set_grants(state, entity, slots, tuple(revised))
    return tuple(due)


@operation([_DUE], HOLDINGS, host=True, writes=Part.GRANTS)
def end_grant(state: State, host: Host, due: tuple[int, str, Grant, Value]) -> Lost:
    entity, name, ended, _ = due
    slots = host.layout.abilities[name]
    grants = list(state[entity][slots.grants])
    if ended not in grants:
        return ()  # The end of an earlier one has set off a rule that revoked it.
    grants.remove(ended)
    set_grants(state, entity, slots, tuple(grants))
    return ((entity, name),)
