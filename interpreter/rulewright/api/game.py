"""A game under way.

Every change is a step, which runs on a copy of the state. The copy takes the state's place only if
the step ends, so a refusal or an error leaves nothing behind. A step that meets a question is kept
with its tape, and runs again from the same state for each answer. No state is ever changed once it
has been kept, so earlier ones serve for undoing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any
from zlib import crc32

from rulewright.api import steps
from rulewright.api.asking import Question, answer_from
from rulewright.api.entity import Entity
from rulewright.api.names import LONGEST_NAME, ability_named, as_name, named, names_in_play
from rulewright.api.queries import Seed, fit_faces, generator_for, measure
from rulewright.api.results import Result
from rulewright.api.steps import Step
from rulewright.checker.program import Kind, Preset
from rulewright.checker.types import Type
from rulewright.diagnostics import printable, suggestion
from rulewright.errors import RulewrightError
from rulewright.runtime.importer import Importer
from rulewright.runtime.play import Play, Tape, Waiting
from rulewright.values.export import exported
from rulewright.values.state import NAME, PRESENT, RUNNING, State, store
from rulewright.values.text import brief, normal

if TYPE_CHECKING:
    from rulewright.api.moves import Move
    from rulewright.api.ruleset import Ruleset
    from rulewright.probability.odds import Odds

UNDO_LEVELS = 10
_BLANK_TAPE = Tape()


@dataclass(slots=True)
class Pending:
    """A step that waits for an answer. The last `spare` faces of its tape are not yet used."""

    step: Step
    tape: Tape
    spare: int
    #: The game as far as the step has come.
    state: State
    question: Question
    result: Result


class Game:
    """Made by `Ruleset.new_game`, `restore` or `replay`. One thread at a time may use it."""

    def __init__(self, ruleset: Ruleset, generator: Random, identity: str) -> None:
        self.ruleset = ruleset
        #: What `restore` had to drop, where the host allowed it.
        self.losses: tuple[str, ...] = ()
        self._machine = ruleset._machine
        self._generator = generator
        self._identity = identity
        self._state: State = [self._machine.layout.blank_table]
        self._earlier: list[State] = []
        self._pending: Pending | None = None
        self._latest: Result | None = None
        self._log: list[dict[str, Any]] | None = None
        self._faces: tuple[int, ...] = ()
        self._indexes: dict[str, int] = {}

    # Entities

    def add(self, source: str | Mapping[str, Any], /, *, name: str | None = None) -> Entity:
        """Brings in an entity from a preset's name, a kind's name or a character sheet."""
        self._require_no_question()
        machine, program = self._machine, self._machine.program
        if isinstance(source, Mapping):
            from rulewright.sheets import maker_arguments

            kind, arguments = maker_arguments(machine, self._state, source)
        else:
            sources: list[Preset | Kind] = [*program.all(Preset), *program.all(Kind)]
            found = named({each.name: each for each in sources}, source, "preset or kind")
            kind, preset = (found, None) if isinstance(found, Kind) else (found.kind, found.name)
            arguments = (preset, (), (), (), None)
        name = arguments[-1] if name is None else name
        if name is not None:
            arguments = (*arguments[:-1], fit_name(name))
        entity: Entity = self._play(steps.adding(machine, kind, arguments), patient=False).value
        return entity

    def remove(self, entity: Entity | str, /) -> Result:
        """Takes an entity out of play."""
        return self.run(f"remove {self.entity(entity).spelling}")

    def entity(self, name: Entity | str, /) -> Entity:
        return Entity(self, self._visible[self._index(name)][NAME])

    @property
    def entities(self) -> list[Entity]:
        """Those in play, in the order they joined."""
        return [Entity(self, name) for name in names_in_play(self._visible)]

    @property
    def table(self) -> Entity:
        """The holder of the fields that belong to no kind. Its name is "gm"."""
        return Entity(self, "gm")

    # Steps

    def do(self, action: str, /, **arguments: Any) -> Result:
        """Plays an action, up to its first question. Raises `Refused` if the rules forbid it."""
        if self._pending:
            self._require_no_question()
        importer = Importer(self._machine, self._state, self._find_in_play)
        return self._play(steps.doing(steps.call_named(self.ruleset, action), importer, arguments))

    def use(self, entity: Entity | str, ability: str, /, **arguments: Any) -> Result:
        """Has an entity use an ability on purpose."""
        name = ability_named(self._machine.program, ability).name
        if "self" in arguments:
            message = "`self` is the entity that uses the ability, which is given first"
            raise RulewrightError(message, "Leave it out.", code="wrong-arguments")
        return self.do(name, self=entity, **arguments)

    def run(self, statement: str, /) -> Result:
        """Plays a typed statement or expression, such as `Ada.grit += 1`. It may do anything."""
        self._require_no_question()
        return self._play(steps.running(self.ruleset, self._state, statement))

    def correct(self, entity: Entity | str, field: str, value: Any, /) -> Result:
        """Writes a field as a rule would: it keeps to its range, and triggers hear of it."""
        self._require_no_question()
        return self._play(steps.correcting(self._importer(), entity, field, value))

    def start(self, period: str, /, *, of: Entity | str | None = None) -> Result:
        self._require_no_question()
        return self._play(steps.passing(self._importer(), "start", period, of))

    def end(self, period: str, /, *, of: Entity | str | None = None) -> Result:
        self._require_no_question()
        return self._play(steps.passing(self._importer(), "end", period, of))

    def answer(self, answer: Any, /) -> Result:
        """Goes on with the step that waits. After a wrong answer, the question is still open."""
        pending = self._waiting()
        importer = Importer(self._machine, self._visible, self._find_anyone)
        value = answer_from(importer, pending.question._choice, answer)
        tape = pending.tape._replace(answers=(*pending.tape.answers, value))
        return self._resume(pending, tape, patient=True)

    def finish(self) -> Result:
        """Plays the step that waits to its end, with the default answer to every question."""
        pending = self._waiting()
        return self._resume(pending, pending.tape, patient=False)

    @contextmanager
    def dice(self, faces: Iterable[int], /) -> Iterator[None]:
        """Gives the next step in the block the faces rolled at the table.

        They must all be used by the time the action ends. Any further dice are rolled as usual.
        """
        self._faces = fit_faces(faces)
        try:
            yield
        finally:
            self._faces = ()

    def undo(self) -> None:
        """Takes back the step that waits, else the last one. Dice will fall anew."""
        if self._pending:
            self._pending = None
        elif self._earlier:
            self._state = self._earlier.pop()
            if self._log:
                self._log.pop()
        else:
            hint = f"A game remembers its last {UNDO_LEVELS} steps."
            raise RulewrightError("there is nothing to undo", hint, code="nothing-to-undo")
        self._latest = None

    # Reading, which changes nothing

    @property
    def question(self) -> Question | None:
        return self._pending.question if self._pending else None

    @property
    def latest(self) -> Result:
        """The result of the latest step or answer, which is where the events of `add` are.

        After `undo` or `restore` it has no events, as each is given only once.
        """
        if self._latest is None and self._pending:
            told = self._pending.result
            start = len(told._notes)
            return Result(None, told._notes, told._state, start, told.question, told._origin)
        return self._latest or Result(None, (), self._state)

    def view(self, *viewers: Entity | str) -> dict[str, Any]:
        """The game as JSON data, as these entities' player may see it. "gm" sees everything."""
        from rulewright.api.views import view

        return view(self, frozenset(self._index(viewer, absent_too=True) for viewer in viewers))

    def moves(self, entity: Entity | str, /) -> list[Move]:
        """The actions that it can be first in and the abilities it can use, allowed now or not."""
        from rulewright.api.moves import moves

        return moves(self, self._index(entity))

    def why_not(self, action: str, /, **arguments: Any) -> str | None:
        """Why `do` would be refused at once, or None. An ability takes its user as `self`."""
        from rulewright.api.moves import why_not

        call = steps.call_named(self.ruleset, action)
        return why_not(self, steps.doing(call, self._importer(), arguments))

    def odds(self, query: str, /, **arguments: Any) -> Odds:
        """The exact odds from here: of a typed query, or of an action given as for `do`."""
        from rulewright.probability.odds import Odds
        from rulewright.probability.solver import TOLERANCE, solve
        from rulewright.rolling import Budget

        state = self._visible[:]
        store(state, 0, RUNNING, ())
        routine = steps.routine_named(self._machine, as_name(query, "query"))
        if not arguments and (not routine or routine.dice):
            return steps.typed_query(self.ruleset, state, query)._odds(state, None, None)
        call = steps.call_named(self.ruleset, query)
        values = steps.doing(call, self._importer(), arguments).arguments
        budget = Budget(call.machine.limits, None)
        ends = solve(call.machine, call.procedure, state, values, budget, TOLERANCE)
        return Odds(call.returns, ends)

    def save(self) -> str:
        """The whole game as JSON text, secrets included, for `Ruleset.restore`."""
        from rulewright.api.saves.writing import save_text

        return save_text(self)

    def log(self) -> str:
        """Every step so far with its draws and answers, as JSON text for `Ruleset.replay`."""
        from rulewright.api.saves.writing import log_text

        return log_text(self)

    def __repr__(self) -> str:
        return f"<Game of {self.ruleset!r}>"

    # The machinery

    @property
    def _visible(self) -> State:
        return self._pending.state if self._pending else self._state

    def _find(self, name: str) -> int | None:
        state, index = self._visible, self._indexes.get(name)
        if index is None or index >= len(state) or state[index][NAME] != name:
            self._indexes = {row[NAME]: index for index, row in enumerate(state)}
            return self._indexes.get(name)
        return index

    def _find_anyone(self, given: Any) -> int | None:
        if not isinstance(given, Entity | str):
            return None
        return self._index(given, absent_too=True)

    def _find_in_play(self, given: Any) -> int | None:
        # The commonest case of all is worth a short cut.
        if type(given) is Entity and given._game is self and not self._pending:
            index, state = self._indexes.get(given.name, 0), self._state
            if index < len(state) and state[index][NAME] == given.name and state[index][PRESENT]:
                return index
        return self._index(given) if isinstance(given, Entity | str) else None

    def _index(self, entity: Entity | str, *, absent_too: bool = False) -> int:
        if not isinstance(entity, Entity):
            name = as_name(entity, "entity")
        elif entity._game._identity == self._identity:
            name = entity.name
        else:
            hint = "Get it from this one with `Game.entity`."
            raise RulewrightError(f"{entity} is from another game", hint, code="wrong-arguments")
        index = self._find(name)
        if index is not None and (absent_too or self._visible[index][PRESENT]):
            return index
        name = name[:LONGEST_NAME]
        message = (
            f"{name} has left the game" if index else f"nobody in this game is called `{name}`"
        )
        hint = suggestion(name, names_in_play(self._visible))
        raise RulewrightError(message, hint, code="unknown-name")

    def _importer(self) -> Importer:
        return Importer(self._machine, self._visible, self._find_in_play)

    def _exported(self, of: Type, value: Any) -> Any:
        state = self._visible
        return exported(state, of, value, entity=lambda index: Entity(self, state[index][NAME]))

    def _require_no_question(self) -> None:
        if self._pending:
            # The prompt may be secret from whoever sees this error.
            message = "a question is waiting for its answer"
            raise RulewrightError(message, "Answer it, or undo.", code="question-waiting")

    def _waiting(self) -> Pending:
        if not self._pending:
            raise RulewrightError("no question is waiting", code="no-question")
        return self._pending

    def _resume(self, pending: Pending, tape: Tape, *, patient: bool) -> Result:
        self._pending = self._latest = None
        try:
            return self._play(pending.step, tape, len(pending.result._notes), patient=patient)
        except RulewrightError as error:
            # Dice that were typed wrongly are no reason to lose the action.
            if error.code in ("impossible-die", "unused-dice"):
                used = pending.tape.faces[: len(pending.tape.faces) - pending.spare]
                pending.tape, pending.spare = pending.tape._replace(faces=used), 0
                self._pending = pending
            raise
        except KeyboardInterrupt:
            self._pending = pending
            raise

    def _play(
        self, step: Step, tape: Tape = _BLANK_TAPE, delivered: int = 0, *, patient: bool = True
    ) -> Result:
        if self._faces:
            tape, self._faces = tape._replace(faces=tape.faces + self._faces), ()
        play = Play(step.call.machine, self._generator, measure, tape, patient=patient)
        return self._carry_out(step, play, delivered)

    def _carry_out(self, step: Step, play: Play, delivered: int = 0) -> Result:
        call, state = step.call, self._state[:]
        origin = (self.ruleset._flows, call.routine, step.arguments)
        try:
            value = play.run(call.procedure, state, step.arguments)
        except Waiting as waiting:
            state, spare = waiting.args[0], len(play.thrower.script)
            question = Question(*waiting.args)
            result = Result(None, play.notes, state, delivered, question, origin)
            self._pending = Pending(step, play.tape, spare, state, question, result)
        else:
            play.check_dice_are_used()
            if call.word == "add":
                self._claim(state[value][NAME], value)
            self._keep(step, play, state)
            value = self._exported(call.returns, value)
            result = Result(value, play.notes, state, delivered, None, origin)
        self._latest = result
        return result

    def _claim(self, name: str, index: int) -> None:
        if any(row[NAME] == name for row in self._state):
            message = f"somebody in this game is already called `{name}`"
            raise RulewrightError(message, "Give another name.", code="wrong-arguments")
        self._indexes[name] = index

    def _keep(self, step: Step, play: Play, state: State) -> None:
        if self._log is not None:
            from rulewright.api.saves.tapes import written_step

            self._log.append(written_step(self._state, step, play.tape))
        if step.call.word != "begin":
            self._earlier.append(self._state)
            del self._earlier[:-UNDO_LEVELS]
        self._state = state


def fit_name(name: object) -> str:
    fitted = normal(name).strip() if isinstance(name, str) else ""
    if not 0 < len(fitted) <= LONGEST_NAME or fitted == "gm" or printable(fitted) != fitted:
        hint = f"A name is one line of up to {LONGEST_NAME} characters, and is not `gm`."
        raise RulewrightError(f"{brief(name)} cannot be a name", hint, code="wrong-arguments")
    return fitted


def new_game(ruleset: Ruleset, seed: Seed, *, log: bool) -> Game:
    generator = generator_for(seed)
    # Games with one seed have one identity, so that their saves are equal too.
    identity = crc32(repr(generator.getstate()[1][:8]).encode())
    game = Game(ruleset, generator, f"{identity:08x}")
    game._log = [] if log else None
    game._play(steps.beginning(ruleset._machine), patient=False)
    return game
