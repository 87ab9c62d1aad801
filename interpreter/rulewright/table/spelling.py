"""Puts the names in a typed statement as the ruleset spells them: `ada.GRIT` is `Ada.grit`."""

import re

from rulewright.checker.program import Declared, Enum, Kind, Preset, Record, Routine
from rulewright.checker.types import BOOL, Maybe
from rulewright.diagnostics import closest
from rulewright.errors import RulewrightError
from rulewright.languages import Message
from rulewright.syntax import keywords
from rulewright.table.terms import QUOTED, Term, Terms
from rulewright.table.vocabulary import Vocabulary, not_in_play

_PIECES = re.compile(rf"{QUOTED}|\w+|\.\.|.")
_DICE = re.compile(r"\d|[dD](\d|F$)")
_LOCALS = re.compile(r"\b(?:for|let)\s+(\w+)")
_MOST_PIECES = 15


def respelt(vocabulary: Vocabulary, text: str) -> str:
    """A word that already means something stays, and so does one that resembles nothing."""
    pieces: list[str] = _PIECES.findall(text)
    program = vocabulary.program
    reserved = {*keywords(), "gm", "it", *_LOCALS.findall(text)}
    known = {*reserved, *program.names, *program.labels, *vocabulary.sheets}
    written: list[str] = []
    position = 0
    while position < len(pieces):
        piece, end = pieces[position], position + 1
        if piece.isidentifier() and not _DICE.match(piece):
            is_member = written[-1:] == ["."]
            for stop in _name_ends(pieces, position):
                name, after = "".join(pieces[position:stop]), "".join(pieces[stop : stop + 3])
                if name in known and not is_member and not after.startswith("."):
                    break
                if term := _named(vocabulary, name, written, after.lstrip()):
                    piece, end = term.meaning, stop
                    break
            else:
                piece = piece.lower() if piece.lower() in reserved and not is_member else piece
        written.append(piece)
        position = end
    return "".join(written)


def unknown_word(vocabulary: Vocabulary, word: str) -> RulewrightError:
    if presets := vocabulary.sources.matches(word):
        return RulewrightError(*not_in_play(presets[0].shown))
    groups = (vocabulary.entities, vocabulary.fields(), vocabulary.labels, vocabulary.declarations)
    word = next((term.shown for terms in groups for term in terms.all if term.name == word), word)
    match = closest(word, (term.shown for terms in groups for term in terms.all))
    return RulewrightError(
        Message("`{name}` means nothing here", name=word),
        Message("Did you mean `{name}`?", name=match) if match else Message("Type `help`."),
    )


def _name_ends(pieces: list[str], start: int) -> list[int]:
    """Where a name of one or more words may end, the furthest first."""
    ends = [start + 1]
    while (end := ends[-1]) + 1 < min(len(pieces), start + _MOST_PIECES):
        if pieces[end] not in " -'’" or not re.match(r"\w", pieces[end + 1]):
            break
        ends.append(end + 2)
    return ends[::-1]


def _named(vocabulary: Vocabulary, name: str, before: list[str], after: str) -> Term | None:
    declared: list[Declared] = list(vocabulary.program.names.values())
    if before[-1:] == ["."]:
        owner = "".join(before[-2:-1])
        if after.startswith("("):
            return vocabulary.moves.find(name)
        if isinstance(enum := vocabulary.program.names.get(owner), Enum):
            return vocabulary.values(enum).find(name)
        return vocabulary.fields(owner if owner in vocabulary.sheets else None).find(name)
    if after.startswith("("):
        callable_ = (d for d in declared if isinstance(d, Routine | Record | Enum))
        return Terms(map(vocabulary.term, callable_)).find(name) or _source(
            vocabulary, name, before
        )
    if re.match("=(?!=)", after) and before.count("(") > before.count(")"):
        parameters = [p for routine in vocabulary.routines.values() for p in routine.parameters]
        return Terms([*map(vocabulary.term, parameters), *vocabulary.fields().all]).find(name)
    if term := _source(vocabulary, name, before) or vocabulary.entities.find(name):
        return term
    values = [d for d in declared if not isinstance(d, Routine) or d.dice]
    if vocabulary.labels.matches(name):
        # A kind is no value, so the side called "Heroes" is not mistaken for it.
        values = [d for d in values if not isinstance(d, Kind)]
    periods = vocabulary.periods.all
    if vocabulary.language.code and len(name) > 1:
        periods = [*periods, *vocabulary.values(Maybe(BOOL)).all]
    return Terms([*map(vocabulary.term, values), *vocabulary.labels.all, *periods]).find(name)


def _source(vocabulary: Vocabulary, name: str, before: list[str]) -> Term | None:
    is_wanted = "".join(before[-2:]).strip() in ("new", "all", "is")
    declared = [*vocabulary.program.all(Preset), *vocabulary.program.all(Kind)]
    return Terms(map(vocabulary.term, declared)).find(name) if is_wanted else None
