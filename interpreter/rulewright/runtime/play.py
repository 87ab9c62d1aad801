"""Runs one action in play, recording its draws and answers on a tape.

A question with no answer yet stops the run. To answer it, the action is run again from its first
state with the tape, which now holds one more answer. So a waiting game is plain data.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple

from rulewright import metering
from rulewright.checker.types import Type
from rulewright.codegen.machine import Machine, locate
from rulewright.diagnostics import Span
from rulewright.errors import LimitError, RulewrightError, translated
from rulewright.ir import notes
from rulewright.ir.host import Choice, Declined, Host
from rulewright.ir.nodes import Procedure
from rulewright.ir.notes import Note
from rulewright.languages import Message
from rulewright.rolling import Dice, Roll, Throw, Thrower
from rulewright.rolling.thrower import GivenFace
from rulewright.runtime.event_sizes import check_size
from rulewright.runtime.questions import answer_type, check_answer
from rulewright.values.order import size
from rulewright.values.state import State, Value

Measure = Callable[[Machine, Procedure, State, tuple[Value, ...], bool], Fraction]

#: What players saw happen even if the effect is then undone.
_LASTING = frozenset({"roll", "answer", "ability", "audience", "undone"})


class Tape(NamedTuple):
    faces: tuple[GivenFace, ...] = ()
    #: The position, among those on offer, of each card drawn or item picked.
    picks: tuple[int, ...] = ()
    answers: tuple[Value, ...] = ()


class Waiting(Exception):
    """A question has no answer yet."""

    #: The game as far as the action has come, the choice, and its default answer.
    args: tuple[State, Choice, Value]


class Play(Host):
    """A question past the tape's answers raises `Waiting` if `patient`, else takes its default."""

    only_given_dice = False

    def __init__(
        self,
        machine: Machine,
        generator: Random | None,
        measure: Measure,
        tape: Tape = Tape(),  # noqa: B008 (it is immutable)
        *,
        patient: bool = False,
    ) -> None:
        super().__init__(machine.layout, machine.limits)
        self.pace()
        self.machine = machine
        self.thrower = Thrower(generator, machine.limits, tape.faces)
        self.notes: list[Note] = []
        self._measure = measure
        self._given = tape
        self._patient = patient
        self._picks: list[int] = []
        self._answers: list[Value] = []
        #: The notes before this were shown with a question, so they cannot be taken back.
        self._delivered = 0

    @property
    def tape(self) -> Tape:
        """All that has been drawn and answered, then any given faces not yet used."""
        faces = (*self.thrower.faces, *self.thrower.script)
        return Tape(faces, tuple(self._picks), tuple(self._answers))

    def run(self, procedure: Procedure, state: State, arguments: Iterable[Value] = ()) -> Value:
        """Changes `state` as it goes: after an error, the caller must drop it."""
        resolver = self.machine.resolver(procedure, "play")
        try:
            value = resolver(state, self, self.limits.depth, *arguments)
        except (RulewrightError, RecursionError) as error:
            raise translated(locate(error), self.machine.program.language) from None
        except MemoryError as error:
            raise metering.out_of_memory(error, procedure.span) from None
        except Waiting:
            check_size(self.notes, self.limits.event_characters, procedure.span)
            raise
        check_size(self.notes, self.limits.event_characters, procedure.span)
        return value

    def note(self, note: Note) -> None:
        self.notes.append(note)
        if len(self.notes) > self.limits.events:
            message = f"one action makes more than {self.limits.events:,} events"
            raise LimitError("events", message, "Look for a loop that never ends.")

    def _throw(self, dice: Dice, bonus: int) -> Throw:
        before = self.thrower.from_script
        throw = self.thrower.throw(dice)
        if self.only_given_dice and len(throw.faces) > self.thrower.from_script - before:
            message = Message("`{dice}` needs more dice than were given", dice=dice)
            hint = Message("Give a face for every die, rerolls and explosions included.")
            raise RulewrightError(message, hint, code="unscripted-roll")
        self.note(notes.Roll(throw, bonus))
        return throw

    def check_dice_are_used(self, span: Span | None = None) -> None:
        if left := self.thrower.script:
            language, faces = self.machine.program.language, ", ".join(map(str, left))
            message = language.say(
                "{count} of the dice given were not needed: {faces}", count=len(left), faces=faces
            )
            hint = language.say("Give one face for each die.")
            raise RulewrightError(message, hint, span, code="unused-dice")

    def total(self, dice: Dice, bonus: int) -> int:
        return self._throw(dice, bonus).total + bonus

    def roll(self, dice: Dice, bonus: int) -> Roll:
        return self._throw(dice, bonus).roll_with_terms.plus(bonus)

    def pick(self, items: Sequence[Value], of: Type) -> Value:
        taken = len(self._picks)
        if taken < len(self._given.picks):
            position = self._given.picks[taken]
            if not 0 <= position < size(items):
                raise RulewrightError("a recorded draw does not fit these rules", code="bad-save")
        else:
            position = self.thrower.below(size(items))
        self._picks.append(position)
        return items[position]

    def ask(self, state: State, choice: Choice, default: Value) -> Value:
        if len(self._answers) >= self.limits.questions:
            message = f"one action asks more than {self.limits.questions:,} questions"
            raise LimitError("questions", message, "Look for a loop that never ends.")
        answer = self.answer(state, choice, default)
        self._answers.append(answer)
        self._delivered = len(self.notes)
        self.note(notes.Answer(choice.who, choice.prompt, answer_type(choice), answer))
        return answer

    def answer(self, state: State, choice: Choice, default: Value) -> Value:
        if len(self._answers) < len(self._given.answers):
            answer = self._given.answers[len(self._answers)]
            check_answer(state, choice, answer)
            return answer
        if self._patient:
            raise Waiting(state[:], choice, default)
        return default

    def mark(self) -> int:
        return len(self.notes)

    def undo(self, mark: int, declined: Declined | None) -> None:
        """Takes back the events of a call that was refused, or that was only tried."""
        audiences = (note for note in self.notes[mark:] if isinstance(note, notes.Audience))
        still_hidden = sum(-1 if note.entity is None else 1 for note in audiences)
        start = max(mark, self._delivered)
        self.notes[start:] = [note for note in self.notes[start:] if note.kind in _LASTING]
        self.notes += [notes.Audience(None)] * still_hidden
        if declined is not None:
            self.note(notes.Undone(declined.reason))

    def measure(
        self, procedure: Procedure, state: State, arguments: tuple[Value, ...], is_chance: bool
    ) -> Fraction:
        with metering.using(self.meter()):
            return self._measure(self.machine, procedure, state, arguments, is_chance)
