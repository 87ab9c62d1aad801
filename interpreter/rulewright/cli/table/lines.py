"""Decides what a typed line is, and carries it out.

While a question waits, an answer wins over a command. Otherwise the ruleset's own move wins, if
the words after its name begin to fit it. After `/`, a word is always a command.
"""

import re
import sys
import unicodedata
from collections.abc import Iterator

from rulewright.api.ruleset import machine_of
from rulewright.cli import terminal
from rulewright.cli.table.commands import command_name, command_terms, run_command
from rulewright.cli.table.console import Console
from rulewright.errors import CheckError, Refused, RulewrightError
from rulewright.languages import Message
from rulewright.table.phrases import Misfit, statement_for
from rulewright.table.spelling import unknown_word
from rulewright.table.terms import key, words_of

LONGEST_LINE = 10_000
_SYNONYMS = {"exit": "quit", "?": "help"}
_ASSIGNMENT = re.compile(r"[-+*]?=")


def run_line(console: Console, line: str, place: str = "") -> bool:
    """Whether it went well. If not, the player has been told why, after `place`."""
    try:
        if len(line) > LONGEST_LINE:
            raise RulewrightError(
                Message("this line is longer than {most:,} characters", most=LONGEST_LINE)
            )
        with machine_of(console.game.ruleset).request():
            _carry_out(console, unicodedata.normalize("NFC", line).strip())
    except RulewrightError as error:
        report(_for_players(console, line, error), place)
        if isinstance(error, Refused) and console.game.question:
            terminal.print_line(
                Message("Answer again, or type `/undo` to take the action back."), "dim"
            )
            console.ask()
        return False
    finally:
        sys.stdout.flush()
    return True


def _for_players(console: Console, line: str, error: RulewrightError) -> RulewrightError:
    """The checker speaks only English, and quotes the line in the rules' own names."""
    vocabulary, span = console.vocabulary, error.span
    is_checkers = isinstance(error, CheckError) or error.code == "unknown-name"
    is_english = (vocabulary.language.code or "en").startswith("en")
    if not (is_checkers and span) or is_english or console.shows_trace:
        return error
    if error.code == "unknown-name":
        return unknown_word(vocabulary, span.text)
    hint = Message("Type `help`, or `trace` and then the line again for the reason in English.")
    return RulewrightError(
        Message("`{line}` cannot be played as it is written", line=line.strip()),
        hint if console.has_account else Message("Type `help`."),
    )


def run_pipe(console: Console) -> bool:
    """Runs each line of standard input, and tells whether all went well."""
    is_fine = True
    console.ask()
    sys.stdout.flush()
    for number, data in enumerate(_piped_lines(), 1):
        place = terminal.language.say("line {number}:", number=number) + " "
        try:
            is_fine &= run_line(console, data.decode("utf-8-sig"), place)
        except UnicodeDecodeError:
            report(
                RulewrightError(
                    Message("this line is not UTF-8 text"), Message("Save the file as UTF-8.")
                ),
                place,
            )
            is_fine = False
        if console.is_over:
            return is_fine
    if (question := console.game.question) and not console.file:
        message = Message('the lines ended before "{prompt}" was answered', prompt=question.prompt)
        report(
            RulewrightError(
                message, Message("Add the answer, or `defaults`, on a line of its own.")
            )
        )
        return False
    return is_fine


def _piped_lines() -> Iterator[bytes]:
    """CR CR LF, left by converting a file twice, is one line end: an empty line is an answer."""
    for data in sys.stdin.buffer if sys.stdin else ():
        ended = data.rstrip(b"\r\n") if data.endswith(b"\n") else data.removesuffix(b"\r")
        yield from ended.split(b"\r")


def report(error: RulewrightError, place: str = "") -> None:
    sys.stdout.flush()
    print(place, end="", file=sys.stderr)
    if isinstance(error, Refused):
        terminal.report_refusal(error)
    else:
        terminal.report(error)


def _carry_out(console: Console, line: str) -> None:
    if line.startswith("#"):
        return
    head, rest = (*line.removeprefix("/").split(None, 1), "", "")[:2]
    commands = command_terms(console)
    name = _SYNONYMS.get(head.lower()) or next((t.name for t in commands.matches(head)), key(head))
    is_command = bool(commands.matches(name)) and not _ASSIGNMENT.match(rest)
    if line.startswith("/"):
        unknown = Message("there is no command called `{name}`", name=name)
        run_command(console, commands.require(name, unknown).meaning, rest)
    elif reader := console.reader:
        if reader.read(line):
            console.reply(lambda: console.answer(line))
        elif is_command:
            run_command(console, name, rest)
        else:
            raise reader.wrong(line)
    elif is_command and not _is_move(console, line, name):
        run_command(console, name, rest)
    elif console.vocabulary.entities.matches(line) and not console.vocabulary.moves.matches(line):
        run_command(console, "sheet", line)
    elif line:
        console.show(console.move(line, [term.shown for term in commands.all]))


def _is_move(console: Console, line: str, command: str) -> bool:
    if next(console.vocabulary.moves.runs(words_of(line)), None) is None:
        return False
    try:
        statement_for(console.vocabulary, line)
    except Misfit as misfit:
        language = console.vocabulary.language
        name = command_name(language, command)
        advice = language.say("For the table's own command, type `/{command}`.", command=name)
        misfit.hint = f"{misfit.hint} {advice}"
        if misfit.reached:
            raise
        return False
    return True
