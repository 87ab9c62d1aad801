"""Lowers granting, revoking and the ends of grants."""

from collections.abc import Sequence

from rulewright.checker import checked
from rulewright.checker.program import Ability
from rulewright.checker.types import ListOf
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.layout import TIMED
from rulewright.ir.lower.code import Code, all_of, lowers
from rulewright.ir.lower.fields import follow_up
from rulewright.ir.nodes import TABLE, Const, Expr, Load, op, packed, part


@lowers(checked.Grant)
def _grant(code: Code, node: checked.Grant) -> None:
    *given, target = code.values((*node.arguments, node.target))
    arguments, target = code.held(packed(*given)), code.held(target)
    lasts: list[Expr] = []
    endings = [code.held(_ending(code, ending, lasts)) for ending in node.endings]
    slots = Const(code.layout.abilities[node.ability.name])
    with (
        code.when(all_of(*lasts)),
        code.when(code.held(op("grant", target, slots, arguments, op("list", *endings)))),
    ):
        code.note(notes.Grant, target, Const(node.ability), arguments)
        follow_up(code, node.ability, target)


def _ending(
    code: Code,
    node: checked.PeriodEnding | checked.ActionEnding | checked.Duration,
    lasts: list[Expr],
) -> Expr:
    """A duration adds to `lasts` the test that it is any time at all."""
    if isinstance(node, checked.Duration):
        count = code.held(code.value(node.count))
        lasts.append(op(">", count, Const(0)))
        whose = code.value(node.who) if node.who else ir.NONE
        return op("ending", Const("for"), Const(node.period.name), whose, count)
    if isinstance(node, checked.ActionEnding):
        captured = packed(*(code.names[variable] for variable in node.captured))
        return op("ending", Const(node.timing), Const(node.name), captured, Const(0))
    who = code.value(node.who) if node.who else ir.NONE
    waits = int(node.next and node.timing == "end")
    return op("ending", Const(node.timing), Const(node.period.name), who, Const(waits))


@lowers(checked.Revoke)
def _revoke(code: Code, node: checked.Revoke) -> None:
    count = code.held(code.value(node.count)) if node.count else ir.NONE
    *given, target = code.values((*(node.arguments or ()), node.target))
    arguments = packed(*given) if node.arguments else ir.NONE
    target = code.held(target)
    assert node.ability.owner
    with code.when(code.of_kind(target, node.ability.owner)):
        slots = Const(code.layout.abilities[node.ability.name])
        after_losing(code, op("revoke", target, slots, arguments, count))


@lowers(checked.Amend)
def _amend(code: Code, node: checked.Amend) -> None:
    ability = node.ability
    arguments = [code.names[parameter.variable] for parameter in ability.parameters]
    old = code.held(packed(*arguments))
    code.block((node.change,))
    assert ability.self_variable
    holder, place = code.names[ability.self_variable], code.names[ability.position]
    _replace_arguments(code, ability, holder, code.held(packed(*arguments)), old, place)


@lowers(checked.AmendListed)
def _amend_listed(code: Code, node: checked.AmendListed) -> None:
    holder, ability = code.held(code.value(node.grants.entity)), node.grants.ability
    grants, place = (
        code.held(arguments_of(code, ability, holder)),
        code.held(code.value(node.place)),
    )
    old = code.names[node.current] = code.held(op("item", grants, place, span=node.place.span))
    new = code.held(code.value(node.value))
    arguments = (part(new, position) for position in range(len(ability.parameters)))
    _replace_arguments(code, ability, holder, code.held(packed(*arguments)), old, place)


def _replace_arguments(
    code: Code, ability: Ability, holder: Expr, new: Expr, old: Expr, place: Expr
) -> None:
    slots = Const(code.layout.abilities[ability.name])
    with code.when(code.held(op("amend", holder, slots, new, old, place))):
        code.note(notes.Amend, holder, Const(ability), new)
        follow_up(code, ability, holder)


def arguments_of(code: Code, ability: Ability, holder: Expr) -> Expr:
    """The arguments of each grant, as records."""
    assert ability.owner
    found = code.variable(ir.EMPTY, ListOf(ability.record))
    with (
        code.when(code.of_kind(holder, ability.owner)),
        code.each(Load(holder, code.layout.grants(ability))) as grant,
    ):
        code.assign(found, op("joined", found, op("list", part(grant, 0, ability.record))))
    return found


def after_losing(code: Code, losses: Expr) -> None:
    """Follows up each (entity, ability name) that an operation has taken a grant from."""
    with code.each(code.held(losses)) as loss:
        entity, name = (code.held(part(loss, position)) for position in (0, 1))
        code.note(notes.Revoke, entity, name)
        for ability in filter(code.lowering.watchers.watch, code.program.all(Ability)):
            with code.when(op("==", name, Const(ability.name))):
                follow_up(code, ability, entity)


def end_those_waiting(code: Code, ending: checked.ActionEnding, heard: Sequence[Expr]) -> None:
    due = op("call_ends", Const(ending.name), Const(ending.timing == "after"))
    # The clause may stand in this very action, whose own names it must not disturb.
    outer, code.names = code.names, dict(zip(ending.heard, heard, strict=False))
    with code.when(Load(TABLE, TIMED)), code.each(code.held(due)) as waiting:
        code.names[ending.holder] = part(waiting, 0)
        for position, variable in enumerate(ending.captured):
            code.names[variable] = part(part(waiting, 3), position, variable.type)
        with code.when(code.value(ending.condition) if ending.condition else ir.TRUE):
            after_losing(code, op("end_grant", waiting))
    code.names = outer
