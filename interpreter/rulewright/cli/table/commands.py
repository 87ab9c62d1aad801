"""The table's own commands. Each takes what was typed after its name."""

import re
from collections.abc import Callable
from typing import NamedTuple

from rulewright.checker.types import NOTHING
from rulewright.cli import terminal
from rulewright.cli.table import helping, sheets
from rulewright.cli.table.matching import Term, Terms, key, unquoted, words_of
from rulewright.cli.table.output import print_line, print_pairs, print_paragraph
from rulewright.cli.table.phrases import statement_for
from rulewright.cli.table.respelling import respelt
from rulewright.cli.table.saving import SaveFile
from rulewright.cli.table.sitting import Sitting
from rulewright.errors import Refused, RulewrightError

_MOST_ADDED = 50
_MOVES = [
    ("ACTION WHO ...", "play an action; `WHO ACTION ...` does the same"),
    ("2d6 + 1", "roll dice"),
    ("WHO.FIELD += 1", "change a sheet; any statement of the rules' language will do"),
]


def _add(sitting: Sitting, text: str) -> None:
    vocabulary, game, words = sitting.vocabulary, sitting.game, words_of(text)
    if not words:
        return helping.print_sources(vocabulary)
    if "to" in words[1:] and "as" not in words:
        return sitting.play(f"add {text}", lambda: game.run(respelt(vocabulary, f"add {text}")))
    wanted: list[tuple[str, str | None]] = []
    start = 0
    while start < len(words):
        count = 1
        if re.fullmatch("[0-9]{1,6}", words[start]) and start + 1 < len(words):
            count, start = int(words[start]), start + 1
        found = next(vocabulary.sources.leading(words, start), None)
        if found is None:
            hint = "To give a name of your own, type `add PRESET as NAME`."
            hint = hint if wanted else vocabulary.sources.hint(words[start])
            raise RulewrightError(f"there is no preset or kind called `{words[start]}`", hint)
        (source, start), name = found, None
        if words[start + 1 :] and key(words[start]) == "as":
            end = [*words, ","].index(",", start)
            name, start = " ".join(map(unquoted, words[start + 1 : end])), end
        if not 0 < count <= (1 if name else _MOST_ADDED):
            message = f"`add` brings in 1 to {_MOST_ADDED} at a time, and only one under a name"
            raise RulewrightError(message)
        wanted += [(source.meaning, name)] * count
        start += start < len(words) and key(words[start]) in (",", "and", "et")
    for preset, name in wanted:
        bring_in(sitting, preset, name)
    return None


def bring_in(sitting: Sitting, source: str, name: str | None) -> None:
    sitting.play(f"add {name or source}", lambda: sitting.game.add(source, name=name))


def _someone(sitting: Sitting, text: str) -> Term:
    vocabulary = sitting.vocabulary
    if not vocabulary.entities.matches(unquoted(text)) and vocabulary.sources.matches(text):
        raise RulewrightError(f"`{text}` is not in play", f"Type `add {text}` first.")
    return vocabulary.entities.require(text, "one in play")


def _remove(sitting: Sitting, text: str) -> None:
    game, line = sitting.game, f"remove {text}"
    if "from" in words_of(text) and not sitting.vocabulary.entities.matches(text):
        sitting.play(line, lambda: game.run(respelt(sitting.vocabulary, line)))
    else:
        name = _someone(sitting, text).name
        sitting.play(line, lambda: game.remove(name))


def _sheet(sitting: Sitting, text: str) -> None:
    vocabulary = sitting.vocabulary
    if key(text) in ("", "table", "gm") and not vocabulary.entities.matches(text):
        sheets.print_everyone(vocabulary)
    else:
        sheets.print_sheet(vocabulary, _someone(sitting, text).meaning)


