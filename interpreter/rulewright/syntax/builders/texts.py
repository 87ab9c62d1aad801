"""Reads what stands between quotes: escapes, and the holes of a text."""

import re
import unicodedata

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.tokens import SPACES, brief

_ESCAPES = {'\\"': '"', "\\\\": "\\", "\\n": "\n", "{{": "{", "}}": "}"}


def inside_quotes(span: Span) -> Span:
    """Guillemets are typed with a space on their inner side, which is not part of the text."""
    text, start, end = span.source.text, span.start + 1, span.end - 1
    if text[span.start] == "«":
        start += start < end and text[start] in SPACES
        end -= start < end and text[end - 1] in SPACES and text[end - 2] != "\\"
    return Span(span.source, start, end)


def build_plain_text(context: Context, span: Span) -> str:
    return "".join(map(str, _parts(context, inside_quotes(span), r"\\.")))


def build_text(context: Context, span: Span) -> nodes.Text:
    return nodes.Text(span, _parts(context, inside_quotes(span), r"\\.|\{\{?|\}\}?"))


def _parts(context: Context, inside: Span, special: str) -> tuple[str | nodes.Expression, ...]:
    source, position, end = inside
    search = re.compile(special).search
    parts: list[str | nodes.Expression] = []
    pieces: list[str] = []

    def end_literal() -> None:
        if literal := "".join(pieces):
            parts.append(unicodedata.normalize("NFC", literal))
        pieces.clear()

    while found := search(source.text, position, end):
        pieces.append(source.text[position : found.start()])
        mark, position = found[0], found.end()
        span = Span(source, found.start(), position)
        if mark in _ESCAPES:
            pieces.append(_ESCAPES[mark])
        elif mark == "}":
            hint = "To show a brace, double it: `}}`."
            context.error("bad-text", "this `}` closes nothing", span, hint, "}}")
            break
        elif mark != "{":
            hint = 'A text knows `\\n`, `\\"` and `\\\\`, which shows one backslash.'
            message = f"`{brief(mark)}` has no meaning in a text"
            context.error("bad-text", message, span, hint, f"\\{mark}")
            break
        elif (close := _hole_end(source.text, position, end)) is None:
            hint = "Close it with `}`, with no quotes inside. To show a brace, double it: `{{`."
            context.error("bad-text", "this `{` is never closed", span, hint)
            break
        else:
            end_literal()
            value, problems = context.parse_hole(Span(source, position, close), context.limits)
            context.problems += problems
            if value is None:
                break
            parts.append(value)
            position = close + 1
    pieces.append(source.text[position:end])
    end_literal()
    return tuple(parts)


def _hole_end(text: str, start: int, end: int) -> int | None:
    depth = 1
    for position in range(start, end):
        depth += (text[position] == "{") - (text[position] == "}")
        if not depth:
            return position
    return None
