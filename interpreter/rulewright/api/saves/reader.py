"""Opens saves and logs, which may come from anyone."""

import json
import struct
from base64 import b64decode
from contextlib import suppress
from itertools import takewhile
from random import Random
from typing import TypeVar

from pydantic import ValidationError

from rulewright.api.engine import Engine
from rulewright.api.entity import Entity
from rulewright.api.saves import VERSION, LossError, damaged
from rulewright.api.saves.editions import FirstEdition, Reopened, first_edition
from rulewright.api.saves.options import option_losses
from rulewright.api.saves.positions import Fitter
from rulewright.api.saves.writer import GENERATOR
from rulewright.api.session import UNDO_LEVELS, Session
from rulewright.api.tapes import replay
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.models import saves
from rulewright.nesting import shallow_json
from rulewright.values.state import State
from rulewright.values.text import brief

D = TypeVar("D", saves.Save, saves.Log)


def restored(engine: Engine, text: str | bytes, *, allow_loss: bool) -> tuple[Session, list[str]]:
    """The game, and what it has lost."""
    machine = engine.machine
    save = _document(text, saves.Save, "save", machine.limits)
    session = Reopened(engine, _generator(save.generator), save.game, Entity)
    entities = _entities(save.position, [])
    fitter = Fitter(machine, session.generator, save.position, entities)
    session.state, losses = fitter.state, option_losses(machine, save.options) + fitter.losses
    session.kept_secrets = frozenset(save.kept_secrets)
    if save.waiting and not _waits_in_first_edition(session, save, entities):
        try:
            _wait(session, save.waiting)
        except RulewrightError as error:
            what = f"the question that waits in {brief(save.waiting.name)}"
            losses.append(f"{what} ({error.message})")
    if losses and not allow_loss:
        raise LossError(losses)
    session.earlier = _earlier_states(session, save, entities, fitter)
    if save.log is not None:
        session.log = [step.model_dump(exclude_unset=True) for step in save.log]
    return session, losses


def replayed(engine: Engine, text: str | bytes) -> Session:
    log = _document(text, saves.Log, "log", engine.machine.limits)
    if changes := option_losses(engine.machine, log.options):
        message = f"this log was played under other options, and would lose {changes[0]}"
        raise RulewrightError(message, "Load the rules with those it names.", code="bad-save")
    for number, step in enumerate(log.steps):
        if (step.step == "begin") != (number == 0) or step.asked or step.spare_dice:
            raise damaged(f"step {number + 1} is out of place", "log")
    if log.steps and log.steps[0].edition == 1 and (first := first_edition(engine)):
        # It may come from a copy of today's rules instead, whose steps have no edition either.
        with suppress(RulewrightError):
            return _replayed(engine, log, first)
    return _replayed(engine, log, None)


def _replayed(engine: Engine, log: saves.Log, first_rules: Engine | None) -> Session:
    session = Reopened(engine, _generator(log.generator), log.game, Entity)
    session.log = []
    steps, done = [*log.steps, *filter(None, [log.waiting])], 0
    if first_rules:
        first = FirstEdition(first_rules, session)
        first.log = []
        for step in takewhile(lambda step: step.edition == 1, steps):
            (_wait if step is log.waiting else _play_again)(first, step)
            done += 1
        first.hand_over()
        if first.pending:
            first.earlier, first.log = [], []
            session.wait_in(first)
    for number, step in enumerate(steps[done:], done + 1):
        try:
            (_wait if step is log.waiting else _play_again)(session, step)
        except RulewrightError as error:
            message = f"step {number} of the log does not go as it did: {error.message}"
            hint = "Replay it with the rules that it was played under."
            raise RulewrightError(message, hint, code="bad-save") from None
    return session


