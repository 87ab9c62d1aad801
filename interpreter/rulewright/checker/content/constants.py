"""Checks `constant NAME: TYPE from "FILE"`."""

from collections.abc import Callable

from rulewright.checker.checked import Expression
from rulewright.checker.content.cells import list_of
from rulewright.checker.content.lexicon import Datum
from rulewright.checker.content.records import fields_of
from rulewright.checker.conversion import typed
from rulewright.checker.program import Record
from rulewright.checker.scope import Checker, Problem, Scope, Skipped
from rulewright.checker.types import ListOf, Type, present
from rulewright.content.frames import Frame, framed
from rulewright.content.numbering import heads_rolls
from rulewright.content.spellings import Vocabulary, brief, loose
from rulewright.diagnostics import suggestion
from rulewright.syntax import nodes
from rulewright.syntax.grids import Cell, Grid, Line


def constant_from(scope: Scope, node: nodes.Origin, expected: Type | None) -> Expression:
    checker, grid = scope.checker, node.grid
    if grid is None or expected is None:
        raise Skipped  # The loader has said why.
    if node.rolling:
        hint = "Leave out `rolling dice`, or declare a `table`."
        raise Problem("not-allowed-here", node.span, "a constant cannot roll dice", hint)
    item = expected.item if isinstance(expected, ListOf) else expected
    is_field = field_test(checker, item, node)
    frame = frame_of(checker, grid, node, is_field, may_be_empty=True)
    if (
        item is not expected
        and not frame.headers
        and len(frame.columns) == 1
        and grid.is_headed is None
    ):
        raise unsure_of_header(grid)
    is_numbered = not frame.headers or frame.title(0) == "#" or heads_rolls(frame.title(0))
    numbers = frame.roll_columns(is_field) if frame.rows and is_numbered else []
    columns = result_columns(frame, node, [n for n in frame.columns if n not in numbers], is_field)
    entries = [datum_of(grid, frame, row, columns, is_field) for row in frame.rows]
    values = [entry for entry in entries if entry]
    if isinstance(expected, ListOf):
        return list_of(scope, node, values, expected)
    if len(values) != 1:
        message = f"this file has {len(values)} rows, and {expected.phrase()} is one value"
        raise Problem("type-mismatch", node.span, message, f"Declare a `list of {expected}`.")
    return typed(scope, values[0], expected)


def field_test(checker: Checker, of: Type | None, origin: nodes.Origin) -> Callable[[str], bool]:
    """Tells the headers that are fields of the record which a whole row is to give."""
    record = of and present(of)
    if isinstance(record, Record) and origin.column is None:
        fields = fields_of(checker, record)
        return lambda text: bool(fields.meanings(text))
    return lambda _: False


def frame_of(
    checker: Checker,
    grid: Grid,
    origin: nodes.Origin,
    knows: Callable[[str], bool],
    *,
    may_be_empty: bool,
) -> Frame:
    column = origin.column and loose(origin.column)
    frame = framed(grid, lambda text: knows(text) or heads_rolls(text) or loose(text) == column)
    if not frame.rows and not may_be_empty:
        raise Problem("content-file", grid.span, "this table has no rows", "Add some.")
    checker.diagnostics += frame.problems
    return frame


def unsure_of_header(grid: Grid) -> Problem:
    first = brief(grid.lines[0].first.text)
    hint = f"If it is a header, write `column {first}` after the file's name. Else add one."
    return Problem("content-file", grid.span, f"{first} could be a header or the first row", hint)


def result_columns(
    frame: Frame, origin: nodes.Origin, columns: list[int], is_field: Callable[[str], bool]
) -> list[int]:
    """Of the columns that have no other use, the one that is asked for, or a record's."""
    titles = [frame.title(n) for n in columns if n in frame.headers]
    if origin.column is not None:
        headers = Vocabulary((cell.text, n) for n, cell in frame.headers.items())
        found = headers.meanings(origin.column)
        if len(found) != 1:
            message = f"this table has {len(found) or 'no'} columns called {brief(origin.column)}"
            hint = suggestion(origin.column, titles) if not found else "Rename one of them."
            raise Problem("content-file", origin.span, message, hint)
        return found
    if len(columns) == 1 or any(map(is_field, titles)):
        return columns
    if not columns:
        hint = "Put each row's result beside its number."
        raise Problem("content-file", origin.span, "this table has no column of results", hint)
    message = f"this table has {len(columns)} columns of results, and none is a record's field"
    hint = "Start it with a row of headers."
    if titles:
        hint = f"Pick one with `column {brief(titles[0])}` after the file's name, or give a record"
        hint += f" with these fields as the type: {', '.join(titles[:12])}."
    raise Problem("content-file", origin.span, message, hint)


def datum_of(
    grid: Grid, frame: Frame, row: Line, columns: list[int], is_field: Callable[[str], bool]
) -> Datum | None:
    """A row's result. None if its cells are empty."""
    cells = {n: row.cells[n] for n in columns if n in row.cells}
    if not cells:
        return None
    line = row._replace(cells=cells)
    cell = line.first
    if len(columns) > 1 or is_field(frame.title(columns[0])):
        pairs = tuple((frame.headers[n], cells[n]) for n in cells if n in frame.headers)
        cell = Cell("", line.span, pairs=pairs)
    return Datum(cell.span, cell, grid.separator)
