"""Reads the words that follow the table's own commands: `add`, `give`, `can`, `dice` and others."""

import re

from rulewright.checker.program import Ability
from rulewright.errors import Refused, RulewrightError
from rulewright.languages import Message
from rulewright.runtime.real_dice import symbol_spellings, typed_faces
from rulewright.table.keywords import AND, AS, NONE, TO, is_word, without_fillers
from rulewright.table.phrases import statement_for
from rulewright.table.terms import Terms, key, unquoted, words_of
from rulewright.table.vocabulary import Vocabulary

_MOST_ADDED = 50


def additions(vocabulary: Vocabulary, words: list[str]) -> list[tuple[str, str | None]]:
    """The preset or kind of each newcomer, and any name given: `2 thug, hero as Zoe`."""
    wanted: list[tuple[str, str | None]] = []
    start = 0
    while start < len(words):
        count = 1
        if re.fullmatch("[0-9]{1,6}", words[start]) and start + 1 < len(words):
            count, start = int(words[start]), start + 1
        found = next(vocabulary.sources.leading(words, start), None)
        if found is None:
            hint: str = Message("To give a name of your own, type `add PRESET as NAME`.")
            hint = hint if wanted else vocabulary.sources.hint(words[start])
            raise RulewrightError(
                Message("there is no preset or kind called `{name}`", name=words[start]), hint
            )
        (source, start), name = found, None
        if words[start + 1 :] and is_word(vocabulary.language, words[start], AS):
            end = [*words, ","].index(",", start)
            if "=" in words[start:end]:
                raise RulewrightError(
                    Message("`add` takes a name, and no values"),
                    Message("Add it first, then set each value, as in `ada.might = 3`."),
                )
            name, start = " ".join(map(unquoted, words[start + 1 : end])), end
        if not 0 < count <= (1 if name else _MOST_ADDED):
            message = Message(
                "`add` brings in 1 to {most} at a time, and only one under a name", most=_MOST_ADDED
            )
            raise RulewrightError(message)
        wanted += [(source.meaning, name)] * count
        joint = "".join(words[start : start + 1])
        start += key(joint) in (",", "et") or is_word(vocabulary.language, joint, AND)
    return wanted


def holding(vocabulary: Vocabulary, text: str) -> tuple[str, str]:
    """An ability or a condition, and the spelling of whom it concerns: `ward to ada`."""
    held = (a for a in vocabulary.program.all(Ability) if a.word != "rule" and not a.parameters)
    terms, words = Terms(map(vocabulary.term, held)), words_of(text)
    if not any(terms.runs(words)):
        words = without_fillers(vocabulary.language, words)
    if (found := next(terms.leading(words), None)) is None:
        message = Message("there is no ability or condition called `{name}`", name=words[0])
        raise RulewrightError(message, terms.hint(words[0]))
    term, rest = found[0], words[found[1] :]
    rest = rest[1:] if rest and is_word(vocabulary.language, rest[0], TO) else rest
    if not rest:
        raise RulewrightError(Message("name someone after `{name}`", name=term.shown))
    return term.meaning, vocabulary.someone(" ".join(rest)).meaning


def verdict(vocabulary: Vocabulary, text: str) -> tuple[bool, str | None] | None:
    """Whether a move is allowed, and any reason why not. None if the text is no move."""
    game, words = vocabulary.game, words_of(text)
    for who, start in vocabulary.entities.leading(words):
        wanted = [term.name for term in vocabulary.moves.matches(" ".join(words[start:]))]
        for move in game.moves(who.name) if len(wanted) == 1 else ():
            if move.name in wanted:
                return move.allowed, move.reason
    if vocabulary.entities.matches(text) or "(" not in (call := statement_for(vocabulary, text)):
        return None
    if game.odds(f"can {call}").outcomes.get(True):
        return True, None
    try:
        # `can` gives no reason, so the move is tried on a copy of the game.
        game.ruleset.restore(game.save(), allow_loss=True).run(call)
    except Refused as refusal:
        return False, refusal.message
    return False, None


def period(vocabulary: Vocabulary, text: str) -> tuple[str, str | None]:
    """A period's name, and whose it is: `turn of ada`."""
    periods, words = vocabulary.periods, words_of(text)
    if not any(periods.runs(words)):
        words = without_fillers(vocabulary.language, words)
    unknown = Message("there is no period called `{name}`", name=text)
    term, end = next(periods.leading(words), None) or (periods.require(text, unknown), 0)
    rest = words[end:]
    rest = rest[1:] if rest[1:] and key(rest[0]) in ("of", "de") else rest
    return term.meaning, vocabulary.someone(" ".join(rest)).name if rest else None


def faces(vocabulary: Vocabulary, text: str) -> list[int | str]:
    is_none = is_word(vocabulary.language, text, NONE)
    spellings = symbol_spellings(vocabulary.program)
    if (typed := [] if is_none else typed_faces(text, spellings)) is None:
        if spellings:
            hint = Message(
                "Type a symbol or `blank` for each die, and join two on one face with `+`."
            )
            raise RulewrightError(Message("`{text}` is not a list of faces", text=text), hint)
        hint = Message(
            "Type the faces that you rolled, as in `dice 4 3`. To roll here, type `2d6`."
        )
        raise RulewrightError(Message("`{text}` is not a list of faces", text=text), hint)
    return typed