def _waits_in_first_edition(
    session: Reopened, save: saves.Save, entities: list[saves.Entity]
) -> bool:
    assert save.waiting
    if save.waiting.edition > 1 or not (rules := first_edition(session.engine)):
        return False
    first = FirstEdition(rules, session)
    with suppress(RulewrightError):
        fitter = Fitter(rules.machine, None, save.position, entities)
        first.state, first.kept_secrets = fitter.state, session.kept_secrets
        first.log = None if save.log is None else []
        _wait(first, save.waiting)
        session.wait_in(first)
        return True
    return False


def _play_again(session: Session, step: saves.Step) -> None:
    session.carry_out(*replay(session.engine, session.state, step))
    session.result = None


def _wait(session: Session, step: saves.Step) -> None:
    if not step.asked or step.step in ("begin", "add"):
        raise damaged("it does not say what was asked")
    _play_again(session, step)


def _earlier_states(
    session: Session, save: saves.Save, entities: list[saves.Entity], fitter: Fitter
) -> list[State]:
    """Undoing stops short of a position that does not fit these rules whole."""
    states = []
    for position in save.undo[:UNDO_LEVELS]:
        entities = _entities(position, entities)
        try:
            fitter = Fitter(session.machine, None, position, entities, fitter)
        except RulewrightError:
            break
        if fitter.losses:
            break
        states.append(fitter.state)
    return states[::-1]


def _entities(position: saves.Position, later: list[saves.Entity]) -> list[saves.Entity]:
    known = {entity.name: entity for entity in later}
    for entity in position.entities:
        if isinstance(entity, str) and entity not in known:
            raise damaged(f"nothing is saved of {brief(entity)}")
    return [known[entity] if isinstance(entity, str) else entity for entity in position.entities]


def _generator(text: str) -> Random:
    with suppress(struct.error, ValueError):
        words, generator = GENERATOR.unpack(b64decode(text, validate=True)), Random(0)
        generator.setstate((3, words, None))
        # A state of mostly zeros gives the same face for a long time, or for ever.
        if words.count(0) <= 100:
            return generator
    raise damaged("`generator` is not a generator's state")


def _document(text: str | bytes, model: type[D], noun: str, limits: Limits) -> D:
    if not isinstance(text, str | bytes):
        message = f"a {noun} is the text that `Game.{noun}` gave, not {brief(text)}"
        raise RulewrightError(message, code="wrong-arguments")
    data = _parsed(text, noun, limits)
    if not isinstance(data, dict) or data.get("format") != f"rulewright-{noun}":
        hint = f"Give the text that `Game.{noun}` gave."
        raise RulewrightError(f"this is not a Rulewright {noun}", hint, code="bad-save")
    if type(version := data.get("version")) is int and version > VERSION:
        message = f"this {noun} is in format {brief(version)}, from a later release of Rulewright"
        hint = f"Upgrade Rulewright: this release reads up to format {VERSION}."
        raise RulewrightError(message, hint, code="later-save")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        fault = max(error.errors()[:2], key=lambda fault: len(fault["loc"]))
        place = ".".join(str(part)[:50] for part in fault["loc"])
        raise damaged(f"at `{place}`, {fault['msg'][0].lower()}{fault['msg'][1:]}", noun) from None


def _parsed(text: str | bytes, noun: str, limits: Limits) -> object:
    if len(text) > limits.document_bytes:
        message = f"this {noun} is larger than {limits.document_bytes:,} bytes"
        raise LimitError("document_bytes", message, "Open a smaller one.")
    message = f"this {noun} is nested more than {limits.document_nesting} deep"
    too_deep = LimitError("document_nesting", message, "It may be damaged.")
    try:
        if isinstance(text, str):
            text = shallow_json(text.removeprefix("\ufeff"), limits)
        data = json.loads(text)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise damaged(f"it is cut short, or is not JSON, at {place}", noun) from None
    except ValueError:
        raise damaged("it holds bytes or a number that cannot be read", noun) from None
    level = [data]
    for _ in range(limits.document_nesting):
        level = [
            item
            for part in level
            if isinstance(part, dict | list)
            for item in (part.values() if isinstance(part, dict) else part)
            if isinstance(item, dict | list)
        ]
        if not level:
            return data
    raise too_deep
