"""The numbers beside a row of a file, as the patterns of a written table."""

import re

from rulewright.content.numbering import Stretch
from rulewright.content.spellings import brief
from rulewright.diagnostics import Source, Span
from rulewright.syntax import nodes
from rulewright.syntax.grids import Cell, Line

_DATE = re.compile(r"\d+[-/ .][^\W\d]{3,}|[^\W\d]{3,}[-/ ]\d+$|\d+[-/.]\d+[-/.]\d+|\d+/\d+$")
NO_NUMBER = ("this row has no number", "Write one, or start the row with `# ` if it is a remark.")

#: A row, and the patterns of each line that it would take to write it.
Keyed = list[tuple[Line, list[tuple[nodes.Pattern, ...]]]]


def no_range(cell: Cell) -> Cell:
    hint = "Write a number or a range, such as `7`, `01-05` or `20+`."
    if _DATE.match(cell.text):
        hint = "A spreadsheet makes a date of `1-5`. Format the column as Text, and type it again."
    return cell._replace(flaw=(f"{brief(cell.text)} is not a number or a range", hint))


def pattern_of(cell: Cell, stretch: Stretch) -> nodes.Pattern:
    def end(number: int | None) -> nodes.Number | None:
        return None if number is None else nodes.Number(_spelling(number), number)

    low = end(stretch.low)
    return nodes.Pattern(cell.span, low, low if stretch.low == stretch.high else end(stretch.high))


def counted(span: Span, first: int, last: int) -> nodes.Pattern:
    return pattern_of(Cell("", span), Stretch(first, last))


def _spelling(number: int) -> Span:
    """The file may write `00` for this number, or not write it at all."""
    source = Source("<number>", str(number))
    return Span(source, 0, len(source.text))
