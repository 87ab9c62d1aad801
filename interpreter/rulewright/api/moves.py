"""What an entity can do now, and why not.

Only uses and the leading `require` and `cost` lines are tried, as for `can`. Where arguments are
still to be chosen, each entity, label, truth value and lawful value is tried for them, and lines
that need any other sort of value, or that leave something to chance, are taken to pass.
"""

from collections.abc import Mapping, Sequence
from itertools import islice
from random import Random
from types import MappingProxyType
from typing import Literal, NamedTuple

from rulewright.api.inputs import argument_for
from rulewright.api.lawful_values import (
    MOST_TRIALS,
    Arguments,
    can_be_listed,
    candidates,
    parameters_read,
)
from rulewright.api.queries import measure
from rulewright.api.results import options_json
from rulewright.api.session import WAITING, Session
from rulewright.api.steps import Step
from rulewright.api.views import held_by
from rulewright.checker import checked
from rulewright.checker.checked import Effect
from rulewright.checker.program import Ability, Parameter, Routine
from rulewright.checker.types import takes_entity
from rulewright.codegen.machine import Machine
from rulewright.documents.shapes import Input
from rulewright.errors import Refused, RulewrightError
from rulewright.ir import lower
from rulewright.ir.nodes import Procedure
from rulewright.runtime.play import Play
from rulewright.values.export import Exported
from rulewright.values.state import NAME, Value

StepName = Literal["do", "add", "remove", "start", "end", "correct", "grant", "revoke"]


class _MoveParts(NamedTuple):
    name: str
    label: str | None
    role: str
    parameters: tuple[str, ...]
    allowed: bool
    reason: str | None


class Move(_MoveParts):
    """An action or an ability. `reason` says why it is not `allowed`.

    The entity is given as the parameter `role`, and `parameters` names the others. A `gm` move has
    an empty `role`.
    """

    #: The lawful values of each parameter that has some: a list, or a `range`. It is no part of
    #: the tuple, which programs unpack.
    values: Mapping[str, Sequence[Exported]] = MappingProxyType({})
    #: What players call each parameter. It is no part of the tuple either.
    labels: Mapping[str, str] = MappingProxyType({})
    #: The method of `Game` that takes it, what that is `given` already, and what is to fill in.
    step: StepName = "do"
    given: Mapping[str, Exported] = MappingProxyType({})
    inputs: Sequence[Input] = ()
    #: Whether a reason to refuse it may read what is secret from the entity.
    reads_secrets: bool = False


def why_not(session: Session, step: Step) -> str | None:
    assert step.call.routine
    guards = session.machine.procedure(lower.guards_of, step.call.routine)
    if session.pending:
        return session.language.text(WAITING)
    return _refusal(session, guards, step.arguments, Random(0))


def _refusal(
    session: Session, guards: Procedure, arguments: Sequence[Value], generator: Random | None
) -> str | None:
    try:
        Play(session.machine, generator, measure).run(guards, session.state[:], arguments)
    except Refused as refusal:
        return refusal.message
    return None


def moves(session: Session, entity: int) -> list[Move]:
    program = session.machine.program
    held = [slots.ability.routine for slots in held_by(session.machine, session.visible[entity])]
    found = []
    for routine in [*program.actions, *filter(None, held)]:
        role = next((p for p in routine.parameters if takes_entity(p.type)), None)
        if role and not routine.access and entity in candidates(session, role.type, [entity]):
            found.append(_move(session, routine, role, entity))
    if entity == 0:
        usable = [*program.actions, *(a.routine for a in program.all(Ability) if a.routine)]
        found += [_move(session, r, None, entity) for r in usable if r.access == "gm"]
    return found


def unowned_moves(session: Session) -> list[Move]:
    """The game master's, and the actions in no entity's menu, as they take no one entity."""
    program = session.machine.program
    usable = [*program.actions, *(a.routine for a in program.all(Ability) if a.routine)]
    return [
        _move(session, routine, None, 0)
        for routine in usable
        if routine.access == "gm"
        or not (routine.access or any(takes_entity(p.type) for p in routine.parameters))
    ]


def _move(session: Session, routine: Routine, role: Parameter | None, entity: int) -> Move:
    arguments = Arguments(session, routine, role, entity)
    waiting = session.language.text(WAITING)
    reason = waiting if session.pending else _reason(session, routine, arguments)
    others = tuple(p.name for p in routine.parameters if p is not role)
    label = session.language.label_or_none(routine.ability or routine)
    move = Move(routine.name, label, role.name if role else "", others, reason is None, reason)
    move.values, move.reads_secrets = arguments.shown(), arguments.may_tell_secrets()
    move.labels = {p.name: session.language.label(p) for p in routine.parameters}
    own = {role.name: session.visible[entity][NAME]} if role else {}
    move.given = {"action": routine.name, "arguments": own}
    move.inputs = [
        argument_for(session, p, move.values.get(p.name))
        for p in routine.parameters
        if p is not role
    ]
    return move


def move_json(move: Move) -> dict[str, object]:
    values = {name: options_json(lawful) for name, lawful in move.values.items()}
    form = {"step": move.step, "given": dict(move.given), "inputs": list(move.inputs)}
    told = {"values": values, "labels": dict(move.labels), "reads_secrets": move.reads_secrets}
    return move._asdict() | told | form


def _sure_guards(machine: Machine, routine: Routine) -> Procedure:
    def is_sure(line: checked.Statement) -> bool:
        reached = machine.dependencies.reached([line])
        return all(can_be_listed(routine, p) for p in parameters_read(routine, line)) and not any(
            checked.does(node, Effect.CHANCE | Effect.ASKS) for node in reached
        )

    return machine.procedure(lower.guards_of, routine, tuple(filter(is_sure, routine.guards)))


def _reason(session: Session, routine: Routine, arguments: Arguments) -> str | None:
    read = parameters_read(routine, *routine.guards)
    # Whose ability it is matters even where no line reads it.
    trials = arguments.trials(read | set(routine.parameters[: bool(routine.ability)]))
    guards, first = _sure_guards(session.machine, routine), None
    for given in islice(trials, MOST_TRIALS):
        if given is None:
            continue
        try:
            reason = _refusal(session, guards, given, None)
        except RulewrightError as error:
            if error.code == "limit":
                return error.message
            reason = error.message
        if reason is None:
            return None
        first = first or reason
    if first and next(trials, None):
        return session.language.say(
            "it is not known: the first {count:,} ways to do it were refused ({reason})",
            count=MOST_TRIALS,
            reason=first,
        )
    return first or arguments.lack
