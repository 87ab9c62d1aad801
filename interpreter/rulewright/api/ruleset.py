"""`Ruleset` and `Game`: the public faces of an engine and a session. Each names the other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from typing import TYPE_CHECKING, Any, cast
from zlib import crc32

from rulewright import metering
from rulewright.api import steps
from rulewright.api.engine import Engine
from rulewright.api.entity import Entity
from rulewright.api.names import ability_named, names_in_play
from rulewright.api.queries import (
    DEFAULT_RUNS,
    Query,
    Seed,
    generator_for,
)
from rulewright.api.results import Question, Result
from rulewright.api.session import Session
from rulewright.api.views import view
from rulewright.checker.program import Program
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.runtime.real_dice import HostFace, fit_faces
from rulewright.values.state import NAME

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from rulewright.api.advice import Advice
    from rulewright.api.charts import Chart
    from rulewright.api.generators import Generator
    from rulewright.api.moves import Move
    from rulewright.api.runner import TestReport
    from rulewright.documents.description import Description
    from rulewright.documents.events import View
    from rulewright.probability.best.report import Best
    from rulewright.probability.odds import Odds
    from rulewright.probability.simulation import Simulation


class Ruleset:
    """Made by `load` or `loads`. It is immutable, and safe to share between threads."""

    def __init__(
        self, program: Program, limits: Limits, warnings: Iterable[Diagnostic] = ()
    ) -> None:
        self._program = program
        self._machine = Machine(program, limits)
        self._engine = Engine(self._machine)
        self._warnings = tuple(warnings)
        if program.language.code and program.wordings:
            from rulewright.account.wording import speaking

            program.language = speaking(self._machine)

    @property
    def title(self) -> str | None:
        title = self._program.title
        return title and self._program.language.text(title)

    def query(self, text: str, *, then: str | None = None, count: str | None = None) -> Query:
        """Compiles a query, in which each preset named is one entity.

        In place of its own value it gives `then`, read once it has run, or the `count` of a period,
        an action or an ability.
        """
        if then is None and count is None:
            return self._engine.query(text)
        from rulewright.api.measures import measured

        return measured(self._machine, text, then, count)

    def roll(
        self,
        query: str,
        *,
        seed: Seed = None,
        dice: Iterable[HostFace] | None = None,
        generator: Generator | None = None,
    ) -> Result:
        return self.query(query).roll(seed=seed, dice=dice, generator=generator)

    def odds(
        self,
        query: str,
        *,
        tolerance: Fraction | None = None,
        then: str | None = None,
        count: str | None = None,
    ) -> Odds:
        with self._machine.request():
            return self.query(query, then=then, count=count).odds(tolerance=tolerance)

    def best(
        self,
        query: str,
        *,
        players: Iterable[str],
        opponents: Iterable[str] = (),
        least: bool = False,
        then: str | None = None,
        count: str | None = None,
    ) -> Best:
        """The greatest chance or mean that the players can reach against the opponents' best play.

        With `least`, the smallest. Each name is a preset's, a kind's or "gm". Others take defaults.
        """
        from rulewright.api.best import best

        with self._machine.request():
            return best(self.query(query, then=then, count=count), players, opponents, least)

    def simulate(
        self,
        query: str,
        runs: int = DEFAULT_RUNS,
        *,
        seed: Seed = None,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: Callable[[Simulation], object] | None = None,
        then: str | None = None,
        count: str | None = None,
    ) -> Simulation:
        """See `Query.simulate`."""
        return self.query(query, then=then, count=count).simulate(
            runs, seed=seed, jobs=jobs, executor=executor, progress=progress
        )

    def charts(self) -> list[Chart]:
        """The charts that it declares. Give a case's `query` to `odds` or `simulate`."""
        from rulewright.api.charts import charts

        with self._machine.request():
            return charts(self._machine)

    def test(self, *titles: str, coverage: bool = False) -> TestReport:
        """Runs its tests: all, or those whose title holds one of these texts."""
        from rulewright.api.runner import report

        return report(self._machine, titles, coverage)

    def describe(self) -> Description:
        """Its kinds, presets, actions, abilities, options and assumptions, as JSON data."""
        from rulewright.api.description import describe
        from rulewright.translations.descriptions import translated_description

        with self._machine.request():
            found, language = describe(self._machine), self._program.language
            found = translated_description(found, language) if language.code else found
            return cast("Description", found)

    def new_game(
        self, *, seed: Seed = None, log: bool = False, generator: Generator | None = None
    ) -> Game:
        """A game with nobody in it. With `log`, it keeps every step, for `replay`."""
        with self._machine.request():
            drawn = generator_for(seed, generator)
            # Games with one seed have one identity, so that their saves are equal too.
            identity = crc32(repr(drawn.getstate()[1][:8]).encode())
            session = Session(self._engine, drawn, f"{identity:08x}", Entity)
            session.log = [] if log else None
            session.play(steps.begin(self._machine), patient=False)
            return Game(self, session)

    def restore(
        self, save: str | bytes, *, allow_loss: bool = False, generator: Generator | None = None
    ) -> Game:
        """Opens what `Game.save` gave, even if the rules have been edited since.

        Raises `LossError` if part of the game no longer fits. With `allow_loss` that part is
        dropped, and listed in `Game.losses`.
        """
        from rulewright.api.saves.reader import restored

        with self._machine.request():
            _allow_for(save)
            session, losses = restored(self._engine, save, allow_loss=allow_loss)
            return Game(self, _drawing_from(session, generator), losses)

    def replay(self, log: str | bytes, *, generator: Generator | None = None) -> Game:
        """Plays what `Game.log` gave again, with the same draws and answers."""
        from rulewright.api.saves.reader import replayed

        with self._machine.request():
            _allow_for(log)
            return Game(self, _drawing_from(replayed(self._engine, log), generator))

    def __repr__(self) -> str:
        return f"<Ruleset {self.title or self._program.span.source.path}>"


