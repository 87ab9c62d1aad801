"""The faces of dice that were rolled at the table."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import TypeVar

from rulewright.checker.program import Enum, Program
from rulewright.errors import RulewrightError
from rulewright.ir.notes import Note, Roll
from rulewright.rolling.recipes import TENS
from rulewright.rolling.symbols import BLANK, BLANK_WORD, loosely
from rulewright.rolling.thrower import PERCENTILE, GivenFace
from rulewright.runtime.play import Play
from rulewright.values.text import brief, is_writable

R = TypeVar("R")
#: As a host gives it: a number, a text such as "hit+surge", or a list of symbols.
HostFace = int | str | list[str] | tuple[str, ...]

_LONGEST_FACE = 1000
_MOST_WORDS = 6
_MOST_PAIRS = 50


def symbol_spellings(program: Program) -> set[str]:
    """The loose names and labels of its symbols. It is empty if it has no symbol dice."""
    sets = [enum.face.symbols for enum in program.all(Enum) if enum.face]
    labels = [label for symbols in sets for label in symbols.labels.values()]
    written = {loosely(text) for label in labels for text in (label.name, label.label) if text}
    return written | _translated_symbols(program).keys()


def _translated_symbols(program: Program) -> dict[str, str]:
    """The name of each symbol, by what the ruleset's language calls it, loosely."""
    language = program.language
    sets = [enum.face.symbols for enum in program.all(Enum) if enum.face and language.code]
    names = {loosely(language.text(BLANK_WORD)): BLANK} if sets else {}
    labels = (label for symbols in sets for label in symbols.labels.values())
    return names | {loosely(language.label(label)): label.name for label in labels}


def fit_faces(faces: Iterable[HostFace], program: Program) -> tuple[GivenFace, ...]:
    has_symbols = any(enum.face for enum in program.all(Enum))

    names = _translated_symbols(program)

    def named(part: re.Match[str]) -> str:
        return names.get(loosely(part[0]), part[0])

    def fitted(face: object) -> GivenFace | None:
        if type(face) is int:
            return face if face.bit_length() < 4000 else None
        if isinstance(face, list | tuple) and all(isinstance(part, str) for part in face):
            face = "+".join(face) or BLANK
        if not isinstance(face, str) or len(face) > _LONGEST_FACE or not is_writable(face):
            return None
        if names:
            return re.sub("[^+*]+", named, face)
        return face if has_symbols or PERCENTILE.fullmatch(face) else None

    is_list = isinstance(faces, Iterable) and not isinstance(faces, str | bytes | Mapping)
    given = list(map(fitted, faces)) if is_list else [None]
    if None in given:
        sort = 'faces, such as [4, "hit+surge"]' if has_symbols else "whole numbers, such as [4, 3]"
        message = f"dice are a list of {sort}, not {brief(faces)}"
        raise RulewrightError(message, code="wrong-arguments")
    return tuple(face for face in given if face is not None)


def typed_faces(text: str, spellings: set[str]) -> list[GivenFace] | None:
    """Spaces and commas part the faces, and `+` joins what one face shows.

    Words that together spell a symbol are one. It is None if some word can be no face.
    """
    text = re.sub("[−–]", "-", text)
    if spellings:
        text = re.sub(r" ?([+*]) ?(?=[^\W\d])| ([+*]) ", r"\1\2", " ".join(text.split()))
    faces: list[GivenFace] = []
    for words in map(str.split, text.split(",")):
        while words:
            size = next(
                (n for n in range(_MOST_WORDS, 1, -1) if _is_one_face(words[:n], spellings)), 1
            )
            word, words = " ".join(words[:size]), words[size:]
            if re.fullmatch("[-+]?[0-9]{1,100}", word) and word != "00":
                faces.append(int(word))
            elif PERCENTILE.fullmatch(word) or _may_be_symbols(word, spellings):
                faces.append(word)
            else:
                return None
    return faces


def _parts(face: str) -> list[str]:
    """Its symbols, loosely, without any numbers."""
    parts = re.split("[+*]", face)
    return [loosely(part) for part in parts if not re.fullmatch("-?[0-9]+", part)]


def _is_one_face(words: list[str], spellings: set[str]) -> bool:
    parts = _parts(" ".join(words))
    return bool(parts) and spellings.issuperset(parts) and all(map(_parts, words))


def _may_be_symbols(word: str, spellings: set[str]) -> bool:
    known = [*spellings, BLANK] if spellings else []
    parts = _parts(word)
    return bool(parts) and all(p and any(name.startswith(p) for name in known) for p in parts)


def half_read(notes: Sequence[Note], spare: Sequence[GivenFace]) -> tuple[int, int] | None:
    """A d100 that has just taken a ten, and the digit that waits and may be its other half."""
    last = next((note.throw for note in reversed(notes) if isinstance(note, Roll)), None)
    thrown = [die for term in last.terms for die in term.dice] if last else []
    if thrown and thrown[-1].sides == 100 and thrown[-1].face in TENS and spare:
        return (thrown[-1].face, int(spare[0])) if spare[0] in range(10) else None
    return None


def with_percentiles(
    faces: tuple[GivenFace, ...],
    generator: Random | None,
    start: Callable[[tuple[GivenFace, ...]], Play],
    finish: Callable[[Play], R],
) -> R:
    """Runs a step on the faces as they are, and if they do not fit, reads `70 3` as a d100's 73."""
    before = generator.getstate() if generator and len(faces) > 1 else None
    errors: list[RulewrightError] = []
    while True:
        play = start(faces)
        try:
            return finish(play)
        except RulewrightError as error:
            if error.code not in ("unused-dice", "impossible-die"):
                raise
            errors.append(error)
        lefts = [left for left in play.thrower.tens_at if left < len(faces)]
        if not lefts or len(errors) > _MOST_PAIRS:
            raise errors[0]
        place = len(faces) - lefts[0] - 1
        faces = (*faces[:place], f"{faces[place]}+{faces[place + 1]}", *faces[place + 2 :])
        if generator and before:
            generator.setstate(before)
