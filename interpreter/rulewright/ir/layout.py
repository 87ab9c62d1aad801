"""Where each value lives in the state.

A kind's row begins with its parent's, so a slot means the same in every entity that has it.
"""

from sys import getsizeof
from typing import Literal, NamedTuple

from rulewright import metering
from rulewright.checker import checked
from rulewright.checker.checked import Effect
from rulewright.checker.dependencies import Dependencies
from rulewright.checker.program import Ability, Deck, Field, Kind, Program, flattened
from rulewright.checker.types import BOOL, INT, TEXT, ListOf, Type
from rulewright.ir.signatures import Part
from rulewright.ir.types import ENTITIES, GRANT, HOLDINGS, PAIRS
from rulewright.values import state
from rulewright.values.state import FOR_GOOD, Row, Value, blank_value


class Slot(NamedTuple):
    """A place in a row, and what it holds."""

    place: int
    name: str
    type: Type
    part: Part


KIND = Slot(state.KIND, "kind", TEXT, Part.CAST)
PRESET = Slot(state.PRESET, "preset", TEXT, Part.CAST)
STARTS = Slot(state.STARTS, "starts", PAIRS, Part.CAST)
PRESENT = Slot(state.PRESENT, "present", BOOL, Part.CAST)
TIMED = Slot(state.TIMED, "timed", HOLDINGS, Part.GRANTS)
RUNNING = Slot(state.RUNNING, "running", HOLDINGS, Part.AGENDA)
UNCHECKED = Slot(state.UNCHECKED, "unchecked", ENTITIES, Part.AGENDA)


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

        table: list[Value] = [None, "gm", None, (), True, (), (), (), ()]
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
            metering.hold(getsizeof(row))
            self.blank_rows[kind] = tuple(row)
            for ancestor in kind.lineage:
                self.families[ancestor] = self.families.get(ancestor, frozenset()) | {kind.name}
        self.blank_table: Row = tuple(table)

    def value(self, field: Field) -> Slot:
        return Slot(self.fields[field], field.name, INT if field.rungs else field.type, Part.FIELDS)

    def start(self, field: Field) -> Slot:
        return Slot(self.rolled_starts[field], f"initial({field})", field.type, Part.FIELDS)

    def grants(self, of: Ability) -> Slot:
        return Slot(self.abilities[of.name].grants, f"grants({of})", ListOf(GRANT), Part.GRANTS)

    def holders(self, of: Ability) -> Slot:
        return Slot(self.abilities[of.name].holders, f"holders({of})", ENTITIES, Part.GRANTS)

    def spent(self, of: Ability) -> Slot:
        return Slot(self.abilities[of.name].spent, f"spent({of})", INT, Part.USES)

    def pile(self, of: Deck, pile: Literal["pile", "discards"] = "pile") -> Slot:
        place = getattr(self.decks[of.name], pile)
        return Slot(place, f"{pile}({of})", ListOf(of.card_type), Part.DECKS)

    def _place_fields(self, row: list[Value], fields: list[Field]) -> None:
        for field in fields:
            if field.form == "derived":
                continue
            self.fields[field] = _add(row, 0 if field.rungs else blank_value(field.type))
            starts = self._dependencies.reached(self._dependencies.starts[field])
            if any(checked.does(node, Effect.CHANCE | Effect.ASKS) for node in starts):
                self.rolled_starts[field] = _add(row, blank_value(field.type))

    def _place_abilities(
        self, row: list[Value], table: list[Value], abilities: list[Ability]
    ) -> None:
        for ability in abilities:
            grants = _add(row, () if ability.owner else FOR_GOOD)
            slots = AbilitySlots(ability, grants, _add(row, 0), _add(table, ()))
            self.abilities[ability.name] = slots


def _add(row: list[Value], value: Value) -> int:
    row.append(value)
    return len(row) - 1
