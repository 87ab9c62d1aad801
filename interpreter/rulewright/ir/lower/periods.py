"""Lowers the start and the end of a period, for everyone or for one entity."""

from typing import Literal

from rulewright.checker import checked
from rulewright.checker.program import Ability, Field, Kind, Period, flattened
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.layout import TIMED
from rulewright.ir.lower import conditions, entities, fields, triggers
from rulewright.ir.lower.code import Code, Head, lowers, procedure
from rulewright.ir.nodes import TABLE, Const, Expr, Load, op
from rulewright.ir.types import ENTITY

Timing = Literal["start", "end"]


@procedure(lambda timing, period, for_one: Head(period.span))
def passing(code: Code, timing: Timing, period: Period, for_one: bool) -> None:
    """Takes the entity as its parameter, if it is for one."""
    who = code.parameter(ENTITY) if for_one else None
    listening = [
        trigger
        for ability in code.program.all(Ability)
        for trigger in ability.triggers
        if trigger.subject is period and trigger.timing == timing
    ]
    code.note(notes.Time, Const(timing), Const(period), who or ir.NONE)
    if timing == "start":
        _expire(code, op("period_starts", Const(period.name), who or ir.NONE))
    triggers.fire(code, listening, (), who)
    if timing == "end":
        which = map(Const, (period.name, period.covers, _turns_in(code, period)))
        _expire(code, op("period_ends", *which, who or ir.NONE))
        kinds = sorted(code.program.all(Kind), key=lambda kind: len(kind.lineage))
        for kind in [*([] if for_one else [None]), *kinds]:
            _renew(code, period, kind, who)


def _turns_in(code: Code, period: Period) -> frozenset[str]:
    """The next shorter periods that each entity has its own of. They are counted across its end."""
    shorter = [code.program.periods[name] for name in period.covers - {period.name}]
    return frozenset(
        each.name
        for each in shorter
        if each.is_personal or each.covers == {"turn"}
        if not any(each.name in other.covers for other in shorter if other is not each)
    )


def _expire(code: Code, losses: Expr) -> None:
    with code.when(Load(TABLE, TIMED)):
        conditions.after_losing(code, losses)


def _renew(code: Code, period: Period, kind: Kind | None, who: Expr | None) -> None:
    """Resets the tracks and uses that one kind, or the table, declares."""
    own: list[Field] = list(flattened(kind.members)) if kind else code.program.table_fields
    due = [field for field in own if field.resets and field.resets.name in period.covers]
    tracks = entities.in_starting_order(code, due)
    spent = [
        code.layout.spent(slots.ability)
        for slots in code.layout.abilities.values()
        if slots.ability.owner is kind and slots.ability.per
        if slots.ability.per.name in period.covers
    ]
    if not tracks and not spent:
        return
    owners = code.members(kind) if kind and not who else op("list", who or TABLE)
    with (
        code.when(code.of_kind(who, kind) if who and kind else ir.TRUE),
        triggers.over(code, owners) as owner,
    ):
        for field in tracks:
            fields.reset(code, field, owner)
        for slot in spent:
            with code.when(Load(owner, slot)):
                code.store(owner, slot, Const(0))


@lowers(checked.Pass)
def _pass(code: Code, node: checked.Pass) -> None:
    who = [code.held(code.value(node.who))] if node.who else []

    def mark(timing: Timing) -> None:
        code.call(passing(code.lowering, timing, node.period, bool(who)), *who)

    if node.word == "during":
        mark("start")
        with code.then(lambda: mark("end")):
            code.block(node.body)
    else:
        mark(node.word)
