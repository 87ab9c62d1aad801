"""Sheets as the rows of a CSV file, the way spreadsheets save one.

The ruleset settles what a general CSV reader has to guess: the separator and the header row are
those under which most cells name a field.
"""

from contextlib import suppress
from functools import cache
from itertools import islice

from rulewright.checker.content.columns import Column, headers_of, is_blank
from rulewright.checker.program import Ability, Field, Kind, Preset
from rulewright.checker.types import TEXT, ListOf
from rulewright.codegen.machine import Machine
from rulewright.content.delimited import DECLARED_SEPARATOR, FIRST_ROWS, SEPARATORS, lines
from rulewright.content.readings import Unclear
from rulewright.content.spellings import AS_REMARK, SUMS, loose
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import LimitError, RulewrightError
from rulewright.sheets import keys
from rulewright.sheets.files.cell_values import CellReader
from rulewright.sheets.files.written import Written, check_count
from rulewright.sheets.keys import Fault, Trail, brief
from rulewright.syntax.grids import Cell, Line


def spreadsheet_sheets(
    machine: Machine, source: Source, kind: Kind | None, found: list[Diagnostic]
) -> list[Written]:
    return _Spreadsheet(machine, source, kind, found).sheets()


def has_headers(machine: Machine, source: Source) -> bool:
    """Whether a row near the top names several fields. Prose may name one by chance."""
    return _Spreadsheet(machine, source, None, []).known_headers > 1


