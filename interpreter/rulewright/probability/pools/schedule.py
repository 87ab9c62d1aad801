"""Orders the work on terms by the step of a sweep after which each can be done.

Sums, maxima and the like are regrouped to take in each part as it comes. What must be carried from
one step to the next is then only a few running values, however the rule was worded.
"""

import operator
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce

from rulewright.probability.pools import lists
from rulewright.probability.pools.lists import Bag, Ranked
from rulewright.probability.pools.terms import (
    GATHERING,
    Function,
    Linear,
    Symbol,
    Table,
    Term,
    attempt,
    bound_of,
    choose,
    key_of,
)
from rulewright.values.state import Value

#: Against a number, these give one answer from that number up, and the rest from just above it.
_REACHING = (min, operator.ge, operator.lt)
_THRESHOLDS = (*_REACHING, bool, operator.not_, operator.eq, operator.ne, operator.gt, operator.le)
_WORTH_HOLDING = 4


@dataclass(eq=False, slots=True)
class Node:
    """With no function, a step supplies it. An argument that is no node is a constant."""

    step: int
    function: Function | None = None
    arguments: tuple[Value, ...] = ()


def _step_of(value: Value) -> int:
    return value.step if type(value) is Node else -1


def as_lookup(table: Table) -> tuple[tuple[Value, ...], Linear]:
    """Its different values, and a sum that gives the place of one among them."""
    places = {value: place for place, value in enumerate(dict.fromkeys(table.values))}
    pairs = zip(table.cases, table.values, strict=True)
    return tuple(places), Linear({case: places[v] for case, v in pairs if places[v]}, 0)


def _is_count(value: Value) -> bool:
    """Whether it is plainly never negative."""
    if isinstance(value, Linear):
        return value.constant >= 0 and all(n > 0 and _is_count(t) for t, n in value.parts.items())
    if not isinstance(value, Term):
        return type(value) is int and value >= 0
    if value.function is max:
        return any(map(_is_count, value.arguments))
    if value.function in (min, choose):
        return all(map(_is_count, value.arguments[value.function is choose :]))
    return value.function in (None, lists.kept) and value.bound is not None


def _with_set(sizes: tuple[int, ...], size: int) -> tuple[int, ...]:
    return tuple(sorted((*sizes, size), reverse=True)) if size else sizes


def _scored(scores: Mapping[tuple[int, int], int], *counts: int) -> int:
    """For the places first reached at a face, given the counts before it and with it."""
    mine_before, theirs_before, mine, theirs = counts
    places = range(max(mine_before, theirs_before) + 1, max(mine, theirs) + 1)
    return sum(scores.get((place, (mine >= place) - (theirs >= place)), 0) for place in places)


