"""Forgets what tells one fallen fighter from another, so that the states of a fight merge.

An entity has fallen when the fight's loops pass over it. Its row is then replaced by the first such
row that it was seen to have, and its place in each list is dropped. That is a guess that no rule
will look, and every read checks it: one that needs what was forgotten raises `Recalled`, and the
question is begun again, keeping that. An answer that is reached has therefore read nothing false.
"""

from collections.abc import Hashable

from rulewright.codegen.machine import Machine
from rulewright.codegen.regions import Stop, new_point
from rulewright.errors import RulewrightError
from rulewright.ir.nodes import Procedure
from rulewright.ir.operations.forgetting import Facts, Recalled, Thinned
from rulewright.ir.planning.fallen import Survey, answer_name, is_entity_list
from rulewright.ir.planning.skipping import EntityLoop, Symbol, fact_name, own_places
from rulewright.probability.loops import Node
from rulewright.values.state import KIND, PRESENT, STARTS, Frozen, Row, TrackedRow, Value

Judges = list[list[EntityLoop]]
#: What is recalled when the fallen get up again.
EVERYTHING = "everything"
_FACTS = answer_name("")


class Forgetting:
    def __init__(self, machine: Machine, survey: Survey, kept: set[Hashable]) -> None:
        """`kept` is what has been recalled: places with their kind's name, and holders of lists."""
        self._machine = machine
        self._survey = survey
        self._kept = kept
        layout = machine.layout
        #: For each entity's row, what stands for it, and the facts if it has fallen.
        self._rows: dict[tuple[int, Row], tuple[Row, Facts | None]] = {}
        self._fallen: dict[tuple[int, str], _Fallen] = {}
        fields = [layout.value(f) for f in layout.program.table_fields if f in layout.fields]
        self._lists = [slot.place for slot in fields if is_entity_list(slot.type)]
        #: The table lists who holds each ability, even where no trigger asks.
        holders = (layout.holders(slots.ability) for slots in layout.abilities.values())
        self._unread = [slot.place for slot in holders if slot not in survey.loaded]
        self._tables: dict[Hashable, Row] = {}
        self._first_orders: dict[Hashable, Value] = {}
        self._varied: set[Hashable] = set()

    def node(self, node: Node, judges: Judges) -> Node:
        """The node that stands for all that differ from this one only in the fallen."""
        (stop, state, live, payload), frames = node
        rows, fallen = [state[0]], {}
        for entity in range(1, len(state)):
            row, facts = self._rows.get((entity, state[entity])) or self._judged(
                state, entity, judges
            )
            rows.append(row)
            if facts is not None:
                fallen[entity] = facts
        if fallen:
            key = state[0], *fallen.items()
            if key not in self._tables:
                self._tables[key] = self._table(state[0], fallen)
            rows[0] = self._tables[key]
            live = self._locals(stop, live, fallen)
            frames = tuple([(call, self._locals(call, held, fallen)) for call, held in frames])
            if stop.kind == "call":
                given = zip(stop.call.procedure.parameters, payload, strict=True)
                payload = tuple([self._local(p, value, fallen) for p, value in given])
        return new_point((stop, tuple(rows), live, payload)), frames

    def _judged(self, state: Frozen, entity: int, judges: Judges) -> tuple[Row, Facts | None]:
        row = state[entity]
        facts: Facts | None = dict(row[STARTS]).get(_FACTS)
        if facts is None and row[PRESENT] and (found := self._facts(state, entity, judges)):
            if (entity, row[KIND]) not in self._fallen:
                self._fallen[entity, row[KIND]] = _Fallen(row, self._kept)
            facts = tuple((fact_name(asked), value) for asked, value in found.items())
            row = self._fallen[entity, row[KIND]].standing_for(row, found, facts)
        self._rows[entity, state[entity]] = row, facts
        return row, facts

    def _facts(
        self, state: Frozen, entity: int, judges: Judges
    ) -> dict[int | Procedure, Value] | None:
        """The few that make one group of judges pass over it, if any does."""
        row, found = state[entity], dict[int | Procedure, Value]()

        def looked_up(asked: int | Procedure) -> Value:
            if isinstance(asked, Procedure) and asked.parameters[0].type.accepts(kind):
                found[asked] = self._machine.inspect(asked, list(state), entity)
            elif isinstance(asked, int) and asked < len(row):
                found[asked] = row[asked]
            return known(asked)

        def known(asked: int | Procedure) -> Value:
            return found.get(asked, Symbol.UNKNOWN)

        kind = next(kind for kind in self._machine.layout.blank_rows if kind.name == row[KIND])
        for group in judges:
            loops = [loop for loop in group if loop.variable.type.accepts(kind)]
            found.clear()
            try:
                if not (loops and all(loop.is_idle(looked_up) for loop in loops)):
                    continue
            # After the fight, the fields that told who is standing may have been blanked.
            except (RulewrightError, TypeError):
                return None
            for asked in list(found):
                value = found.pop(asked)
                if not all(loop.is_idle(known) for loop in loops):
                    found[asked] = value
            return found
        return None

    def _table(self, table: Row, fallen: dict[int, Facts]) -> Row:
        values = list(table)
        for place in self._unread:
            values[place] = ()
        for place in self._lists:
            values[place] = self._thinned(place, values[place], fallen)
        return tuple(values)

    def _locals(
        self, stop: Stop, live: tuple[Value, ...], fallen: dict[int, Facts]
    ) -> tuple[Value, ...]:
        values = []
        for local, value in zip(stop.carried, live, strict=True):
            if local in stop.queues and (loop := self._survey.loops.get(stop.queues[local])):
                left = [e for e in value if e not in fallen or not loop.passes_over(fallen[e])]
                values.append(tuple(left))
            else:
                values.append(self._local(local, value, fallen))
        return tuple(values)

    def _local(self, local: Hashable, value: Value, fallen: dict[int, Facts]) -> Value:
        return self._thinned(local, value, fallen) if local in self._survey.lists else value

    def _thinned(self, holder: Hashable, entities: Value, fallen: dict[int, Facts]) -> Value:
        if not entities or holder in self._kept:
            return entities
        # A list that is always the same multiplies nothing.
        if holder not in self._varied:
            if self._first_orders.setdefault(holder, entities) == entities:
                return entities
            self._varied.add(holder)
            self._tables.clear()
        standing, before = entities[:2] if type(entities) is Thinned else (entities, ())
        newly = [(entity, fallen[entity]) for entity in standing if entity in fallen]
        if not newly:
            return entities
        standing = tuple([entity for entity in standing if entity not in fallen])
        return Thinned(standing, tuple(sorted([*before, *newly])), holder)