class _Spreadsheet:
    def __init__(
        self, machine: Machine, source: Source, kind: Kind | None, found: list[Diagnostic]
    ) -> None:
        self._machine = machine
        self._source = source
        self._default = kind
        self._found = found
        self._kinds = machine.program.all(Kind)
        headers = {kind: headers_of(kind) for kind in self._kinds}
        self._columns = cache(lambda kind, text: headers[kind].meanings(text))
        declared = DECLARED_SEPARATOR.match(source.text)
        self._start = declared.end() if declared else 0
        self._separator, self._header = self._find_header(declared[2] if declared else SEPARATORS)
        self._reader = CellReader(machine, self._separator)
        self._titles = {n: c for n, c in self._header.cells.items() if not keys.is_remark(c.text)}

    @property
    def known_headers(self) -> int:
        return sum(self._is_known(cell.text) for cell in self._titles.values())

    def _knows(self, kind: Kind, text: str) -> bool:
        return bool(self._columns(kind, text))

    def _is_known(self, text: str) -> bool:
        return any(self._knows(kind, text) for kind in self._kinds)

    def _find_header(self, separators: str) -> tuple[str, Line]:
        best: tuple[int, str, Line] | None = None
        broken = []
        for separator in separators:
            try:
                for line in islice(lines(self._source, separator, self._start), FIRST_ROWS):
                    texts = {cell.text for cell in line.cells.values()}
                    score = sum(self._is_known(text) for text in texts if len(text) < 200)
                    if score > (best[0] if best else 0):
                        best = score, separator, line
            except RulewrightError as error:
                broken.append(error)  # Under the wrong separator, quotes close in mid-cell.
        if best is None:
            if len(broken) == len(separators):
                raise broken[0]
            kind = self._default or next(iter(self._kinds), None)
            example = ",".join(["name", *map(str, kind.fields[:3] if kind else ())])
            message = "no row of this file names the ruleset's fields"
            if not self._source.text.strip():
                message = "this file is empty"
            hint = (
                f"Start with a row of headers, such as `{example}`, then a row for each character."
            )
            span = Span(self._source, self._start, self._start + 1)
            raise RulewrightError(message, hint, span, code="sheet-file")
        return best[1], best[2]

    def _report(self, code: str, message: str, span: Span, hint: str, *, warn: bool) -> None:
        self._found.append(Diagnostic(code, message, span, hint, "warning" if warn else "error"))

    def sheets(self) -> list[Written]:
        header, sheets = self._header, []
        titles = {column: cell.text for column, cell in header.cells.items()}
        limits = self._machine.limits
        for count, line in enumerate(lines(self._source, self._separator, self._start)):
            if count >= limits.list_items:
                message = f"this file has more than {limits.list_items:,} rows"
                raise LimitError("list_items", message, "Split it into several files.", line.span)
            texts = {column: cell.text for column, cell in line.cells.items()}
            if line.number < header.number:
                if len(texts) > max(2, len(titles) // 2):
                    message = f"row {line.number} is above the headers, so it is not read"
                    hint = "If it is a character, move it below them."
                    self._report("sheet-skipped", message, line.span, hint, warn=True)
            elif line.first.text.casefold().rstrip(" :") in SUMS:
                message = f"row {line.number} sums up the others, so it is not read"
                self._report("sheet-skipped", message, line.span, AS_REMARK, warn=True)
            elif texts != titles and not line.first.text.startswith("# "):
                self._check_shape(line)
                sheets.append(self._sheet(line))
                check_count(len(sheets), limits, line.span)
        if not sheets:
            message, hint = "there is no character below these headers", "Add a row for each."
            raise RulewrightError(message, hint, header.span, code="sheet-file")
        return sheets

    def _check_shape(self, line: Line) -> None:
        header = self._header
        if stray := next((c for n, c in line.cells.items() if n not in header.cells), None):
            message = f"row {line.number}: {brief(stray.text)} is in a column with no header"
            hint = "Give the column a header, or `#` to leave it unread."
            if line.width > header.width:
                hint = f"A cell that holds {brief(self._separator)} must be in quotes."
            self._report("sheet-file", message, stray.span, hint, warn=False)
        elif len(line.cells) == 1 < len(self._titles) - 1:
            message = f"row {line.number} has one filled cell, and is read as a character"
            self._report("sheet-file", message, line.span, AS_REMARK, warn=True)
        elif line.width <= max(self._titles):
            message = (
                f"row {line.number} has fewer cells than the headers, so its last are left empty"
            )
            hint = f"If one is missing in the middle, put its {brief(self._separator)} back."
            self._report("sheet-file", message, line.span, hint, warn=True)

    def _kind(self, filled: list[tuple[Cell, Cell]]) -> tuple[Kind | Fault, Span | None]:
        program = self._machine.program
        said: dict[str, str] = {}
        spans: dict[Trail, Span] = {}
        for title, cell in filled:
            key = loose(title.text)
            if sort := {"kind": Kind, "preset": Preset}.get(key.removeprefix("$")):
                said[key], spans[key,] = cell.text, cell.span
                with suppress(Unclear):
                    said[key] = self._reader.name(cell.text, sort, program.all(sort))
        if named := keys.named_kind(program, said) or self._default:
            return named, spans.get(named.trail) if isinstance(named, Fault) else None
        # A column that the row leaves empty says nothing of its kind.
        texts = [title.text for title, cell in filled if self._has_value(title, cell)]
        return keys.only_fit(program, texts, self._knows), None

    def _has_value(self, title: Cell, cell: Cell) -> bool:
        """A dash is an empty cell, except under a field of text."""
        subjects = (
            subject for kind in self._kinds for _, subject in self._columns(kind, title.text)
        )
        types = [subject.type for subject in subjects if isinstance(subject, Field)]
        return not all(is_blank(cell.text, of) for of in types or [ListOf(TEXT)])

    def _sheet(self, line: Line) -> Written:
        filled = [(self._titles[n], cell) for n, cell in line.cells.items() if n in self._titles]
        kind, at = self._kind(filled)
        data: dict[str, object] = {}
        places: dict[Trail, tuple[Span, Span]] = {}
        faults = []

        def place(trail: Trail, in_key: bool) -> Span:
            for length in (2, 1):
                if spans := places.get(trail[:length]):
                    return spans[0 if in_key else 1]
            return at or line.span

        for title, cell in filled if isinstance(kind, Kind) else ():
            assert isinstance(kind, Kind)
            trail, subject = self._column(kind, title)
            if is_blank(cell.text, subject.type if isinstance(subject, Field) else ListOf(TEXT)):
                continue
            if trail in places:
                message = f"the column {brief(title.text)} repeats an earlier one"
                self._report("duplicate-name", message, title.span, "Keep one.", warn=False)
                continue
            # A header is at fault once for all its rows, unless it suits another kind.
            is_misplaced = not subject and self._is_known(title.text)
            places[trail] = (cell.span if is_misplaced else title.span, cell.span)
            try:
                value = self._value(cell.text, subject)
            except Unclear as unclear:
                problem, hint = unclear.args
                faults.append(Fault(trail, "sheet-value", f"`{trail[-1]}`: {problem}", hint))
                continue
            inner = data.setdefault(trail[0], {}) if len(trail) > 1 else data
            if isinstance(inner, dict):
                inner[trail[-1]] = value
        return Written(data, kind, place, f"row {line.number}", tuple(faults))

    def _column(self, kind: Kind, title: Cell) -> Column:
        columns: list[Column] = self._columns(kind, title.text)
        if len(columns) > 1:
            meant = keys.either(f"`{column.trail[-1]}`" for column in columns)
            message = f"the header {brief(title.text)} could be {meant}"
            raise RulewrightError(message, "Write its exact name.", title.span, code="sheet-field")
        return columns[0] if columns else Column((title.text,), "")

    def _value(self, text: str, subject: Field | str) -> object:
        program, reader = self._machine.program, self._reader
        if isinstance(subject, Field):
            return reader.value(text, subject.type)
        if subject == "has":
            names = reader.value(text, ListOf(TEXT))
            assert isinstance(names, list)
            return [reader.name(str(name), Ability, program.all(Ability)) for name in names]
        if sort := {"kind": Kind, "preset": Preset}.get(subject):
            return reader.name(text, sort, program.all(sort))
        return text
