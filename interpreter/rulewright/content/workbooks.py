"""The sheets of an .xlsx workbook.

Each sheet is written out as a text, with a line for each row and each cell after its address, so
that a message can show the row and point at the cell.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, time, timedelta
from io import BytesIO
from typing import NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.utils import get_column_letter, range_boundaries

from rulewright import metering
from rulewright.content.decoding import unreadable
from rulewright.content.delimited import stacked, tidied
from rulewright.diagnostics import Source, Span
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.syntax.grids import Cell, Grid, Line

_AS_TEXT = "Format the column as Text, and type the value again."
_NOT_WORKED_OUT = (
    "this cell holds a formula, and the workbook does not hold its result",
    "Open the workbook in a spreadsheet program and save it, or type the value itself.",
)


class _Value(NamedTuple):
    text: str
    is_number: bool = False
    flaw: tuple[str, str] | None = None


#: By row, then by column, both from 1.
_Sheet = dict[int, dict[int, _Value]]


class Workbook(NamedTuple):
    grids: list[Grid]
    #: The bytes that it takes once unpacked.
    size: int


def workbook_grids(data: bytes, name: str, limits: Limits) -> Workbook:
    try:
        size, tags = _surveyed(data, name, limits)
        # openpyxl warns of each feature that it leaves out, such as a conditional format.
        with warnings.catch_warnings(action="ignore"):
            sheets = _sheets(data, tags)
    except (RulewrightError, MemoryError):
        raise
    except Exception:  # A damaged file raises whatever the part that reads it happens to meet.
        hint = "Save it again as an Excel workbook (.xlsx) with no password, or as CSV."
        raise unreadable(name, "this is not a workbook that can be read", hint) from None
    grids = [grid for title, sheet in sheets.items() for grid in _grids(name, title, sheet)]
    return Workbook(grids, size)


def _surveyed(data: bytes, name: str, limits: Limits) -> tuple[int, set[str]]:
    """Its unpacked size and the tags in it, once it is known that reading it stays in bounds."""
    tags: set[str] = set()
    covered = 0
    top = Span(Source(name, ""), 0, 0)

    def note(tag: str, attributes: dict[str, str]) -> None:
        nonlocal covered
        tags.add(tag := tag.rpartition(":")[2])
        # openpyxl makes an object for each cell of these.
        if tag in ("mergeCell", "hyperlink"):
            left, first, right, last = range_boundaries(attributes["ref"])
            covered += ((right or 2**14) - (left or 1) + 1) * ((last or 2**20) - (first or 1) + 1)
            if not 0 < covered <= limits.list_items:
                message = f"this workbook has more than {limits.list_items:,} merged cells"
                raise LimitError("list_items", message, "Unmerge them.", top)

    def refuse(*_: object) -> None:
        raise ValueError("entities can expand without bound")

    with ZipFile(BytesIO(data)) as archive:
        # No part is read past the size that it declares.
        size = sum(part.file_size for part in archive.infolist())
        if size > limits.ruleset_bytes:
            message = f"this workbook unpacks to more than {limits.ruleset_bytes:,} bytes"
            hint = "Keep only the sheets that the rules use, or save those as CSV."
            raise LimitError("ruleset_bytes", message, hint, top)
        metering.allow_for(size // 10)
        for part in metering.checked(archive.infolist()):
            parser = expat.ParserCreate()
            parser.StartElementHandler, parser.EntityDeclHandler = note, refuse
            with suppress(expat.ExpatError), archive.open(part) as file:  # A picture is no XML.
                parser.ParseFile(file)
    return size, tags


def _sheets(data: bytes, tags: set[str]) -> dict[str, _Sheet]:
    sheets: dict[str, _Sheet] = {}
    #: A formula whose result is an empty text.
    empty = set()
    for title, cell in _cells(data, results=True):
        if value := _value(cell):
            sheets.setdefault(title, {}).setdefault(cell.row, {})[cell.column] = value
        elif cell.data_type != "n":
            empty.add((title, cell.row, cell.column))
    for title, cell in _cells(data, results=False) if "f" in tags else ():
        if cell.data_type == "f" and (title, cell.row, cell.column) not in empty:
            row = sheets.setdefault(title, {}).setdefault(cell.row, {})
            formula = cell.value if isinstance(cell.value, str) else "="
            row.setdefault(cell.column, _Value(formula, flaw=_NOT_WORKED_OUT))
    for sheet in load_workbook(BytesIO(data)).worksheets if "mergeCell" in tags else ():
        rows = sheets.get(sheet.title, {})
        # A cell merged downwards counts for each of its rows. One merged sideways is a title.
        for merged in metering.checked(sheet.merged_cells.ranges):
            if value := rows.get(merged.min_row, {}).get(merged.min_col):
                for number in rows.keys() & range(merged.min_row + 1, merged.max_row + 1):
                    rows[number][merged.min_col] = value
    return sheets


def _cells(data: bytes, *, results: bool) -> Iterator[tuple[str, ReadOnlyCell]]:
    book = load_workbook(BytesIO(data), read_only=True, data_only=results, keep_links=False)
    for sheet in book.worksheets:
        # The size that a sheet declares is often wrong.
        sheet.reset_dimensions()
        for row in metering.checked(sheet.iter_rows()):
            metering.check()
            cells: tuple[object, ...] = row
            yield from ((sheet.title, cell) for cell in cells if isinstance(cell, ReadOnlyCell))


def _value(cell: ReadOnlyCell) -> _Value | None:
    value = cell.value
    if isinstance(value, date | time | timedelta):
        problem = "this cell holds a date or a time, which is what a spreadsheet makes of `1-5`"
        return _Value(str(value).removesuffix(" 00:00:00"), flaw=(problem, _AS_TEXT))
    if cell.data_type == "e":
        return _Value(str(value), flaw=("this cell holds an error", "Mend its formula."))
    if isinstance(value, bool):
        return _Value(str(value).lower())
    if isinstance(value, int | float):
        # A spreadsheet shows 15 digits, and those after them are noise.
        digits = str(value) if isinstance(value, int) else f"{value:.15g}"
        return _Value(digits, is_number=True)
    return _Value(text) if value is not None and (text := tidied(str(value))) else None


def _grids(name: str, title: str, sheet: _Sheet) -> list[Grid]:
    parts: list[str] = []
    places: dict[int, dict[int, tuple[int, int]]] = {}
    size, line = 0, 1
    for number in metering.checked(sorted(sheet)):
        before = "\n" * (number - line) + f"{_one_line(title)}!"
        for column, value in sorted(sheet[number].items()):
            before += f"{get_column_letter(column)}{number}: "
            start = size + len(before)
            size = start + len(value.text)
            metering.hold(size - start)
            parts += [before, _one_line(value.text)]
            places.setdefault(number, {})[column] = (start, size)
            before = " | "
        line = number
    source = Source(name, "".join(parts))
    lines = []
    for number, row in places.items():
        values = sheet[number]
        cells = {
            n - 1: Cell(values[n].text, Span(source, *at), None, None, *values[n][1:])
            for n, at in row.items()
        }
        lines.append(Line(number, cells, max(row)))
    return stacked(Grid(tuple(lines), (Cell(tidied(title), Span(source, 0, 0)),)))


def _one_line(text: str) -> str:
    return re.sub("[\r\n]", " ", text)
