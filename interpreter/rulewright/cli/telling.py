"""Events and values, as lines for a terminal."""

from collections.abc import Iterable
from typing import Any, TextIO

from rulewright.checker.types import Type
from rulewright.cli.terminal import Style, styled
from rulewright.diagnostics import printable
from rulewright.runtime.events import Event
from rulewright.values.display import written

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


def value_text(value: Any, of: Type | None = None) -> str:
    return printable(written(value, of))


def print_events(events: Iterable[Event], stream: TextIO | None = None) -> None:
    for event in events:
        text = printable(event.text)
        style = _STYLES.get(event.kind)
        print(f"  {styled(text, style, stream) if style else text}", file=stream)
