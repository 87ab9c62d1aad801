"""Lowers functions, actions and the abilities that are used on purpose."""

from rulewright.checker import checked
from rulewright.checker.program import Ability, Routine
from rulewright.checker.types import BOOL
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.layout import TIMED
from rulewright.ir.lower import abilities, conditions, entities, triggers
from rulewright.ir.lower.code import Code, Head, all_of, lowers, procedure
from rulewright.ir.lower.totals import read_as_totals
from rulewright.ir.nodes import EMPTY, TABLE, Const, Expr, Load, Var, op, packed
from rulewright.languages import Message


def _title(routine: Routine) -> str:
    return (
        f"{routine.word} {routine}"
        if routine.word not in ("query", "test")
        else f"the {routine.word}"
    )


def _enter(code: Code, routine: Routine) -> list[Var]:
    code.totals = read_as_totals(routine.body)
    return [code.parameter(parameter.variable) for parameter in routine.parameters]


@procedure(lambda routine: Head(routine.span, routine.returns, _title(routine)))
def procedure_of(code: Code, routine: Routine) -> None:
    arguments = _enter(code, routine)
    if routine.word == "action":
        with code.then(lambda: entities.check_invariants(code)):
            _action(code, routine, arguments)
    elif routine.ability:
        with code.then(lambda: entities.check_invariants(code)):
            _use(code, routine, routine.ability, arguments[0])
    else:
        code.block(routine.body)
        if routine.word == "query":
            entities.check_invariants(code)


def _guards(code: Code, routine: Routine, lines: checked.Block | None = None) -> None:
    """What `can` tries: the uses, and the leading `require` and `cost` lines, or some of them."""
    arguments = _enter(code, routine)
    if routine.ability:
        _require_use(code, routine.ability, arguments[0])
    code.block(routine.guards if lines is None else lines)
    code.give(ir.TRUE)


_tested = procedure(lambda routine, *_: Head(routine.span, BOOL, _title(routine)))
#: A host wants the reason for a refusal. `can` does not, so it has a procedure of its own.
guards_of, _trial = _tested(_guards), _tested(_guards)


@procedure(lambda action: Head(action.span, action.returns))
def _body_of(code: Code, action: Routine) -> None:
    _enter(code, action)
    code.block(action.body[len(action.guards) :])


def _action(code: Code, action: Routine, arguments: list[Var]) -> None:
    before = [trigger for trigger in action.triggers if trigger.timing == "before"]
    after = [trigger for trigger in action.triggers if trigger.timing == "after"]
    awaited = [ending for ending in action.endings if ending.timing == "after"]

    def cancel(value: Expr) -> None:
        for ending in awaited:
            with code.when(Load(TABLE, TIMED)):
                code.do("call_ends", Const(ending.name), ir.TRUE)
        code.give(value)

    if not action.is_replaced:
        code.note(notes.Action, Const(action), packed(*arguments))
    code.block(action.guards)
    for ending in action.endings:
        if ending.timing == "before":
            conditions.end_those_waiting(code, ending, arguments)
        else:
            with code.when(Load(TABLE, TIMED)):
                code.do("call_begins", Const(ending.name))
    triggers.fire(code, before, arguments, on_exit=cancel)
    if not after and not awaited:
        code.block(action.body[len(action.guards) :])
        return
    result = Var(action.returns, False, "result")

    def run_body(_: Expr) -> None:
        code.assign(result, code.call(_body_of(code.lowering, action), *arguments))

    run_body(ir.NONE)
    triggers.fire(code, after, [*arguments, result], on_exit=run_body)
    for ending in awaited:
        conditions.end_those_waiting(code, ending, [*arguments, result])
    code.give(result)


def _require_use(code: Code, ability: Ability, user: Expr) -> None:
    lacking = Message("{who} does not have `{ability}`", who="", ability=ability)
    with code.when(op("not", _holds(code, ability, user))):
        code.do("refuse_for", user, Const(lacking))
    if ability.uses:
        with code.when(op("<=", abilities.uses_left(code, ability, user), Const(0))):
            code.do("refuse_for", user, Const(_used_up(ability)))


def _used_up(ability: Ability) -> Message:
    holes = {"who": "", "ability": ability, "period": ability.per}
    if ability.per:
        return Message("{who} has no use of `{ability}` left this {period}", **holes)
    return Message("{who} has no use of `{ability}` left", **holes)


def _use(code: Code, routine: Routine, ability: Ability, user: Expr) -> None:
    _require_use(code, ability, user)
    code.note(notes.Effect, Const("ability"), user, Const(ability))
    abilities.spend_use(code, ability, user)
    with abilities.while_running(code, ability, user):
        code.block(routine.body)


def _holds(code: Code, ability: Ability, entity: Expr) -> Expr:
    assert ability.owner
    grants = Load(entity, code.layout.grants(ability))
    return all_of(code.of_kind(entity, ability.owner), op("!=", grants, EMPTY))


@lowers(checked.Holding)
def _holding(code: Code, node: checked.Holding) -> Expr:
    entity, ability = code.held(code.value(node.entity)), node.ability
    if node.aspect == "grants":
        return conditions.arguments_of(code, ability, entity)
    held = _holds(code, ability, entity)
    if node.aspect == "has":
        return held
    count = code.variable(Const(0))
    with code.when(held):
        if node.aspect == "stacks":
            code.assign(count, op("count", Load(entity, code.layout.grants(ability))))
        else:
            code.assign(count, op("max", Const(0), abilities.uses_left(code, ability, entity)))
    return count


@lowers(checked.Invoke)
def _invoke(code: Code, node: checked.Invoke) -> Expr:
    routine = node.routine
    arguments = code.values(node.arguments)
    if routine.word not in ("bands", "table"):
        return code.call(procedure_of(code.lowering, routine), *arguments)
    keys = [code.held(argument) for argument in arguments]
    found = code.call(procedure_of(code.lowering, routine), *keys)
    if routine.word == "bands" or routine.dice:
        kind = Const("band" if routine.word == "bands" else "table")
        code.note(notes.Lookup, kind, Const(routine), keys[0], found)
    return found


@lowers(checked.Can)
def _can(code: Code, node: checked.Can) -> Expr:
    guards = _trial(code.lowering, node.call.routine)
    guards.is_tried = True
    return op("==", code.call(guards, *code.values(node.call.arguments), mode="trial"), ir.TRUE)
