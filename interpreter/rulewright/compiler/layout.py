"""Where each value lives in the state.

The state is one list of rows, and a row is a tuple of immutable values, so a copy costs one pointer
for each entity. Row 0 is the table's own; each entity is the index of its row. A kind's row begins
with its parent's, so a slot means the same in every entity that has it.
"""

from typing import Any, NamedTuple

from rulewright.analysis import checked
from rulewright.analysis.dependencies import Dependencies
from rulewright.analysis.program import Ability, Deck, Field, Kind, Program, flattened
from rulewright.analysis.types import BOOL, BOXES, INT, NUMBER, TEXT, ListOf, Type

Row = tuple[Any, ...]
State = list[Row]

#: The slots that begin every row. STARTS holds a sheet's own starting values, as (field name,
#: value) pairs. A removed entity keeps its row, with PRESENT false, as values may still name it.
KIND, NAME, PRESET, STARTS, PRESENT = range(5)
#: The table's further slots. TIMED lists the (entity, ability name) pairs whose grants can end;
#: RUNNING those whose effect is under way; UNCHECKED the entities whose `require always` lines are
#: due; MADE counts the entities made under each name, as (name, count) pairs.
TIMED, RUNNING, UNCHECKED, MADE = range(5, 9)

#: Among a new entity's current values, this pair says that they came from play: the kind's plain
#: `require` and `advise` lines then look at its starting values instead.
PLAYED = ("", True)


class Boxes(NamedTuple):
    free: tuple[int, ...]
    ticked: tuple[int, ...]


class Ending(NamedTuple):
    """One `until` of a grant.

    For a period, `subject` is its name, `data` whose it is (or None), and `stage` 1 while it waits
    for the next one to start. For an action, `subject` is the clause's name, `data` the values it
    captured, and `stage` the number of calls under way that began after the grant.
    """

    timing: str
    subject: str
    data: Any
    stage: int


class Grant(NamedTuple):
    arguments: tuple[Any, ...]
    endings: tuple[Ending, ...]


FOR_GOOD = (Grant((), ()),)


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


def blank_value(of: Type) -> Any:
    if isinstance(of, ListOf):
        return ()
    blanks: dict[Type, Any] = {INT: 0, NUMBER: 0, BOOL: False, TEXT: "", BOXES: Boxes((), ())}
    return blanks.get(of)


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


def store(state: State, entity: int, slot: int, value: Any) -> None:
    row = list(state[entity])
    row[slot] = value
    state[entity] = tuple(row)
