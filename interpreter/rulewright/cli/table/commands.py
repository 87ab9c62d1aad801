"""The table's own commands. Each takes what was typed after its name."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from rulewright.checker.types import NOTHING
from rulewright.cli import terminal
from rulewright.cli.table import help, sheets
from rulewright.cli.table.console import Console
from rulewright.cli.table.output import print_pairs, print_paragraph
from rulewright.cli.table.save_file import SaveFile
from rulewright.cli.terminal import print_line
from rulewright.errors import RulewrightError
from rulewright.table.commands import additions, faces, period, verdict
from rulewright.table.phrases import statement_for
from rulewright.table.spelling import respelt
from rulewright.table.terms import Term, Terms, key, unquoted, words_of

_MOVES = [
    ("ACTION WHO ...", "play an action; `WHO ACTION ...` does the same"),
    ("2d6 + 1", "roll dice"),
    ("WHO.FIELD += 1", "change a sheet; any statement of the rules' language will do"),
]


def _add(console: Console, text: str) -> None:
    vocabulary, words = console.vocabulary, words_of(text)
    if not words:
        help.print_sources(vocabulary)
    elif "to" in words[1:] and "as" not in words:
        _run(console, f"add {text}")
    else:
        for source, name in additions(vocabulary, words):
            console.show(console.add(source, name))


def _run(console: Console, line: str) -> None:
    console.show(console.play(line, lambda: console.game.run(respelt(console.vocabulary, line))))


def _remove(console: Console, text: str) -> None:
    if "from" in words_of(text) and not console.vocabulary.entities.matches(text):
        _run(console, f"remove {text}")
    else:
        name = console.vocabulary.someone(text).name
        console.show(console.play(f"remove {text}", lambda: console.game.remove(name)))


def _sheet(console: Console, text: str) -> None:
    vocabulary = console.vocabulary
    if key(text) in ("", "table", "gm") and not vocabulary.entities.matches(text):
        sheets.print_everyone(vocabulary)
    else:
        sheets.print_sheet(vocabulary, vocabulary.someone(text).meaning)


def _can(console: Console, text: str) -> None:
    vocabulary, text = console.vocabulary, text.rstrip("? ")
    if console.game.question:
        raise RulewrightError("a question is waiting for its answer", "Answer it, or `undo`.")
    if not text:
        help.print_actions(vocabulary)
    elif key(text) == "gm" and not vocabulary.entities.matches(text):
        help.print_moves(vocabulary, "gm")
    elif found := verdict(vocabulary, text):
        is_allowed, reason = found
        print_line("yes" if is_allowed else "no" if reason is None else f"no: {reason}", "bold")
    else:
        help.print_moves(vocabulary, vocabulary.someone(text).name)


def _period(word: str, console: Console, text: str) -> None:
    name, who = period(console.vocabulary, text)
    step = console.game.start if word == "start" else console.game.end
    console.show(console.play(f"{word} {text}", lambda: step(name, of=who)))


def _odds(console: Console, text: str) -> None:
    from rulewright.cli.charts import print_results
    from rulewright.probability.odds import outcome_type
    from rulewright.studies.cases import Case
    from rulewright.studies.distributions import Distribution

    query = statement_for(console.vocabulary, text)
    odds = console.game.odds(query)
    if (of := outcome_type(odds)) is NOTHING:
        hint = "Ask about dice, or about an action that gives a result."
        raise RulewrightError(f"`{query}` gives no result to have odds of", hint)
    print_results([Distribution(Case(query), odds, of)], running=None)


def _dice(console: Console, text: str) -> None:
    console.faces = faces(console.vocabulary, text)
    shown = ", ".join(map(str, console.faces))
    print_line(f"The next dice show {shown}." if shown else "The table rolls the next dice.", "dim")


def _defaults(console: Console, text: str) -> None:
    if not console.game.question:
        # In a script, the dice may decide whether an action asks anything.
        return print_line("No question is waiting.", "dim")
    who = "gm" if key(text) == "gm" else console.vocabulary.someone(text).name if text else None
    if who not in (None, console.game.question.who):
        return console.ask()
    return console.reply(lambda: console.take_defaults(who))


def _undo(console: Console, text: str) -> None:
    line = console.undo()
    console.save()
    print_line("Took back the last step." if line is None else f"Took back `{line}`.")


def _reload(console: Console, text: str) -> None:
    game = console.game
    try:
        console.reload(console.load(), allow_loss=bool(text))
    except RulewrightError as error:
        if console.game is not game:
            raise
        terminal.report(error)
        message = "the rules are not reloaded; the game goes on under the old ones"
        raise RulewrightError(message) from None
    console.save()
    print_line("The rules are reloaded, and the game goes on.")
    console.print_losses()
    console.ask()


def _save(console: Console, text: str) -> None:
    name, file = unquoted(text), console.file
    if not file or name not in ("", file.name):
        if not name.lower().endswith(".json") or "\0" in name:
            message = "`save` needs the name of a file that ends in `.json`"
            raise RulewrightError(message, "Type `save game.json`.")
        file = SaveFile(name)
    console.move_to(file)
    print_line(f"Saved, as each step will be. Resume with `--save {file.name}`.")


def _help(console: Console, text: str) -> None:
    vocabulary = console.vocabulary
    if not text:
        print_pairs(_MOVES + [(command.usage, command.summary) for command in COMMANDS.values()])
        print_paragraph("Case and accents do not matter. Tab completes a word.", "")
        if shared := ", ".join(f"`/{name}`" for name in COMMANDS if vocabulary.moves.matches(name)):
            print_paragraph(f"This ruleset has actions that hide commands: type {shared}.", "")
        return
    command = COMMANDS.get(key(text.removeprefix("/")))
    terms = help.topics(vocabulary, text)
    for declared in terms:
        help.print_declaration(vocabulary, declared)
    if command:
        print_line("/" * bool(vocabulary.moves.matches(text)) + command.usage, "bold")
        print_paragraph(f"{command.summary[0].upper()}{command.summary[1:]}. {command.more}")
    elif not terms:
        topics = Terms([*vocabulary.declarations.all, *(Term(name, name) for name in COMMANDS)])
        raise RulewrightError(f"there is no help on `{text}`", topics.hint(text))


def _quit(console: Console, text: str) -> None:
    console.is_over = True


class Command(NamedTuple):
    run: Callable[[Console, str], None]
    usage: str
    summary: str
    more: str = ""


_LISTED = (
    Command(
        _add,
        "add [PRESET [as NAME]]",
        "bring someone in, or list who can be",
        "Name several at once, or put a number before a name to add that many.",
    ),
    Command(_remove, "remove WHO", "take someone out of play"),
    Command(_sheet, "sheet [WHO]", "show a sheet, or everyone and the table"),
    Command(
        _can,
        "can [WHO]",
        "list the actions, or what someone can do now and why not",
        "Followed by a whole move, it says whether that move is allowed.",
    ),
    Command(partial(_period, "start"), "start PERIOD [of WHO]", "start a period"),
    Command(partial(_period, "end"), "end PERIOD [of WHO]", "end a turn, a scene or the like"),
    Command(
        _odds,
        "odds MOVE",
        "give the exact odds of an action or of dice, from here",
        "Questions are taken to get their default answers. The game does not change.",
    ),
    Command(
        _dice,
        "dice 4 3",
        "use these real dice for the next action or answer",
        "Any further dice are rolled for you. `dice none` puts them away.",
    ),
    Command(
        _defaults,
        "defaults [WHO]",
        "take the default answers until the action ends",
        "With a name, it stops when somebody else is asked.",
    ),
    Command(_undo, "undo", "take back the last step"),
    Command(
        _reload,
        "reload [anyway]",
        "read the edited rules again, and keep the game",
        "If part of the game no longer fits, it takes `reload anyway` to drop that part.",
    ),
    Command(_save, "save FILE.json", "keep the game in a new file from now on"),
    Command(_help, "help [NAME]", "explain a command, or anything in the rules"),
    Command(_quit, "quit", "leave the table"),
)
COMMANDS = {command.usage.split()[0]: command for command in _LISTED}


def run_command(console: Console, name: str, text: str) -> None:
    """Its usage says what it takes: [brackets] mark the optional, and small letters a set word."""
    command = COMMANDS[name]
    takes, hint = command.usage.removeprefix(name).strip(), f"It is typed as `{command.usage}`."
    # `save` needs no name once it has a file, and has its own advice until then.
    if not text and takes[:1].isalnum() and name != "save":
        raise RulewrightError(f"`{name}` needs more", hint)
    if text and (not takes or (takes.islower() and takes != f"[{key(text)}]")):
        raise RulewrightError(f"`{name}` has no use for `{text}`", hint)
    command.run(console, text)
