"""Lowers who hears a moment, and in what order.

The order of triggers is known when compiling, apart from their owners, who come from the table's
index of holders. So a moment costs nothing for entities and abilities that do not listen.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import groupby

from rulewright.checker.program import Ability, Kind, Trigger
from rulewright.ir import nodes as ir
from rulewright.ir.lower import abilities
from rulewright.ir.lower.code import Code, all_of
from rulewright.ir.nodes import TABLE, Const, Expr, Load, Var, op, part

#: Called where an effect has ended with `cancel` (and its value) or with `redo`.
OnExit = Callable[[Expr], None]


@contextmanager
def over(code: Code, entities: Expr) -> Iterator[Expr]:
    """A loop over entities, or no loop where there is plainly one."""
    if isinstance(entities, ir.Op) and entities.name == "list" and len(entities.arguments) == 1:
        yield entities.arguments[0]
    else:
        with code.each(entities) as entity:
            yield entity


@contextmanager
def each_grant(
    code: Code, ability: Ability, owner: Expr, known: Kind | None, *, revocable: bool = False
) -> Iterator[None]:
    """Runs the block for each grant that the owner holds, with `self` and its arguments named.

    With `revocable`, the block may revoke grants that have not yet had their turn.
    """
    if ability.owner is None or ability.self_variable is None:
        yield
        return
    code.names[ability.self_variable] = owner
    grants = Load(owner, code.layout.grants(ability))
    with code.when(all_of(code.of_kind(owner, ability.owner, known), grants)):
        if not ability.parameters and not ability.stacks:
            yield
            return
        # The grants that are still to come keep their distance from the end of the list.
        is_placed = revocable and (ability.is_amended or ability.is_thinned)
        before = code.held(grants) if is_placed else grants
        place = code.variable(op("-", Const(-1), op("count", before))) if is_placed else None
        with code.each(before) as grant, ExitStack() as holding:
            if place:
                code.names[ability.position] = code.assign(place, op("+", place, Const(1)))
                holding.enter_context(code.when(op("still_waiting", grants, before, place)))
            elif revocable:
                holding.enter_context(code.when(op("still_held", grants, grant)))
            for position, parameter in enumerate(ability.parameters):
                argument = part(part(grant, 0), position, parameter.type)
                code.assign(code.local(parameter.variable), argument)
            yield


def fire(
    code: Code,
    triggers: Sequence[Trigger],
    heard: Sequence[Expr],
    who: Expr | None = None,
    known: Kind | None = None,
    on_exit: OnExit | None = None,
) -> None:
    """Runs the triggers of everyone, or of `who` alone, who is known to be of the given kind."""
    if not triggers:
        return
    declared = {ability: rank for rank, ability in enumerate(code.program.all(Ability))}

    def stage(trigger: Trigger) -> tuple[int, bool, int]:
        rule = declared[trigger.ability] + 1 if trigger.ability.word == "rule" else 0
        return -trigger.priority, not trigger.redoes, rule

    ordered = sorted(triggers, key=lambda t: (stage(t), declared[t.ability], t.span.start))
    # An ability gained during a moment does not hear it, so where that can happen the holders are
    # noted first.
    shifting = any(abilities.may_regrant(code.lowering, trigger) for trigger in triggers)
    holders: dict[Ability, Expr] = {}
    for ability in dict.fromkeys(trigger.ability for trigger in ordered if trigger.ability.owner):
        now = Load(TABLE, code.layout.holders(ability))
        holders[ability] = code.held(now) if shifting else now
    for _, staged in groupby(ordered, stage):
        together = list(staged)
        sharing = list(dict.fromkeys(trigger.ability for trigger in together))
        owners, kind = _owners(sharing, holders) if who is None else (op("list", who), known)
        with over(code, owners) as owner:
            for trigger in together:
                held = holders.get(trigger.ability)
                in_doubt = shifting and held is not owners
                with (
                    code.when(op("in", owner, held) if held and in_doubt else ir.TRUE),
                    each_grant(code, trigger.ability, owner, kind, revocable=shifting),
                ):
                    _offer(code, trigger, owner, heard, on_exit)


def _owners(sharing: list[Ability], holders_of: dict[Ability, Expr]) -> tuple[Expr, Kind | None]:
    kinds = {ability.owner for ability in sharing}
    if kinds == {None}:
        return op("list", TABLE), None
    holders = [holders_of[ability] for ability in sharing]
    everyone = op("listeners", *holders) if len(holders) > 1 else holders[0]
    return everyone, kinds.pop() if len(kinds) == 1 else None


def _offer(
    code: Code, trigger: Trigger, subject: Expr, heard: Sequence[Expr], on_exit: OnExit | None
) -> None:
    ability = trigger.ability
    outer, code.span = code.span, trigger.span
    code.names.update(zip(trigger.heard, heard, strict=False))
    if trigger.self_variable:
        code.names[trigger.self_variable] = subject
    else:
        subject = TABLE
    with ExitStack() as conditions:
        if abilities.may_reenter(code.lowering, ability):
            conditions.enter_context(code.when(op("not", abilities.running(ability, subject))))
        if ability.uses:
            left = abilities.uses_left(code, ability, subject if ability.owner else TABLE)
            conditions.enter_context(code.when(op(">", left, Const(0))))
        if trigger.condition:
            conditions.enter_context(code.when(code.value(trigger.condition)))
        granted = [code.names.get(variable, ir.NONE) for variable in abilities.granted(ability)]
        arguments = (subject, *granted, *heard[: len(trigger.heard)])
        outcome = code.call(abilities.effect(code.lowering, trigger), *arguments, mode="attempt")
        changed, exits = abilities.outputs(trigger)
        with code.when(outcome if changed or exits else ir.FALSE):
            for position, variable in enumerate(changed, 2):
                target = code.names[variable]
                assert isinstance(target, Var)
                code.assign(target, part(outcome, position))
            if exits and on_exit:
                with code.when(part(outcome, 0)):
                    on_exit(part(outcome, 1))
    code.span = outer
