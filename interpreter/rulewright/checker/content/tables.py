"""Spells out a table from a file as the table that one would have written."""

import re
from collections.abc import Iterator
from copy import copy
from fractions import Fraction
from itertools import product
from math import gcd, lcm
from pathlib import PurePath

from rulewright.checker import checked
from rulewright.checker.content.columns import spellings
from rulewright.checker.content.constants import (
    datum_of,
    field_test,
    frame_of,
    result_columns,
    unsure_of_header,
)
from rulewright.checker.content.lexicon import Datum, part_of
from rulewright.checker.content.texts import dice_of, table_named
from rulewright.checker.conversion import typed
from rulewright.checker.expansions import extension_at
from rulewright.checker.program import Routine
from rulewright.checker.scope import Checker, Problem, Scope, Skipped
from rulewright.checker.signatures import type_of
from rulewright.checker.types import DICE, INT, NUMBER, TEXT, ListOf, Maybe, Type, present
from rulewright.content.frames import heads_weights
from rulewright.content.numbering import Stretch, dice_in, is_otherwise, stretches
from rulewright.content.readings import DASHES, Unclear, number_in
from rulewright.content.rerolls import reroll_in
from rulewright.content.spellings import brief, loose
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.rolling import max_roll, min_roll
from rulewright.syntax import nodes, parse_query
from rulewright.syntax.grids import Cell, Grid, Line

_DIGIT_DICE = {"d66": "d6 * 10 + d6", "d666": "d6 * 100 + d6 * 10 + d6"}
_RESULT_WORDS = ("result", "results", "name", "names", "entry", "text", "resultat", "nom")
_DATE = re.compile(r"\d+[-/ .][^\W\d]{3,}|[^\W\d]{3,}[-/ ]\d+$|\d+[-/.]\d+[-/.]\d+|\d+/\d+$")
_NO_CELL = ("this row has no number", "Write one, or start the row with `# ` if it is a remark.")

