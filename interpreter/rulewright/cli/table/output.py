"""Lines for the player. Names and labels are users' text, so all goes through `printable`."""

import re
import shutil
import textwrap
from collections.abc import Iterable, Sequence

from rulewright.account.lines import Line, LineKind
from rulewright.cli.terminal import Style, can_print, print_line, styled, worded
from rulewright.diagnostics import display_width, printable

_WIDEST, _NARROWEST, _WIDEST_HEADING = 100, 40, 34
_LINE_STYLES: dict[LineKind, Style] = {
    "roll": "cyan",
    "result": "bold",
    "change": "green",
    "warning": "yellow",
    "time": "dim",
    "cast": "dim",
}
_PLAIN_SIGNS = {"→": "->", "—": "-", "×": "x"}


def _room() -> int:
    return max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size().columns - 1))


def _wrapped(text: str, width: int) -> list[str]:
    """French sets some signs off with a space, at which no line may break."""
    lines = textwrap.wrap(re.sub(r"(?<=«) | (?=[»;:?!](?:\W|$))", "\0", text), width)
    return [line.replace("\0", " ") for line in lines]


def print_account(lines: Iterable[Line]) -> None:
    """Only what a rule says may break its line: a name must not pass for another line."""
    signs = {ord(sign): plain for sign, plain in _PLAIN_SIGNS.items() if not can_print(sign)}
    for line in lines:
        for text in line.text.split("\n") if line.kind == "say" else [line.text]:
            print_line(text.translate(signs), _LINE_STYLES.get(line.kind), "  " * (1 + line.depth))


def print_paragraph(text: str, indent: str = "  ") -> None:
    for line in _wrapped(worded(text), _room() - len(indent)):
        print_line(indent + line)


def print_flowing(items: Iterable[str]) -> None:
    """As many on a line as fit, and none cut in two."""
    line = ""
    for item in items:
        if line and display_width(f"{line}   {item}") > _room():
            print_line(line)
            line = ""
        line += f"   {item}" if line else f"  {item}"
    if line:
        print_line(line)


def print_pairs(pairs: Sequence[tuple[str, str]], style: Style | None = None) -> None:
    """Two columns. The second is wrapped, and takes the style."""
    pairs = [(worded(heading), worded(text)) for heading, text in pairs]
    widths = [display_width(printable(heading)) for heading, _ in pairs]
    column = max((width for width in widths if width <= _WIDEST_HEADING), default=0)
    for (heading, text), width in zip(pairs, widths, strict=True):
        start = f"  {printable(heading)}{' ' * (column - width)}"
        lines = _wrapped(printable(text), max(20, _room() - column - 4))
        if not lines or width + 4 + display_width(lines[0]) > _room():
            print(start.rstrip())
            start = " " * (column + 2)
        for line in lines:
            print(f"{start}  {styled(line, style) if style else line}")
            start = " " * (column + 2)
