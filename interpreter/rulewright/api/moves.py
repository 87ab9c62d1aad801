"""What an entity can do now, and why not.

Only uses and the leading `require` and `cost` lines are tried, as for `can`. Where arguments are
still to be chosen, each entity, label and truth value is tried for them, and lines that need any
other sort of value, or that leave something to chance, are taken to pass.
"""

from collections.abc import Sequence
from itertools import islice, product
from random import Random
from typing import NamedTuple

from rulewright.api.queries import measure
from rulewright.api.session import WAITING, Session
from rulewright.api.steps import Step
from rulewright.api.views import held_by
from rulewright.checker import checked
from rulewright.checker.checked import Effect
from rulewright.checker.program import Enum, Kind, Parameter, Routine
from rulewright.checker.types import BOOL, Maybe, Type, present, takes_entity
from rulewright.codegen.machine import Machine
from rulewright.errors import Refused, RulewrightError
from rulewright.ir import lower
from rulewright.ir.nodes import Procedure
from rulewright.runtime.play import Play
from rulewright.syntax.nodes import walk
from rulewright.values.state import KIND, PRESENT, Value

_MOST_TRIALS = 2000


class Move(NamedTuple):
    """An action or an ability. `reason` says why it is not `allowed`.

    The entity is given as the parameter `role`, and `parameters` names the others.
    """

    name: str
    label: str | None
    role: str
    parameters: tuple[str, ...]
    allowed: bool
    reason: str | None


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
    row = session.visible[entity]
    held = [slots.ability.routine for slots in held_by(session.machine, row)]
    found, waiting = [], session.language.text(WAITING)
    for routine in [*session.machine.program.actions, *filter(None, held)]:
        role = next((p for p in routine.parameters if takes_entity(p.type)), None)
        if role and entity in _candidates(session, role.type, [entity]):
            reason = waiting if session.pending else _reason(session, routine, role, entity)
            others = tuple(p.name for p in routine.parameters if p is not role)
            label = session.language.label_or_none(routine.ability or routine)
            found.append(Move(routine.name, label, role.name, others, reason is None, reason))
    return found


def _can_be_listed(of: Type) -> bool:
    return takes_entity(of) or isinstance(present(of), Enum) or present(of) is BOOL


def _candidates(session: Session, of: Type, entities: Sequence[int]) -> list[Value]:
    if isinstance(of, Maybe):
        return [*_candidates(session, of.item, entities), None]
    if isinstance(of, Kind):
        kinds, state = session.machine.layout.families[of], session.visible
        return [e for e in entities if state[e][KIND] in kinds and state[e][PRESENT]]
    if isinstance(of, Enum):
        return list(of.labels)
    return [True, False] if of is BOOL else [e for e in entities if session.visible[e][PRESENT]]


def _parameters_read(routine: Routine, *lines: checked.Statement) -> set[Parameter]:
    read = {node.variable for node in walk(*lines) if isinstance(node, checked.Local)}
    return {parameter for parameter in routine.parameters if parameter.variable in read}


def _sure_guards(machine: Machine, routine: Routine) -> Procedure:
    def is_sure(line: checked.Statement) -> bool:
        reached = machine.dependencies.reached([line])
        return all(_can_be_listed(p.type) for p in _parameters_read(routine, line)) and not any(
            checked.does(node, Effect.CHANCE | Effect.ASKS) for node in reached
        )

    return machine.procedure(lower.guards_of, routine, tuple(filter(is_sure, routine.guards)))


def _reason(session: Session, routine: Routine, role: Parameter, entity: int) -> str | None:
    read = _parameters_read(routine, *routine.guards)
    # The entity itself comes last: "cannot attack itself" is seldom the reason that matters.
    everyone = [*range(1, entity), *range(entity + 1, len(session.state)), *sorted({0, entity})]
    choices: list[list[Value]] = []
    for parameter in routine.parameters:
        if parameter is role:
            choices.append([entity])
        elif not _can_be_listed(parameter.type):
            choices.append([None])
        elif candidates := _candidates(session, parameter.type, everyone):
            choices.append(candidates if parameter in read else candidates[:1])
        else:
            holes = {"kind": parameter.type, "role": parameter}
            return session.language.say("there is no `{kind}` in play to be its `{role}`", **holes)
    guards, trials = _sure_guards(session.machine, routine), product(*choices)
    first = None
    for arguments in islice(trials, _MOST_TRIALS):
        try:
            reason = _refusal(session, guards, arguments, None)
        except RulewrightError as error:
            if error.code == "limit":
                return error.message
            reason = error.message
        if reason is None:
            return None
        first = first or reason
    if next(trials, None):
        return session.language.say(
            "it is not known: the first {count:,} ways to do it were refused ({reason})",
            count=_MOST_TRIALS,
            reason=first,
        )
    return first
