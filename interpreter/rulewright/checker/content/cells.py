"""Reads a cell as a value of the type that its place needs.

A cell is data. It may spell a value or name a declaration, and nothing in it is ever called.
"""

import re
from fractions import Fraction

from rulewright.checker import checked
from rulewright.checker.checked import Expression, literal, operation
from rulewright.checker.content.columns import is_blank
from rulewright.checker.content.lexicon import (
    Datum,
    part_of,
    sound,
    spelt,
    spelt_as,
    unknown,
)
from rulewright.checker.content.records import record_named, record_of
from rulewright.checker.content.texts import dice_of, text_in
from rulewright.checker.conversion import typed
from rulewright.checker.program import Enum, Option, Preset, Record
from rulewright.checker.scope import Checker, Problem, Scope, Skipped, checks
from rulewright.checker.types import (
    BOOL,
    DICE,
    INT,
    NONE,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    PresetOf,
    Type,
    present,
)
from rulewright.content.documents import json_value
from rulewright.content.readings import TRUTH, Unclear, items, number_in
from rulewright.content.spellings import brief, loose
from rulewright.content.structures import as_cell, is_null
from rulewright.diagnostics import closest
from rulewright.errors import RulewrightError
from rulewright.syntax import nodes
from rulewright.syntax.grids import Cell


@checks(Datum)
def _datum(scope: Scope, node: Datum, expected: Type | None) -> Expression:
    cell, wanted = sound(node.cell), expected or TEXT
    if is_null(cell) or (isinstance(wanted, Maybe) and _is_nothing(cell, wanted)):
        return literal(node.span, None, NONE)
    # No field hides what a cell names.
    scope = Scope(scope.checker, scope.where, scope.power)
    try:
        return _value(scope, node, present(wanted))
    except Unclear as unclear:
        raise Problem("content-value", node.span, *unclear.args) from None


def _is_nothing(cell: Cell, wanted: Maybe) -> bool:
    is_label = isinstance(wanted.item, Enum) and any(loose(x) == "none" for x in wanted.item.labels)
    return (loose(cell.text) == "none" and not is_label) or is_blank(cell.text, wanted)


def _value(scope: Scope, node: Datum, of: Type) -> Expression:
    cell, checker = node.cell, scope.checker
    if isinstance(of, ListOf):
        return _list(scope, node, of)
    if isinstance(of, Record) and (cell.pairs is not None or cell.text.startswith("{")):
        pairs = cell.pairs if cell.pairs is not None else _json(checker, cell).pairs
        return record_of(scope, node, of, pairs or ())
    if cell.items is not None or cell.pairs is not None:
        shape = "a list" if cell.pairs is None else "a table of values"
        message = f"this is {shape}, but {of.phrase()} is needed here"
        raise Problem("content-value", node.span, message, f"Give {of.phrase()}.")
    if of is TEXT:
        return scope.value(text_in(checker, node))
    if value := _spelt_out(scope, node, of):
        return value
    if name := spelt_as(checker, cell, Option):
        return scope.value(name)
    if isinstance(of, Record):
        return record_named(scope, node, of)
    raise _misfit(scope, cell, of)


def _spelt_out(scope: Scope, node: Datum, of: Type) -> Expression | None:
    cell, checker, span = node.cell, scope.checker, node.span
    if of in (INT, NUMBER, ROLL, DICE):
        if (number := _number(checker, node, fractions=of is NUMBER)) is not None:
            if number.denominator > 1 and of is not NUMBER:
                return None
            return scope.value(nodes.Number(span, number))
        dice = dice_of(checker, cell)
        if dice and of is not DICE and scope.power != "read":
            return scope.value(nodes.Roll(span, dice))
        return scope.value(dice) if dice and of is DICE else None
    if of is BOOL:
        truth = TRUTH.get(loose(cell.text))
        return None if truth is None else literal(span, truth, BOOL)
    if isinstance(of, Enum):
        label = spelt(checker, cell, of, of.labels.values)
        return scope.value(label, of) if label else None
    preset = spelt_as(checker, cell, Preset) if isinstance(of, PresetOf) else None
    return scope.value(preset, of) if preset else None


