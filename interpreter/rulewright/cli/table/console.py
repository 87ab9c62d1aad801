"""A session that prints its steps and questions, and keeps its game in a file."""

from collections.abc import Callable

from rulewright.api.ruleset import Game, Ruleset, session_of
from rulewright.cli.table.output import print_account
from rulewright.cli.table.save_file import SaveFile
from rulewright.cli.terminal import print_events, print_line, worded
from rulewright.errors import RulewrightError
from rulewright.languages import Message
from rulewright.runtime.real_dice import half_read
from rulewright.table import Outcome, Session


class Console(Session):
    def __init__(self, game: Game, load: Callable[[], Ruleset], file: SaveFile | None) -> None:
        super().__init__(game)
        self.load, self.file, self.is_over = load, file, False
        #: Whether this table gives an account at all, and whether it has been set aside.
        self.has_account = self.shows_trace = False
        #: What followed the last `advice`.
        self.goal = ""
        self._told = Outcome([]), self.results

    def save(self) -> None:
        if self.file:
            self.file.write(self.saved)

    def move_to(self, file: SaveFile) -> None:
        """Keeps the game in that file from here on, if it can be written."""
        spare: SaveFile | None = file
        try:
            file.write(self.game.save())
            spare, self.file = self.file, file
        finally:
            if spare and spare is not self.file:
                spare.close()

    def close(self) -> None:
        if self.file:
            self.file.close()

    def show(self, outcome: Outcome) -> None:
        """A step is saved before it is told, so nothing that the player has seen can be lost."""
        try:
            self.save()
        finally:
            self.tell(outcome)
            if outcome.value is None and outcome.is_idle:
                print_line(Message("There is nothing to show, and nothing has changed."), "dim")
        self._warn_of_half_a_d100()
        self.ask()

    def tell(self, outcome: Outcome) -> None:
        self._told = outcome, self.results
        self.tell_again()

    def tell_again(self) -> None:
        outcome, results = self._told
        if self.has_account and not self.shows_trace:
            print_account(line for result in results for line in result.account)
            return
        print_events(outcome.events)
        if outcome.value is not None:
            print_line(self.vocabulary.result_text(outcome.value), "bold")

    def _warn_of_half_a_d100(self) -> None:
        """What follows a question may need another die, so `70 3` is still two faces there."""
        pending = session_of(self.game).pending
        spare = pending.tape.faces[-pending.spare :] if pending and pending.spare else ()
        if pending and (pair := half_read(pending.notes, spare)):
            text = Message(
                "The {units} is kept for a later die. If it is part of the d100, "
                "type `undo`, then `dice {tens}+{units}`.",
                tens=pair[0],
                units=pair[1],
            )
            print_line(text, "yellow")

    def reply(self, answer: Callable[[], Outcome]) -> None:
        """An answer that fails may end its action, which changes the game."""
        try:
            outcome = answer()
        except RulewrightError:
            events, self.before_refusal = self.before_refusal, []
            self.save()
            if events:
                self.tell(Outcome(events))
            raise
        self.show(outcome)

    def ask(self) -> None:
        if reader := self.reader:
            question = reader.question
            who = self.vocabulary.called(question.who)
            print_line(Message("{name}: {text}", name=who, text=question.prompt), "bold")
            for number, option in enumerate(reader.listed(), 1):
                print_line(f"  {number}. {option}")
            holes = {"allowed": reader.allowed(), "default": reader.default()}
            print_line("  " + worded(Message("{allowed}; Enter for {default}", **holes)), "dim")

    def print_losses(self) -> None:
        for loss in self.game.losses:
            print_line("  " + worded(Message("dropped: {loss}", loss=loss)), "yellow")
