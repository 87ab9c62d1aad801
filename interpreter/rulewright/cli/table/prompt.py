"""The table in a terminal: a prompt with history and completion."""

import re
from collections.abc import Iterator

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

from rulewright.checker.types import INT, ListOf, present
from rulewright.cli.table.commands import COMMANDS, command_name, command_terms
from rulewright.cli.table.console import Console
from rulewright.cli.table.lines import report, run_line
from rulewright.cli.terminal import print_line
from rulewright.diagnostics import printable
from rulewright.errors import RulewrightError
from rulewright.languages import Message
from rulewright.table.terms import Term, key, words_of
from rulewright.table.vocabulary import Vocabulary

_LONGEST_TITLE = 6


class TableCompleter(Completer):
    def __init__(self, console: Console) -> None:
        self._sitting = console
        language = console.vocabulary.language
        self._commands = [
            term._replace(labels=(language.text(COMMANDS[term.name].summary),))
            for term in command_terms(console).all
        ]

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterator[Completion]:
        text = document.text_before_cursor
        if self._sitting.vocabulary.language.code:
            yield from self._titles(text)
            return
        typed = re.split(r"[\s,.()\[\]=/]", text)[-1]
        offered = set()
        for term in self._expected(text[: len(text) - len(typed)]):
            label = next((each for each in term.labels if each and key(each) != key(term.name)), "")
            names = [term.name] if term in self._commands else [term.name, label]
            if term.name not in offered and any(key(n).startswith(key(typed)) for n in names):
                offered.add(term.name)
                yield Completion(printable(term.name), -len(typed), display_meta=printable(label))

    def _titles(self, text: str) -> Iterator[Completion]:
        """A title may have several words, so the longest beginning that fits one is completed."""
        starts = [0, *(found.end() for found in re.finditer(r"[\s,.()\[\]=/]", text))]
        for start in [n for n in starts if not text[n : n + 1].isspace()][-_LONGEST_TITLE:]:
            typed = key(text[start:]) + " " * text[start:].endswith(" ")
            terms = {
                t.shown: t for t in self._expected(text[:start]) if key(t.shown).startswith(typed)
            }
            for title, term in terms.items():
                about = term.labels[0] if term in self._commands else None
                yield Completion(printable(title), start - len(text), display_meta=about)
            if terms:
                return

    def _expected(self, before: str) -> list[Term]:
        vocabulary, reader = self._sitting.vocabulary, self._sitting.reader
        words = words_of(re.sub(r"[(\[/]", " ", before))
        named = command_terms(self._sitting).matches(words[0]) if words else []
        head = named[0].name if named else ""
        if before.strip() == "/":
            return self._commands
        if reader and head not in COMMANDS:
            return reader.terms.all + ([] if words else self._commands)
        if before.endswith("."):
            owners = vocabulary.entities.matches(re.split(r"[\s,(\[]", before[:-1])[-1])
            fields = vocabulary.fields(owners[0].meaning if owners else None)
            return fields.all + [
                t for t in vocabulary.offered if vocabulary.routines[t.name].ability
            ]
        if head in ("odds", "can"):
            return _for_move(vocabulary, words[1:])
        if head == "add":
            return vocabulary.sources.all
        if head == "help":
            return self._commands + vocabulary.declarations.all
        if head in ("start", "end") and not words[1:]:
            return vocabulary.periods.all
        return _for_move(vocabulary, words) + ([] if words else self._commands)


def _for_move(vocabulary: Vocabulary, words: list[str]) -> list[Term]:
    routines = vocabulary.routines
    moves = [term for term in vocabulary.offered if routines[term.name].word != "function"]
    if not words:
        return vocabulary.entities.all + moves
    subjects, start = next(vocabulary.entities.runs(words), ([], 0))
    if start == len(words):
        own = {move.name for move in vocabulary.game.moves(subjects[0].name)}
        return [term for term in moves if term.name in own]
    terms, end = next(vocabulary.moves.runs(words, start), ([], 0))
    if not terms:
        return vocabulary.entities.all
    routine = routines[terms[0].name]
    subjects = subjects or next(vocabulary.entities.runs(words, end), ([], 0))[0]
    who = "gm" if routine.access else subjects[0].name if subjects else None
    is_limited = any(parameter.values for parameter in routine.parameters)
    own_moves = vocabulary.game.moves(who) if who and is_limited else []
    lawful = next((move.values for move in own_moves if move.name == routine.name), {})
    offered = [
        term
        for p in routine.parameters
        for term in vocabulary.lawful_terms(p, lawful.get(p.name, ()))
    ]
    types = [present(p.type) for p in routine.parameters if p.name not in lawful]
    items = [of.item if isinstance(of, ListOf) else of for of in types if of is not INT]
    return offered + [term for of in items for term in vocabulary.values(of).all]


def _prompt(console: Console) -> str:
    word = command_name(console.vocabulary.language, "dice")
    dice = f"({word} {' '.join(map(str, console.faces))}) " if console.faces else ""
    return dice + ("? " if console.game.question else "> ")


def run_prompt(console: Console) -> None:
    session: PromptSession[str] = PromptSession(
        completer=TableCompleter(console), complete_while_typing=False, reserve_space_for_menu=4
    )
    while not console.is_over:
        try:
            text = session.prompt(_prompt(console))
        except EOFError:
            return
        except KeyboardInterrupt:
            print_line(Message("To leave, type `quit` or press Ctrl-D."), "dim")
            continue
        try:
            # A paste may hold several lines. After one fails, the rest would be out of step.
            for line in text.splitlines() or [""]:
                if console.is_over or not run_line(console, line):
                    break
        except KeyboardInterrupt:
            print()
            _recover(console)


def _recover(console: Console) -> None:
    print_line(Message("Stopped. The game is as it was last shown."), "dim")
    try:
        console.recover()
        console.save()
    except RulewrightError as error:
        report(error)
    console.ask()
