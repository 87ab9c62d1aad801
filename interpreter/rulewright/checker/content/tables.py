"""Spells out a table from a file as the table that one would have written."""

import re
from collections.abc import Iterator
from copy import copy
from itertools import product
from pathlib import PurePath

from rulewright.checker.content.columns import spellings
from rulewright.checker.content.constants import (
    datum_of,
    field_test,
    frame_of,
    result_columns,
)
from rulewright.checker.content.lexicon import Datum, part_of
from rulewright.checker.content.numbering import Numbering
from rulewright.checker.content.patterns import NO_NUMBER, Keyed, no_range, pattern_of
from rulewright.checker.content.texts import dice_of, table_named
from rulewright.checker.conversion import typed
from rulewright.checker.expansions import extension_at
from rulewright.checker.program import Routine
from rulewright.checker.scope import Checker, Problem, Scope, Skipped
from rulewright.checker.signatures import type_of
from rulewright.checker.types import INT, NUMBER, TEXT, ListOf, Maybe, Type, present
from rulewright.content.frames import heads_weights
from rulewright.content.numbering import is_otherwise, stretches
from rulewright.content.readings import DASHES
from rulewright.content.rerolls import reroll_in
from rulewright.content.spellings import brief, loose
from rulewright.diagnostics import Diagnostic, Span
from rulewright.syntax import nodes
from rulewright.syntax.grids import Cell, Grid, Line

_RESULT_WORDS = ("result", "results", "name", "names", "entry", "text", "resultat", "nom")


def spelt_table(checker: Checker, table: Routine, node: nodes.Table) -> nodes.Table:
    if node.origin is None or node.origin.grid is None:
        raise Skipped  # The loader has said why.
    return _Table(checker, table, node, node.origin, node.origin.grid).spelt()


