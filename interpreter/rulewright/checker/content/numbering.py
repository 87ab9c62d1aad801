"""Settles the dice of a table from a file, and the totals that lead to each row."""

import re
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import gcd, lcm

from rulewright.checker import checked
from rulewright.checker.content.constants import (
    unsure_of_header,
)
from rulewright.checker.content.lexicon import Datum
from rulewright.checker.content.patterns import NO_NUMBER, Keyed, counted, no_range, pattern_of
from rulewright.checker.conversion import typed
from rulewright.checker.program import Routine
from rulewright.checker.scope import Checker, Problem, Scope, Skipped
from rulewright.checker.types import DICE
from rulewright.content.files import is_workbook
from rulewright.content.frames import Frame
from rulewright.content.numbering import Stretch, dice_in, is_otherwise, stretches
from rulewright.content.readings import Unclear, number_in
from rulewright.content.spellings import brief
from rulewright.diagnostics import Source
from rulewright.rolling import max_roll, min_roll
from rulewright.syntax import nodes, parse_query
from rulewright.syntax.grids import Cell, Grid, Line

_DIGIT_DICE = {"d66": "d6 * 10 + d6", "d666": "d6 * 100 + d6 * 10 + d6"}
_ONE_DIE = r"1?d(?:[0-9]+|%|\([0-9]+\))"


@dataclass
class Numbering:
    """By the file's own numbers, by weights, or in order. Each leaves the dice in `node`."""

    checker: Checker
    table: Routine
    node: nodes.Table
    grid: Grid
    frame: Frame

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

    def by_numbers(self, rows: list[Line], column: int) -> Keyed:
        cells = [row.cells.get(column) or Cell("", row.span, flaw=NO_NUMBER) for row in rows]
        covered = _with_top_face([[] if c.flaw else stretches(c.text) or [] for c in cells])
        ends = [end for row in covered for stretch in row for end in stretch if end is not None]
        named = self._dice_named(column) or _dice_for(ends, covered)
        if named is None:
            hint = "Write them as the header of this column, such as `2d6`, or after `on`."
            message = "this table does not say which dice it is rolled on"
            raise Problem("content-file", cells[0].span, message, hint)
        self._take_dice(named, as_digits=_are_digits(ends, named))
        reach = self._reach()
        keyed: Keyed = []
        for row, cell, found in zip(rows, cells, covered, strict=True):
            if reach and reach[0] == 1 and reach[1] in (10, 100, 1000) and reach[1] not in ends:
                found = [part for stretch in found for part in _zero_as(reach[1], stretch)]
            patterns = [pattern_of(cell, stretch) for stretch in found]
            keyed.append((row, [(p,) for p in patterns or self._not_numbered(cell)]))
        return keyed

    def _not_numbered(self, cell: Cell) -> list[nodes.Pattern]:
        if is_otherwise(cell.text):
            return [nodes.Pattern(cell.span, None, None)]
        return [self._unread(cell if cell.flaw else no_range(cell))]

    def _unread(self, cell: Cell) -> nodes.Pattern:
        """A pattern that fails, so that the row's result is still checked."""
        assert cell.flaw
        self.checker.diagnostics.append(Problem("content-value", cell.span, *cell.flaw).diagnostic)
        datum = Datum(cell.span, cell)
        return nodes.Pattern(cell.span, datum, datum)

    def by_weights(self, column: int) -> Keyed:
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
            sides = reach[1] if reach and re.fullmatch(_ONE_DIE, self._dice_named() or "") else 0
            scale *= Fraction(sides, total)
            if not sides or any((weight * scale).denominator > 1 for weight in sound):
                least = total // gcd(
                    *(int(w * lcm(*(x.denominator for x in sound))) for w in sound)
                )
                message = f"these weights cannot be rolled on `{self.node.dice.span.text}`"
                hint = f"Leave out `on ...`, and the table is rolled on one die of {least} sides."
                raise Problem("content-file", self.node.dice.span, message, hint)
        keyed: Keyed = []
        last = 0
        for row, cell, weight in zip(rows, cells, weights, strict=True):
            if isinstance(weight, Cell):
                keyed.append((row, [(self._unread(weight),)]))
            elif weight:
                first, last = last + 1, last + int(weight * scale)
                keyed.append((row, [(counted(cell.span, first, last),)]))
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

    def in_order(self, rows: list[Line]) -> Keyed:
        named = self._dice_named()
        digits = len((named or "").removeprefix("1")) - 1
        is_digits = (named or "").removeprefix("1") in _DIGIT_DICE and len(rows) - 6**digits in (
            0,
            1,
        )
        is_unsure = not self.frame.headers and self.grid.is_headed is None
        is_unsure &= bool(self.grid.separator or is_workbook(self.grid.span.source.path))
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
        return [(row, [(counted(row.span, total, total),)]) for row, total in pairs]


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
