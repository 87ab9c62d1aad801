"""Lowers what an ability does once triggered, and its uses.

An effect gives none if it is passed over. Otherwise it gives a tuple: whether it ended with
`cancel` or `redo`, the value cancelled with, and then each heard variable that it may assign.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from rulewright.checker import checked
from rulewright.checker.checked import Variable
from rulewright.checker.program import Ability, Trigger
from rulewright.checker.types import BOOL
from rulewright.ir import nodes as ir
from rulewright.ir.lower import fields
from rulewright.ir.lower.code import Code, Lowering, shared
from rulewright.ir.lower.readings import Readings
from rulewright.ir.nodes import TABLE, Const, Expr, Load, Procedure, Var, op
from rulewright.syntax.nodes import Tree, walk
from rulewright.values.state import RUNNING


def outputs(trigger: Trigger) -> tuple[list[Variable], bool]:
    """The heard variables that the effect may assign, and whether it may cancel or redo."""
    nodes = list(walk(*trigger.body))
    assigned = {node.variable for node in nodes if isinstance(node, checked.Set)}
    exits = any(isinstance(n, checked.Jump) and n.word in ("cancel", "redo") for n in nodes)
    return [variable for variable in trigger.heard if variable in assigned], exits


def may_reenter(lowering: Lowering, ability: Ability) -> bool:
    """Whether its own effects could set off any trigger, and so perhaps one of its own."""
    watchers = lowering.watchers

    def is_heard(node: Tree) -> bool:
        if isinstance(node, checked.Invoke):
            return node.routine.word in ("action", "ability")
        if isinstance(node, checked.Write | checked.Reset | checked.Step | checked.Cost):
            return is_listened_to(node.place)
        if isinstance(node, checked.Absorb):
            return any(map(is_listened_to, node.places))
        moves_bounds = checked.Grant | checked.Revoke | checked.Spawn | checked.Leave
        cards = checked.DrawCard | checked.Discard | checked.Reshuffle
        if isinstance(node, moves_bounds | cards):
            return bool(watchers.counters or watchers.foreign_counters)
        return isinstance(node, checked.Pass)

    def is_listened_to(place: checked.Place) -> bool:
        return any(field.triggers or field in watchers.counters for field in place.fields)

    if ability not in lowering.reentrant:
        bodies = [s for trigger in ability.triggers for s in (*trigger.guards, *trigger.body)]
        bodies += ability.routine.body if ability.routine and ability.triggers else ()
        lowering.reentrant[ability] = any(map(is_heard, walk(*bodies)))
    return lowering.reentrant[ability]


def may_regrant(lowering: Lowering, trigger: Trigger) -> bool:
    """Whether its effect could change who holds an ability."""
    direct = checked.Grant | checked.Revoke | checked.Spawn
    return may_reenter(lowering, trigger.ability) or any(
        isinstance(node, direct) for node in walk(*trigger.body)
    )


def running(ability: Ability, subject: Expr) -> Expr:
    return op("in", op("tuple", Const(ability.name), subject), Load(TABLE, RUNNING))


@contextmanager
def while_running(code: Code, ability: Ability, subject: Expr) -> Iterator[None]:
    if not may_reenter(code.lowering, ability):
        yield
        return
    before = code.held(Load(TABLE, RUNNING))
    entry = op("tuple", op("tuple", Const(ability.name), subject))
    code.store(TABLE, RUNNING, op("joined", before, entry))
    with code.then(lambda: code.store(TABLE, RUNNING, before)):
        yield


@shared
def _allowance(lowering: Lowering, ability: Ability) -> Procedure:
    def build(code: Code) -> None:
        code.parameter(ability.self_variable)
        assert ability.uses
        code.give(code.value(ability.uses))

    return lowering.procedure(ability.span, build, f"the uses of {ability}")


def uses_left(code: Code, ability: Ability, owner: Expr) -> Expr:
    if isinstance(ability.uses, checked.Constant | checked.Shared):
        allowed = code.value(ability.uses)
    else:
        allowed = code.call(_allowance(code.lowering, ability), owner)
    return op("-", allowed, Load(owner, code.layout.abilities[ability.name].spent))


def spend_use(code: Code, ability: Ability, owner: Expr) -> None:
    if ability.uses:
        slot = code.layout.abilities[ability.name].spent
        code.store(owner, slot, op("+", Load(owner, slot), Const(1)))


@shared
def effect(lowering: Lowering, trigger: Trigger) -> Procedure:
    ability = trigger.ability
    changed, _ = outputs(trigger)

    def build(code: Code) -> None:
        subject = code.parameter(trigger.self_variable)
        for variable in (*(p.variable for p in ability.parameters), *trigger.heard):
            code.parameter(variable)
        code.readings = Readings(trigger.body)

        def exit_value(word: str, value: Expr) -> Expr:
            if word != "return":
                code.note(word, subject, Const(ability))
            return op("tuple", Const(word != "return"), value, *(code.names[v] for v in changed))

        code.exit_value = exit_value
        prices = _unless_passed_over(code, trigger, subject)
        code.reach(trigger.span)
        code.note("ability", subject, Const(ability))
        spend_use(code, ability, subject if ability.owner else TABLE)
        with while_running(code, ability, subject):
            for price in prices:
                price.pay()
            code.block(trigger.body)
        code.give(exit_value("return", ir.NONE))

    return lowering.procedure(trigger.span, build, f"{ability.word} {ability}")


def _unless_passed_over(code: Code, trigger: Trigger, subject: Expr) -> "list[fields.Price]":
    """Returns early if a requirement fails, a cost is too high, or the owner declines."""
    prices = []
    for guard in trigger.guards:
        if isinstance(guard, checked.Cost):
            prices.append(fields.Price(code, guard))
            fails = prices[-1].too_high()
        elif isinstance(guard, checked.Require) and guard.strength == "require":
            fails = op("not", code.value(guard.condition))
        else:
            code.block((guard,))
            continue
        with code.when(fails):
            code.give()
    if len(prices) > 1:
        # Two costs may draw on one track.
        with code.when(op("not", _all_payable(code, prices))):
            code.give()
    if trigger.optional:
        prompt, default = code.values(trigger.optional)
        options = Const((True, False))
        question = op(
            "choice", Const("confirm"), subject, prompt, Const(BOOL), options, Const(1), Const(1)
        )
        answer = Var()
        code.add(ir.Ask(trigger.optional[0].span, answer, question, default))
        with code.when(op("not", answer)):
            code.give()
    return prices


def _all_payable(code: Code, prices: "list[fields.Price]") -> Expr:
    entries = [
        op("tuple", price.at.entity, price.at.select(Const), price.amount, code.held(price.spare()))
        for price in prices
    ]
    return op("payable", *entries)