def _can(sitting: Sitting, text: str) -> None:
    vocabulary, game, text = sitting.vocabulary, sitting.game, text.rstrip("? ")
    if game.question:
        raise RulewrightError("a question is waiting for its answer", "Answer it, or `undo`.")
    if not text:
        return helping.print_actions(vocabulary)
    words = words_of(text)
    for who, start in vocabulary.entities.leading(words):
        wanted = [term.name for term in vocabulary.moves.matches(" ".join(words[start:]))]
        for move in game.moves(who.name) if len(wanted) == 1 else ():
            if move.name in wanted:
                return print_line("yes" if move.allowed else f"no: {move.reason}", "bold")
    statement = text if vocabulary.entities.matches(text) else statement_for(vocabulary, text)
    if vocabulary.entities.matches(text) or "(" not in statement:
        return helping.print_moves(vocabulary, _someone(sitting, text).name)
    if game.odds(f"can {statement}").outcomes.get(True):
        return print_line("yes", "bold")
    try:
        # `can` gives no reason, so the move is tried on a copy of the game.
        game.ruleset.restore(game.save(), allow_loss=True).run(statement)
    except Refused as refusal:
        return print_line(f"no: {refusal.message}", "bold")
    return print_line("no", "bold")


def _passing(word: str) -> Callable[[Sitting, str], None]:
    def run(sitting: Sitting, text: str) -> None:
        periods, words = sitting.vocabulary.periods, words_of(text)
        period, end = next(periods.leading(words), None) or (periods.require(text, "period"), 0)
        rest = words[end:]
        rest = rest[1:] if rest[1:] and key(rest[0]) in ("of", "de") else rest
        who = _someone(sitting, " ".join(rest)).name if rest else None
        step = sitting.game.start if word == "start" else sitting.game.end
        sitting.play(f"{word} {text}", lambda: step(period.meaning, of=who))

    return run


def _odds(sitting: Sitting, text: str) -> None:
    from rulewright.cli.charts import print_spreads
    from rulewright.cli.studies.cases import Case
    from rulewright.cli.studies.spreads import Spread

    query = statement_for(sitting.vocabulary, text)
    spread = Spread(Case(query, None, (), None, None), sitting.game.odds(query))
    if spread.type is NOTHING:
        hint = "Ask about dice, or about an action that gives a result."
        raise RulewrightError(f"`{query}` gives no result to have odds of", hint)
    print_spreads([spread], at_least=False)


def _dice(sitting: Sitting, text: str) -> None:
    words = re.sub("[−–]", "-", text).replace(",", " ").split()
    if key(text) == "none":
        words = []
    if not all(re.fullmatch("[-+]?[0-9]{1,100}", word) for word in words):
        hint = "Type the faces that you rolled, as in `dice 4 3`. To roll here, type `2d6`."
        raise RulewrightError(f"`{text}` is not a list of faces", hint)
    sitting.faces = [int(word) for word in words]
    faces = ", ".join(map(str, sitting.faces))
    print_line(f"The next dice show {faces}." if faces else "The table rolls the next dice.", "dim")


def _defaults(sitting: Sitting, text: str) -> None:
    if not sitting.game.question:
        # In a script, the dice may decide whether an action asks anything.
        return print_line("No question is waiting.", "dim")
    return sitting.take_defaults(
        "gm" if key(text) == "gm" else _someone(sitting, text).name if text else None
    )


def _only(command: str, text: str, *allowed: str) -> None:
    if text and key(text) not in allowed:
        hint = f"It is typed as `{COMMANDS[command].usage}`."
        raise RulewrightError(f"`{command}` has no use for `{text}`", hint)


def _undo(sitting: Sitting, text: str) -> None:
    _only("undo", text)
    sitting.undo()


def _reload(sitting: Sitting, text: str) -> None:
    _only("reload", text, "anyway")
    game = sitting.game
    try:
        sitting.reload(allow_loss=bool(text))
    except RulewrightError as error:
        if sitting.game is not game:
            raise
        terminal.report(error)
        message = "the rules are not reloaded; the game goes on under the old ones"
        raise RulewrightError(message) from None


