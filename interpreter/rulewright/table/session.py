"""A game at the table: its steps, what made them, and the real dice that wait."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from rulewright.api.results import Result
from rulewright.api.ruleset import Game, Ruleset, session_of
from rulewright.api.saves import LossError
from rulewright.api.session import UNDO_LEVELS
from rulewright.errors import CheckError, Refused, RulewrightError
from rulewright.languages import Message
from rulewright.runtime.events import Event
from rulewright.table.answers import AnswerReader
from rulewright.table.phrases import in_plain_words, statement_for
from rulewright.table.vocabulary import Vocabulary
from rulewright.values.export import Exported


class Outcome(NamedTuple):
    events: list[Event]
    value: Exported = None
    #: Nothing happened and nothing changed, so there is no step for `undo` to take back.
    is_idle: bool = False


class Session:
    def __init__(self, game: Game) -> None:
        self.game = game
        #: Real dice, for the next step or answer.
        self.faces: list[int | str] = []
        #: What earlier answers of the same line led to, when a later one was refused.
        self.before_refusal: list[Event] = []
        #: What the latest events came from: one for each answer given.
        self.results: list[Result] = []
        #: The lines that made the latest steps, for `undo` to name.
        self._lines: list[str] = []
        self._checkpoint()

    def _checkpoint(self) -> None:
        self.vocabulary = Vocabulary(self.game)
        #: The game as it stood after its last whole step.
        self.saved = self.game.save()

    @property
    def reader(self) -> AnswerReader | None:
        """For the question that waits."""
        question = self.game.question
        return AnswerReader(self.vocabulary, question) if question else None

    def move(self, line: str, commands: Iterable[str] = ()) -> Outcome:
        """Plays loose words or a statement. An unknown word may be a slip for a command."""
        statement = statement_for(self.vocabulary, line)
        try:
            return self.play(line, lambda: self.game.run(statement))
        except CheckError as error:
            raise in_plain_words(self.vocabulary, line, commands) or error from None

    def add(self, source: str, name: str | None = None) -> Outcome:
        language = self.vocabulary.language
        line = language.say("add {who}", who=name or language.named(source))
        return self.play(line, lambda: self.game.add(source, name=name))

    def answer(self, line: str) -> Outcome:
        """Answers the question that waits. An empty line takes its default."""
        if not (reader := self.reader):
            raise RulewrightError(Message("no question is waiting"), code="no-question")
        if not (found := reader.read(line)):
            raise reader.wrong(line)
        try:
            return self.play(None, lambda: self.game.answer(found[0], keep_open=True))
        except RulewrightError as error:
            raise (reader.wrong(line) if error.code == "wrong-answer" else error) from None

    def take_defaults(self, who: str | None = None) -> Outcome:
        """Until the action ends or, with `who`, until somebody else is asked."""
        game, events, results = self.game, list[Event](), list[Result]()

        def answer_all() -> Result:
            while (question := game.question) and question.who == who:
                results.append(game.answer(question.default, keep_open=True))
                events.extend(results[-1].events)
            return game.latest

        if who is None:
            return self.play(None, lambda: session_of(game).resume(keep_open=True))
        if game.question and game.question.who == who:
            try:
                return self.play(None, answer_all)._replace(events=events)
            except Refused:
                self.before_refusal = events
                raise
            finally:
                self.results = results
        self.results = []
        return Outcome([])

    def play(self, line: str | None, step: Callable[[], object]) -> Outcome:
        """`line` is None for an answer, which is part of an earlier line's step."""
        before = None if line is None else self.vocabulary.view
        try:
            with self.game.dice(self.faces):
                result = step()
        except RulewrightError as error:
            if error.code in ("impossible-die", "unused-dice"):
                self.faces = []
                error.span = None
                error.hint = self.vocabulary.language.say(
                    "Nothing was done, and those dice are put away. Type `dice` again."
                )
            if line is None:
                # An error after an answer may end the action that was waiting.
                if not self.game.question:
                    del self._lines[-1:]
                self._checkpoint()
            raise
        self.faces = []
        self.results = [self.game.latest]
        events = self.results[0].events
        if is_idle := not events and before == self.game.view("gm"):
            self.game.undo()
        elif line is not None:
            self._lines = [*self._lines[-UNDO_LEVELS:], line]
        self._checkpoint()
        return Outcome(events, result.value if isinstance(result, Result) else None, is_idle)

    def undo(self) -> str | None:
        """Gives the line that made the step, where that is known."""
        self.game.undo()
        self._checkpoint()
        return self._lines.pop() if self._lines else None

    def recover(self) -> None:
        """After Ctrl-C, which may have stopped the game in the middle of a step."""
        self.game = self.game.ruleset.restore(self.saved, allow_loss=True)
        self._lines.clear()
        self._checkpoint()

    def reload(self, rules: Ruleset, *, allow_loss: bool = False) -> None:
        try:
            self.game = rules.restore(self.game.save(), allow_loss=allow_loss)
        except LossError as error:
            message = Message("the new rules would lose: {losses}", losses="; ".join(error.losses))
            hint = Message(
                "Mend the rules and `reload` again, or type `reload anyway` to drop those parts."
            )
            raise RulewrightError(message, hint) from None
        if self.game.losses:
            self._lines.clear()
        self._checkpoint()
