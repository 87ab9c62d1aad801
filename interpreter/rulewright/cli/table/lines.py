"""Decides what a typed line is, and carries it out.

While a question waits, an answer wins over a command. Otherwise the ruleset's own move wins, if
the words after its name begin to fit it. After `/`, a word is always a command.
"""

import re
import sys
import unicodedata

from rulewright.cli import terminal
from rulewright.cli.table.commands import COMMANDS
from rulewright.cli.table.matching import Term, Terms, key, words_of
from rulewright.cli.table.phrases import Misfit, statement_for
from rulewright.cli.table.sitting import Sitting
from rulewright.cli.table.vocabulary import term_of
from rulewright.diagnostics import closest, printable
from rulewright.errors import CheckError, Refused, RulewrightError
from rulewright.syntax import keywords

LONGEST_LINE = 10_000
_SYNONYMS = {"exit": "quit", "?": "help"}
_ASSIGNMENT = re.compile(r"[-+*]?=")


def obey(sitting: Sitting, line: str, place: str = "") -> bool:
    """Whether it went well. If not, the player has been told why, after `place`."""
    try:
        if len(line) > LONGEST_LINE:
            raise RulewrightError(f"this line is longer than {LONGEST_LINE:,} characters")
        _carry_out(sitting, unicodedata.normalize("NFC", line).strip())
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


def _carry_out(sitting: Sitting, line: str) -> None:
    if line.startswith("#"):
        return
    head, rest = (*line.removeprefix("/").split(None, 1), "", "")[:2]
    name = _SYNONYMS.get(head.lower()) or key(head)
    is_command = name in COMMANDS and not _ASSIGNMENT.match(rest)
    if line.startswith("/"):
        commands = Terms(Term(command, command) for command in COMMANDS)
        _command(sitting, commands.require(name, "command").meaning, rest)
    elif asking := sitting.asking:
        if answer := asking.read(line):
            try:
                sitting.answer(answer[0])
            except RulewrightError as error:
                raise (asking.wrong(line) if error.code == "wrong-answer" else error) from None
        elif is_command:
            _command(sitting, name, rest)
        else:
            raise asking.wrong(line)
    elif is_command and not _is_move(sitting, line, name):
        _command(sitting, name, rest)
    elif sitting.vocabulary.entities.matches(line) and not sitting.vocabulary.moves.matches(line):
        _command(sitting, "sheet", line)
    elif line:
        _move(sitting, line)


def _is_move(sitting: Sitting, line: str, command: str) -> bool:
    if next(sitting.vocabulary.moves.runs(words_of(line)), None) is None:
        return False
    try:
        statement_for(sitting.vocabulary, line)
    except Misfit as misfit:
        misfit.hint = f"{misfit.hint} For the table's own command, type `/{command}`."
        if misfit.reached:
            raise
        return False
    return True


def _command(sitting: Sitting, name: str, text: str) -> None:
    command = COMMANDS[name]
    if command.needs_words and not text:
        raise RulewrightError(f"`{name}` needs more", f"It is typed as `{command.usage}`.")
    command.run(sitting, text)


def _move(sitting: Sitting, line: str) -> None:
    statement = statement_for(sitting.vocabulary, line)
    try:
        sitting.play(line, lambda: sitting.game.run(statement))
    except CheckError as error:
        raise _in_plain_words(sitting, line) or error from None


def _in_plain_words(sitting: Sitting, line: str) -> RulewrightError | None:
    """Someone who typed only words wants no lesson in syntax."""
    vocabulary, words = sitting.vocabulary, words_of(line)
    if not re.fullmatch(r"[^\W\d][\w\s,'’-]*", line) or re.match(r"[dD]\d", line):
        return None
    subject, start = next(vocabulary.entities.leading(words), (None, 0))
    word = "".join(words[start : start + 1])
    if not word or (key(word) in keywords() and words[1:]):
        return None
    table = Terms(map(term_of, vocabulary.program.table_members.values()))
    fields = vocabulary.fields(subject.meaning) if subject else table
    for terms, end in fields.runs(words, start):
        if "".join(words[end:]).lstrip("-").isdigit():
            place, amount = " ".join(words[:end]), words[end].lstrip("-")
            hint = f"Type `{place} = {amount}`, `{place} += {amount}` or `{place} -= {amount}`."
            return RulewrightError(f"it is not clear what to do to `{terms[0].name}`", hint)
        return None
    known = [term.name for term in vocabulary.moves.all]
    if subject and (terms := vocabulary.declarations.matches(word)):
        message = f"`{terms[0].name}` is not something that {subject.name} does on purpose"
        return RulewrightError(message, f"Type `help {terms[0].name}`, or `can {subject.name}`.")
    if subject:
        known += [term.name for term in fields.all]
        message, hint = f"{subject.name} has no action or field `{word}`", f"can {subject.name}"
    elif vocabulary.sources.matches(word):
        return RulewrightError(f"`{word}` is not in play", f"Type `add {word}` first.")
    elif vocabulary.declarations.matches(word):
        return None
    else:
        known += [*COMMANDS, *(term.name for term in vocabulary.entities.all)]
        message, hint = f"there is no command, action or character called `{word}`", "help"
    match = closest(word, known)
    return RulewrightError(message, f"Did you mean `{match}`?" if match else f"Type `{hint}`.")
