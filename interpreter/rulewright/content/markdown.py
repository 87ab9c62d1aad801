"""The tables and lists of a Markdown or plain text file.

markdown-it finds the headings, tables and fences, and takes the marks out of a cell. Lists are read
line by line, as books number theirs in ways that Markdown does not know: `01-05 Rain`.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from markdown_it import MarkdownIt

from rulewright import metering
from rulewright.content.delimited import tidied
from rulewright.content.numbering import Stretch, stretches
from rulewright.diagnostics import Source, Span
from rulewright.syntax.grids import Cell, Grid, Line

_MARKS = re.compile(r"[*_`\[<\\&~]")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]*)\]\]")
_FOOTNOTE = re.compile(r"\[\^[^\[\]]*\]")
_CELL = re.compile(r"((?:\[\[[^\[\]]*\]\]|\\.|[^|])*+)(?:\||\Z)")
_QUOTE = re.compile(r"(?:[ \t]*>(?= |\Z))*\s*")
_BULLET = re.compile(r"[-*+•‣◦▪]\s+")
_NUMBER = r"[-−+]?[0-9]+"
_RANGE = (
    rf"(?:[<>]=?|[≤≥])?{_NUMBER}(?:\s?(?:[-‐‑‒–—−]|--|\.\.|to)\s?{_NUMBER}(?=[\s.):*_,]))?"
    r"(?:\+| or (?:more|less|higher|lower))?"
)
_NUMBERED = re.compile(
    rf"[*_(\[]{{0,2}}(?P<range>{_RANGE}(?:, ?{_RANGE})*)[*_]{{0,2}}"
    r"(?P<mark>[.)\]:](?![0-9])[*_]{0,2}\s*|\s+[-–—:]\s+|[–—]|\s+)(?=\S)"
)
_RULE = re.compile(r"[-=*_:|+\s]+")
_FRONT_MATTER = re.compile(r"---\n(?:\w.*:.*\n)(?:.*\n)*?---\n")
_LONGEST_CAPTION = 80


@cache
def _parser(*, blocks: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # What is pasted from a book is often indented, and is no code.
    return parser.disable(["inline", "text_join", "code", "list"]) if blocks else parser


def _plain(text: str) -> str:
    """The words without bold, links and the like."""
    if not _MARKS.search(text):
        return tidied(text)
    words = []
    text = _WIKI_LINK.sub(_unlinked, _FOOTNOTE.sub("", text))
    for token in _parser(blocks=False).parseInline(text)[0].children or ():
        is_blank = token.type == "html_inline" and not _is_tag(token.content)
        if is_blank or token.type in ("text", "code_inline", "image"):
            words.append(token.content)
        elif token.type.endswith("break") or token.content.lower().startswith("<br"):
            words.append(" ")
    return tidied(re.sub(" +", " ", "".join(words)))


def _unlinked(link: re.Match[str]) -> str:
    """`[[2d6]]` is a roll, and no link."""
    return link[0] if re.match(r"(/r(oll)? )?[0-9]*d[0-9%]", link[1]) else link[1]


def _is_tag(text: str) -> bool:
    """`<b>` is markup, and `<name>` is a blank to fill in."""
    tags = "a|b|br|code|del|div|em|font|i|img|mark|p|s|small|span|strong|sub|sup|u"
    return bool(re.match(rf"<!--|</?(?:{tags})\b", text, re.IGNORECASE))


def _cell(span: Span) -> Cell:
    text = span.text
    start = span.start + len(text) - len(text.lstrip())
    words = _plain(" ".join(text.split("\n")).strip().replace("\\|", "|"))
    return Cell(words, Span(span.source, start, start + len(text.strip())))


class _Item(NamedTuple):
    number: Cell | None
    text: Span
    indent: int
    #: What follows its number. A line with another mark goes on with the item above.
    mark: str


def markdown_grids(source: Source) -> list[Grid]:
    return _Page(source).grids()


class _Page:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._found: list[Grid] = []
        self._headings: dict[int, Cell] = {}
        self._caption: Cell | None = None
        self._items: list[_Item] = []
        #: The lines that belong to nothing else.
        self._prose: list[Cell] = []

    def grids(self) -> list[Grid]:
        text = self._source.text
        matter = _FRONT_MATTER.match(text)
        skipped = matter[0].count("\n") if matter else 0
        body = "\n" * skipped + text[matter.end() :] if matter else text
        tokens = _parser(blocks=True).parse(body)
        for token, inner in metering.checked(pairwise([*tokens, None])):
            if not token or not token.map:
                continue
            first, stop = token.map
            if token.type == "heading_open" and inner:
                self._heading(int(token.tag[1]), inner.content, first, stop)
            elif token.type == "table_open":
                self._end_list()
                self._table([first, *range(first + 2, stop)], is_headed=True)
            elif token.type == "paragraph_open":
                self._paragraph(first, stop)
        self._end_list()
        if self._found or not self._prose:
            return self._found
        lines = (Line(cell.span.line, {0: cell}, 1) for cell in self._prose)
        return [Grid(tuple(lines), tuple(self._headings.values()))]

    def _line(self, index: int) -> Span:
        """Without the marks of a quotation."""
        start, text = self._source.line_starts[index], self._source.line_text(index + 1)
        margin = _QUOTE.match(text)
        assert margin
        return Span(
            self._source, start + margin.end(), start + max(margin.end(), len(text.rstrip()))
        )

    def _heading(self, level: int, words: str, first: int, stop: int) -> None:
        if stop - first > 1 and (stop - first > 2 or self._item(self._line(first))):
            # A rule under the last line of a list does not make a heading of it.
            self._paragraph(first, stop - 1)
            return
        self._end_list()
        line = self._line(first)
        start = line.start + max(0, line.text.find(words))
        self._headings = {n: cell for n, cell in self._headings.items() if n < level}
        self._headings[level] = Cell(_plain(words), line._replace(start=start))
        self._caption = None

    def _add(self, lines: list[Line], *, is_headed: bool | None, is_bulleted: bool = False) -> None:
        titles = tuple(self._headings.values())
        if lines:
            self._found.append(
                Grid(tuple(lines), titles, is_headed, "", is_bulleted, self._caption)
            )
        self._caption = None

    def _table(self, indexes: list[int], *, is_headed: bool | None) -> None:
        lines = []
        for index in metering.checked(indexes):
            source, start, end = self._line(index)
            start += source.text.startswith("|", start)
            parts = [Span(source, *m.span(1)) for m in _CELL.finditer(source.text, start, end)]
            cells = {n: cell for n, cell in enumerate(map(_cell, parts)) if cell.text}
            if cells:
                lines.append(Line(index + 1, cells, len(parts)))
            elif index == indexes[0]:
                is_headed = None  # Markdown needs a row of headers, so people leave it empty.
        self._add(lines, is_headed=is_headed)

    def _paragraph(self, first: int, stop: int) -> None:
        spans = {n: self._line(n) for n in range(first, stop)}
        spans = {n: span for n, span in spans.items() if not _RULE.fullmatch(span.text or "-")}
        piped = [n for n, span in spans.items() if "|" in _WIKI_LINK.sub("", span.text)]
        is_table = len(piped) > 1 and len(piped) >= len(spans) - 1
        goes_on = False
        for index, span in metering.checked(spans.items()):
            if is_table and index >= piped[0]:
                self._end_list()
                self._table([n for n in spans if n >= index], is_headed=None)
                return
            goes_on = self._take(span, goes_on=goes_on)

    def _take(self, span: Span, *, goes_on: bool) -> bool:
        """Adds a line to the list at hand, or ends that. True if the line is part of an item."""
        item, last = self._item(span), self._items[-1] if self._items else None
        if item and last and _is_part_of(item, last, goes_on=goes_on):
            item, goes_on = None, True
        if item:
            if last and _starts_anew(item, last):
                self._end_list()
            self._items.append(item)
        elif last and (goes_on or span.column - 1 > last.indent):
            self._items[-1] = last._replace(text=last.text._replace(end=span.end))
        else:
            self._end_list()
            cell = _cell(span)
            self._prose += [cell] if cell.text else []
            is_caption = 0 < len(cell.text) <= _LONGEST_CAPTION
            self._caption = cell._replace(text=cell.text.rstrip(":")) if is_caption else None
            return False
        return True

    def _item(self, span: Span) -> _Item | None:
        text = self._source.text
        bullet = _BULLET.match(text, span.start, span.end)
        start = bullet.end() if bullet else span.start
        if numbered := _NUMBERED.match(text, start, span.end):
            number = Cell(numbered["range"], Span(self._source, *numbered.span("range")))
            mark = numbered["mark"].strip("*_ \t\u00a0")
            # `- 3 goblins` is an entry that starts with a number.
            if mark or not bullet or not number.text.isdigit() or text[start] in "*_":
                return _Item(number, span._replace(start=numbered.end()), span.column - 1, mark)
        return _Item(None, span._replace(start=start), span.column - 1, "") if bullet else None

    def _end_list(self) -> None:
        items, self._items = self._items, []
        if len(items) == 1 and items[0].number and not items[0].mark:
            self._prose.append(_cell(items[0].text._replace(start=items[0].number.span.start)))
        elif items:
            self._add(list(_lines(items)), is_headed=False, is_bulleted=not items[0].number)


def _is_part_of(item: _Item, last: _Item, *, goes_on: bool) -> bool:
    """A list within an item, or a wrapped line that happens to start with a number."""
    # Numbers that are set flush right start up to two columns apart.
    is_deeper = item.indent > last.indent + (2 if item.number and last.number else 1)
    is_wrapped = bool(item.number and not item.mark and (last.mark or not last.number))
    return is_deeper or (goes_on and is_wrapped and not _follows(item, last))


def _ends(item: _Item) -> Stretch:
    found = item.number and stretches(item.number.text)
    return Stretch(found[0].low, found[-1].high) if found else Stretch(None, None)


def _follows(item: _Item, last: _Item) -> bool:
    high = _ends(last).high
    return high is not None and _ends(item).low == high + 1


def _starts_anew(item: _Item, last: _Item) -> bool:
    if bool(item.number) != bool(last.number):
        return True
    return _ends(item).low == 1 and (_ends(last).low or 0) > 1


def _lines(items: list[_Item]) -> Iterator[Line]:
    # Markdown counts for those who write `1.` on every line.
    is_lazy = len(items) > 1 and all(item.number and item.number.text == "1" for item in items)
    for position, item in enumerate(items, 1):
        text = _cell(item.text)
        cells = [text._replace(text=re.sub(r"\s\s+", " ", text.text))]
        if item.number:
            cells.insert(0, item.number._replace(text=str(position)) if is_lazy else item.number)
        yield Line(item.text.line, dict(enumerate(cells)), len(cells))
