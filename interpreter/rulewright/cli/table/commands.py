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
from rulewright.languages import Language, Message
from rulewright.languages import Term as Keyword
from rulewright.table.commands import additions, faces, holding, period, verdict
from rulewright.table.keywords import ANYWAY, GM, TABLE, is_word, spellings
from rulewright.table.phrases import statement_for
from rulewright.table.spelling import respelt
from rulewright.table.terms import Term, Terms, key, unquoted, words_of

_MOVES = [
    (Message("ACTION WHO ..."), Message("play an action; `WHO ACTION ...` does the same")),
    ("2d6 + 1", Message("roll dice")),
    (
        Message("WHO.FIELD += 1"),
        Message("change a sheet; any statement of the rules' language will do"),
    ),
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
        line = f"{command_name(console.vocabulary.language, 'remove')} {text}"
        console.show(console.play(line, lambda: console.game.remove(name)))


def _hold(name: str, console: Console, text: str) -> None:
    ability, who = holding(console.vocabulary, text)
    statement = f"grant {ability} to {who}" if name == "give" else f"revoke {ability} from {who}"
    line = f"{command_name(console.vocabulary.language, name)} {text}"
    console.show(console.play(line, lambda: console.game.run(statement)))


def _sheet(console: Console, text: str) -> None:
    vocabulary = console.vocabulary
    is_all = any(is_word(vocabulary.language, text, word) for word in (TABLE, GM))
    in_full = not (console.has_account or vocabulary.language.code)
    if (is_all or not key(text)) and not vocabulary.entities.matches(text):
        sheets.print_everyone(vocabulary, in_full=in_full)
    else:
        sheets.print_sheet(vocabulary, vocabulary.someone(text).meaning, in_full=in_full)


def _can(console: Console, text: str) -> None:
    vocabulary, text = console.vocabulary, text.rstrip("? ")
    if console.game.question:
        raise RulewrightError(
            Message("a question is waiting for its answer"), Message("Answer it, or `undo`.")
        )
    if not text:
        help.print_actions(vocabulary)
    elif is_word(vocabulary.language, text, GM) and not vocabulary.entities.matches(text):
        help.print_moves(vocabulary, "gm")
    elif found := verdict(vocabulary, text):
        is_allowed, reason = found
        is_plain = is_allowed or reason is None
        refusal = Message("no: {reason}", reason=reason)
        print_line(vocabulary.typed(is_allowed) if is_plain else refusal, "bold")
    else:
        help.print_moves(vocabulary, vocabulary.someone(text).name)


def _period(word: str, console: Console, text: str) -> None:
    name, who = period(console.vocabulary, text)
    step = console.game.start if word == "start" else console.game.end
    line = f"{command_name(console.vocabulary.language, word)} {text}"
    console.show(console.play(line, lambda: step(name, of=who)))


def _odds(console: Console, text: str) -> None:
    from rulewright.cli.charts import print_results
    from rulewright.probability.odds import outcome_type
    from rulewright.studies.cases import Case
    from rulewright.studies.distributions import Distribution

    query = statement_for(console.vocabulary, text)
    odds, language = console.game.odds(query), console.vocabulary.language
    query = text if language.code else query
    if (of := outcome_type(odds)) is NOTHING:
        hint = Message("Ask about dice, or about an action that gives a result.")
        raise RulewrightError(Message("`{move}` gives no result to have odds of", move=query), hint)
    print_results([Distribution(Case(query), odds, of, language)], running=None)


def _advice(console: Console, text: str) -> None:
    from rulewright.cli.table.advice import advise

    advise(console, text)


def _dice(console: Console, text: str) -> None:
    console.faces = faces(console.vocabulary, text)
    shown = ", ".join(map(str, console.faces))
    given = Message("The next dice show {faces}.", faces=shown)
    print_line(given if shown else Message("The table rolls the next dice."), "dim")


def _defaults(console: Console, text: str) -> None:
    if not console.game.question:
        # In a script, the dice may decide whether an action asks anything.
        return print_line(Message("No question is waiting."), "dim")
    is_gm = is_word(console.vocabulary.language, text, GM)
    who = "gm" if is_gm else console.vocabulary.someone(text).name if text else None
    if who not in (None, console.game.question.who):
        return console.ask()
    return console.reply(lambda: console.take_defaults(who))


def _undo(console: Console, text: str) -> None:
    line = console.undo()
    console.save()
    print_line(
        Message("Took back the last step.")
        if line is None
        else Message("Took back `{line}`.", line=line)
    )


def _reload(console: Console, text: str) -> None:
    game = console.game
    try:
        console.reload(console.load(), allow_loss=bool(text))
    except RulewrightError as error:
        if console.game is not game:
            raise
        terminal.report(error)
        message = Message("the rules are not reloaded; the game goes on under the old ones")
        raise RulewrightError(message) from None
    console.save()
    print_line(Message("The rules are reloaded, and the game goes on."))
    console.print_losses()
    console.ask()


def _save(console: Console, text: str) -> None:
    name, file = unquoted(text), console.file
    if not file or name not in ("", file.name):
        if not name.lower().endswith(".json") or "\0" in name:
            message = Message("`save` needs the name of a file that ends in `.json`")
            raise RulewrightError(message, Message("Type `save game.json`."))
        file = SaveFile(name)
    console.move_to(file)
    print_line(Message("Saved, as each step will be. Resume with `--save {file}`.", file=file.name))


def _help(console: Console, text: str) -> None:
    vocabulary, language = console.vocabulary, console.vocabulary.language
    commands = command_terms(console)
    if not text:
        offered = (COMMANDS[term.name] for term in commands.all)
        print_pairs(_MOVES + [(command.usage, command.summary) for command in offered])
        print_paragraph(Message("Case and accents do not matter. Tab completes a word."), "")
        names = (term.shown for term in commands.all)
        if shared := ", ".join(f"`/{name}`" for name in names if vocabulary.moves.matches(name)):
            print_paragraph(
                Message(
                    "This ruleset has actions that hide commands: type {commands}.", commands=shared
                ),
                "",
            )
        return
    command = next((COMMANDS[t.name] for t in commands.matches(text.removeprefix("/"))), None)
    terms = help.topics(vocabulary, text)
    for declared in terms:
        help.print_declaration(vocabulary, declared)
    if command:
        print_line(
            "/" * bool(vocabulary.moves.matches(text)) + language.text(command.usage), "bold"
        )
        summary, more = language.text(command.summary), language.text(command.more)
        print_paragraph(f"{summary[0].upper()}{summary[1:]}. {more}")
    elif not terms:
        topics = Terms([*vocabulary.declarations.all, *commands.all])
        raise RulewrightError(Message("there is no help on `{name}`", name=text), topics.hint(text))


def _trace(console: Console, text: str) -> None:
    console.shows_trace = not console.shows_trace
    if console.shows_trace:
        print_line(Message("Every event is shown in full. Type `trace` again to stop."), "dim")
    else:
        print_line(Message("The account of play is shown."), "dim")
    console.tell_again()
    console.ask()


def _quit(console: Console, text: str) -> None:
    console.is_over = True


class Command(NamedTuple):
    run: Callable[[Console, str], None]
    word: Keyword
    usage: str
    summary: str
    more: str = ""


_LISTED = (
    Command(
        _add,
        Keyword("command", "add"),
        Message("add [PRESET [as NAME]]"),
        Message("bring someone in, or list who can be"),
        Message("Name several at once, or put a number before a name to add that many."),
    ),
    Command(
        _remove,
        Keyword("command", "remove"),
        Message("remove WHO"),
        Message("take someone out of play"),
    ),
    Command(
        partial(_hold, "give"),
        Keyword("command", "give"),
        Message("give WHAT to WHO"),
        Message("give someone an ability or a condition"),
    ),
    Command(
        partial(_hold, "lift"),
        Keyword("command", "lift"),
        Message("lift WHAT from WHO"),
        Message("take an ability or a condition away"),
    ),
    Command(
        _sheet,
        Keyword("command", "sheet"),
        Message("sheet [WHO]"),
        Message("show a sheet, or everyone and the table"),
    ),
    Command(
        _can,
        Keyword("command", "can"),
        Message("can [WHO]"),
        Message("list the actions, or what someone can do now and why not"),
        Message("Followed by a whole move, it says whether that move is allowed."),
    ),
    Command(
        partial(_period, "start"),
        Keyword("command", "start"),
        Message("start PERIOD [of WHO]"),
        Message("start a period"),
    ),
    Command(
        partial(_period, "end"),
        Keyword("command", "end"),
        Message("end PERIOD [of WHO]"),
        Message("end a turn, a scene or the like"),
    ),
    Command(
        _odds,
        Keyword("command", "odds"),
        Message("odds MOVE"),
        Message("give the exact odds of an action or of dice, from here"),
        Message("Questions are taken to get their default answers. The game does not change."),
    ),
    Command(
        _advice,
        Keyword("command", "advice"),
        Message("advice [GOAL]"),
        Message("rank the answers to the question that waits"),
        Message(
            "The goal is something to make true, or a number to make high, once the action is "
            "over. It may read the action's `result`, and is remembered. End it with `with WHO` "
            "or `against WHO` for others who play well. The game does not change."
        ),
    ),
    Command(
        _dice,
        Keyword("command", "dice"),
        Message("dice 4 3"),
        Message("use these real dice for the next action or answer"),
        Message("Any further dice are rolled for you. `dice none` puts them away."),
    ),
    Command(
        _defaults,
        Keyword("command", "defaults"),
        Message("defaults [WHO]"),
        Message("take the default answers until the action ends"),
        Message("With a name, it stops when somebody else is asked."),
    ),
    Command(_undo, Keyword("command", "undo"), Message("undo"), Message("take back the last step")),
    Command(
        _reload,
        Keyword("command", "reload"),
        Message("reload [anyway]"),
        Message("read the edited rules again, and keep the game"),
        Message("If part of the game no longer fits, it takes `reload anyway` to drop that part."),
    ),
    Command(
        _save,
        Keyword("command", "save"),
        Message("save FILE.json"),
        Message("keep the game in a new file from now on"),
    ),
    Command(
        _trace,
        Keyword("command", "trace"),
        Message("trace"),
        Message("switch between the account of play and every event in full"),
        Message("The last step is shown again."),
    ),
    Command(
        _help,
        Keyword("command", "help"),
        Message("help [NAME]"),
        Message("explain a command, or anything in the rules"),
    ),
    Command(_quit, Keyword("command", "quit"), Message("quit"), Message("leave the table")),
)
COMMANDS = {str(command.word): command for command in _LISTED}
#: A script that is piped in keeps these words for its own ruleset.
_WITH_ACCOUNT = ("trace", "give", "lift")


def command_terms(console: Console) -> Terms:
    """Each goes by its English name, and by all that the language has for it."""
    language = console.vocabulary.language
    offered = (name for name in COMMANDS if console.has_account or name not in _WITH_ACCOUNT)
    words = {name: spellings(language, COMMANDS[name].word) for name in offered}
    return Terms(
        Term(name, name, tuple(each), title=each[0] if language.code else None)
        for name, each in words.items()
    )


def command_name(language: Language, name: str) -> str:
    return spellings(language, COMMANDS[name].word)[0]


def run_command(console: Console, name: str, text: str) -> None:
    """Its usage says what it takes: [brackets] mark the optional, and small letters a set word."""
    command = COMMANDS[name]
    language, takes = console.vocabulary.language, command.usage.removeprefix(name).strip()
    hint, shown = (
        Message("It is typed as `{usage}`.", usage=command.usage),
        command_name(language, name),
    )
    # `save` needs no name once it has a file, and has its own advice until then.
    if not text and takes[:1].isalnum() and name != "save":
        raise RulewrightError(Message("`{command}` needs more", command=shown), hint)
    if text and (not takes or (takes.islower() and not is_word(language, text, ANYWAY))):
        raise RulewrightError(
            Message("`{move}` has no use for `{word}`", move=shown, word=text), hint
        )
    command.run(console, text)
