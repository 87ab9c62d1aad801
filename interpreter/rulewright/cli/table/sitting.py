"""A game at the table: its steps, the real dice that wait, and keeping it saved."""

from collections.abc import Callable, Sequence
from typing import Any

from rulewright.api.game import UNDO_LEVELS, Game
from rulewright.api.results import Result
from rulewright.api.ruleset import Ruleset
from rulewright.api.saves import LossError
from rulewright.cli.table.output import print_line
from rulewright.cli.table.questions import Asking
from rulewright.cli.table.saving import SaveFile
from rulewright.cli.table.vocabulary import Vocabulary
from rulewright.cli.telling import print_events, value_text
from rulewright.errors import RulewrightError
from rulewright.runtime.events import Event


class Sitting:
    """A step is saved before it is told, so nothing that the player has seen can be lost."""

    def __init__(self, game: Game, load: Callable[[], Ruleset], file: SaveFile | None) -> None:
        self.game = game
        self.file = file
        self.vocabulary = Vocabulary(game)
        self.faces: list[int] = []
        self.is_over = False
        self._load = load
        #: The lines that made the latest steps, for `undo` to name.
        self._lines: list[str] = []
        self._kept = game.save()

    @property
    def asking(self) -> Asking | None:
        question = self.game.question
        return Asking(self.vocabulary, question) if question else None

    def keep(self) -> None:
        self.vocabulary = Vocabulary(self.game)
        self._kept = self.game.save()
        if self.file:
            self.file.write(self._kept)

    def recover(self) -> None:
        """After Ctrl-C, which may have stopped the game in the middle of a step."""
        self.game = self.game.ruleset.restore(self._kept, allow_loss=True)
        self._lines.clear()
        self.keep()

    def play(self, line: str, step: Callable[[], object]) -> None:
        self._step(step, line)
        self.ask()

    def answer(self, answer: Any) -> None:
        self._step(lambda: self.game.answer(answer))
        self.ask()

    def take_defaults(self, who: str | None = None) -> None:
        """Until the action ends or, with `who`, until somebody else is asked."""
        game = self.game
        earlier: list[Event] = []

        def answer_all() -> Result:
            assert game.question
            result = game.answer(game.question.default)
            while (question := game.question) and question.who == who:
                earlier.extend(result.events)
                result = game.answer(question.default)
            return result

        if who is None:
            self._step(game.finish)
        elif game.question and game.question.who == who:
            self._step(answer_all, earlier=earlier)
        self.ask()

    def ask(self) -> None:
        if asking := self.asking:
            asking.show()

    def _step(
        self, step: Callable[[], object], line: str | None = None, earlier: Sequence[Event] = ()
    ) -> None:
        """`line` is None for an answer, which is part of an earlier line's step."""
        before = None if line is None else self.vocabulary.view
        try:
            with self.game.dice(self.faces):
                outcome = step()
        except RulewrightError as error:
            if error.code in ("impossible-die", "unused-dice"):
                self.faces = []
                error.span = None
                error.hint = "Nothing was done, and those dice are put away. Type `dice` again."
            if line is None:
                # A refusal after an answer ends the action that was waiting.
                if not self.game.question:
                    del self._lines[-1:]
                self.keep()
            raise
        self.faces = []
        events = [*earlier, *self.game.latest.events]
        value = outcome.value if isinstance(outcome, Result) else None
        is_idle = not events and before == self.game.view("gm")
        if is_idle:
            # Looking a value up is no step for `undo` to take back.
            self.game.undo()
        elif line is not None:
            self._lines = [*self._lines[-UNDO_LEVELS:], line]
        try:
            self.keep()
        finally:
            print_events(events)
            if value is not None:
                print_line(self._outcome(value), "bold")
            elif is_idle:
                print_line("There is nothing to show, and nothing has changed.", "dim")

    def _outcome(self, value: Any) -> str:
        text = self.vocabulary.text(value) if isinstance(value, bool | list) else value_text(value)
        # A band's label is a whole sentence, which an event has given already.
        is_told = any(enum.lookup for enum in self.vocabulary.program.labels.get(text, ()))
        label = None if is_told else self.vocabulary.label_of(text)
        return f"{text} ({label})" if label and label.casefold() != text.casefold() else text

    def undo(self) -> None:
        self.game.undo()
        line = f"`{self._lines.pop()}`" if self._lines else "the last step"
        self.keep()
        print_line(f"Took back {line}.")

    def reload(self, *, allow_loss: bool) -> None:
        try:
            self.game = self._load().restore(self.game.save(), allow_loss=allow_loss)
        except LossError as error:
            message = f"the new rules would lose: {'; '.join(error.losses)}"
            hint = "Mend the rules and `reload` again, or type `reload anyway` to drop those parts."
            raise RulewrightError(message, hint) from None
        if self.game.losses:
            self._lines.clear()
        self.keep()
        print_line("The rules are reloaded, and the game goes on.")
        self.tell_losses()
        self.ask()

    def tell_losses(self) -> None:
        for loss in self.game.losses:
            print_line(f"  dropped: {loss}", "yellow")