class _Table:
    def __init__(
        self, checker: Checker, table: Routine, node: nodes.Table, origin: nodes.Origin, grid: Grid
    ) -> None:
        self.checker, self.table, self.origin, self.grid = checker, table, origin, grid
        #: Its rows so far are those of any `extend table`, whose dice do not number the file's.
        self.node = copy(node)
        self.later_dice = None
        if node.dice and extension_at(checker.program, node.dice.span):
            self.later_dice, self.node.dice = node.dice, None
        self.keys = [type_of(checker, key.type) for key in node.keys]
        self.returns = type_of(checker, node.returns) if node.returns else None
        item = self.returns.item if isinstance(self.returns, ListOf) else self.returns
        self.is_field = field_test(checker, item, origin)
        names = [*spellings(table), PurePath(grid.span.source.path).stem, *_RESULT_WORDS]
        names += [
            text for key in node.keys for text in (key.heading.name.text, key.heading.label) if text
        ]
        words = {loose(name).removesuffix("s") for name in names}

        def knows(text: str) -> bool:
            is_named = loose(text).removesuffix("s") in words
            return is_named or self.is_field(text) or heads_weights(text)

        self.frame = frame_of(checker, grid, origin, knows, may_be_empty=False)

    def spelt(self) -> nodes.Table:
        if len(self.keys) == 2 and self._is_crossed():
            rows = list(self._crossed())
        else:
            columns, keyed = self._looked_up() if self.keys else self._rolled()
            rows = []
            for line, cases in keyed:
                value = self._result(line, columns)
                rows += [nodes.Row(_span(line, keys, value), keys, value) for keys in cases]
        if not rows:
            hint = "Put each row's result beside its key."
            raise Problem("content-file", self.grid.span, "this table has no results", hint)
        data = [row.value for row in rows if isinstance(row.value, Datum)]
        if not self.returns and all(_is_whole(datum.cell) for datum in data):
            for row in rows:
                if isinstance(row.value, Datum):
                    row.value = nodes.Number(row.value.span, _whole(row.value.cell))
        elif not self.returns and not self.node.rows:
            self.node.returns = self._type_of_texts(rows)
        if any(not (p.low or p.high) for row in self.node.rows for p in row.patterns):
            rows = [row for row in rows if any(p.low or p.high for p in row.patterns)]
        self.node.rows = (*self.node.rows, *rows)
        self.node.dice = self.later_dice or self.node.dice
        return self.node

    def _type_of_texts(self, rows: list[nodes.Row]) -> nodes.TypeSyntax | None:
        """With its type spelt out, tables may roll on each other in a circle."""
        checker, span = self.checker, self.origin.span._replace(end=self.origin.span.start)
        types: set[Type] = {TEXT}
        for row in rows:
            if isinstance(row.value, nodes.RollOn):
                types.add(ListOf(TEXT))
            name = row.value.table if isinstance(row.value, nodes.RollOn) else row.value
            name = name.dice if isinstance(name, nodes.Roll) else name
            other = checker.program.names[name.text] if isinstance(name, nodes.Name) else None
            if isinstance(other, Routine) and not checker.is_resolving(other):
                types.add(checker.resolve(other).returns)
        text = nodes.TypeName(span, nodes.Name(span, "text"))
        if types - {TEXT, ListOf(TEXT)} or isinstance(checker.program.names.get("text"), Type):
            return None
        return nodes.ListType(span, text) if ListOf(TEXT) in types else text

    # Results

    def _result(self, line: Line, columns: list[int]) -> nodes.Expression:
        datum = datum_of(self.grid, self.frame, line, columns, self.is_field)
        if datum is None:
            if isinstance(self.returns, Maybe):
                return nodes.Constant(line.span, None)
            hint = "Fill it in or, if the row gives nothing, declare the table `-> text or none`."
            return _flawed(line.span, "this row has no result", hint)
        datum.rolling = "all" if self.origin.rolling else "marked"
        cells = [cell for _, cell in datum.cell.pairs or ((datum.cell, datum.cell),)]
        filled = [cell for cell in cells if cell.text not in DASHES]
        return (len(filled) == 1 and self._reroll(filled[0])) or datum

    def _reroll(self, cell: Cell) -> nodes.Expression | None:
        reroll, span = reroll_in(cell.text), cell.span
        if reroll is None or (self.keys and not reroll.table):
            return None
        name: nodes.Name | None = nodes.Name(span, self.table.name)
        if reroll.table:
            bare = re.sub(r"^(the|la) (table )?|^table | table$", "", reroll.table.strip())
            words = (Cell(text, span) for text in (reroll.table, bare))
            name = next(filter(None, (table_named(self.checker, each) for each in words)), None)
        count = dice_of(self.checker, Cell(reroll.times, span))
        if reroll.times.isdigit():
            count = nodes.Number(span, int(reroll.times))
        if not (name and count and reroll.is_plain):
            message = "this speaks of another roll, and is read as plain text"
            hint = 'To have it rolled, write "Roll again" or "Roll twice, ignoring duplicates".'
            if not name:
                hint = f"To have it rolled, declare a table called {brief(reroll.table)}."
            warning = Diagnostic("content-skipped", message, span, hint, "warning")
            self.checker.diagnostics.append(warning)
            return None
        if reroll.times == "1":
            return nodes.Roll(span, name)
        return nodes.RollOn(span, count, reroll.rows, name)

    # Tables with keys

    def _looked_up(self) -> tuple[list[int], Keyed]:
        frame, count = self.frame, len(self.keys)
        named = [self._column_of(key) for key in self.node.keys]
        spare = iter(n for n in frame.columns if n not in named)
        places = [next(spare, -1) if column is None else column for column in named]
        rest = [n for n in frame.columns if n not in places]
        columns = result_columns(frame, self.origin, rest, self.is_field)
        keyed = []
        for row in frame.rows:
            each = [self._patterns(row, places[n], self.keys[n]) for n in range(count)]
            keyed.append((row, list(product(*each))))
        return columns, keyed

    def _column_of(self, key: nodes.Parameter) -> int | None:
        names = {loose(text) for text in (key.heading.name.text, key.heading.label) if text}
        return next((n for n, c in self.frame.headers.items() if loose(c.text) in names), None)

    def _is_crossed(self) -> bool:
        """Whether the second key runs along the headers, and so has no column of its own."""
        if self.origin.column is not None or not self.frame.headers:
            return False
        down, across = map(self._column_of, self.node.keys)
        is_headed = across is not None and (down is not None or across != self.frame.columns[0])
        return not is_headed and not any(self.is_field(c.text) for c in self.frame.headers.values())

    def _crossed(self) -> Iterator[nodes.Row]:
        first, *others = self.frame.columns
        header = Line(0, self.frame.headers, 0)
        across = {n: self._patterns(header, n, self.keys[1]) for n in others}
        for row in self.frame.rows:
            down = self._patterns(row, first, self.keys[0])
            for column, patterns in across.items():
                value = self._result(row, [column])
                for keys in product(down, patterns):
                    yield nodes.Row(value.span, keys, value)

    def _patterns(self, row: Line, column: int, of: Type) -> list[nodes.Pattern]:
        cell = row.cells.get(column) or Cell("", row.span, flaw=NO_NUMBER)
        labels = getattr(present(of), "labels", ())
        if is_otherwise(cell.text) and loose(cell.text) not in labels:
            return [nodes.Pattern(cell.span, None, None)]
        if of in (INT, NUMBER) and (found := stretches(cell.text)):
            if of is INT or not re.search(r"[<>](?!=)|\d,\d", cell.text):
                return [pattern_of(cell, stretch) for stretch in found]
        elif of is INT and not cell.flaw and not cell.text.isidentifier():
            cell = no_range(cell)
        texts = (
            [cell.text] if of in (TEXT, NUMBER) or cell.flaw else re.split(",|;| or ", cell.text)
        )
        parts = [part_of(cell, text.strip()) for text in texts] if texts[1:] else [cell]
        data = [Datum(part.span, part, self.grid.separator) for part in parts]
        for datum in data:
            with self.checker.reporting(datum.span):
                typed(Scope(self.checker, "a key", "read"), datum, of)
        return [nodes.Pattern(datum.span, datum, datum) for datum in data]

    # Tables with dice

    def _rolled(self) -> tuple[list[int], Keyed]:
        frame = self.frame
        numbers = frame.roll_columns(self.is_field)
        weights = None if numbers else frame.weight_column(self.is_field)
        # Books print each row's chance beside its range.
        spare = weights if weights is not None else frame.weight_column(self.is_field)
        rest = [n for n in frame.columns if n not in numbers]
        rest = [n for n in rest if n != spare] or rest
        columns = result_columns(frame, self.origin, rest, self.is_field)
        numbering = Numbering(self.checker, self.table, self.node, self.grid, frame)
        if numbers:
            # Of tables set side by side, each has its dice on its left.
            column = max((n for n in numbers if n < columns[0]), default=numbers[0])
            rows = [
                r for r in frame.rows if len(numbers) == 1 or r.cells.keys() & {column, *columns}
            ]
            return columns, numbering.by_numbers(rows, column)
        if weights is not None:
            return columns, numbering.by_weights(weights)
        return columns, numbering.in_order([r for r in frame.rows if r.cells.keys() & set(columns)])


def _span(line: Line, keys: tuple[nodes.Pattern, ...], value: nodes.Expression) -> Span:
    """From the row's number on, so that a gap or an overlap is shown there."""
    whole = line.span
    start = keys[0].span.start if keys[0].span.source is whole.source else whole.start
    return whole._replace(start=min(start, value.span.start))


def _flawed(span: Span, problem: str, hint: str) -> Datum:
    return Datum(span, Cell("", span, flaw=(problem, hint)))


def _is_whole(cell: Cell) -> bool:
    return not cell.flaw and bool(re.fullmatch("[-+−–]?(?:0|[1-9][0-9]{0,17})", cell.text))


def _whole(cell: Cell) -> int:
    return int(re.sub("[−–]", "-", cell.text))
