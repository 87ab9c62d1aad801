"""The file in which a table keeps its game."""

import json
import os
import shlex
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from rulewright.api.ruleset import Game, Ruleset, machine_of
from rulewright.api.saves import LossError
from rulewright.api.saves.options import option_losses
from rulewright.errors import RulewrightError
from rulewright.files import locked, write_whole
from rulewright.languages import Message

_ANOTHER = Message("It is left as it is. Give the name of another file.")
_HOUR = 3600


def _clear_unlocked_drafts(folder: Path) -> None:
    """Those of the first release have no lock, so they are known by their text and their age."""
    for draft in list(folder.glob(f".{'[0-9a-f]' * 16}.part")):
        with suppress(OSError):
            if draft.is_file() and time.time() - draft.stat().st_mtime > _HOUR:
                with draft.open("rb") as file:
                    is_save = b'{"format":"rulewright-save"' in file.read(30)
                if is_save:
                    draft.unlink()


def _how_to_set(options: dict[str, str]) -> str:
    if not options:
        return Message("It was saved with no `--set`: leave that out")
    flags = " ".join(f"--set {shlex.quote(f'{name}={value}')}" for name, value in options.items())
    return Message("Give `{flags}` and no other `--set`", flags=flags)


class SaveFile:
    """It only ever replaces the very bytes that it last read as a save, or wrote.

    It holds the file's lock until it is closed, so a second table is told before it shows anything.
    """

    def __init__(self, name: str) -> None:
        self.name = name
        self._path = Path(os.path.realpath(os.path.expanduser(name)))
        self._known: bytes | None = None
        self._lock: ExitStack | None = None

    def _hold(self) -> None:
        if self._lock:
            return
        try:
            with ExitStack() as stack:
                stack.enter_context(locked(self._path))
                self._lock = stack.pop_all()
            _clear_unlocked_drafts(self._path.parent)
        except TimeoutError:
            hint = Message("Quit that one first, or give the name of another file.")
            raise RulewrightError(
                Message("`{file}` is in use at another table", file=self.name), hint
            ) from None
        except OSError:
            # Where no lock can be made, nor can a save. Writing says why, and looking still works.
            return

    def close(self) -> None:
        if self._lock:
            self._lock.close()
        self._lock = None

    def _read(self, most: int) -> bytes | None:
        if not os.path.lexists(self._path):
            return None
        if not os.path.isfile(self._path):
            raise RulewrightError(Message("`{file}` is not a file", file=self.name), _ANOTHER)
        try:
            with self._path.open("rb") as file:
                return file.read(most + 1)
        except OSError as error:
            message = Message(
                "`{file}` cannot be read: {reason}", file=self.name, reason=error.strerror
            )
            raise RulewrightError(message, _ANOTHER) from None

    def resume(self, rules: Ruleset, *, allow_loss: bool) -> Game | None:
        """None if there is no such file yet."""
        self._hold()
        data = self._read(machine_of(rules).limits.document_bytes)
        if data is None:
            return None
        try:
            game = rules.restore(data, allow_loss=True)
        except RulewrightError as error:
            message = Message(
                "`{file}` cannot be resumed: {reason}", file=self.name, reason=error.message
            )
            raise RulewrightError(message, _ANOTHER, code=error.code) from None
        document = json.loads(data)
        titles = (document.get("ruleset"), machine_of(rules).program.title)
        if titles[0] != titles[1]:
            saved, here = (f'"{t}"' if t else Message("a ruleset with no title") for t in titles)
            message = Message(
                "`{file}` is a game of {saved}, not of {here}",
                file=self.name,
                saved=saved,
                here=here,
            )
            raise RulewrightError(message, _ANOTHER)
        if game.losses and not allow_loss:
            message = Message(
                "`{file}` is not resumed: {reason}",
                file=self.name,
                reason=LossError(game.losses).message,
            )
            hint = Message(
                "Use the rules, `--set` and `--sheet` that it was saved under, "
                "or add `--allow-loss` to go on without those parts."
            )
            if option_losses(machine_of(rules), options := document.get("options", {})):
                hint = Message(
                    "{advice}, or add `--allow-loss` to go on as it is now.",
                    advice=_how_to_set(options),
                )
            raise RulewrightError(message, hint, code=LossError.code)
        self._known = data
        return game

    def write(self, text: str) -> None:
        """The file is replaced whole or not at all."""
        data = text.encode()
        try:
            self._hold()
            found = self._read(len(self._known or b""))
            if found not in (None, self._known, data):
                changed = Message("`{file}` has been changed by something else", file=self.name)
                taken = Message("`{file}` already exists", file=self.name)
                raise RulewrightError(changed if self._known else taken)
            if found != data:
                write_whole(self._path, data)
        except RulewrightError as error:
            hint = Message("Name another file. At the table, type `/save NAME.json`.")
            raise RulewrightError(
                Message("the game is not saved: {reason}", reason=error.message), hint
            ) from None
        self._known = data
