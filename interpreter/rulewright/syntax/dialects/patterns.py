"""Dice as any of the popular rollers write them, loosely enough to find what is refused here."""

import re
from typing import NamedTuple

BRACKETS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_BRACES = r"\{(?:[^{}]|\{[^{}]*\})*\}"
DIE = rf"(?:\d+|{BRACKETS})?d(?:\d+|%|f(?:\.[12])?|c|{BRACKETS}|\[[^\[\]]*\])"
_WORD = (
    r"!!p(?![hl])|!!|!p(?![hl])|!|(?:ro|rr|ra|e)[hl]|k[hl]?|d[hlf]?|p[hl]?|min?|max?|m[st]?|xo?"
    r"|even|odd|e|r[ora]?|c[sf]|s[adf]?|uo?|f"
)
_SIGN = r"<>|!=|[<>]=?|=(?!=)"
_AMOUNT = rf"\d+|{BRACKETS}"
MODIFIER = re.compile(
    rf"(?=[a-z!]|(?:{_SIGN})-?[\d(])(?P<word>{_WORD}|(?=[<>=]))"
    rf"(?:(?P<sign>{_SIGN})(?P<target>-?\d+|{BRACKETS})|(?P<number>{_AMOUNT}))?",
    re.IGNORECASE,
)
_TAIL = rf"(?:(?:{_WORD})(?:{_AMOUNT})?|(?:{_SIGN})(?:-?\d+|{BRACKETS}))*+"
TERM = re.compile(
    rf"(?<![\w.?@])(?P<head>{DIE}|{_BRACES}|{BRACKETS}(?=[a-z!]))(?P<tail>{_TAIL})(?!\w)",
    re.IGNORECASE,
)
HAS_DICE = re.compile(r"(?<![\w.])\d*d(?:\d|%|f\b|[(\[])", re.IGNORECASE)


class Fault(NamedTuple):
    """A foreign spelling. With no `message`, the one that the parser gave is right."""

    message: str | None
    #: Each spelling that may be meant, and the words that say what it does.
    ways: list[tuple[str, str]]

    def within(self, before: str, after: str) -> "Fault":
        return self._replace(ways=[(before + text + after, what) for text, what in self.ways])


def fault(message: str | None, *ways: tuple[str, str] | str) -> Fault:
    return Fault(message, [(way, "") if isinstance(way, str) else way for way in ways])
