"""Steps that were played under a bundled game's first edition.

A corrected rule may roll, ask or refuse otherwise, so such a step is played again by the rules that
it began under, and the position that it leaves is then fitted to today's.
"""

from dataclasses import replace
from random import Random
from weakref import WeakKeyDictionary

from rulewright import resources
from rulewright.api.engine import Engine
from rulewright.api.entity import Entity
from rulewright.api.results import Result
from rulewright.api.saves import LossError
from rulewright.api.saves.positions import Fitter
from rulewright.api.saves.writer import position_of
from rulewright.api.session import UNDO_LEVELS, Reference, Session
from rulewright.checker import check_files, has_errors
from rulewright.codegen.machine import Machine
from rulewright.models import saves
from rulewright.syntax import parse_file, read_source
from rulewright.values.state import NAME, State

_ENGINES: WeakKeyDictionary[Engine, Engine | None] = WeakKeyDictionary()


def first_edition(engine: Engine) -> Engine | None:
    """The same ruleset on the first edition of the game that it uses, if it has one and fits it."""
    if engine not in _ENGINES:
        _ENGINES[engine] = _compiled(engine.machine) if engine.is_revised else None
    return _ENGINES[engine]


def _compiled(machine: Machine) -> Engine | None:
    today, limits = machine.program, machine.limits
    files, paths = [], dict(today.paths)
    for file in today.files:
        path = paths.get(file.span.source)
        if path and (first := resources.first_edition(path)):
            source = read_source(first, limits, file.span.source.path)
            # At the game's own path, it has the game's translations.
            paths[source] = path
            files.append(parse_file(source, limits)[0])
        else:
            files.append(file)
    program, found = check_files(files, today.settings, limits)
    if has_errors(found):
        return None
    program.paths, program.root = paths, today.root
    if today.language.code:
        from rulewright.translations.loading import language_for

        program.language = language_for(program, today.language.code, limits)
    return Engine(Machine(program, limits))


class FirstEdition(Session):
    """The game of `heir`, under the first edition."""

    def __init__(self, engine: Engine, heir: Session) -> None:
        super().__init__(engine, heir.generator, heir.identity, Entity)
        self._heir = heir

    def handle(self, index: int) -> Reference:
        return Entity(self._heir, self.visible[index][NAME])

    def edition_mark(self) -> dict[str, object]:
        return {}

    def fitted(self, state: State, generator: Random) -> Fitter:
        position = saves.Position.model_validate(position_of(self.machine, state))
        entities = [entity for entity in position.entities if not isinstance(entity, str)]
        return Fitter(self._heir.machine, generator, position, entities)

    def hand_over(self) -> None:
        """Gives the heir the steps that have ended here."""
        states = [self.fitted(state, Random(0)) for state in self.earlier]
        last = self.fitted(self.state, self.generator)
        if last.losses:
            raise LossError(last.losses)
        heir = self._heir
        heir.earlier = [*heir.earlier, *(each.state for each in states)][-UNDO_LEVELS:]
        heir.state = last.state
        if heir.log is not None:
            heir.log += self.log or []


class Reopened(Session):
    """A game whose waiting step may belong to the first edition."""

    _first: FirstEdition | None = None

    def wait_in(self, first: FirstEdition) -> None:
        """Shows the question that waits there, with the game as today's rules read it."""
        assert first.pending
        state = first.fitted(first.pending.state, Random(0)).state
        self._first, self.pending = first, replace(first.pending, state=state)

    def latest(self) -> Result:
        return self._first.latest() if self._first else super().latest()

    def waiting_step(self) -> dict[str, object] | None:
        return self._first.waiting_step() if self._first else super().waiting_step()

    def resume(self, *answers: object, keep_open: bool = False) -> Result:
        if not (first := self._first):
            return super().resume(*answers, keep_open=keep_open)
        first.faces = self.faces
        try:
            result = first.resume(*answers, keep_open=keep_open)
        finally:
            self.faces, self._first, self.pending, self.result = first.faces, None, None, None
            if first.pending:
                self.wait_in(first)
        if not first.pending:
            first.hand_over()
            self.kept_secrets, self.result = self.kept_secrets | first.kept_secrets, result
        return result

    def undo(self) -> None:
        self._first = None
        super().undo()
