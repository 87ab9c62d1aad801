"""The numbers beside a table's rows, and the dice above them, as books print them."""

import re
from typing import NamedTuple

from rulewright.content.spellings import loose

_SIGNS = str.maketrans("−‐‑‒–—―\u00a0\u202f\u2009", "-------   ")
_N = r"([-+]?[0-9]{1,18})"
_BETWEEN = re.compile(rf"{_N}(?: ?(?:-{{1,2}}?|\.\.\.?|…|~|to|à) ?{_N})?")
_FROM = re.compile(
    rf"{_N} ?(?:\+|(?:or|and|ou|et) (?:more|higher|above|over|up|greater|better|plus))"
    rf"|(?:>=|≥) ?{_N}|> ?{_N}"
)
_UP_TO = re.compile(
    rf"{_N} ?(?:-|(?:or|and|ou|et) (?:less|lower|below|under|fewer|worse|moins))"
    rf"|(?:<=|≤|up to) ?{_N}|< ?{_N}"
)
_OR = re.compile(r" ?[,;] ?(?:or )?| o[ru] (?=[-+]?[0-9])")
_DICE = re.compile(
    r"(?<![\w%+])([0-9]{0,3}[dw](?:[0-9]{1,9}|%|f)(?: ?[-+] ?[0-9]*(?:d[0-9]+|[0-9]))*)(?![\w%])"
)
_ROLL_WORDS = frozenset(
    {"roll", "rolls", "die", "dice", "range", "total", "die roll", "dice roll", "roll result"}
    | {"jet", "de", "des", "lancer"}
)
_REST = ("otherwise", "else", "other", "anything else", "*", "sinon", "autre")


class Stretch(NamedTuple):
    """An end is None where it is open."""

    low: int | None
    high: int | None


def stretches(text: str) -> list[Stretch] | None:
    """What `7`, `01-05`, `20+`, `3 or less` or `1, 3, 5` covers. None if it is none of these."""
    plain = " ".join(text.translate(_SIGNS).lower().split()).removeprefix("'")
    plain = re.sub(r"(?<=[0-9+])[.):]$", "", plain)
    found = []
    for part in _OR.split(plain):
        if ends := _BETWEEN.fullmatch(part):
            found.append(Stretch(int(ends[1]), int(ends[2] or ends[1])))
        elif ends := _FROM.fullmatch(part):
            found.append(Stretch(int(ends[ends.lastindex or 1]) + bool(ends[3]), None))
        elif ends := _UP_TO.fullmatch(part):
            found.append(Stretch(None, int(ends[ends.lastindex or 1]) - bool(ends[3])))
        else:
            return None
    return found


def is_otherwise(text: str) -> bool:
    return loose(text) in _REST


def dice_in(text: str) -> str | None:
    """The dice that a header or a heading names, as in `Roll (2d6)`."""
    found = _DICE.search(text[:200].translate(_SIGNS).lower())
    return found[1].replace("w", "d") if found else None


def heads_rolls(text: str) -> bool:
    """Whether a header says that its column holds what the dice show."""
    if len(text) > 40:
        return False
    rest = loose(_DICE.sub("", text.lower()))
    return rest in _ROLL_WORDS or (rest in ("", "result", "resultat") and bool(dice_in(text)))


def without_dice(heading: str) -> str:
    """`Omens (d100)`, `d6 Omens` and `Table 4-2: Omens` are all `Omens`."""
    bare = re.sub(r"^table [0-9][-–.0-9]*:? (?=\S)", "", heading, flags=re.IGNORECASE)
    bare = re.sub(_DICE.pattern, "", bare, flags=re.IGNORECASE)
    bare = re.sub(r"\(\s*(?:roll)?\s*\)|\[\s*\]", "", bare, flags=re.IGNORECASE)
    return " ".join(bare.split()).strip(" :,-–—")
