"""What triggers and deliberate uses share: an ability's uses, and keeping it from firing itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulewright.checker import checked
from rulewright.checker.checked import Effect, Variable, does
from rulewright.checker.program import Ability, Trigger
from rulewright.checker.types import BOOL, INT, Type
from rulewright.ir.layout import RUNNING
from rulewright.ir.lower.code import RULES, Code, Head, Lowering, procedure
from rulewright.ir.nodes import TABLE, Const, Expr, Load, op, packed
from rulewright.ir.types import DYNAMIC, ENTITY, TupleOf
from rulewright.syntax.nodes import Tree, walk


def outputs(trigger: Trigger) -> tuple[list[Variable], bool]:
    """The heard variables that the effect may assign, and whether it may cancel or redo."""
    nodes = list(walk(*trigger.body))
    assigned = {node.variable for node in nodes if isinstance(node, checked.Set)}
    exits = any(isinstance(n, checked.Jump) and n.word in ("cancel", "redo") for n in nodes)
    return [variable for variable in trigger.heard if variable in assigned], exits


def granted(ability: Ability) -> list[Variable]:
    """What an effect is told of the grant that it runs for."""
    arguments = [parameter.variable for parameter in ability.parameters]
    return [*arguments, ability.position] if ability.is_amended else arguments


def may_reenter(lowering: Lowering, ability: Ability) -> bool:
    """Whether its own effects could set off any trigger, and so perhaps one of its own."""
    watchers = lowering.watchers

    def may_trigger(node: Tree) -> bool:
        if isinstance(node, checked.Invoke):
            return node.routine.word in ("action", "ability")
        if does(node, Effect.FIELDS):
            places = [child for child in node.children() if isinstance(child, checked.Place)]
            fields = (field for place in places for field in place.fields)
            return any(
                f.triggers or f in watchers.counters or f in watchers.unsettling for f in fields
            )
        if does(node, Effect.GRANTS | Effect.CAST | Effect.CARDS):
            return bool(watchers.counters or watchers.foreign_counters or watchers.unsettling)
        return does(node, Effect.TIME)

    if ability not in lowering.reentrant:
        bodies = [s for trigger in ability.triggers for s in (*trigger.guards, *trigger.body)]
        bodies += ability.routine.body if ability.routine and ability.triggers else ()
        lowering.reentrant[ability] = any(map(may_trigger, walk(*bodies)))
    return lowering.reentrant[ability]


def may_regrant(lowering: Lowering, trigger: Trigger) -> bool:
    """Whether its effect could change who holds an ability."""
    return may_reenter(lowering, trigger.ability) or any(
        does(node, Effect.GRANTS) for node in walk(*trigger.body)
    )


def running(ability: Ability, subject: Expr) -> Expr:
    return op("in", packed(subject, Const(ability.name)), Load(TABLE, RUNNING))


@contextmanager
def while_running(code: Code, ability: Ability, subject: Expr) -> Iterator[None]:
    if not may_reenter(code.lowering, ability):
        yield
        return
    before = code.held(Load(TABLE, RUNNING))
    entry = op("list", packed(subject, Const(ability.name)))
    code.store(TABLE, RUNNING, op("joined", before, entry))
    with code.then(lambda: code.store(TABLE, RUNNING, before)):
        yield


@procedure(lambda ability: Head(ability.span, INT, f"the uses of {ability}"))
def _allowance(code: Code, ability: Ability) -> None:
    code.parameter(ability.self_variable or ENTITY)
    assert ability.uses
    code.give(code.value(ability.uses))


def uses_left(code: Code, ability: Ability, owner: Expr) -> Expr:
    if isinstance(ability.uses, checked.Constant | checked.Shared):
        allowed = code.value(ability.uses)
    else:
        allowed = code.call(_allowance(code.lowering, ability), owner)
    return op("-", allowed, Load(owner, code.layout.spent(ability)))


def spend_use(code: Code, ability: Ability, owner: Expr) -> None:
    if ability.uses:
        slot = code.layout.spent(ability)
        code.store(owner, slot, op("+", Load(owner, slot), Const(1)))


def outcome_type(trigger: Trigger) -> Type:
    """Whether it ended with `cancel` or `redo`, the value cancelled with, and its `outputs`."""
    return TupleOf((BOOL, DYNAMIC, *(variable.type for variable in outputs(trigger)[0])))


@procedure(lambda it: Head(it.span, outcome_type(it), f"{it.ability.word} {it.ability}"))
def effect(code: Code, trigger: Trigger) -> None:
    """Gives none if it is passed over. Effects write fields, which call this, hence `RULES`."""
    RULES[Trigger](code, trigger)
