"""Turns a cell's text into a sheet's value, by the type of its field.

A text that does not fit its type is passed on as it is, to be refused like one in any other sheet.
"""

from collections.abc import Iterable

from rulewright.checker.content.columns import names_and_labels
from rulewright.checker.program import Declared, Enum, Preset, Record
from rulewright.checker.types import (
    BOOL,
    BOXES,
    DICE,
    INT,
    NUMBER,
    ROLL,
    ListOf,
    Maybe,
    PresetOf,
    Type,
    present,
)
from rulewright.codegen.machine import Machine
from rulewright.content.documents import json_value
from rulewright.content.readings import TRUTH, Unclear, items, number_in
from rulewright.content.spellings import Vocabulary, loose
from rulewright.errors import RulewrightError
from rulewright.runtime.importer import dice_written
from rulewright.sheets.keys import brief, either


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
            limits = self._machine.limits
            return number_in(text, limits, fractions=of is NUMBER, separator=self._separator)
        if of is BOOL:
            return TRUTH.get(loose(text), text)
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
        return [self.value(part, item) for part in items(text, fractions=present(item) is NUMBER)]

    def _json(self, text: str) -> object:
        limits = self._machine.limits
        try:
            return json_value(text, limits)
        except RulewrightError as error:
            raise Unclear(error.message, 'Write records as JSON: [{"rank": 7}].') from None
