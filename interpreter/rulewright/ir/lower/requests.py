"""The procedures that hosts, sheets and saves ask for, and that no rule calls."""

from collections.abc import Sequence
from copy import copy

from rulewright.checker import checked
from rulewright.checker.checked import Expression
from rulewright.checker.program import Ability, Field, Kind, Routine
from rulewright.checker.types import INT, TEXT, Maybe
from rulewright.ir import nodes as ir
from rulewright.ir.lower import fields
from rulewright.ir.lower.abilities import uses_left
from rulewright.ir.lower.code import Code, Lowering, shared
from rulewright.ir.lower.entities import (
    MAKER_TAKES,
    check_invariants,
    maker,
    resumption,
    table_setting,
)
from rulewright.ir.lower.routines import guards_of, procedure_of
from rulewright.ir.nodes import EMPTY, Const, Procedure, op
from rulewright.ir.types import ENTITY


@shared
def checked_after(lowering: Lowering, inner: Procedure) -> Procedure:
    """Ends a procedure as an action ends, with the `require always` lines."""

    def build(code: Code) -> None:
        lowering.build(inner)
        value = code.call(inner, *[code.parameter(given.type) for given in inner.parameters])
        check_invariants(code)
        code.give(value)

    return lowering.procedure(inner.span, build, inner.returns)


def maker_for(lowering: Lowering, kind: Kind, has: Sequence[str]) -> Procedure:
    """A `maker` for a sheet, which may list a stacking ability more than once."""
    return (maker if len(set(has)) == len(has) else _stacking_maker)(lowering, kind)


@shared
def _stacking_maker(lowering: Lowering, kind: Kind) -> Procedure:
    """The further stacks come before the current values, whose bounds they may move."""

    def build(code: Code) -> None:
        preset, current, starts, has, name = map(code.parameter, MAKER_TAKES)
        entity = code.held(code.call(maker(lowering, kind), preset, EMPTY, starts, has, name))
        for ability in code.program.holdable(kind):
            if not ability.stacks:
                continue
            slots = Const(code.layout.abilities[ability.name])
            is_held = code.variable(ir.FALSE)
            with (
                code.each(has) as listed,
                code.when(op("==", listed, Const(ability.name))),
            ):
                with code.when(is_held):
                    code.do("grant", entity, slots, EMPTY, EMPTY)
                    fields.follow_up(code, ability, entity)
                code.assign(is_held, ir.TRUE)
        code.call(resumption(lowering, kind), entity, current)
        fields.clamp_foreign_counters(code)
        code.give(entity)

    return lowering.procedure(kind.span, build, kind)


@shared
def objection(lowering: Lowering, kind: Kind, line: checked.Require) -> Procedure:
    """Gives the line's message for an entity that goes against it, else none."""

    def build(code: Code) -> None:
        entity = code.parameter(kind)
        for ancestor in kind.lineage:
            code.names[ancestor.self_variable] = entity
        with code.when(code.value(line.condition)):
            code.give(ir.NONE)
        code.give(code.value(line.message))

    return lowering.procedure(line.span, build, Maybe(TEXT))


@shared
def uses_reader(lowering: Lowering, ability: Ability) -> Procedure:
    return lowering.procedure(
        ability.span, lambda code: code.give(uses_left(code, ability, code.parameter(ENTITY))), INT
    )


@shared
def correction(lowering: Lowering, field: Field) -> Procedure:
    """Writes a value to an entity's field, as a rule would."""

    def build(code: Code) -> None:
        fields.write(code, field, code.parameter(ENTITY), code.parameter(field.type))
        check_invariants(code)

    return lowering.procedure(field.span, build)


@shared
def reader(lowering: Lowering, field: Field, aspect: checked.Aspect) -> Procedure:
    """Reads an entity's field, as a rule would."""
    return lowering.procedure(
        field.span,
        lambda code: code.give(fields.read(code, field, code.parameter(ENTITY), aspect)),
        field.type,
    )


@shared
def evaluator(lowering: Lowering, expression: Expression) -> Procedure:
    """Works out an expression that reads no local: an option's value, or a default."""
    return lowering.procedure(
        expression.span, lambda code: code.give(code.value(expression)), expression.type
    )


@shared
def in_fresh_game(lowering: Lowering, routine: Routine) -> Procedure:
    """Sets the table, which may itself roll, and then runs a query or a test."""
    if not (routine.prelude or lowering.program.table_fields or lowering.layout.decks):
        return procedure_of(lowering, routine)

    def build(code: Code) -> None:
        code.block(routine.prelude)
        code.call(table_setting(lowering), EMPTY)
        code.give(code.call(procedure_of(lowering, routine)))

    return lowering.procedure(routine.span, build, routine.returns)


@shared
def guards_among(lowering: Lowering, routine: Routine, lines: checked.Block) -> Procedure:
    """As `guards_of`, with only these of its leading lines."""
    trimmed = copy(routine)
    trimmed.body = lines
    return guards_of(lowering, trimmed)
