"""A host's handle on a character or thing in a game."""

from typing import Any

from rulewright.api.names import ability_named, member_named, spellings
from rulewright.api.session import Reference
from rulewright.api.views import held_by, read_field
from rulewright.checker.checked import Aspect
from rulewright.checker.program import Family, Field
from rulewright.errors import RulewrightError
from rulewright.values.export import Exported, exported
from rulewright.values.state import KIND, PRESENT, Row, Value


class Entity(Reference):
    """`entity["grit"]` reads a field as the rules would, in the game that gave this handle.

    As an argument, it also stands for the same entity in a restored copy of that game.
    """

    __slots__ = ()

    @property
    def _index(self) -> int:
        return self._session.index(self, absent_too=True)

    @property
    def _row(self) -> Row:
        return self._session.visible[self._index]

    @property
    def kind(self) -> str | None:
        """None for the table."""
        kind: str | None = self._row[KIND]
        return kind

    @property
    def in_play(self) -> bool:
        index = self._session.find(self.name)
        return index is not None and bool(self._session.visible[index][PRESENT])

    @property
    def spelling(self) -> str:
        """Its name in a typed statement or query: `Thug 2` is `Thug_2`."""
        index = self._index
        spelled = spellings(self._session.machine.program, self._session.visible)
        return next((word for word, entity in spelled.items() if entity == index), "gm")

    def __getitem__(self, name: str) -> Exported:
        member = member_named(self._session.machine.program, self._row, name)
        if isinstance(member, Family):
            with self._session.machine.request():
                return {label: self._read(field) for label, field in member.fields.items()}
        return self._read(member)

    # Without this, Python would iterate by reading `entity[0]`.
    __iter__ = None

    def _read(self, field: Field) -> Exported:
        session = self._session
        return exported(session.visible, field.type, held_value(self, field), entity=session.handle)

    def has(self, ability: str) -> bool:
        """Whether it holds an ability or a condition."""
        machine = self._session.machine
        slots = machine.layout.abilities[ability_named(machine.program, ability).name]
        return slots in held_by(machine, self._row)

    def sheet(self) -> dict[str, Any]:
        """Its character sheet as JSON data, which `Game.add` takes. It includes secrets."""
        from rulewright.sheets.writer import exported_sheet

        with self._session.machine.request():
            if not self._index:
                message = "the table has no character sheet"
                raise RulewrightError(message, "Use `Game.view`.", code="wrong-arguments")
            return exported_sheet(self._session.machine, self._session.visible, self._index)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Entity {self.name}>"


def held_value(entity: Entity, field: Field, aspect: Aspect = "value") -> Value:
    """A field's value as the game holds it, for this package's own tools."""
    session = entity._session
    return read_field(session.machine, session.visible, entity._index, field, aspect)
