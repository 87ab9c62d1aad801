"""Events and values, as lines for a terminal."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TextIO

from rulewright.cli.terminal import Style, styled
from rulewright.compiler.showing import fraction_text
from rulewright.diagnostics import printable
from rulewright.runtime.events import Event

_STYLES: dict[str, Style] = {
    "roll": "cyan",
    "ability": "yellow",
    "advice": "yellow",
    "change": "green",
    "undone": "red",
    "join": "dim",
    "start": "dim",
    "end": "dim",
}


def value_text(value: Any) -> str:
    """An exported value as a ruleset would write it."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Fraction):
        return fraction_text(value)
    if isinstance(value, dict):
        return f"({', '.join(f'{name} = {value_text(part)}' for name, part in value.items())})"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(value_text, value))}]"
    return printable(str(value))


def print_events(events: Iterable[Event], stream: TextIO | None = None) -> None:
    for event in events:
        text = printable(event.text)
        style = _STYLES.get(event.kind)
        print(f"  {styled(text, style, stream) if style else text}", file=stream)
