"""The procedures that hosts, sheets and saves ask for, and that no rule calls."""

from collections.abc import Sequence

from rulewright.checker import checked
from rulewright.checker.checked import Expression
from rulewright.checker.program import Ability, Field, Kind, Routine
from rulewright.checker.types import INT, NOTHING, TEXT, Maybe
from rulewright.ir import nodes as ir
from rulewright.ir.lower import fields
from rulewright.ir.lower.abilities import uses_left
from rulewright.ir.lower.code import Code, Head, Lowering, procedure
from rulewright.ir.lower.entities import (
    MAKER_TAKES,
    check_invariants,
    maker,
    resumption,
    table_setting,
)
from rulewright.ir.lower.routines import procedure_of
from rulewright.ir.nodes import EMPTY, Const, Procedure, op
from rulewright.ir.types import ENTITY


@procedure(lambda inner: Head(inner.span, inner.returns))
def checked_after(code: Code, inner: Procedure) -> None:
    """Ends a procedure as an action ends, with the `require always` lines."""
    code.lowering.build(inner)
    value = code.call(inner, *[code.parameter(given.type) for given in inner.parameters])
    check_invariants(code)
    code.give(value)


@procedure(lambda _, goal, *__: Head(goal.span, goal.returns))
def goal_after(code: Code, step: Procedure, goal: Routine, result: checked.Variable) -> None:
    """Takes a step, and then gives the value of a query that may read the step's result."""
    code.lowering.build(step)
    value = code.call(step, *[code.parameter(given.type) for given in step.parameters])
    if result.type is not NOTHING:
        code.assign(code.local(result), value)
    code.block(goal.body)


def maker_for(lowering: Lowering, kind: Kind, has: Sequence[str]) -> Procedure:
    """A `maker` for a sheet, which may list a stacking ability more than once."""
    return (maker if len(set(has)) == len(has) else _stacking_maker)(lowering, kind)


@procedure(lambda kind: Head(kind.span, kind))
def _stacking_maker(code: Code, kind: Kind) -> None:
    """The further stacks come before the current values, whose bounds they may move."""
    preset, current, starts, has, name = map(code.parameter, MAKER_TAKES)
    entity = code.held(code.call(maker(code.lowering, kind), preset, EMPTY, starts, has, name))
    for ability in [held for held in code.program.holdable(kind) if held.stacks]:
        slots = Const(code.layout.abilities[ability.name])
        is_held = code.variable(ir.FALSE)
        with code.each(has) as listed, code.when(op("==", listed, Const(ability.name))):
            with code.when(is_held):
                code.do("grant", entity, slots, EMPTY, EMPTY)
                fields.follow_up(code, ability, entity)
            code.assign(is_held, ir.TRUE)
    code.call(resumption(code.lowering, kind), entity, current)
    fields.clamp_foreign_counters(code)
    code.give(entity)


@procedure(lambda _, line: Head(line.span, Maybe(TEXT)))
def objection(code: Code, kind: Kind, line: checked.Require) -> None:
    """Gives the line's message for an entity that goes against it, else none."""
    entity = code.parameter(kind)
    for ancestor in kind.lineage:
        code.names[ancestor.self_variable] = entity
    with code.when(code.value(line.condition)):
        code.give(ir.NONE)
    code.give(code.value(line.message))


@procedure(lambda ability: Head(ability.span, INT))
def uses_reader(code: Code, ability: Ability) -> None:
    code.give(uses_left(code, ability, code.parameter(ENTITY)))


@procedure(lambda field: Head(field.span))
def correction(code: Code, field: Field) -> None:
    """Writes a value to an entity's field, as a rule would."""
    fields.write(code, field, code.parameter(ENTITY), code.parameter(field.type))
    check_invariants(code)


@procedure(lambda field, *_: Head(field.span, field.type))
def reader(code: Code, field: Field, aspect: checked.Aspect) -> None:
    """Reads an entity's field, as a rule would."""
    code.give(fields.read(code, field, code.parameter(ENTITY), aspect))


@procedure(lambda expression: Head(expression.span, expression.type))
def evaluator(code: Code, expression: Expression) -> None:
    """Works out an expression that reads no local: an option's value, or a default."""
    code.give(code.value(expression))


def in_fresh_game(lowering: Lowering, routine: Routine) -> Procedure:
    """Sets the table, which may itself roll, and then runs a query or a test."""
    needs_table = routine.prelude or lowering.program.table_fields or lowering.layout.decks
    return (_after_setting if needs_table else procedure_of)(lowering, routine)


@procedure(lambda routine: Head(routine.span, routine.returns))
def _after_setting(code: Code, routine: Routine) -> None:
    code.block(routine.prelude)
    code.call(table_setting(code.lowering), EMPTY)
    code.give(code.call(procedure_of(code.lowering, routine)))
