"""Remembers how calls end by the slots that they touch, so that one answer serves many states.

A call is run on rows that note each read and write. Its ends are kept as changes, under the values
of all the slots that any call with those arguments has touched.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from operator import itemgetter
from typing import NamedTuple

from rulewright.codegen.regions import Point, Stop, new_point
from rulewright.ir.nodes import Procedure
from rulewright.probability.ends import LOST, Ends
from rulewright.values.state import KIND, STARTS, Frozen, Row, TrackedRow, Value

#: Tracing is slow, so a procedure is first solved this often without.
_WARM_UP = 8
#: After this many traces, and each time as many again, they must have saved half their number.
_TRIAL = 256


class _End(NamedTuple):
    stop: Stop
    #: For each entity, places and their new values. None for an end that has no state.
    changes: list[tuple[int, list[tuple[int, Value]]]] | None
    newcomers: Frozen
    payload: Value
    weight: int


class _Answer(NamedTuple):
    state: Frozen
    ends: list[_End]
    denominator: int


class _Answers:
    """Those for one procedure, its arguments and a cast."""

    def __init__(self) -> None:
        self.touched: dict[int, set[int]] = {}
        self._getters: list[tuple[int, Callable[[Row], Hashable]]] = []
        self.known: dict[Hashable, _Answer] = {}

    def key(self, state: Frozen) -> Hashable:
        return tuple([get(tuple(state[entity])) for entity, get in self._getters])

    def add(self, answer: _Answer, touched: dict[int, set[int]]) -> None:
        if not all(places <= self.touched.get(e, set()) for e, places in touched.items()):
            for entity, places in touched.items():
                # The starting values tell whether the rest is that of a fallen entity.
                self.touched.setdefault(entity, {STARTS}).update(places)
            self._getters = [(e, itemgetter(*places)) for e, places in self.touched.items()]
            self.known = {self.key(old.state): old for old in self.known.values()}
        self.known[self.key(answer.state)] = answer


class Traces:
    def __init__(self, traceable: set[Procedure]) -> None:
        self._worth_tracing = set(traceable)
        self._answers: dict[Hashable, _Answers] = defaultdict(_Answers)
        self._misses, self._hits = Counter[Procedure](), Counter[Procedure]()
        #: How many calls are being traced, and what the innermost has touched in each row.
        self.depth = 0
        self._touched: dict[int, set[int]] = defaultdict(set)
        self._sorts: dict[tuple[int, type], type[Row]] = {}

    def forget(self) -> None:
        self._answers.clear()

    def takes(self, procedure: Procedure) -> bool:
        """Inside a traced call all are traced, as what they touch is touched by their caller."""
        if self.depth or procedure not in self._worth_tracing:
            return bool(self.depth)
        if self._misses[procedure] < _WARM_UP:
            self._misses[procedure] += 1
            return False
        return True

    def ends(
        self,
        procedure: Procedure,
        state: Frozen,
        arguments: tuple[Value, ...],
        solve: Callable[[Frozen], Ends],
    ) -> Ends:
        cast = tuple(map(_kind_of, state))
        answers = self._answers[procedure, arguments, cast]
        if answer := answers.known.get(answers.key(state)):
            self._hits[procedure] += 1
            if self.depth:
                for entity, places in answers.touched.items():
                    self._touched[entity] |= places
        else:
            answer, touched = self._traced(state, solve)
            answers.add(answer, touched)
            misses = self._misses[procedure] = self._misses[procedure] + 1
            if not misses % _TRIAL and 2 * self._hits[procedure] < misses:
                self._worth_tracing.discard(procedure)
        return Ends([(_applied(end, state), end.weight) for end in answer.ends], answer.denominator)

    def _traced(
        self, state: Frozen, solve: Callable[[Frozen], Ends]
    ) -> tuple[_Answer, dict[int, set[int]]]:
        outer = {entity: set(places) for entity, places in self._touched.items() if self.depth}
        for places in self._touched.values():
            places.clear()
        self.depth += 1
        try:
            weights, denominator = solve(tuple(map(self._tracked, range(len(state)), state)))
        finally:
            self.depth -= 1
        touched = {entity: set(places) for entity, places in self._touched.items() if places}
        for entity, places in outer.items():
            self._touched[entity] |= places
        touched = {entity: places for entity, places in touched.items() if entity < len(state)}
        ends = [_as_changes(state, touched, end, weight) for end, weight in weights]
        return _Answer(state, ends, denominator), touched

    def _tracked(self, entity: int, row: Row) -> Row:
        if (key := (entity, type(row))) not in self._sorts:
            sort = self._sorts[key] = _tracking(type(row), self._touched[entity].add)
            self._sorts[entity, sort] = sort
        return self._sorts[key](row)


def _kind_of(row: Row) -> Value:
    return tuple.__getitem__(row, KIND)


def _tracking(inner: type[Row], touch: Callable[[int], None]) -> type[Row]:
    read = inner.__getitem__

    class Traced(TrackedRow):
        __slots__ = ()

        def __getitem__(self, place: Value) -> Value:
            touch(place)
            return read(self, place)

        def changing(self, place: int, value: Value) -> None:
            touch(place)
            if issubclass(inner, TrackedRow):
                inner.changing(self, place, value)

    return Traced


def _as_changes(state: Frozen, touched: dict[int, set[int]], end: Point, weight: int) -> _End:
    if not end.state:
        return _End(end.stop, None, (), end.payload, weight)
    changes = []
    for entity, places in touched.items():
        if state[entity] != end.state[entity]:
            old, new = tuple(state[entity]), tuple(end.state[entity])
            changes.append((entity, [(p, new[p]) for p in places if old[p] != new[p]]))
    newcomers = tuple(map(tuple, end.state[len(state) :]))
    return _End(end.stop, changes, newcomers, end.payload, weight)


def _applied(end: _End, state: Frozen) -> Point:
    stop, changes, newcomers, payload, _ = end
    if changes is None:
        return LOST if stop is LOST.stop else Point(stop, (), (), payload)
    if changes or newcomers:
        rows = [*state, *newcomers]
        for entity, places in changes:
            values = list(rows[entity])
            for place, value in places:
                values[place] = value
            rows[entity] = type(rows[entity])(values)
        state = tuple(rows)
    return new_point((stop, state, (), payload))
