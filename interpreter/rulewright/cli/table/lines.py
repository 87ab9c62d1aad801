"""Decides what a typed line is, and carries it out.

While a question waits, an answer wins over a command. Otherwise the ruleset's own move wins, if
the words after its name begin to fit it. After `/`, a word is always a command.
"""

import re
import sys
import unicodedata

from rulewright.cli import terminal
from rulewright.cli.table.commands import COMMANDS
from rulewright.cli.table.console import Console
from rulewright.diagnostics import printable
from rulewright.errors import Refused, RulewrightError
from rulewright.table.phrases import Misfit, statement_for
from rulewright.table.terms import Term, Terms, key, words_of

LONGEST_LINE = 10_000
_SYNONYMS = {"exit": "quit", "?": "help"}
_ASSIGNMENT = re.compile(r"[-+*]?=")


def run_line(console: Console, line: str, place: str = "") -> bool:
    """Whether it went well. If not, the player has been told why, after `place`."""
    try:
        if len(line) > LONGEST_LINE:
            raise RulewrightError(f"this line is longer than {LONGEST_LINE:,} characters")
        _carry_out(console, unicodedata.normalize("NFC", line).strip())
    except RulewrightError as error:
        report(error, place)
        return False
    finally:
        sys.stdout.flush()
    return True


def report(error: RulewrightError, place: str = "") -> None:
    sys.stdout.flush()
    print(place, end="", file=sys.stderr)
    if isinstance(error, Refused):
        word = terminal.styled("refused:", "red", sys.stderr)
        print(word, printable(error.message), file=sys.stderr)
    else:
        terminal.report(error)


def _carry_out(console: Console, line: str) -> None:
    if line.startswith("#"):
        return
    head, rest = (*line.removeprefix("/").split(None, 1), "", "")[:2]
    name = _SYNONYMS.get(head.lower()) or key(head)
    is_command = name in COMMANDS and not _ASSIGNMENT.match(rest)
    if line.startswith("/"):
        commands = Terms(Term(command, command) for command in COMMANDS)
        _command(console, commands.require(name, "command").meaning, rest)
    elif reader := console.reader:
        if answer := reader.read(line):
            console.reply(lambda: console.answer(answer[0], line))
        elif is_command:
            _command(console, name, rest)
        else:
            raise reader.wrong(line)
    elif is_command and not _is_move(console, line, name):
        _command(console, name, rest)
    elif console.vocabulary.entities.matches(line) and not console.vocabulary.moves.matches(line):
        _command(console, "sheet", line)
    elif line:
        console.show(console.move(line, COMMANDS))


def _is_move(console: Console, line: str, command: str) -> bool:
    if next(console.vocabulary.moves.runs(words_of(line)), None) is None:
        return False
    try:
        statement_for(console.vocabulary, line)
    except Misfit as misfit:
        misfit.hint = f"{misfit.hint} For the table's own command, type `/{command}`."
        if misfit.reached:
            raise
        return False
    return True


def _command(console: Console, name: str, text: str) -> None:
    command = COMMANDS[name]
    if command.needs_words and not text:
        raise RulewrightError(f"`{name}` needs more", f"It is typed as `{command.usage}`.")
    command.run(console, text)
