"""Operations with which the odds forget what no rule will read."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import NamedTuple

from rulewright.checker.types import NOTHING
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, T
from rulewright.values.state import KIND, State, Value

#: What makes loops pass over an entity: the values in some places of its row, and the answers that
#: some procedures give for it, by their names.
Facts = tuple[tuple[int | str, Value], ...]


class Recalled(Exception):
    """A rule needs something that was forgotten, so the question must be begun again."""

    def __init__(self, what: Hashable) -> None:
        self.what = what


class Thinned(NamedTuple):
    """A list of entities, in which the places of the fallen are forgotten."""

    standing: tuple[int, ...]
    fallen: tuple[tuple[int, Facts], ...]
    #: The field or the local that held it.
    holder: Hashable


@operation([DATA], NOTHING, reads=Part.CAST, writes=Part.ALL & ~Part.CAST)
def blank(state: State, places: Mapping[str | None, Sequence[int]]) -> None:
    """Empties some places in each row, given by the name of its kind."""
    for entity, row in enumerate(state):
        if dead := places[row[KIND]]:
            values = list(row)
            for place in dead:
                values[place] = None
            state[entity] = type(row)(values)


@operation([T], T)
def in_order(entities: Value) -> Value:
    if type(entities) is Thinned:
        raise Recalled(entities.holder)
    return entities


@operation([T], T)
def in_any_order(entities: Value) -> Value:
    if type(entities) is Thinned:
        return (*entities.standing, *[entity for entity, _ in entities.fallen])
    return entities


@operation([T, DATA], T)
def for_loop(entities: Value, passes_over: Callable[[Facts], bool]) -> Value:
    if type(entities) is not Thinned:
        return entities
    for _, facts in entities.fallen:
        if not passes_over(facts):
            raise Recalled(entities.holder)
    return entities.standing
