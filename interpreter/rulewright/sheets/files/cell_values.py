"""Turns a cell's text into a sheet's value, by the type of its field.

A text that does not fit its type is passed on as it is, to be refused like one in any other sheet.
"""

import re
from collections.abc import Iterable
from fractions import Fraction

from rulewright.checker.program import Declared, Enum, Preset, Record
from rulewright.checker.types import (
    BOOL,
    BOXES,
    DICE,
    INT,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    PresetOf,
    Type,
    present,
)
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.runtime.importer import dice_written
from rulewright.sheets.files.columns import Vocabulary, loose, names_and_labels
from rulewright.sheets.files.documents import exact_number, json_value
from rulewright.sheets.keys import brief, either
from rulewright.values.export import as_json

_TRUTH = {
    **dict.fromkeys(("true", "vrai", "yes", "oui", "y", "x", "1"), True),
    **dict.fromkeys(("false", "faux", "no", "non", "n", "0"), False),
}
_SIGNS = str.maketrans("−–\u00a0\u202f\u2009’", "--   '")
_NUMBER = re.compile(
    r"(?P<whole>[-+]?(?:[1-9]\d{0,2}(?P<gap>[ ',.])\d{3}(?:(?P=gap)\d{3})*|\d+))"
    r"(?:(?P<point>[.,])(?P<decimals>\d+))?(?P<power>[eE][-+]?\d{1,4})?(?P<percent> ?%)?",
    re.ASCII,
)
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)


class Unclear(Exception):
    """A cell that could mean two things, or none. Its arguments are the problem and a hint."""


def is_blank(text: str, of: Type) -> bool:
    """A dash stands for an empty cell, except among texts."""
    return text in ("-", "–", "—") and present(of) is not TEXT


class CellReader:
    def __init__(self, machine: Machine, separator: str) -> None:
        self._machine = machine
        self._separator = separator
        self._vocabularies: dict[object, Vocabulary[str]] = {}
        self._dice: dict[str, str] = {}

    def value(self, text: str, of: Type) -> object:
        if isinstance(of, Maybe):
            return None if text == "none" else self.value(text, of.item)
        if of in (INT, NUMBER, ROLL):
            return self._number(text, of)
        if of is BOOL:
            return _TRUTH.get(loose(text), text)
        if of is DICE:
            return self._notation(text)
        if isinstance(of, Enum):
            return self.name(text, of, of.labels.values())
        if isinstance(of, PresetOf):
            return self.name(text, Preset, self._machine.program.all(Preset))
        if isinstance(of, Record) or (of is BOXES and text.startswith("{")):
            return self._json(text)
        if of is BOXES or isinstance(of, ListOf):
            return self._list(text, of.item if isinstance(of, ListOf) else INT)
        return text

    def name(self, text: str, sort: object, options: Iterable[Declared]) -> str:
        """The name of the option that the text spells. `sort` stands for this set of options."""
        if sort not in self._vocabularies:
            self._vocabularies[sort] = names_and_labels(options)
        names = self._vocabularies[sort].meanings(text)
        if len(names) > 1:
            problem = f"{brief(text)} could be {either(f'`{name}`' for name in names)}"
            raise Unclear(problem, "Write its exact name.")
        return names[0] if names else text

    def _number(self, text: str, of: Type) -> object:
        plain = text.translate(_SIGNS).removeprefix("'")
        if mark := _THOUSANDS_OR_DECIMALS.fullmatch(plain):
            # A file that parts its cells with commas was saved with points for decimals.
            if of is NUMBER and mark[1] == "." and self._separator == ",":
                return exact_number(plain, self._machine.limits)
            whole, decimal = plain.replace(mark[1], ""), plain.rstrip("0").rstrip(".,")
            clear = f"{plain}0" if decimal == plain else decimal
            problem = f"{brief(text)} could have thousands or decimals"
            raise Unclear(problem, f"Write {whole} or {clear}.")
        parts = _NUMBER.fullmatch(plain)
        if not parts or (parts["gap"] and parts["gap"] == parts["point"]):
            return text
        whole, gap, decimals = parts["whole"], parts["gap"] or " ", parts["decimals"]
        if gap in ".," and whole.count(gap) == 1 and not decimals:
            whole, decimals = whole.split(gap)  # As in 1.250E+03 or 1,250%.
        digits = f"{whole.replace(gap, '')}.{decimals or 0}{parts['power'] or ''}"
        number = exact_number(digits, self._machine.limits)
        if not parts["percent"]:
            return number
        if of is not NUMBER or isinstance(number, str):
            return text
        return as_json(Fraction(str(number)) / 100)

    def _notation(self, text: str) -> str:
        if text not in self._dice:
            try:
                dice = dice_written(text, self._machine.limits)
            except RulewrightError:
                dice = None
            self._dice[text] = text if dice is None else str(dice)
        return self._dice[text]

    def _list(self, text: str, item: Type) -> object:
        if isinstance(present(item), Record | ListOf) or text.startswith('["'):
            return self._json(text)
        if present(item) is NUMBER and re.search(r"\d,\d", text) and not re.search("[;|\n]", text):
            problem = f"the commas of {brief(text)} could part numbers or mark decimals"
            raise Unclear(problem, "Put `;` after each number.")
        return [self.value(part, item) for part in items(text)]

    def _json(self, text: str) -> object:
        limits = self._machine.limits
        try:
            return json_value(text, limits)
        except RulewrightError as error:
            raise Unclear(error.message, 'Write records as JSON: [{"rank": 7}].') from None


def items(text: str) -> list[str]:
    """A list's items, parted by semicolons, bars or line breaks if it has any, else by commas."""
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    parts = re.split("[;|\n]" if re.search("[;|\n]", text) else ",", text)
    return [part.strip() for part in parts if part.strip()]
