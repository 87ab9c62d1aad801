"""Cuts a CSV text into cells. The `csv` module tells no places, and forgives an unclosed quote."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, pairwise

from rulewright import metering
from rulewright.content.numbering import heads_rolls, stretches
from rulewright.content.spellings import composed
from rulewright.diagnostics import Source, Span
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.syntax.grids import Cell, Grid, Line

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


def delimited_grids(source: Source, limits: Limits) -> list[Grid]:
    declared = DECLARED_SEPARATOR.match(source.text)
    start = declared.end() if declared else 0
    separator = declared[2] if declared else max(SEPARATORS, key=partial(_fit, source))
    rows = list(islice(metering.checked(lines(source, separator, start)), limits.list_items + 1))
    if len(rows) > limits.list_items:
        message = f"this file has more than {limits.list_items:,} rows"
        raise LimitError("list_items", message, "Split it into several files.", rows[-1].span)
    return stacked(Grid(tuple(rows), separator=separator))


def _fit(source: Source, separator: str) -> tuple[int, int, bool]:
    """The right separator cuts the most rows, and into equal numbers of cells."""
    widths: Counter[int] = Counter()
    # Under the wrong separator, quotes close in mid-cell.
    with suppress(RulewrightError):
        for line in islice(lines(source, separator), FIRST_ROWS):
            widths[line.width] += 1
    del widths[1]
    return widths.total(), max(widths.values(), default=0), bool(widths) and separator != ","


def stacked(grid: Grid) -> list[Grid]:
    """The tables of a sheet. A new one starts at each row of headers that begins with dice."""
    rows = [line for line in grid.lines if not line.first.text.startswith("# ")]
    starts = [n for n, pair in enumerate(pairwise(rows)) if _heads_table(*pair)]
    titled = {n for n in starts if n and _is_title(rows[n - 1])}
    # A long table repeats its headers on each page.
    starts = starts[:1] + [
        n for before, n in pairwise(starts) if n in titled or not rows[n].repeats(rows[before])
    ]
    if not starts:
        return [grid._replace(lines=tuple(rows))] if rows else []
    ends = [n - (n in titled) for n in starts[1:]]
    return [
        grid._replace(
            lines=tuple(rows[start if start != starts[0] else 0 : end]),
            titles=(*grid.titles, rows[start - 1].first) if start in titled else grid.titles,
        )
        for start, end in zip(starts, [*ends, len(rows)], strict=True)
    ]


def _heads_table(line: Line, below: Line) -> bool:
    """Without a number under them, dice are a value and no header."""
    is_numbered = bool(below.first.flaw or stretches(below.first.text))
    return len(line.cells) > 1 and heads_rolls(line.first.text) and is_numbered


def _is_title(line: Line) -> bool:
    return len(line.cells) == 1 and stretches(line.first.text) is None