def _number(checker: Checker, node: Datum, *, fractions: bool) -> Fraction | None:
    cell, limits = node.cell, checker.limits
    if cell.is_number:
        found: object = cell.text
    elif fractions and re.fullmatch(r"[-+]?[0-9]{1,18}/0*[1-9][0-9]{0,17}", cell.text):
        return Fraction(cell.text)
    else:
        found = number_in(cell.text, limits, fractions=fractions, separator=node.separator)
    if not isinstance(found, int) and not _is_fraction(str(found), cell):
        return None
    number = Fraction(found if isinstance(found, int) else str(found))
    if abs(number) >= 10**limits.digits:
        message = f"this has more than {limits.digits:,} digits"
        raise Problem("limit", node.span, message, "Use a shorter number.")
    return number


def _is_fraction(text: str, cell: Cell) -> bool:
    """`4/2` under a whole number is two values, and no way to write 2."""
    if "/" in text and text == cell.text:
        return False
    return len(text) < 4000 and bool(re.fullmatch(r"-?[0-9]+([./][0-9]+)?(e[-+][0-9]{1,3})?", text))


def _misfit(scope: Scope, cell: Cell, of: Type) -> Exception:
    checker, text = scope.checker, brief(cell.text)
    if isinstance(of, Enum):
        return unknown(checker, cell, f"`{of}` has no label {text}", of.labels)
    if isinstance(of, PresetOf):
        presets = checker.program.all(Preset)
        return unknown(checker, cell, f"there is no preset called {text}", presets)
    hints: dict[Type, str] = {
        INT: "Write a whole number with no unit, such as `12`, or the name of a constant.",
        NUMBER: "Write a number with no unit, such as `12.5`, or the name of a constant.",
        BOOL: "Write `yes` or `no`.",
        DICE: "Write dice alone, such as `2d6 + 1`, or the name of a constant.",
    }
    hint = hints.get(of, f"A file cannot give {of.phrase()}: set it in the rules.")
    if meant := closest(cell.text, map(str, checker.program.all(Option))):
        hint = f"Did you mean `{meant}`?"
    elif of in (INT, NUMBER) and dice_of(checker, cell):
        hint = f"Dice are not rolled in {scope.where}. Write a number, or declare it as `dice`."
    if checker.incomplete and cell.text.isidentifier():
        return Skipped()
    return Problem("content-value", cell.span, f"{text} is not {of.phrase()}", hint)


def _json(checker: Checker, cell: Cell) -> Cell:
    try:
        return as_cell(json_value(cell.text, checker.limits), cell)
    except RulewrightError as error:
        hint = 'Write a record as JSON: {"name": "Rope", "slots": 2}.'
        raise Problem("content-value", cell.span, error.message, hint) from None


def cells_in(checker: Checker, cell: Cell, *, fractions: bool = False) -> list[Cell]:
    """The items of a list, however it is written."""
    if sound(cell).items is None and re.match(r'\[\s*["{\[]', cell.text):
        cell = _json(checker, cell)
    if cell.items is not None or cell.pairs is not None or cell.is_number:
        return [cell] if cell.items is None else list(cell.items)
    if cell.text.startswith("{"):
        return [cell]
    found: list[Cell] = []
    for text in items(cell.text, fractions=fractions):
        found.append(part_of(cell, text, found[-1].span.end if found else 0))
    return found


def _list(scope: Scope, node: Datum, of: ListOf) -> Expression:
    checker = scope.checker
    if is_blank(node.cell.text, of):
        return literal(node.span, (), of)
    name = checker.program.names.get(node.cell.text)
    if isinstance(name, Option) and of.accepts(checker.resolve(name).type):
        return scope.value(nodes.Name(node.span, name.name))
    cells = cells_in(checker, node.cell, fractions=present(of.item) is NUMBER)
    return list_of(scope, node, [node.of(cell) for cell in cells], of)


def list_of(scope: Scope, node: nodes.Node, written: list[Datum], of: ListOf) -> Expression:
    values = []
    for item in written:
        with scope.checker.reporting(item.span):
            values.append(typed(scope, item, of.item))
    if len(values) < len(written):
        raise Skipped
    constants = tuple(value.value for value in values if isinstance(value, checked.Constant))
    if len(constants) == len(values):
        return literal(node.span, constants, of)
    return operation(node.span, of, "list", *values)
