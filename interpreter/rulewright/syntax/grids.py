"""What a file of content holds, whatever its format: rows of cells, each with its place."""

from __future__ import annotations

from typing import NamedTuple

from rulewright.diagnostics import Span


class Cell(NamedTuple):
    text: str
    span: Span
    #: A list in JSON or TOML.
    items: tuple[Cell, ...] | None = None
    #: An object in JSON or TOML: each key with its value.
    pairs: tuple[tuple[Cell, Cell], ...] | None = None
    #: The file holds a number here and not its spelling, so `1.250` has decimals.
    is_number: bool = False
    #: Why it cannot be read, and a hint. That is a mistake only if the cell is needed.
    flaw: tuple[str, str] | None = None


class Line(NamedTuple):
    """A row that is not empty. `cells` holds those that are filled, by column from 0."""

    number: int
    cells: dict[int, Cell]
    width: int

    @property
    def first(self) -> Cell:
        return next(iter(self.cells.values()))

    @property
    def span(self) -> Span:
        spans = [cell.span for cell in self.cells.values()]
        return spans[0]._replace(end=max(span.end for span in spans))

    def repeats(self, other: Line) -> bool:
        texts, others = ([cell.text for cell in line.cells.values()] for line in (self, other))
        return texts == others


class Grid(NamedTuple):
    """One table, list or sheet of a file."""

    lines: tuple[Line, ...]
    #: The headings above it, the nearest last; a sheet's name; the keys that lead to a list.
    titles: tuple[Cell, ...] = ()
    #: Whether its first line holds headers. None where the format does not tell.
    is_headed: bool | None = None
    #: What parts the cells of a CSV file.
    separator: str = ""
    #: A list with bullets, which may be only prose.
    is_bulleted: bool = False
    #: A short line of prose just above it.
    caption: Cell | None = None

    @property
    def span(self) -> Span:
        return self.lines[0].span

    @property
    def names(self) -> list[Cell]:
        """Its titles, then its caption."""
        return [*self.titles, self.caption] if self.caption else [*self.titles]
