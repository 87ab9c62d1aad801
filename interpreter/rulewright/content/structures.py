"""The lists and objects of a JSON or TOML file, as rows under their keys."""

from collections.abc import Iterator
from datetime import date, time

from rulewright import metering
from rulewright.content.documents import parsed
from rulewright.content.numbering import is_otherwise, stretches
from rulewright.content.places import Places, Trail
from rulewright.content.spellings import is_remark, loose
from rulewright.diagnostics import Source
from rulewright.limits import Limits
from rulewright.syntax.grids import Cell, Grid, Line

_DATE = ("this is a date or a time", "Put it in quotes.")


def structured_grids(source: Source, limits: Limits, *, is_json: bool) -> list[Grid]:
    if not source.text.strip():
        return []
    places = Places(source, is_json=is_json)
    whole = _cell(parsed(source, places, limits, is_json), (), places)
    return [grid for grid in _grids(whole, ()) if grid.lines]


def as_cell(value: object, at: Cell) -> Cell:
    """JSON that was written inside a cell. All its parts have that cell's place."""
    return _cell(value, (), at)


def _cell(value: object, trail: Trail, places: Places | Cell) -> Cell:
    def key(name: str) -> Cell:
        return Cell(name, span if isinstance(places, Cell) else places.span((*trail, name), True))

    span = places.span if isinstance(places, Cell) else places.span(trail)
    if isinstance(value, list):
        items = (_cell(item, (*trail, n), places) for n, item in enumerate(value))
        return Cell("", span, items=tuple(metering.checked(items)))
    if isinstance(value, dict):
        names = (name for name in value if not is_remark(name))
        pairs = tuple((key(name), _cell(value[name], (*trail, name), places)) for name in names)
        return Cell("", span, pairs=pairs)
    if value is None or isinstance(value, bool):
        return Cell(str(value).lower(), span, is_number=value is None)
    if isinstance(value, date | time):
        return Cell(str(value), span, flaw=_DATE)
    return Cell(str(value).strip(), span, is_number=not isinstance(value, str))


def is_null(cell: Cell) -> bool:
    """JSON's `null`, which the text "none" is not."""
    return cell.is_number and cell.text == "none"


def _grids(cell: Cell, titles: tuple[Cell, ...]) -> Iterator[Grid]:
    if cell.items is not None:
        if any(item.pairs is not None for item in cell.items):
            yield _rows(
                [item.pairs or ((Cell("?", item.span), item),) for item in cell.items], titles
            )
        else:
            rows = (item.items or (item,) for item in cell.items)
            lines = (Line(n, dict(enumerate(row)), len(row)) for n, row in enumerate(rows, 1))
            yield Grid(tuple(lines), titles, None if any(i.items for i in cell.items) else False)
        return
    pairs = cell.pairs or ()
    if pairs and all(stretches(key.text) or is_otherwise(key.text) for key, _ in pairs):
        lines = (Line(n, dict(enumerate(pair)), 2) for n, pair in enumerate(pairs, 1))
        yield Grid(tuple(lines), titles, is_headed=False)
    elif pairs and all(_is_entry(value) for _, value in pairs):
        yield _rows([_named(key, value) for key, value in pairs], titles)
    elif all(value.items is not None or value.pairs is not None for _, value in pairs):
        for key, value in pairs:
            yield from _grids(value, (*titles, key))
    else:
        yield _rows([pairs], titles)


def _is_entry(cell: Cell) -> bool:
    """Whether it is an object that gives values to fields, and no table or group of objects."""
    plain = [k for k, value in cell.pairs or () if value.items is None and value.pairs is None]
    return cell.pairs == () or any(stretches(key.text) is None for key in plain)


def _named(key: Cell, entry: Cell) -> tuple[tuple[Cell, Cell], ...]:
    """`[Goblin]` names its entry, unless that has a name of its own."""
    pairs = entry.pairs or ()
    is_named = any(loose(title.text) in ("name", "$name") for title, _ in pairs)
    return pairs if is_named else ((key._replace(text="name"), key), *pairs)


def _rows(entries: list[tuple[tuple[Cell, Cell], ...]], titles: tuple[Cell, ...]) -> Grid:
    """Each key heads a column, from the place where it is first written."""
    columns: dict[str, int] = {}
    header: dict[int, Cell] = {}
    lines = []
    for number, pairs in enumerate(filter(None, entries), 1):
        for key, _ in pairs:
            header.setdefault(columns.setdefault(key.text, len(columns)), key)
        lines.append(Line(number, {columns[key.text]: value for key, value in pairs}, len(columns)))
    return Grid((Line(0, header, len(header)), *lines) if lines else (), titles, is_headed=True)
