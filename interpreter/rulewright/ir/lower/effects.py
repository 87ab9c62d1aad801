"""Lowers what an ability does once triggered."""

from rulewright.checker import checked
from rulewright.checker.program import Trigger
from rulewright.checker.types import BOOL, ListOf
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.lower import abilities, fields
from rulewright.ir.lower.code import Code, lowers
from rulewright.ir.lower.totals import read_as_totals
from rulewright.ir.nodes import TABLE, Const, Expr, Var, op, packed
from rulewright.ir.types import ENTITY


@lowers(Trigger)
def _effect(code: Code, trigger: Trigger) -> None:
    ability, (changed, _) = trigger.ability, abilities.outputs(trigger)
    subject = code.parameter(trigger.self_variable or ENTITY)
    for variable in (*abilities.granted(ability), *trigger.heard):
        code.parameter(variable)
    code.totals = read_as_totals(trigger.body)

    def exit_value(word: str, value: Expr) -> Expr:
        if word != "return":
            code.note(notes.Effect, Const(word), subject, Const(ability))
        return packed(Const(word != "return"), value, *(code.names[v] for v in changed))

    code.exit_value = exit_value
    prices = _unless_passed_over(code, trigger, subject)
    code.reach(trigger.span)
    code.note(notes.Effect, Const("ability"), subject, Const(ability))
    abilities.spend_use(code, ability, subject if ability.owner else TABLE)
    with abilities.while_running(code, ability, subject):
        for price in prices:
            price.pay()
        code.block(trigger.body)
    code.give(exit_value("return", ir.NONE))


def _unless_passed_over(code: Code, trigger: Trigger, subject: Expr) -> list[fields.Price]:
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
        options = Const((True, False), ListOf(BOOL))
        question = op(
            "choice", Const("confirm"), subject, prompt, Const(BOOL), options, Const(1), Const(1)
        )
        answer = Var(BOOL)
        code.add(ir.Ask(trigger.optional[0].span, answer, question, default))
        with code.when(op("not", answer)):
            code.give()
    return prices


def _all_payable(code: Code, prices: list[fields.Price]) -> Expr:
    entries = [
        packed(price.at.entity, price.source(), price.amount, code.held(price.spare()))
        for price in prices
    ]
    return op("payable", *entries)
