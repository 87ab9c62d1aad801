"""Tells a table's headers from its rows, and finds what each column is for."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rulewright.content.delimited import FIRST_ROWS
from rulewright.content.numbering import heads_rolls, is_otherwise, stretches
from rulewright.content.readings import DASHES
from rulewright.content.spellings import AS_REMARK, SUMS, brief, is_remark, loose
from rulewright.diagnostics import Diagnostic
from rulewright.syntax.grids import Cell, Grid, Line

_WEIGHT_WORDS = frozenset(
    {"weight", "weights", "frequency", "chance", "chances", "odds", "probability", "likelihood"}
    | {"poids", "frequence", "probabilite"}
)


class Frame(NamedTuple):
    """A table with its halves set one below the other, and without titles, remarks and sums."""

    #: Empty if it has none.
    headers: dict[int, Cell]
    rows: list[Line]
    problems: list[Diagnostic]

    @property
    def columns(self) -> list[int]:
        return sorted({*self.headers, *(n for row in self.rows for n in row.cells)})

    def title(self, column: int) -> str:
        return self.headers[column].text if column in self.headers else ""

    def is_numbered(self, column: int) -> bool:
        """Whether most of a column's cells are numbers or ranges."""
        cells = [row.cells[column] for row in self.rows if column in row.cells]
        cells = [cell for cell in cells if cell.text not in DASHES]
        return 2 * sum(map(_is_number, cells)) > len(cells)

    def roll_columns(self, is_field: Callable[[str], bool]) -> list[int]:
        """Those headed by dice or `Roll`; else the first, if numbered and of no other use."""
        columns = [n for n in self.columns if not is_field(self.title(n))]
        if headed := [n for n in columns[:-1] if heads_rolls(self.title(n))]:
            return headed
        if headed := [n for n in columns if heads_rolls(self.title(n)) and self.is_numbered(n)]:
            return headed if len(self.columns) > 1 else []
        first, *others = self.columns
        if not others or first not in columns or not self.is_numbered(first):
            return []
        is_ranged = any(_is_range(row.cells[first]) for row in self.rows if first in row.cells)
        return [first] if is_ranged or self.weight_column(is_field) != first else []

    def weight_column(self, is_field: Callable[[str], bool]) -> int | None:
        titles = {n: cell.text for n, cell in self.headers.items() if not is_field(cell.text)}
        weights = (n for n, text in titles.items() if heads_weights(text))
        return next(weights, None) if len(self.columns) > 1 else None


def heads_weights(text: str) -> bool:
    return loose(text).removesuffix("%").strip() in _WEIGHT_WORDS


def _is_number(cell: Cell) -> bool:
    """A flaw is most often a range that became a date."""
    return bool(cell.flaw or stretches(cell.text) or is_otherwise(cell.text))


def _is_range(cell: Cell) -> bool:
    return any(low != high for low, high in stretches(cell.text) or ())