#: A row, and the patterns of each line that it would take to write it.
_Keyed = list[tuple[Line, list[tuple[nodes.Pattern, ...]]]]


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

        self.frame = frame_of(checker, grid, origin, knows)

    def spelt(self) -> nodes.Table:
        if not self.frame.rows:
            raise Problem("content-file", self.grid.span, "this table has no rows", "Add some.")
        if len(self.keys) == 2 and self._is_crossed():
            rows = list(self._crossed())
        else:
            columns, keyed = self._looked_up() if self.keys else self._rolled()
            rows = []
            for line, cases in keyed:
                value = self._result(line, columns)
                rows += [nodes.Row(_span(line, keys, value), keys, value) for keys in cases]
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

    def _looked_up(self) -> tuple[list[int], _Keyed]:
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
        cell = row.cells.get(column) or Cell("", row.span, flaw=_NO_CELL)
        labels = getattr(present(of), "labels", ())
        if is_otherwise(cell.text) and loose(cell.text) not in labels:
            return [nodes.Pattern(cell.span, None, None)]
        if of in (INT, NUMBER) and (found := stretches(cell.text)):
            if of is INT or not re.search(r"[<>](?!=)|\d,\d", cell.text):
                return [_pattern(cell, stretch) for stretch in found]
        elif of is INT and not cell.flaw and not cell.text.isidentifier():
            cell = _no_range(cell)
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

    def _rolled(self) -> tuple[list[int], _Keyed]:
        frame = self.frame
        numbers = frame.roll_columns(self.is_field)
        weights = None if numbers else frame.weight_column(self.is_field)
        # Books print each row's chance beside its range.
        spare = weights if weights is not None else frame.weight_column(self.is_field)
        rest = [n for n in frame.columns if n not in numbers]
        rest = [n for n in rest if n != spare] or rest
        columns = result_columns(frame, self.origin, rest, self.is_field)
        if numbers:
            # Of tables set side by side, each has its dice on its left.
            column = max((n for n in numbers if n < columns[0]), default=numbers[0])
            rows = [
                r for r in frame.rows if len(numbers) == 1 or r.cells.keys() & {column, *columns}
            ]
            return columns, self._by_numbers(rows, column)
        if weights is not None:
            return columns, self._by_weights(weights)
        return columns, self._in_order([r for r in frame.rows if r.cells.keys() & set(columns)])

    def _set_dice(self, text: str) -> None:
        limits = self.checker.limits
        dice, _ = parse_query(Source(f"<dice of {self.table}>", text), limits)
        try:
            if dice is None:
                raise Skipped
            typed(Scope(self.checker, "a table's dice", "read"), dice, DICE)
        except (Problem, Skipped):
            message = f"this table would need `{text}`, which cannot be rolled"
            hint = "Write its dice after `on`, or use smaller numbers."
            raise Problem("content-file", self.grid.span, message, hint) from None
        self.node.dice = dice

    def _dice_named(self, column: int | None = None) -> str | None:
        """Those of the declaration, else of the header, the caption or the nearest heading."""
        if self.node.dice:
            return self.node.dice.span.text.lower()
        texts = [self.frame.title(self.frame.columns[0] if column is None else column)]
        texts += [cell.text for cell in (self.grid.caption, *self.grid.titles[-1:]) if cell]
        return next(filter(None, map(dice_in, texts)), None)

    def _take_dice(self, named: str, *, as_digits: bool) -> None:
        if as_digits:
            self._set_dice(_DIGIT_DICE[named.removeprefix("1")])
        elif not self.node.dice:
            self._set_dice(re.sub(r"d(666?)\b", r"d(\1)", named))

    def _reach(self) -> tuple[int, int] | None:
        """The least and the most that its dice give, if they are written out."""
        assert self.node.dice
        dice = typed(Scope(self.checker, "a table's dice", "read"), self.node.dice, DICE)
        while isinstance(dice, checked.Shared) and dice.option.has_value:
            dice = dice.option.value
        if isinstance(dice, checked.Constant):
            return min_roll(dice.value), max_roll(dice.value)
        match dice:
            case checked.Operation(name="with_bonus", arguments=(pool, bonus)):
                if isinstance(pool, checked.Constant) and isinstance(bonus, checked.Constant):
                    return min_roll(pool.value) + bonus.value, max_roll(pool.value) + bonus.value
        return None

    def _by_numbers(self, rows: list[Line], column: int) -> _Keyed:
        cells = [row.cells.get(column) or Cell("", row.span, flaw=_NO_CELL) for row in rows]
        covered = _with_top_face([[] if c.flaw else stretches(c.text) or [] for c in cells])
        ends = [end for row in covered for stretch in row for end in stretch if end is not None]
        named = self._dice_named(column) or _dice_for(ends, covered)
        named = named or (self.later_dice.span.text if self.later_dice else None)
        if named is None:
            hint = (
                f"Write them after the name, as in `table {self.table} on 2d6`, or as the header."
            )
            message = "this table does not say which dice it is rolled on"
            raise Problem("content-file", cells[0].span, message, hint)
        self._take_dice(named, as_digits=_are_digits(ends, named))
        reach = self._reach()
        keyed: _Keyed = []
        for row, cell, found in zip(rows, cells, covered, strict=True):
            if reach and reach[0] == 1 and reach[1] in (10, 100, 1000) and reach[1] not in ends:
                found = [part for stretch in found for part in _zero_as(reach[1], stretch)]
            patterns = [_pattern(cell, stretch) for stretch in found]
            keyed.append((row, [(p,) for p in patterns or self._not_numbered(cell)]))
        return keyed

    def _not_numbered(self, cell: Cell) -> list[nodes.Pattern]:
        if is_otherwise(cell.text):
            return [nodes.Pattern(cell.span, None, None)]
        return [self._unread(cell if cell.flaw else _no_range(cell))]

    def _unread(self, cell: Cell) -> nodes.Pattern:
        """A pattern that fails, so that the row's result is still checked."""
        assert cell.flaw
        self.checker.diagnostics.append(Problem("content-value", cell.span, *cell.flaw).diagnostic)
        datum = Datum(cell.span, cell)
        return nodes.Pattern(cell.span, datum, datum)

    def _by_weights(self, column: int) -> _Keyed:
        rows = self.frame.rows
        cells = [row.cells.get(column) or Cell("", row.span) for row in rows]
        weights = [self._weight(cell) for cell in cells]
        sound = [weight for weight in weights if isinstance(weight, Fraction)]
        scale = Fraction(lcm(*(weight.denominator for weight in sound)))
        total, reach = int(sum(sound) * scale), self._reach() if self.node.dice else None
        is_whole = len(sound) == len(weights)
        if is_whole and not total:
            raise Problem("content-file", cells[0].span, "every weight is 0", "Raise one.")
        if not self.node.dice or not is_whole:
            self._set_dice(f"d({total})" if total in (66, 666) else f"d{total or 1}")
        else:
            # Weights are shares, so they fit any one die that can be shared out so.
            sides = reach[1] if reach and reach[0] == 1 else 0
            scale *= Fraction(sides, total)
            if not sides or any((weight * scale).denominator > 1 for weight in sound):
                least = total // gcd(
                    *(int(w * lcm(*(x.denominator for x in sound))) for w in sound)
                )
                message = f"these weights cannot be rolled on `{self.node.dice.span.text}`"
                hint = f"Leave out `on ...`, and the table is rolled on one die of {least} sides."
                raise Problem("content-file", self.node.dice.span, message, hint)
        keyed: _Keyed = []
        last = 0
        for row, cell, weight in zip(rows, cells, weights, strict=True):
            if isinstance(weight, Cell):
                keyed.append((row, [(self._unread(weight),)]))
            elif weight:
                first, last = last + 1, last + int(weight * scale)
                keyed.append((row, [(_counted(cell.span, first, last),)]))
        return keyed

    def _weight(self, cell: Cell) -> Fraction | Cell:
        """The cell comes back, with its flaw, if it holds no weight."""
        text, limits = re.sub("^[x×] ?| ?[x×%]$", "", cell.text), self.checker.limits
        try:
            separator = "," if cell.is_number else self.grid.separator
            number = str(number_in(text, limits, fractions=True, separator=separator))
        except Unclear as unclear:
            return cell._replace(flaw=unclear.args)
        if not cell.flaw and re.fullmatch(r"[0-9]{1,18}(\.[0-9]{1,18}|/[1-9][0-9]{0,9})?", number):
            return Fraction(number)
        problem = f"{brief(cell.text)} is not a weight" if cell.text else "this row has no weight"
        return cell._replace(flaw=cell.flaw or (problem, "Write a number, such as `3` or `25%`."))

    def _in_order(self, rows: list[Line]) -> _Keyed:
        named = self._dice_named()
        digits = len((named or "").removeprefix("1")) - 1
        is_digits = (named or "").removeprefix("1") in _DIGIT_DICE and len(rows) - 6**digits in (
            0,
            1,
        )
        is_unsure = not self.frame.headers and self.grid.is_headed is None
        is_unsure &= bool(self.grid.separator or self.grid.span.source.path.endswith("x"))
        if not named and is_unsure:
            raise unsure_of_header(self.grid)
        self._take_dice(named or f"d{len(rows)}", as_digits=is_digits)
        low, high = self._reach() or (1, len(rows))
        faces = product("123456", repeat=digits) if is_digits else ()
        totals = [int("".join(each)) for each in faces] or range(low, high + 1)
        if is_unsure and len(rows) == len(totals) + 1:
            rows = rows[1:]
        if len(rows) != len(totals):
            message = f"this table has {len(rows)} rows, and `{named}` has {len(totals):,} totals"
            hint = "Number the rows, or leave out the dice to give each row the same chance."
            raise Problem("content-file", rows[-1].span, message, hint)
        pairs = zip(rows, totals, strict=True)
        return [(row, [(_counted(row.span, total, total),)]) for row, total in pairs]


