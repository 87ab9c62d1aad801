"""Finds the tables in a file of any format, and the one that a ruleset asks for."""

import re
from collections import Counter
from pathlib import PurePath
from typing import NamedTuple

from rulewright.content.decoding import refuse_fence, text_of
from rulewright.content.delimited import delimited_grids
from rulewright.content.numbering import dice_in, without_dice
from rulewright.content.spellings import Vocabulary, brief, composed, loose
from rulewright.content.structures import structured_grids
from rulewright.diagnostics import Diagnostic, Source, suggestion
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.syntax.grids import Grid

PROSE_SUFFIXES = (".md", ".markdown", ".txt")
CONTENT_SUFFIXES = (*PROSE_SUFFIXES, ".csv", ".tsv", ".json", ".toml", ".xlsx")
_TARGET = re.compile(
    rf"(.*?(?:{'|'.join(map(re.escape, CONTENT_SUFFIXES))}))(?:#(.*))?", re.I | re.DOTALL
)


class Target(NamedTuple):
    file: str
    #: What follows `#`: a heading, a sheet or a key.
    part: str | None


def content_target(text: str) -> Target | None:
    """None if the text names no file of content."""
    found = _TARGET.fullmatch(text)
    return Target(found[1], found[2]) if found else None


def is_workbook(name: str) -> bool:
    """A workbook's `Source` only pictures one of its sheets, and cannot stand in for it."""
    return name.lower().endswith(".xlsx")


class Content:
    """One file, read once however many declarations draw on it."""

    def __init__(self, saved: bytes | Source, name: str, limits: Limits) -> None:
        self.name = name
        self.warnings: list[Diagnostic] = []
        suffix = PurePath(name).suffix.lower()
        if is_workbook(name) and isinstance(saved, bytes):
            from rulewright.content.workbooks import workbook_grids

            self.grids, self.size = workbook_grids(saved, name, limits)
            self.sources = list(dict.fromkeys(grid.span.source for grid in self.grids))
        else:
            western = None if suffix in (".json", ".toml") else self.warnings
            source = text_of(saved, name, western) if isinstance(saved, bytes) else saved
            self.grids, self.sources = _grids(source, suffix, limits), [source]
            self.size = len(source.text.encode(errors="replace"))
        titles = [(title.text, n) for n, grid in enumerate(self.grids) for title in grid.names]
        nearest = [(t.text, n) for n, grid in enumerate(self.grids) for t in grid.titles[-1:]]
        headers = [
            (cell.text, n)
            for n, grid in enumerate(self.grids)
            if grid.is_headed is not False
            for cell in grid.lines[0].cells.values()
        ]
        bare = ([(without_dice(title), n) for title, n in rank] for rank in (nearest, titles))
        self._parts = Vocabulary(nearest, titles, *bare, headers)

    def under(self, part: str | None) -> list[Grid]:
        """The tables of a part, or of the whole file. Bullets count only where all else lacks."""
        grids = self.grids
        if not grids:
            hint = "Write a table with a row on each line, or a numbered list."
            raise _unclear(f"`{self.name}` holds no table or list", hint)
        if part is not None:
            grids = [self.grids[n] for n in self._parts.meanings(composed(part).strip())]
            if not grids:
                message = f"`{self.name}` has no table under {brief(part)}"
                raise _unclear(message, suggestion(part, _titles(self.grids)))
        return [grid for grid in grids if not _may_be_prose(grid)] or grids

    def one(self, part: str | None, names: list[str]) -> Grid:
        """With no part, one of several is found by the names of the declaration that asks."""
        if part is None and len(self.grids) > 1:
            for name in [*names, *(f"{each}s" for each in names)]:
                if len(named := self._parts.meanings(name)) == 1:
                    return self.grids[named[0]]
        first, *others = grids = self.under(part)
        if not others:
            return first
        titles = [title for title in _titles(grids) if loose(title) != loose(part or "")]
        hint = "Put a heading of its own above each, and name that after `#`."
        if titles:
            hint = f'Name one after `#`, as in "{PurePath(self.name).name}#{titles[0]}". '
            hint += suggestion("", titles)
        place = f"`{self.name}`" if part is None else brief(part)
        raise _unclear(f"{place} holds {len(grids)} tables", hint)


def _grids(source: Source, suffix: str, limits: Limits) -> list[Grid]:
    if suffix not in PROSE_SUFFIXES:
        refuse_fence(source)
    if suffix in (".json", ".toml"):
        return structured_grids(source, limits, is_json=suffix == ".json")
    # Excel's "Unicode text" is a table with tabs, and ends in .txt.
    rows = [row.strip() for row in source.text.split("\n", 100)[:100] if row.strip()]
    has_tabs = suffix == ".txt" and 2 * sum("\t" in row for row in rows) > len(rows)
    if suffix not in PROSE_SUFFIXES or has_tabs:
        return delimited_grids(source, limits)
    from rulewright.content.markdown import markdown_grids

    return markdown_grids(source)


def _may_be_prose(grid: Grid) -> bool:
    return grid.is_bulleted and not any(dice_in(name.text) for name in grid.names[-1:])


def _titles(grids: list[Grid]) -> list[str]:
    shared = Counter(grid.titles for grid in grids)
    names = (
        grid.titles if grid.titles and shared[grid.titles] == 1 else grid.names for grid in grids
    )
    return list(dict.fromkeys(cells[-1].text for cells in names if cells))


def _unclear(message: str, hint: str) -> RulewrightError:
    return RulewrightError(message, hint, code="content-file")
