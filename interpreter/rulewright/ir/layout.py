"""Where each value lives in the state.

A kind's row begins with its parent's, so a slot means the same in every entity that has it.
"""

from typing import Any, NamedTuple

from rulewright.checker import checked
from rulewright.checker.dependencies import Dependencies
from rulewright.checker.program import Ability, Deck, Field, Kind, Program, flattened
from rulewright.values.state import FOR_GOOD, Row, blank_value


class AbilitySlots(NamedTuple):
    """`grants` and `spent` are in the owner's row; `holders`, sorted, is in the table's."""

    ability: Ability
    grants: int
    spent: int
    holders: int


class DeckSlots(NamedTuple):
    """Both piles are kept in the deck's written order, and a draw picks from anywhere."""

    deck: Deck
    pile: int
    discards: int


class Layout:
    def __init__(self, program: Program, dependencies: Dependencies) -> None:
        self.program = program
        self._dependencies = dependencies
        #: A ladder's slot holds the index of its rung.
        self.fields: dict[Field, int] = {}
        #: For a field whose starting value is left to chance, the value that came up.
        self.rolled_starts: dict[Field, int] = {}
        self.abilities: dict[str, AbilitySlots] = {}
        self.decks: dict[str, DeckSlots] = {}
        self.blank_rows: dict[Kind, Row] = {}
        #: The names of each kind and of all that descend from it.
        self.families: dict[Kind, frozenset[str]] = {}

        table: list[Any] = [None, "gm", None, (), True, (), (), (), ()]
        self._place_fields(table, program.table_fields)
        for deck in program.all(Deck):
            self.decks[deck.name] = DeckSlots(deck, _add(table, ()), _add(table, ()))
        owned: dict[Kind | None, list[Ability]] = {}
        for ability in program.all(Ability):
            owned.setdefault(ability.owner, []).append(ability)
        self._place_abilities(table, table, owned.get(None, []))
        for kind in sorted(program.all(Kind), key=lambda kind: len(kind.lineage)):
            inherited = self.blank_rows[kind.parent] if kind.parent else (None, "", None, (), False)
            row = [kind.name, *inherited[1:]]
            self._place_fields(row, list(flattened(kind.members)))
            self._place_abilities(row, table, owned.get(kind, []))
            self.blank_rows[kind] = tuple(row)
            for ancestor in kind.lineage:
                self.families[ancestor] = self.families.get(ancestor, frozenset()) | {kind.name}
        self.blank_table: Row = tuple(table)

    def _place_fields(self, row: list[Any], fields: list[Field]) -> None:
        for field in fields:
            if field.form == "derived":
                continue
            self.fields[field] = _add(row, 0 if field.rungs else blank_value(field.type))
            starts = self._dependencies.reached(self._dependencies.starts[field])
            if any(isinstance(node, checked.Throw | checked.Pick | checked.Ask) for node in starts):
                self.rolled_starts[field] = _add(row, blank_value(field.type))

    def _place_abilities(self, row: list[Any], table: list[Any], abilities: list[Ability]) -> None:
        for ability in abilities:
            grants = _add(row, () if ability.owner else FOR_GOOD)
            slots = AbilitySlots(ability, grants, _add(row, 0), _add(table, ()))
            self.abilities[ability.name] = slots


def _add(row: list[Any], value: Any) -> int:
    row.append(value)
    return len(row) - 1