def _span(line: Line, keys: tuple[nodes.Pattern, ...], value: nodes.Expression) -> Span:
    """From the row's number on, so that a gap or an overlap is shown there."""
    whole = line.span
    start = keys[0].span.start if keys[0].span.source is whole.source else whole.start
    return whole._replace(start=min(start, value.span.start))


def _flawed(span: Span, problem: str, hint: str) -> Datum:
    return Datum(span, Cell("", span, flaw=(problem, hint)))


def _no_range(cell: Cell) -> Cell:
    hint = "Write a number or a range, such as `7`, `01-05` or `20+`."
    if _DATE.match(cell.text):
        hint = "A spreadsheet makes a date of `1-5`. Format the column as Text, and type it again."
    return cell._replace(flaw=(f"{brief(cell.text)} is not a number or a range", hint))


def _is_whole(cell: Cell) -> bool:
    return not cell.flaw and bool(re.fullmatch("[-+−–]?(?:0|[1-9][0-9]{0,17})", cell.text))


def _whole(cell: Cell) -> int:
    return int(re.sub("[−–]", "-", cell.text))


def _pattern(cell: Cell, stretch: Stretch) -> nodes.Pattern:
    def end(number: int | None) -> nodes.Number | None:
        return None if number is None else nodes.Number(_spelling(number), number)

    low = end(stretch.low)
    return nodes.Pattern(cell.span, low, low if stretch.low == stretch.high else end(stretch.high))


def _counted(span: Span, first: int, last: int) -> nodes.Pattern:
    return _pattern(Cell("", span), Stretch(first, last))


def _spelling(number: int) -> Span:
    """The file may write `00` for this number, or not write it at all."""
    source = Source("<number>", str(number))
    return Span(source, 0, len(source.text))


def _with_top_face(rows: list[list[Stretch]]) -> list[list[Stretch]]:
    """`96-00` ends at 100, and `9-0` at 10."""
    return [
        [
            Stretch(low, 10 ** len(str(low))) if low and low > 0 == high else Stretch(low, high)
            for low, high in row
        ]
        for row in rows
    ]


def _zero_as(top: int, stretch: Stretch) -> list[Stretch]:
    """A d100 shows its top face as `00`, whether that row comes first or last."""
    if stretch.low != 0:
        return [stretch]
    return (
        [Stretch(top, top)] if stretch.high == 0 else [Stretch(1, stretch.high), Stretch(top, top)]
    )


def _are_digits(ends: list[int], named: str) -> bool:
    digits = named.removeprefix("1")
    pattern = f"[1-6]{{{len(digits) - 1}}}"
    return digits in _DIGIT_DICE and all(re.fullmatch(pattern, str(end)) for end in ends)


def _dice_for(ends: list[int], rows: list[list[Stretch]]) -> str | None:
    """The die of a table that names none, where its numbers leave no doubt."""
    if not ends or any(None in stretch for row in rows for stretch in row):
        return None
    low, high = min(ends), max(ends)
    if low == 0 and high in (9, 99, 999):
        return f"d{high + 1}"
    for name in _DIGIT_DICE:
        if f"d{high}" == name and 6 * low == high and _are_digits(ends, name):
            return name
    return f"d{high}" if low == 1 else None
