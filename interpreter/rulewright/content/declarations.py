"""What `use` declares for a file of content: a preset for each named row, or its tables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from rulewright import metering
from rulewright.content.frames import Frame, framed, heads_weights
from rulewright.content.numbering import heads_rolls, without_dice
from rulewright.content.spellings import brief, loose
from rulewright.content.structures import is_null
from rulewright.diagnostics import Diagnostic, Span, printable
from rulewright.syntax import nodes
from rulewright.syntax.grids import Cell, Grid, Line
from rulewright.syntax.words import as_word

#: The headers of a preset's name, the surest first.
NAME_WORDS = ("$name", "name", "nom")
#: The headers of what it starts from, the nearest first.
BASE_WORDS = ("$preset", "preset", "$kind", "kind")
_LONGEST_NAME = 200


def declarations_in(
    grids: list[Grid], use: nodes.Use, *, is_prose: bool, found: list[Diagnostic]
) -> list[nodes.Named]:
    """In prose, a table whose first header is `Name` is as often one of names to roll on."""
    declared: list[nodes.Named] = []
    # Of the tables under one heading, it names the one that has no caption.
    shared = Counter(grid.titles for grid in grids)
    bare = Counter(grid.titles for grid in grids if not grid.caption)
    for grid in metering.checked(grids):
        frame = framed(grid, _is_known)
        is_titled = (shared if grid.caption else bare)[grid.titles] == 1
        titles = {loose(cell.text): n for n, cell in reversed(frame.headers.items())}
        name = next((titles[word] for word in NAME_WORDS if word in titles), None)
        is_based = bool(use.base) or not titles.keys().isdisjoint(BASE_WORDS)
        is_rolled = bool(frame.rows) and heads_rolls(frame.title(frame.columns[0]))
        is_plain = grid.is_headed is None and not frame.headers and len(frame.columns) < 2
        if name is not None and (is_based or not (is_prose or is_rolled)):
            found += frame.problems
            presets = (_preset(frame, row, name, use, found) for row in frame.rows)
            declared += filter(None, metering.checked(presets))
        elif (
            not use.base
            and frame.rows
            and not is_plain
            and (tables := list(_tables(grid, frame, use, is_titled)))
        ):
            declared += tables
        else:
            message = "this is not read: it has neither numbers to roll nor names of presets"
            hint = (
                "Head a column with dice, such as `d6`, or with `Name` and another with `Kind`. "
                "For a list of records, write `constant NAME: list of RECORD from ...`."
            )
            is_alone = len(grids) == 1
            problem = Diagnostic("content-file", message, grid.span, hint)
            skipped = replace(problem, code="content-skipped", severity="warning")
            found.append(problem if is_alone else skipped)
    return declared


def _is_known(text: str) -> bool:
    return loose(text) in (*NAME_WORDS, *BASE_WORDS) or heads_rolls(text) or heads_weights(text)


def _heading(word: str, label: str, span: Span) -> nodes.Heading:
    name = as_word(word)
    return nodes.Heading(span, nodes.Name(span, name), None if label == name else label)


def _preset(
    frame: Frame, row: Line, column: int, use: nodes.Use, found: list[Diagnostic]
) -> nodes.Preset | None:
    cell = row.cells.get(column)
    name = " ".join(cell.text.split()) if cell and not is_null(cell) else ""
    if not cell or cell.flaw or not 0 < len(name) <= _LONGEST_NAME or printable(name) != name:
        message, hint = (cell and cell.flaw) or (
            f"{brief(name)} cannot be a name" if name else "this row needs a name",
            f"Give it one line of up to {_LONGEST_NAME} characters, "
            "or start the row with `# ` if it is a remark.",
        )
        found.append(Diagnostic("content-value", message, cell.span if cell else row.span, hint))
        return None
    cells = tuple((frame.headers[n], c) for n, c in row.cells.items() if n in frame.headers)
    base = use.base or nodes.Name(cell.span, "")
    return nodes.Preset(row.span, _heading(name, name, cell.span), base, (), cells=cells)


def _tables(grid: Grid, frame: Frame, use: nodes.Use, is_titled: bool) -> Iterator[nodes.Table]:
    """One for each column of results."""
    numbers = frame.roll_columns(lambda _: False)
    if (weights := frame.weight_column(lambda _: False)) is not None:
        numbers.append(weights)
    results = [n for n in frame.columns if n not in numbers]
    if not numbers and len(results) > 1:
        return
    title = _title(grid, frame, results, is_titled)
    for column in results:
        header = frame.headers.get(column) if len(results) > 1 else None
        label = f"{title.text}: {header.text}" if header else title.text
        word = re.sub(r"[\W_]+", "_", re.sub("['’]", "", label.lower())).strip("_")
        heading = _heading(word[:_LONGEST_NAME] or "table", label, (header or title).span)
        origin = nodes.Origin(heading.span, use.target, header.text if header else None, grid=grid)
        yield nodes.Table(heading.span, heading, (), None, None, (), origin=origin)


def _title(grid: Grid, frame: Frame, results: list[int], is_titled: bool) -> Cell:
    """Its own heading, else its caption, else the header of its results, else the file's name."""
    choices = [grid.titles[-1]] if grid.titles and is_titled else []
    choices += [grid.caption] if grid.caption else []
    if len(results) == 1 and results[0] in frame.headers:
        choices.append(frame.headers[results[0]])
    choices.append(Cell(PurePath(grid.span.source.path).stem, grid.lines[0].first.span))
    bare = (cell._replace(text=without_dice(cell.text)) for cell in choices)
    return next((cell for cell in bare if cell.text), choices[-1])
