"""SVG elements. All text is escaped here, so no label can become markup."""

import re
from html import escape

from rulewright.diagnostics import display_width, printable

FONT_SIZE = 12
#: No font is at hand to measure, so a character is taken to be this share of the font's size.
_CHARACTER_WIDTH = 0.62
_NOT_XML = re.compile("[\ufffe\uffff]")


def escaped(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", printable(text)))


def element(tag: str, inside: str = "", **attributes: str | float) -> str:
    """`inside` is markup. Underscores in an attribute's name stand for hyphens."""
    written = "".join(
        f' {name.replace("_", "-")}="{_attribute(value)}"' for name, value in attributes.items()
    )
    return f"<{tag}{written}>{inside}</{tag}>" if inside else f"<{tag}{written}/>"


def _attribute(value: str | float) -> str:
    return escaped(value) if isinstance(value, str) else f"{round(value, 2):g}"


def tooltip(words: str) -> str:
    return element("title", escaped(words))


def text(words: str, x: float, y: float, anchor: str = "middle", **attributes: str | float) -> str:
    return element("text", escaped(words), x=x, y=y, text_anchor=anchor, **attributes)


def width_of(words: str, size: float = FONT_SIZE) -> float:
    return display_width(printable(words)) * size * _CHARACTER_WIDTH


def fitted(words: str, room: float, size: float = FONT_SIZE) -> str:
    """The words, cut short with an ellipsis if they would not fit."""
    if width_of(words, size) <= room:
        return words
    words = words[: int(room / (size * _CHARACTER_WIDTH))]
    while words and width_of(words + "…", size) > room:
        words = words[:-1]
    return words + "…"
