"""Cuts a CSV text into cells. The `csv` module tells no places, and forgives an unclosed quote."""

import re
from collections.abc import Iterator

from rulewright.content.spellings import composed
from rulewright.diagnostics import Source, Span
from rulewright.errors import RulewrightError
from rulewright.syntax.grids import Cell, Line

SEPARATORS = ",;\t|"
DECLARED_SEPARATOR = re.compile(r'("?)sep=([^\w"\n])\1[,;\t ]*\n', re.IGNORECASE)
#: The header is looked for among this many rows.
FIRST_ROWS = 30
#: How some exports stop a spreadsheet from taking a text for a number or a date.
_AS_FORMULA = re.compile(r'="([^"]*)"')
#: As many as a spreadsheet has.
_MOST_COLUMNS = 16_384
_UNSEEN = "\0\x1a\u200b\u200e\u200f\u2060\ufeff"


def lines(source: Source, separator: str, start: int = 0) -> Iterator[Line]:
    """Rows are numbered as a spreadsheet would: a line break in a cell starts no new one."""
    text, end = source.text, re.escape(separator)
    pattern = re.compile(rf'(?: *+"((?:[^"]++|"")*+)" *+|(?! *+")([^{end}\n]*+))({end}++|\n++|\Z)')
    number, column, position = 1, 0, start
    cells: dict[int, Cell] = {}
    while position < len(text) or column:
        found = pattern.match(text, position)
        if not found:
            at = text.index('"', position)
            message = f"row {number}: the quotes of this cell do not close at its end"
            hint = 'Put the whole cell in quotes, and double any inside it: "Bob ""the Axe""".'
            raise RulewrightError(message, hint, Span(source, at, at + 1), code="sheet-file")
        quoted, plain, after = found.groups()
        if content := tidied(plain if quoted is None else quoted.replace('""', '"')):
            cells[column] = Cell(content, Span(source, *found.span(2 if quoted is None else 1)))
            if column >= _MOST_COLUMNS:
                message = f"row {number} has more than {_MOST_COLUMNS:,} columns"
                hint = "Put each character on a row of its own."
                raise RulewrightError(message, hint, cells[column].span, code="sheet-file")
        position = found.end()
        if after.startswith(separator):
            column += len(after)
            continue
        if cells:
            yield Line(number, cells, column + 1)
        number, column, cells = number + len(after), 0, {}


def tidied(text: str) -> str:
    text = text.strip().strip(_UNSEEN).strip()
    if formula := _AS_FORMULA.fullmatch(text):
        text = formula[1].strip()
    return composed(text)
