"""A host's handle on a character or thing in a game."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rulewright.api.names import ability_named, member_named, spellings
from rulewright.checker.program import Family, Field
from rulewright.errors import RulewrightError
from rulewright.ir import lower
from rulewright.values.export import Handle
from rulewright.values.state import KIND, PRESENT

if TYPE_CHECKING:
    from rulewright.api.game import Game


class Entity(Handle):
    """`entity["grit"]` reads a field as the rules would, in the game that gave this handle.

    As an argument, it also stands for the same entity in a restored copy of that game.
    """

    __slots__ = ("_game", "name")

    def __init__(self, game: Game, name: str) -> None:
        self._game = game
        self.name = name

    @property
    def _index(self) -> int:
        return self._game._index(self, absent_too=True)

    @property
    def kind(self) -> str | None:
        """None for the table."""
        kind: str | None = self._game._visible[self._index][KIND]
        return kind

    @property
    def in_play(self) -> bool:
        index = self._game._find(self.name)
        return index is not None and bool(self._game._visible[index][PRESENT])

    @property
    def spelling(self) -> str:
        """Its name in a typed statement or query: `Thug 2` is `Thug_2`."""
        index = self._index
        spelled = spellings(self._game._machine.program, self._game._visible)
        return next((word for word, entity in spelled.items() if entity == index), "gm")

    def __getitem__(self, name: str) -> Any:
        game, index = self._game, self._index
        member = member_named(game._machine.program, game._visible[index], name)
        if isinstance(member, Family):
            return {label: self._read(field, index) for label, field in member.fields.items()}
        return self._read(member, index)

    # Without this, Python would iterate by reading `entity[0]`.
    __iter__ = None

    def _read(self, field: Field, index: int) -> Any:
        game, machine = self._game, self._game._machine
        reader = machine.procedure(lower.reader, field, "value")
        return game._exported(field.type, machine.inspect(reader, game._visible, index))

    def has(self, ability: str) -> bool:
        """Whether it holds an ability or a condition."""
        from rulewright.api.views import held_by

        machine = self._game._machine
        slots = machine.layout.abilities[ability_named(machine.program, ability).name]
        return slots in held_by(machine, self._game._visible[self._index])

    def sheet(self) -> dict[str, Any]:
        """Its character sheet as JSON data, which `Game.add` takes. It includes secrets."""
        from rulewright.sheets import exported_sheet

        if not self._index:
            message = "the table has no character sheet"
            raise RulewrightError(message, "Use `Game.view`.", code="wrong-arguments")
        return exported_sheet(self._game._machine, self._game._visible, self._index)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Entity)
            and self.name == other.name
            and self._game._identity == other._game._identity
        )

    def __hash__(self) -> int:
        return hash(self.name)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"<Entity {self.name}>"