def _save(sitting: Sitting, text: str) -> None:
    name, file = unquoted(text), sitting.file
    if not file or name not in ("", file.name):
        if not name.lower().endswith(".json") or "\0" in name:
            message = "`save` needs the name of a file that ends in `.json`"
            raise RulewrightError(message, "Type `save game.json`.")
        file = SaveFile(name)
    file.write(sitting.game.save())
    sitting.file = file
    print_line(f"Saved, as each step will be. Resume with `--save {file.name}`.")


def _help(sitting: Sitting, text: str) -> None:
    vocabulary = sitting.vocabulary
    if not text:
        print_pairs(_MOVES + [(command.usage, command.summary) for command in COMMANDS.values()])
        print_paragraph("Case and accents do not matter. Tab completes a word.", "")
        if shared := [f"`/{name}`" for name in COMMANDS if vocabulary.moves.matches(name)]:
            print_paragraph(
                f"This ruleset has actions that hide commands: type {', '.join(shared)}.", ""
            )
        return
    command = COMMANDS.get(key(text.removeprefix("/")))
    terms = helping.topics(vocabulary, text)
    for declared in terms:
        helping.print_declaration(vocabulary, declared)
    if command:
        print_line("/" * bool(vocabulary.moves.matches(text)) + command.usage, "bold")
        print_paragraph(f"{command.summary[0].upper()}{command.summary[1:]}. {command.more}")
    elif not terms:
        topics = Terms([*vocabulary.declarations.all, *(Term(name, name) for name in COMMANDS)])
        raise RulewrightError(f"there is no help on `{text}`", topics.hint(text))


def _quit(sitting: Sitting, text: str) -> None:
    _only("quit", text)
    sitting.is_over = True


class Command(NamedTuple):
    run: Callable[[Sitting, str], None]
    usage: str
    summary: str
    more: str = ""
    needs_words: bool = False


COMMANDS = {
    "add": Command(
        _add,
        "add [PRESET [as NAME]]",
        "bring someone in, or list who can be",
        "Name several at once, or put a number before a name to add that many.",
    ),
    "remove": Command(_remove, "remove WHO", "take someone out of play", needs_words=True),
    "sheet": Command(_sheet, "sheet [WHO]", "show a sheet, or everyone and the table"),
    "can": Command(
        _can,
        "can [WHO]",
        "list the actions, or what someone can do now and why not",
        "Followed by a whole move, it says whether that move is allowed.",
    ),
    "start": Command(
        _passing("start"), "start PERIOD [of WHO]", "start a period", needs_words=True
    ),
    "end": Command(
        _passing("end"), "end PERIOD [of WHO]", "end a turn, a scene or the like", needs_words=True
    ),
    "odds": Command(
        _odds,
        "odds MOVE",
        "give the exact odds of an action or of dice, from here",
        "Questions are taken to get their default answers. The game does not change.",
        needs_words=True,
    ),
    "dice": Command(
        _dice,
        "dice 4 3",
        "use these real dice for the next action or answer",
        "Any further dice are rolled for you. `dice none` puts them away.",
        needs_words=True,
    ),
    "defaults": Command(
        _defaults,
        "defaults [WHO]",
        "take the default answers until the action ends",
        "With a name, it stops when somebody else is asked.",
    ),
    "undo": Command(_undo, "undo", "take back the last step"),
    "reload": Command(
        _reload,
        "reload [anyway]",
        "read the edited rules again, and keep the game",
        "If part of the game no longer fits, it takes `reload anyway` to drop that part.",
    ),
    "save": Command(_save, "save FILE.json", "keep the game in a new file from now on"),
    "help": Command(_help, "help [NAME]", "explain a command, or anything in the rules"),
    "quit": Command(_quit, "quit", "leave the table"),
}
