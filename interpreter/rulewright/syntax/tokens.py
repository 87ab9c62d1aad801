"""Tokens, and the characters from which they are made."""

import re
import unicodedata
from dataclasses import dataclass

from rulewright.diagnostics import Diagnostic, Span
from rulewright.errors import LimitError
from rulewright.limits import Limits

SPACES = " \t\f\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
PLAIN_SIGNS = {"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "…": ".."}
TO_PLAIN_SIGNS = str.maketrans(PLAIN_SIGNS)
CLOSERS = {"(": ")", "[": "]", "{": "}"}
ENDS_A_VALUE = frozenset(
    {"NAME", "NUMBER", "TEXT", "DIE", "MODIFIER", "true", "false", "none", *")]}"}
)
LAYOUT = frozenset({"_NEWLINE", "_INDENT", "_DEDENT", "$END"})

_ASCII_WORD = re.compile(r"[A-Za-z0-9_]*")
# Unicode lets these into identifiers, though they show nothing.
_INVISIBLE = frozenset("\u034f\u115f\u1160\u3164\uffa0\u200c\u200d").union(
    map(chr, range(0xFE00, 0xFE10))
)


@dataclass(slots=True, eq=False)
class Token:
    """`kind` is a terminal of the grammar: a keyword or sign as spelt, or a name in capitals.

    A mistake is a token of kind "ERROR" with a `problem`. The parser sets `is_name` on a keyword
    that it read as a name.
    """

    kind: str
    text: str
    start: int
    end: int
    problem: Diagnostic | None = None
    is_name: bool = False


def continues_name(character: str) -> bool:
    return bool(character) and f"a{character}".isidentifier() and character not in _INVISIBLE


def ascii_end(text: str, position: int, end: int) -> int:
    run = _ASCII_WORD.match(text, position, end)
    return run.end() if run else position


def name_end(text: str, position: int, end: int) -> int:
    """Where the run of name characters at `position` stops."""
    while True:
        position = ascii_end(text, position, end)
        if position >= end or text[position] < "\x80" or not continues_name(text[position]):
            return position
        position += 1


def describe_character(character: str) -> str:
    name = unicodedata.name(character, "control character" if character < "\xa0" else "character")
    return f"{name.lower()} (U+{ord(character):04X})"


def brief(text: str) -> str:
    """Users' text, cut down to fit in a message."""
    line = text.partition("\n")[0]
    return text if line == text and len(text) <= 60 else f"{line[:57]}..."


def over_limit(limit: str, message: str, hint: str, span: Span) -> Diagnostic:
    return LimitError(limit, message, hint, span).diagnostics[0]


def deepest(limits: Limits) -> int:
    """How deep a tree may be. Each pair of brackets may hold a sum of products."""
    return 2 * limits.nested_brackets + 10


def too_deep(span: Span, limits: Limits) -> Diagnostic:
    message = f"this is nested or chained more than {deepest(limits)} deep"
    return over_limit("nested_brackets", message, "Work out a part first, with `let`.", span)


def too_many_mistakes(span: Span) -> Diagnostic:
    message = "there are too many mistakes above, so the file is not read from here on"
    return Diagnostic("syntax", message, span, "Mend those, then check again.")