class Game:
    """Made by `Ruleset.new_game`, `restore` or `replay`. One thread at a time may use it."""

    def __init__(self, ruleset: Ruleset, session: Session, losses: Iterable[str] = ()) -> None:
        self.ruleset = ruleset
        #: What `restore` had to drop, where the host allowed it.
        self.losses = tuple(losses)
        self._session = session

    # Entities

    def add(self, source: str | Mapping[str, Any], /, *, name: str | None = None) -> Entity:
        """Brings in an entity from a preset's name, a kind's name or a character sheet."""
        with self._session.machine.request():
            step = steps.add_from(self._session.next_step(), source, name)
            entity: Entity = self._session.play(step, patient=False).value
            return entity

    def remove(self, entity: Entity | str, /) -> Result:
        """Takes an entity out of play."""
        return self.run(f"remove {self.entity(entity).spelling}")

    def entity(self, name: Entity | str, /) -> Entity:
        return Entity(self._session, self._session.visible[self._session.index(name)][NAME])

    @property
    def entities(self) -> list[Entity]:
        """Those in play, in the order they joined."""
        return [Entity(self._session, name) for name in names_in_play(self._session.visible)]

    @property
    def table(self) -> Entity:
        """The holder of the fields that belong to no kind. Its name is "gm"."""
        return Entity(self._session, "gm")

    # Steps

    def do(self, action: str, /, **arguments: Any) -> Result:
        """Plays an action, up to its first question. Raises `Refused` if the rules forbid it."""
        session = self._session
        return session.play(steps.do(session.next_step(), session.engine.call(action), arguments))

    def use(self, entity: Entity | str, ability: str, /, **arguments: Any) -> Result:
        """Has an entity use an ability on purpose."""
        name = ability_named(self._session.machine.program, ability).name
        if "self" in arguments:
            message = "`self` is the entity that uses the ability, which is given first"
            raise RulewrightError(message, "Leave it out.", code="wrong-arguments")
        return self.do(name, self=entity, **arguments)

    def run(self, statement: str, /) -> Result:
        """Plays a typed statement or expression, such as `Ada.grit += 1`. It may do anything."""
        query = self._session.engine.typed_query(self._session.next_step().state, statement)
        return self._session.play(steps.run(query, statement))

    def correct(self, entity: Entity | str, field: str, value: Any, /) -> Result:
        """Writes a field as a rule would: it keeps to its range, and triggers hear of it."""
        return self._session.play(steps.correct(self._session.next_step(), entity, field, value))

    def grant(
        self, entity: Entity | str, ability: str, /, *, until: str | None = None, **arguments: Any
    ) -> Result:
        """Gives an ability or a condition, for good or `until` the end of a period."""
        from rulewright.api.grants import granting

        return self.run(granting(self._session, entity, ability, arguments, until))

    def revoke(self, entity: Entity | str, ability: str, /) -> Result:
        from rulewright.api.grants import revoking

        return self.run(revoking(self._session, entity, ability))

    def start(self, period: str, /, *, of: Entity | str | None = None) -> Result:
        return self._session.play(steps.pass_time(self._session.next_step(), "start", period, of))

    def end(self, period: str, /, *, of: Entity | str | None = None) -> Result:
        return self._session.play(steps.pass_time(self._session.next_step(), "end", period, of))

    def answer(self, answer: Any, /, *, keep_open: bool = False) -> Result:
        """Goes on with the step that waits. After a wrong answer, the question is still open.

        If the rules then refuse, the step is taken back. With `keep_open` its question waits
        again instead, and the dice rolled so far stand.
        """
        return self._session.resume(answer, keep_open=keep_open)

    def finish(self) -> Result:
        """Plays the step that waits to its end, with the default answer to every question."""
        return self._session.resume()

    @contextmanager
    def dice(self, faces: Iterable[HostFace], /) -> Iterator[None]:
        """Gives the next step in the block the faces rolled at the table.

        They must all be used by the time the action ends. Any further dice are rolled as usual.
        """
        self._session.faces = fit_faces(faces, self._session.machine.program)
        try:
            yield
        finally:
            self._session.faces = ()

    def undo(self) -> None:
        """Takes back the step that waits, else the last one. Dice will fall anew."""
        self._session.undo()

    # Reading, which changes nothing

    @property
    def question(self) -> Question | None:
        return self._session.pending.question if self._session.pending else None

    @property
    def latest(self) -> Result:
        """The result of the latest step or answer, which is where the events of `add` are.

        After `undo` or `restore` it has no events, as each is given only once.
        """
        return self._session.latest()

    def view(self, *viewers: Entity | str) -> View:
        """The game as JSON data, as these entities' player may see it. "gm" sees everything."""
        with self._session.machine.request():
            return cast("View", view(self._session, viewers))

    def moves(self, entity: Entity | str, /) -> list[Move]:
        """The actions that it can be first in and the abilities it can use, allowed now or not.

        None is `internal`, and only "gm" has the game master's.
        """
        from rulewright.api.moves import moves

        with self._session.machine.request():
            return moves(self._session, self._session.index(entity))

    def table_moves(self) -> list[Move]:
        """The game master's moves, the actions that take no one entity, and steps such as `add`."""
        from rulewright.api.table_moves import table_moves

        with self._session.machine.request():
            return table_moves(self._session)

    def why_not(self, action: str, /, **arguments: Any) -> str | None:
        """Why `do` would be refused at once, or None. An ability takes its user as `self`."""
        from rulewright.api.moves import why_not

        call = self._session.engine.call(action)
        return why_not(self._session, steps.do(self._session.importer(), call, arguments))

    def roll(
        self, query: str, /, *, seed: Seed = None, dice: Iterable[HostFace] | None = None
    ) -> Result:
        """Rolls a typed query that changes nothing. It is no step, so a question may be waiting."""
        from rulewright.api import asides

        return asides.roll(self._session, query, seed, dice)

    def odds(self, query: str, /, **arguments: Any) -> Odds:
        """The exact odds from here: of a typed query, or of an action given as for `do`."""
        from rulewright.api import asides

        return asides.odds(self._session, query, arguments)

    def simulate(
        self,
        query: str,
        runs: int = DEFAULT_RUNS,
        *,
        seed: Seed = None,
        progress: Callable[[Simulation], object] | None = None,
    ) -> Simulation:
        """Plays a typed query `runs` times from here, in this process, with default answers."""
        from rulewright.api import asides

        return asides.simulate(self._session, query, runs, seed, progress)

    def advice(
        self,
        goal: str,
        *,
        players: Iterable[Entity | str] = (),
        opponents: Iterable[Entity | str] = (),
        least: bool = False,
        viewers: Iterable[Entity | str] | None = None,
        seconds: float | None = None,
    ) -> Advice:
        """Each answer to the waiting question, with the goal's chance or mean, the best first.

        The goal is read once the action is over, and may read its `result`. Whoever is asked
        plays well from here on, as do the `players` and `opponents`. `viewers` get no figures
        that may rest on what is secret from them.
        """
        from rulewright.api.advice import advice

        with self._session.machine.request():
            return advice(self._session, goal, players, opponents, least, viewers, seconds)

    def save(self) -> str:
        """The whole game as JSON text, secrets included, for `Ruleset.restore`."""
        from rulewright.api.saves.writer import save_text

        with self._session.machine.request():
            return save_text(self._session)

    def log(self) -> str:
        """Every step so far with its draws and answers, as JSON text for `Ruleset.replay`."""
        from rulewright.api.saves.writer import log_text

        with self._session.machine.request():
            return log_text(self._session)

    def __repr__(self) -> str:
        return f"<Game of {self.ruleset!r}>"


def _drawing_from(session: Session, generator: Generator | None) -> Session:
    if generator is not None:
        session.generator = generator_for(None, generator)
    return session


def _allow_for(document: object) -> None:
    """Anything but a text is refused by the reader."""
    if isinstance(document, str | bytes):
        metering.allow_for(len(document))


def machine_of(ruleset: Ruleset) -> Machine:
    """The compiled rules, with their checked program, for this package's own tools."""
    return ruleset._machine


def session_of(game: Game) -> Session:
    return game._session


def warnings_of(ruleset: Ruleset) -> tuple[Diagnostic, ...]:
    return ruleset._warnings
