"""A game under way, as views, moves and saves work on it. `Game` is its public face.

Every change is a step, which runs on a copy of the state. The copy takes the state's place only if
the step ends, so a refusal or an error leaves nothing behind. A step that meets a question is kept
with its tape, and runs again from the same state for each answer. No state is ever changed once it
has been kept, so earlier ones serve for undoing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from rulewright import work
from rulewright.api.engine import Engine
from rulewright.api.names import as_name, names_in_play
from rulewright.api.queries import measure
from rulewright.api.results import Question, Result
from rulewright.api.steps import Step
from rulewright.diagnostics import suggestion
from rulewright.errors import Refused, RulewrightError, translated
from rulewright.ir.host import Choice
from rulewright.ir.notes import Note
from rulewright.ir.signatures import Part
from rulewright.languages import Message
from rulewright.rolling.thrower import GivenFace
from rulewright.runtime.events import Story
from rulewright.runtime.importer import Importer
from rulewright.runtime.play import Play, Tape, Waiting
from rulewright.runtime.questions import answer_type, check_answer, wrong_answer
from rulewright.runtime.real_dice import with_percentiles
from rulewright.runtime.secrecy.origin import Origin
from rulewright.values.display import called
from rulewright.values.entities import LONGEST_NAME
from rulewright.values.export import Exported, Handle, exported
from rulewright.values.state import NAME, PRESENT, Row, State, Value
from rulewright.values.text import brief

UNDO_LEVELS = 10
WAITING = Message("a question is waiting for its answer")
_BLANK_TAPE = Tape()


@dataclass(slots=True)
class Pending:
    """A step that waits for an answer. The last `spare` faces of its tape are not yet used."""

    step: Step
    tape: Tape
    spare: int
    #: The game as far as the step has come.
    state: State
    notes: list[Note]
    origin: Origin
    choice: Choice
    question: Question


class Reference(Handle):
    """Names an entity of one game, and of any restored copy of it."""

    __slots__ = ("_session", "name")

    def __init__(self, session: Session, name: str) -> None:
        self._session = session
        self.name = name

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Reference)
            and self.name == other.name
            and self._session.identity == other._session.identity
        )

    def __hash__(self) -> int:
        return hash(self.name)


class Session:
    """`handle` is the class of what a host is given for an entity."""

    def __init__(
        self, engine: Engine, generator: Random, identity: str, handle: type[Reference]
    ) -> None:
        self.engine = engine
        self.machine = engine.machine
        self.language = engine.machine.program.language
        self.generator = generator
        self.identity = identity
        self.state: State = [self.machine.layout.blank_table]
        self.earlier: list[State] = []
        self.pending: Pending | None = None
        self.result: Result | None = None
        self.log: list[dict[str, object]] | None = None
        #: The faces rolled at the table for the next step.
        self.faces: tuple[GivenFace, ...] = ()
        #: The names of the values in grants that typed statements have made secret.
        self._kept_secrets = frozenset[str]()
        #: The latest typed statement, if it may have put a secret in a grant and nobody has looked.
        self._untraced: tuple[Step, Story] | None = None
        self._handle = handle
        self._indexes: dict[str, int] = {}

    @property
    def visible(self) -> State:
        return self.pending.state if self.pending else self.state

    def latest(self) -> Result:
        if self.result is None and (pending := self.pending):
            notes = pending.notes
            return Result(None, notes, pending.state, len(notes), pending.question, pending.origin)
        return self.result or Result(None, (), self.state)

    # Entities and values

    def find(self, name: str) -> int | None:
        state, index = self.visible, self._indexes.get(name)
        if index is None or index >= len(state) or state[index][NAME] != name:
            self._indexes = {row[NAME]: index for index, row in enumerate(state)}
            return self._indexes.get(name)
        return index

    def index(self, entity: Reference | str, *, absent_too: bool = False) -> int:
        if not isinstance(entity, Reference):
            name = as_name(entity, "entity")
        elif entity._session.identity == self.identity:
            name = entity.name
        else:
            hint = "Get it from this one with `Game.entity`."
            raise RulewrightError(f"{entity} is from another game", hint, code="wrong-arguments")
        index = self.find(name)
        if index is not None and (absent_too or self.visible[index][PRESENT]):
            return index
        name = name[:LONGEST_NAME]
        message = Message("nobody in this game is called `{name}`", name=name)
        if index:
            message = Message("{who} has left the game", who=called(self.visible[index]))
        raise self._error(
            message, suggestion(name, names_in_play(self.visible)), code="unknown-name"
        )

    def _error(self, message: str, hint: str | None, code: str) -> RulewrightError:
        return translated(RulewrightError(message, hint, code=code), self.language)

    def _find_anyone(self, given: object) -> int | None:
        return self.index(given, absent_too=True) if isinstance(given, Reference | str) else None

    def _find_in_play(self, given: object) -> int | None:
        # The commonest case of all is worth a short cut.
        if isinstance(given, Reference) and given._session is self and not self.pending:
            index, state = self._indexes.get(given.name, 0), self.state
            if index < len(state) and state[index][NAME] == given.name and state[index][PRESENT]:
                return index
        return self.index(given) if isinstance(given, Reference | str) else None

    def importer(self, *, absent_too: bool = False) -> Importer:
        find = self._find_anyone if absent_too else self._find_in_play
        return Importer(self.machine, self.visible, find)

    def handle(self, index: int) -> Reference:
        return self._handle(self, self.visible[index][NAME])

    # Steps

    def next_step(self) -> Importer:
        """Reads the arguments of a new step, which cannot begin while a question waits."""
        if self.pending:
            # The prompt may be secret from whoever sees this error.
            raise self._error(WAITING, Message("Answer it, or undo."), code="question-waiting")
        return Importer(self.machine, self.state, self._find_in_play)

    def play(
        self, step: Step, tape: Tape = _BLANK_TAPE, delivered: int = 0, *, patient: bool = True
    ) -> Result:
        def start(faces: tuple[GivenFace, ...]) -> Play:
            given = tape._replace(faces=tape.faces + faces) if faces else tape
            return Play(step.call.machine, self.generator, measure, given, patient=patient)

        def finish(play: Play) -> Result:
            return self.carry_out(step, play, delivered, None if patient else len(tape.answers))

        faces, self.faces = self.faces, ()
        return with_percentiles(faces, self.generator, start, finish)

    def carry_out(
        self, step: Step, play: Play, delivered: int = 0, answered: int | None = None
    ) -> Result:
        call, state = step.call, self.state[:]
        # A step that goes on after a question is played from its start, so its trace can wait.
        goes_on = self._untraced and self._untraced[0] is step
        kept = self._kept_secrets if goes_on else self.kept_secrets
        origin = Origin(play, measure, call.procedure, self.state, step.arguments, answered, kept)
        try:
            value = play.run(call.procedure, state, step.arguments)
        except Waiting as waiting:
            state, choice, default = waiting.args
            question = Question(state, choice, default, self.machine)
            spare = len(play.thrower.script)
            self.pending = Pending(
                step, play.tape, spare, state, play.notes, origin, choice, question
            )
            self.result = Result(None, play.notes, state, delivered, question, origin)
        else:
            play.check_dice_are_used()
            if call.word == "add":
                self._claim(state[value][NAME], value)
            self._keep(step, play, state)
            value = exported(state, call.returns, value, entity=self.handle)
            self.result = Result(value, play.notes, state, delivered, None, origin)
        if call.word == "run" and Part.GRANTS in call.procedure.footprint.writes:
            # What the rules may grant is known from their code, but typed text is not kept.
            self._untraced = step, Story(play.notes, state, origin)
        return self.result

    @property
    def kept_secrets(self) -> frozenset[str]:
        if self._untraced:
            with work.unwatched():
                self._kept_secrets |= self._untraced[1].secrecy.kept
            self._untraced = None
        return self._kept_secrets

    @kept_secrets.setter
    def kept_secrets(self, kept: frozenset[str]) -> None:
        self._kept_secrets, self._untraced = kept, None

    def _claim(self, name: str, index: int) -> None:
        if any(row[NAME] == name for row in self.state):
            message = Message("somebody in this game is already called `{name}`", name=name)
            raise self._error(message, Message("Give another name."), code="wrong-arguments")
        self._indexes[name] = index

    def _keep(self, step: Step, play: Play, state: State) -> None:
        if self.log is not None:
            self.log.append(self._written(step, play.tape))
        if step.call.word != "begin":
            self.earlier.append(self.state)
            del self.earlier[:-UNDO_LEVELS]
        self.state = state

    def _written(self, step: Step, tape: Tape) -> dict[str, object]:
        from rulewright.api.tapes import written_step

        return written_step(self.state, step, tape) | self.edition_mark()

    def edition_mark(self) -> dict[str, object]:
        """What sets a written step apart from those of a bundled game's first edition."""
        return {"edition": 2} if self.engine.is_revised else {}

    def waiting_step(self) -> dict[str, object] | None:
        return self._written(self.pending.step, self.pending.tape) if self.pending else None

    def resume(self, *answers: object, keep_open: bool = False) -> Result:
        """Goes on with the answer given or, if there is none, to the end by default answers."""
        if not (pending := self.pending):
            raise self._error(Message("no question is waiting"), None, code="no-question")
        importer = Importer(self.machine, pending.state, self._find_anyone)
        try:
            values = [_answer_from(importer, pending.choice, answer) for answer in answers]
        except RulewrightError as error:
            raise translated(error, self.language) from None
        tape = pending.tape._replace(answers=(*pending.tape.answers, *values))
        generator = self.generator.getstate() if keep_open else None
        self.pending = self.result = None
        try:
            return self.play(pending.step, tape, len(pending.notes), patient=bool(answers))
        except Refused:
            if generator:
                # Or the same answer could be given until the dice that follow it fall well.
                self.generator.setstate(generator)
                self.pending = pending
            raise
        except RulewrightError as error:
            # Dice that were typed wrongly are no reason to lose the action.
            if error.code in ("impossible-die", "unused-dice"):
                used = pending.tape.faces[: len(pending.tape.faces) - pending.spare]
                pending.tape, pending.spare = pending.tape._replace(faces=used), 0
                self.pending = pending
            raise
        except BaseException:
            # Ctrl-C, a `Work` that is stopped, or a fault in a host's generator.
            self.pending = pending
            raise

    def undo(self) -> None:
        if self.pending:
            self.pending = None
        elif self.earlier:
            self.state = self.earlier.pop()
            if self.log:
                self.log.pop()
        else:
            hint = Message("A game remembers its last {count} steps.", count=UNDO_LEVELS)
            raise self._error(Message("there is nothing to undo"), hint, code="nothing-to-undo")
        self.result = None


def _answer_from(importer: Importer, choice: Choice, given: object) -> Value:
    state = importer.state
    try:
        answer = importer.value(answer_type(choice), given, "the answer")
    except RulewrightError:
        raise wrong_answer(state, choice, brief(given)) from None
    if not isinstance(choice.options, range):
        if choice.form in ("several", "boxes"):
            answer = _as_offered(state, choice, answer)
        else:
            (answer,) = _as_offered(state, choice, (answer,))
    check_answer(state, choice, answer)
    return answer


def _as_offered(state: Sequence[Row], choice: Choice, items: Sequence[Value]) -> tuple[Value, ...]:
    """The options that look like these items: a host sees only the total of a roll."""
    offered: dict[Exported, list[Value]] = {}
    for option in reversed(choice.options):
        offered.setdefault(exported(state, choice.type, option, sequence=tuple), []).append(option)
    alike = (offered.get(exported(state, choice.type, item, sequence=tuple)) for item in items)
    return tuple(found.pop() if found else item for item, found in zip(items, alike, strict=True))
