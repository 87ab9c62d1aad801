"""How a book says that a row rolls again: `Roll twice, ignoring duplicates`."""

import re
from typing import Literal, NamedTuple

from rulewright.diagnostics import folded

_COUNTS = {"once": 1, "twice": 2, "thrice": 3, "one": 1, "two": 2, "three": 3, "four": 4}
_COUNTS |= {"five": 5, "six": 6, "une": 1, "deux": 2, "trois": 3, "quatre": 4}
_OPENING = re.compile(
    r"(?:(?P<re>re-?roll|relance[rz]?)|roll|lance[rz]?)(?P<again> again)?"
    r"(?: (?:on|sur) (?:this|the|the same|cette) table)?"
    r"(?: (?P<count>once|twice|thrice|(?:[a-z]+|[0-9d+]{1,9})(?= (?:more )?(?:times?|fois)\b))"
    r"(?: (?:more )?(?:times?|fois))?)?(?P<more> more| again)?"
    r"(?: (?:on|sur) (?:(?:this|the|the same|cette) table|(?P<table>[^,;.(]+)))?(?![^\s,;.(!])"
)
_TWINS = {"duplicate", "duplicates", "repeats", "different", "doublon", "doublons", "identical"}
_AVOIDING = {"ignore", "ignoring", "reroll", "rerolling", "re", "disregard", "disregarding"}
_AVOIDING |= {"no", "without", "not", "discard", "discarding", "sans", "ignorant", "ignorez"}
_FILLERS = {"and", "any", "all", "the", "this", "that", "these", "of", "or", "if", "it", "for"}
_FILLERS |= {"result", "results", "roll", "rolls", "rolling", "row", "entry", "further", "again"}
_FILLERS |= {"combine", "combining", "apply", "applying", "use", "using", "take", "keep", "both"}
_FILLERS |= {"them", "comes", "up", "en", "ce", "resultat", "les", "et", "with", "on", "table"}


class Reroll(NamedTuple):
    #: A number, or dice.
    times: str
    rows: Literal["other", "different"] | None
    #: The words after `on`. None for the row's own table.
    table: str | None
    #: False where it goes on with words that may change what it means.
    is_plain: bool


def reroll_in(text: str) -> Reroll | None:
    words = " ".join(folded(text[:300]).split())
    found = _OPENING.match(words)
    if not found or not (found.lastindex or "table" in found[0]):
        return None
    count = str(_COUNTS.get(found["count"], found["count"] or 1))
    rest = set(re.findall(r"[^\W\d]+", words[found.end() :]))
    is_avoiding = bool(rest & _AVOIDING) or "different" in rest
    is_plain = rest <= _TWINS | _AVOIDING | _FILLERS and (is_avoiding or not rest & _TWINS)
    # Numbers name the rows to ignore, or else they are a bonus.
    is_plain &= is_avoiding or not re.search("[0-9]", words[found.end() :])
    is_plain &= bool(re.fullmatch(r"[0-9]+|[0-9]*d[0-9]+(?:\+[0-9]+)?", count))
    if count == "1" or not is_avoiding:
        return Reroll(count, None, found["table"], is_plain)
    return Reroll(count, "different" if rest & _TWINS else "other", found["table"], is_plain)
