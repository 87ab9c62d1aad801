"""Events and values, as lines for a terminal."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, TextIO

from rulewright.analysis.program import Record
from rulewright.analysis.types import TEXT, ListOf, Type, present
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


def value_text(value: Any, of: Type | None = None) -> str:
    return printable(written(value, of))


def written(value: Any, of: Type | None = None) -> str:
    """An exported value as a ruleset would write it. Given its type, records go by their names."""
    of = of and present(of)
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Fraction):
        return fraction_text(value)
    if isinstance(value, dict):
        parts = {p.name: p.type for p in of.parameters} if isinstance(of, Record) else {}
        if parts.get("name") is TEXT and value["name"]:
            return str(value["name"])
        return f"({', '.join(f'{n} = {written(v, parts.get(n))}' for n, v in value.items())})"
    if isinstance(value, list | tuple):
        item = of.item if isinstance(of, ListOf) else None
        return f"[{', '.join(written(part, item) for part in value)}]"
    return str(value)


def told_apart(values: Iterable[Any], of: Type) -> dict[Any, str]:
    """Each outcome as written. Records that differ but share a name are written in full."""
    texts = {value: written(value, of) for value in values}
    uses = Counter(texts.values())
    return {value: text if uses[text] == 1 else written(value) for value, text in texts.items()}


def print_events(events: Iterable[Event], stream: TextIO | None = None) -> None:
    for event in events:
        text = printable(event.text)
        style = _STYLES.get(event.kind)
        print(f"  {styled(text, style, stream) if style else text}", file=stream)