def framed(grid: Grid, knows: Callable[[str], bool]) -> Frame:
    """`knows` tells the words that would make a row the headers."""
    header = _header(grid, knows)
    above = grid.lines.index(header) if header else _titles_above(grid)
    problems, rows = [], []
    for line in grid.lines[:above]:
        if header and len(line.cells) > max(2, len(header.cells) // 2):
            message = "this row is above the headers, so it is not read"
            problems.append(_skipped(line, message, "Move it below them, or start it with `# `."))
    for line in grid.lines[above + bool(header) :]:
        if grid.is_headed is None and loose(line.first.text) in SUMS and len(line.cells) > 1:
            problems.append(_skipped(line, "this row sums up the others, so it is not read"))
        elif not (header and line.repeats(header)):
            rows.append(line)
    if header and not rows:
        message = "there is no row below these headers"
        problems.append(_skipped(header, message, "Add a row for each entry."))
    headers = header.cells if header else {}
    if remarks := {n for n, cell in headers.items() if _is_remark(cell, n == min(headers))}:
        headers = {n: cell for n, cell in headers.items() if n not in remarks}
        rows = [part for row in rows if (part := _part(row, lambda n: n not in remarks))]
    if header:
        problems += _strays(grid, header, rows)
        # Tables often leave the corner above their numbers or keys empty.
        rows = [
            part
            for r in rows
            if (part := _part(r, lambda n: n in headers or n < min(header.cells)))
        ]
    return _unfolded(Frame(headers, rows, problems))


def _is_remark(header: Cell, is_first: bool) -> bool:
    """A first column under `#` holds the rows' numbers."""
    return is_remark(header.text) and not (is_first and header.text == "#")


def _skipped(line: Line, message: str, hint: str = AS_REMARK) -> Diagnostic:
    return Diagnostic("content-skipped", message, line.span, hint, "warning")


def _header(grid: Grid, knows: Callable[[str], bool]) -> Line | None:
    if grid.is_headed is not None:
        return grid.lines[0] if grid.is_headed else None
    first = grid.lines[:FIRST_ROWS]
    is_wide = any(len(line.cells) > 1 for line in first)
    best, most = None, 0
    for line in first:
        score = len({c.text for c in line.cells.values() if len(c.text) < 200 and knows(c.text)})
        # A title may be the name of a column, or of the dice.
        score = score * 2 + (len(line.cells) > 1) if score else 0
        if score > most and (len(line.cells) > 1 or not is_wide):
            best, most = line, score
        if _is_number(line.first) or not is_wide:
            break
    if best or not is_wide:
        return best
    wide = [line for line in first if len(line.cells) > 1]
    numbered = next((n for n, line in enumerate(wide) if _is_number(line.first)), None)
    if numbered is None:
        return max(wide, key=lambda line: len(line.cells))
    return wide[numbered - 1] if numbered else None


def _titles_above(grid: Grid) -> int:
    """How many rows stand above a table of numbered rows that has no headers."""
    numbered = (
        n for n, row in enumerate(grid.lines) if len(row.cells) > 1 and _is_number(row.first)
    )
    first = next(numbered, 0) if grid.is_headed is None else 0
    return 0 if any(_is_number(line.first) for line in grid.lines[:first]) else first


def _strays(grid: Grid, header: Line, rows: list[Line]) -> Iterator[Diagnostic]:
    first = min(header.cells)
    for row in rows:
        for column, cell in row.cells.items():
            if column > first and column not in header.cells:
                hint = "Give the column a header, or `#` to leave it unread."
                if row.width > header.width and grid.separator:
                    hint = f"A cell that holds {brief(grid.separator)} must be in quotes."
                elif row.width > header.width and grid.is_headed:
                    hint = "Write a bar inside a cell as `\\|`, or give the column a header."
                message = f"{brief(cell.text)} is in a column with no header"
                yield Diagnostic("content-file", message, cell.span, hint)
                break


def _part(row: Line, is_kept: Callable[[int], bool]) -> Line | None:
    cells = {n: cell for n, cell in row.cells.items() if is_kept(n)}
    return row._replace(cells=cells) if cells else None


def _unfolded(frame: Frame) -> Frame:
    """A table that is printed in halves side by side repeats its headers, or its numbers."""
    columns = frame.columns
    sorts: list[object] = [loose(frame.title(n)) for n in columns]
    if not frame.headers:
        sorts = [frame.is_numbered(n) for n in columns]
    for size in range(1, len(columns) // 2 + 1):
        is_repeated = sorts == sorts[:size] * (len(columns) // size)
        if is_repeated and (frame.headers or sorts[:size] == [True, False]):
            break
    else:
        return frame
    rows = []
    for start in range(0, len(columns), size):
        moved = dict(zip(columns[start : start + size], columns, strict=False))
        for row in frame.rows:
            cells = {to: row.cells[n] for n, to in moved.items() if n in row.cells}
            if any(cell.text not in DASHES for cell in cells.values()):
                rows.append(row._replace(cells=cells))
    headers = {n: frame.headers[n] for n in columns[:size] if n in frame.headers}
    return Frame(headers, rows, frame.problems)
