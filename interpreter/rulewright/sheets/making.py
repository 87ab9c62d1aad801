"""Makes the entity of a sheet that may list a stacking ability more than once."""

from collections.abc import Sequence

from rulewright.analysis.program import Kind
from rulewright.compiler import ir
from rulewright.compiler.ir import Const, Procedure, Var, op
from rulewright.compiler.lowering import fields
from rulewright.compiler.lowering.code import Code, Lowering, shared
from rulewright.compiler.lowering.entities import maker, resumption
from rulewright.compiler.machine import Machine
from rulewright.sheets.keys import holdable


def maker_for(machine: Machine, kind: Kind, has: Sequence[str]) -> Procedure:
    """It takes the arguments of `lowering.maker`."""
    return machine.procedure(maker if len(set(has)) == len(has) else _stacking_maker, kind)


@shared
def _stacking_maker(lowering: Lowering, kind: Kind) -> Procedure:
    """The further stacks come before the current values, whose bounds they may move."""

    def build(code: Code) -> None:
        preset, current, starts, has, name = (code.parameter() for _ in range(5))
        entity = code.held(code.call(maker(lowering, kind), preset, Const(()), starts, has, name))
        for ability in holdable(code.program, kind):
            if not ability.stacks:
                continue
            slots = Const(code.layout.abilities[ability.name])
            is_held = code.assign(Var(False), ir.FALSE)
            with (
                code.each(has) as listed,
                code.when(op("==", listed, Const(ability.name))),
            ):
                with code.when(is_held):
                    code.do("grant", entity, slots, Const(()), Const(()))
                    fields.follow_up(code, ability, entity)
                code.assign(is_held, ir.TRUE)
        code.call(resumption(lowering, kind), entity, current)
        fields.clamp_foreign_counters(code)
        code.give(entity)

    return lowering.procedure(kind.span, build)
