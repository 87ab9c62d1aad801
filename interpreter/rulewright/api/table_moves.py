"""The moves that belong to no entity: some of the ruleset's, and the steps that every game has."""

from collections.abc import Iterable, Iterator, Sequence

from rulewright.api.inputs import argument_for, input_for
from rulewright.api.moves import Move, StepName, unowned_moves
from rulewright.api.names import names_in_play
from rulewright.api.session import WAITING, Session
from rulewright.api.views import held_by
from rulewright.checker.program import Ability, Declared, Kind, Preset
from rulewright.checker.types import ANYONE, NEVER, TEXT, Maybe
from rulewright.documents.shapes import Input
from rulewright.languages import Term
from rulewright.values.entities import fields_of
from rulewright.values.state import NAME, PRESENT

_LABELS = {
    "add": Term("step", "Add"),
    "remove": Term("step", "Remove"),
    "start": Term("step", "Start"),
    "end": Term("step", "End"),
    "correct": Term("step", "Correct"),
}
_INPUTS = {
    "source": Term("input", "source"),
    "name": Term("input", "name"),
    "entity": Term("input", "entity"),
    "period": Term("input", "period"),
    "of": Term("input", "of"),
    "field": Term("input", "field"),
    "value": Term("input", "value"),
    "until": Term("input", "until"),
}


def table_moves(session: Session) -> list[Move]:
    return [*unowned_moves(session), *_steps(session), *_grants(session)]


def _steps(session: Session) -> Iterator[Move]:
    program, present = session.machine.program, names_in_play(session.visible)
    if sources := [*program.all(Preset), *program.all(Kind)]:
        name = input_for(session, "name", Maybe(TEXT), required=False)
        yield _move(session, "add", [_one_of(session, "source", sources), name])
        yield _move(session, "remove", [input_for(session, "entity", ANYONE, present)])
    timings: tuple[StepName, ...] = ("start", "end") if program.periods else ()
    for timing in timings:
        of = input_for(session, "of", Maybe(ANYONE), present, required=False)
        yield _move(session, timing, [_one_of(session, "period", program.periods.values()), of])
    stored = {
        row[NAME]: [field for field in fields_of(program, row) if field.form != "derived"]
        for row in [*session.visible[1:], session.visible[0]]
        if row[PRESENT]
    }
    if sources or any(stored.values()):
        inputs = [
            input_for(session, "entity", ANYONE, [name for name in stored if stored[name]]),
            _one_of(session, "field", (field for own in stored.values() for field in own)),
            input_for(session, "value", NEVER),
        ]
        yield _move(session, "correct", inputs)


def _grants(session: Session) -> Iterator[Move]:
    program, holders = session.machine.program, dict[Ability, list[str]]()
    for row in session.visible[1:]:
        for slots in held_by(session.machine, row) if row[PRESENT] else ():
            if not all(grant.is_conferred for grant in row[slots.grants]):
                holders.setdefault(slots.ability, []).append(row[NAME])
    for ability in program.all(Ability):
        if ability.owner and ability.word != "rule":
            inputs = [input_for(session, "entity", ability.owner)]
            inputs += [argument_for(session, parameter, None) for parameter in ability.parameters]
            if program.periods:
                inputs.append(_one_of(session, "until", program.periods.values(), required=False))
            yield _move(session, "grant", inputs, ability)
            holder = input_for(session, "entity", ability.owner, holders.get(ability, []))
            yield _move(session, "revoke", [holder], ability)


def _one_of(
    session: Session, name: str, options: Iterable[Declared], *, required: bool = True
) -> Input:
    labels = {each.name: session.language.label(each) for each in options}
    found = input_for(
        session, name, TEXT if required else Maybe(TEXT), list(labels), required=required
    )
    found["labels"] = list(labels.values())
    return found


def _move(
    session: Session, step: StepName, inputs: Sequence[Input], ability: Ability | None = None
) -> Move:
    language = session.language
    reason = language.text(WAITING) if session.pending else None
    for each in inputs:
        if not each["argument"]:
            each["label"] = language.text(_INPUTS[each["name"]])
        is_lacking = each["required"] and each["options"] == [] and not each["argument"]
        if is_lacking and not reason:
            reason = language.say("there is nothing that can be its `{role}`", role=each["label"])
    if ability:
        name, label = ability.name, language.label_or_none(ability)
    else:
        name, label = step, language.text(_LABELS[step]) if language.code else None
    move = Move(name, label, "", tuple(each["name"] for each in inputs), reason is None, reason)
    move.step, move.inputs = step, inputs
    move.given = {"ability": ability.name} if ability else {}
    move.labels = {each["name"]: each["label"] for each in inputs}
    return move