class _Fallen:
    """The rows that stand for one entity once it has fallen."""

    def __init__(self, first: Row, kept: set[Hashable]) -> None:
        self._first = first
        #: The places that hold the true value, and those where a true one has been lost.
        true = self._true = {*range(PRESENT + 1)}
        true.update(place for place in range(len(first)) if (first[KIND], place) in kept)
        lost = self._lost = set[int]()
        #: Those that the facts were read from, which must not change.
        pinned = self._pinned = {PRESENT}

        class Checked(TrackedRow):
            __slots__ = ()

            def __getitem__(self, place: Value) -> Value:
                if place not in true:
                    if place in lost:
                        raise Recalled((first[KIND], place))
                    true.add(place)
                return tuple.__getitem__(self, place)

            def changing(self, place: int, value: Value) -> None:
                if self[place] != value and place in pinned:
                    raise Recalled(EVERYTHING)

        self._sort = Checked

    def standing_for(self, row: Row, found: dict[int | Procedure, Value], facts: Facts) -> Row:
        values = list(row)
        marks = [(_FACTS, facts)]
        for asked, value in found.items():
            if isinstance(asked, Procedure):
                self._pinned.update(own_places(asked) or ())
                marks.append((answer_name(asked.name), value))
            else:
                self._pinned.add(asked)
        for place, first in enumerate(self._first):
            if place not in self._true and place not in found and values[place] != first:
                self._lost.add(place)
                values[place] = first
        values[STARTS] += tuple(marks)
        return self._sort(values)