class Schedule:
    def __init__(
        self,
        supplied: Mapping[Hashable, Node],
        steps: int,
        outputs: Sequence[Value],
        *,
        descending: bool = True,
        sums: Mapping[Hashable, Sequence[Linear]] | None = None,
    ) -> None:
        """Symbols go by `key_of`. A leaf that is neither supplied nor in `sums` is 0."""
        self._sums = sums or {}
        self._known: dict[Hashable, Value] = dict(supplied)
        self._descending = descending
        self._nodes: dict[Hashable, Node] = {}
        self._running: dict[Hashable, list[Value]] = {}
        self.outputs = list(map(self._node, outputs))
        last = {node: steps for node in self.outputs if type(node) is Node}
        #: What is worked out after each step, and what is carried past it.
        self.work: list[list[Node]] = [[] for _ in range(steps)]
        self.carried: list[list[Node]] = [[] for _ in range(steps)]
        for node in reversed(self._nodes.values()):
            if node in last:
                self.work[node.step].insert(0, node)
                for part in node.arguments:
                    if type(part) is Node:
                        last[part] = max(node.step, last.get(part, 0))
        for node, until in last.items():
            for step in range(node.step, until):
                self.carried[step].append(node)

    @property
    def width(self) -> int:
        return sum(len(nodes) ** 2 for nodes in self.carried)

    def _made(self, function: Function, *arguments: Value) -> Value:
        step = max(map(_step_of, arguments))
        if step < 0:
            return attempt(function, *arguments)
        key = (function, *map(key_of, arguments))
        return self._nodes.get(key) or self._nodes.setdefault(key, Node(step, function, arguments))

    def _chain(self, function: Function, parts: Sequence[Value]) -> Value:
        return reduce(partial(self._made, function), sorted(parts, key=_step_of))

    def _sum(self, parts: Sequence[tuple[Value, int]], constant: int) -> Value:
        scaled = [v if n == 1 else self._made(operator.mul, v, n) for v, n in parts]
        scaled = [value for value in scaled if value != 0]
        if not scaled:
            return constant
        summed = self._chain(operator.add, scaled)
        return self._made(operator.add, summed, constant) if constant else summed

    def _node(self, value: Value) -> Value:
        if not isinstance(value, Symbol):
            return value
        if (key := key_of(value)) not in self._known:
            if shares := self._sums.get(key):
                self._known[key] = self._sum([(self._node(share), 1) for share in shares], 0)
            else:
                self._known[key] = self._spelt_out(value)
        return self._known[key]

    def _spelt_out(self, value: Symbol) -> Value:
        if isinstance(value, Table):
            values, index = as_lookup(value)
            return self._made(operator.getitem, values, self._node(index))
        if isinstance(value, Linear):
            return self._linear(value)
        assert isinstance(value, Term)
        function, arguments = value.function, value.arguments
        if function is None:
            return 0
        if function is lists.rank:
            return self._rank(*arguments)
        if function is lists.kept:
            at, face = arguments
            faces = self._faces(at.bag.counts, at.from_top)
            running = [0, *self._cumulative(at.bag, faces, at.from_top, at.place)]
            place = faces.index(face)
            return self._made(operator.sub, running[place + 1], running[place])
        if function is lists.sets:
            counts = sorted(map(self._node, arguments[0].counts.values()), key=_step_of)
            return reduce(partial(self._made, _with_set), counts, ())
        parts = self._saturated(value) or list(map(self._node, arguments))
        return (
            self._chain(function, parts) if function in GATHERING else self._made(function, *parts)
        )

    def _saturated(self, term: Term) -> list[Value] | None:
        """The arguments of a test on a count, which is followed only as far as matters."""
        count, *others = term.arguments
        if term.function not in _THRESHOLDS or not isinstance(count, Linear) or len(others) > 1:
            return None
        if any(type(n) is not int for n in others) or key_of(count) in self._known:
            return None
        is_count = all(n > 0 and _is_count(part) for part, n in count.parts.items())
        if not is_count or key_of(count) in self._sums or (bound_of(count) or 0) < _WORTH_HOLDING:
            return None
        most = max(0, sum(others) - count.constant) + (term.function not in _REACHING)
        parts = sorted(
            ((self._node(t), n) for t, n in count.parts.items()), key=lambda p: _step_of(p[0])
        )
        running: Value = 0
        for part in parts:
            running = self._made(min, self._sum([(running, 1), part], 0), most)
        return [self._sum([(running, 1)], count.constant), *others]

    def _linear(self, linear: Linear) -> Value:
        parts: list[tuple[Value, int]] = []
        duels: dict[tuple[Bag, Bag, bool], dict[tuple[int, int], int]] = {}
        for term, factor in linear.parts.items():
            if term.function is lists.duel and key_of(term) not in self._known:
                mine, theirs, sign = term.arguments
                duels.setdefault((mine.bag, theirs.bag, mine.from_top), {})[mine.place, sign] = (
                    factor
                )
            else:
                parts.append((self._node(term), factor))
        for (mine, theirs, from_top), scores in duels.items():
            parts += [(node, 1) for node in self._duels(mine, theirs, from_top, scores)]
        return self._sum(parts, linear.constant)

    def _duels(
        self, mine: Bag, theirs: Bag, from_top: bool, scores: dict[tuple[int, int], int]
    ) -> list[Value]:
        if from_top != self._descending and type(mine.size) is int and mine.size == theirs.size:
            scores = {(mine.size + 1 - place, sign): n for (place, sign), n in scores.items()}
            from_top = not from_top
        if not from_top:
            scores = {(place, -sign): n for (place, sign), n in scores.items()}
        faces, most = self._faces(mine.counts | theirs.counts, from_top), max(scores)[0]
        left, right = ([0, *self._cumulative(bag, faces, from_top, most)] for bag in (mine, theirs))
        score = cache(partial(_scored, scores))
        return list(map(partial(self._made, score), left, right, left[1:], right[1:]))

    def _faces(self, counts: Mapping[Value, Value], from_top: bool) -> list[Value]:
        return sorted(counts, reverse=from_top)

    def _cumulative(self, bag: Bag, faces: list[Value], from_top: bool, most: int) -> list[Value]:
        """How many items, up to `most`, lie at or before each face."""
        if (key := (bag, len(faces), from_top, most)) not in self._running:
            counts = [self._node(bag.counts.get(face, 0)) for face in faces]
            found, running = list[Value](), 0
            if from_top == self._descending or type(bag.size) is not int:
                for count in counts:
                    running = self._sum([(running, 1), (count, 1)], 0)
                    if type(bag.size) is not int or most < bag.size:
                        running = self._made(min, running, most)
                    found.append(running)
            else:
                for count in reversed(counts):
                    found.insert(
                        0, self._made(min, self._made(operator.sub, bag.size, running), most)
                    )
                    running = self._sum([(running, 1), (count, 1)], 0)
            self._running[key] = found
        return self._running[key]

    def _rank(self, at: Ranked) -> Value:
        bag, place, from_top = at
        faces = self._faces(bag.counts, from_top)
        if place == 1:
            shown = [self._made(choose, self._node(bag.counts[f]), f, faces[-1]) for f in faces]
            return self._chain(max if from_top else min, shown)
        counts = self._cumulative(bag, faces, from_top, place)
        reached = [self._made(operator.ge, count, place) for count in counts[:-1]]
        return self._sum(
            list(zip(reached, map(operator.sub, faces, faces[1:]), strict=True)), faces[-1]
        )
