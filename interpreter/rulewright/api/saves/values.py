"""Values as a save holds them: as a host sees them, except that a roll keeps its dice."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from rulewright.checker.program import Record
from rulewright.checker.types import INT, NONE, ROLL, TEXT, ListOf, Type, present
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.rolling import Roll
from rulewright.runtime.importer import Importer
from rulewright.values.export import as_json, exported
from rulewright.values.state import NAME, Row

_ROLL_PARTS: dict[str, Type] = {
    "total": INT,
    "dice": ListOf(INT),
    "all_dice": ListOf(INT),
    "natural": INT,
}


def written(state: Sequence[Row], of: Type, value: Any) -> Any:
    of = present(of)
    if value is None or of is INT:
        return value
    if isinstance(of, ListOf):
        return [written(state, of.item, item) for item in value]
    if isinstance(of, Record):
        return all_written(state, ((p.name, p.type) for p in of.parameters), value)
    if of is ROLL:
        return {name: as_json(getattr(value, name)) for name in _ROLL_PARTS}
    return as_json(exported(state, of, value))


def all_written(
    state: Sequence[Row], parts: Iterable[tuple[str, Type]], values: Sequence[Any]
) -> dict[str, Any]:
    return {name: written(state, of, v) for (name, of), v in zip(parts, values, strict=True)}


class Reader(Importer):
    """Reads what `written` wrote. Entities that have left can be named too."""

    def __init__(self, machine: Machine, state: Sequence[Row]) -> None:
        super().__init__(machine, state, self._named)
        self._indexes = {row[NAME]: index for index, row in enumerate(state)}
        #: The last entity to have joined, of those that a value has named.
        self.furthest = 0

    def _named(self, name: Any) -> int | None:
        index = self._indexes.get(name) if isinstance(name, str) else None
        self.furthest = max(self.furthest, index or 0)
        return index

    def value(self, of: Type, given: Any, what: str) -> Any:
        if of is NONE and given is None:
            return None
        if of is ROLL and isinstance(given, Mapping) and given.keys() == _ROLL_PARTS.keys():
            return Roll(
                *(self.value(part, given[name], what) for name, part in _ROLL_PARTS.items())
            )
        value = super().value(of, given, what)
        # Joining two texts can leave one that is not in normal form.
        return given if of is TEXT else value

    def values(
        self, parts: Iterable[tuple[str, Type]], given: Mapping[str, Any]
    ) -> tuple[Any, ...]:
        values = []
        for name, of in parts:
            if name not in given:
                raise RulewrightError(f"`{name}` has no saved value")
            values.append(self.value(of, given[name], f"`{name}`"))
        return tuple(values)
