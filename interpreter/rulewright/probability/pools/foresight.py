"""An explorer that makes all the draws after a mark at once, and runs the rule on each witness."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import comb

from rulewright.codegen.regions import RETURN, Point
from rulewright.ir import nodes as ir
from rulewright.ir.host import Host
from rulewright.ir.nodes import Body, Procedure
from rulewright.ir.passes.pools import Stretch, reads_decks, spend_decks
from rulewright.probability.ends import LOST, Ends
from rulewright.probability.exploring import Explorer
from rulewright.probability.pools.compounds import leaves_of
from rulewright.probability.pools.evaluating import Drawn, Reach, TooLong
from rulewright.probability.pools.faces import Witness
from rulewright.probability.pools.operations import Needed
from rulewright.probability.pools.solving import solve
from rulewright.probability.pools.sources import Source
from rulewright.probability.pools.terms import Unfollowed, Unknown
from rulewright.probability.pools.tracing import Tracer, Unfinished
from rulewright.rolling import Weights
from rulewright.rolling.inside import assembled
from rulewright.rolling.recipes import Pool
from rulewright.rolling.weights import entry_bytes
from rulewright.values.state import Frozen, Value

#: On a tape, it stands for a call that takes its own draws from the tape.
_ENTER = object()
_NO_TAPES: Weights[tuple[Value, ...]] = Weights({(): 1}, 1)
_FEW_TRACES, _FEW_ROLLS = 4, 300
#: An input is a local, by its place among the stretch's inputs, or a load from an entity.
_Input = int | tuple[int, ir.Load]


@dataclass
class _Mark:
    """What has been learnt at one mark.

    An input that varies is hidden from the trace unless it is needed, so that one trace serves
    for many points.
    """

    #: The first value of each input.
    seen: dict[_Input, Value] = field(default_factory=dict)
    hidden: set[Hashable] = field(default_factory=set)
    needed: set[Hashable] = field(default_factory=set)
    shut: set[ir.Call] = field(default_factory=set)
    #: The inputs that each trace was shown.
    shapes: dict[tuple[_Input, ...], None] = field(default_factory=dict)
    traces: int = 0
    #: Where inputs seldom repeat, a small pool is traced only for those that often have.
    met: Counter[Hashable] = field(default_factory=Counter)
    joins_draws: bool = True
    is_brief: bool = False
    is_too_long: bool = False


@dataclass
class _Place:
    """A point at a mark, as a trace sees it."""

    explorer: "Foresight"
    mark: _Mark
    state: Frozen
    given: Sequence[Value]
    #: The inputs that the trace has been shown. It holds wherever they are the same.
    shown: dict[_Input, None] = field(default_factory=dict)

    def value(self, of: _Input) -> Value:
        if isinstance(of, int):
            return self.given[of]
        entity, place = of[0], of[1].slot.place
        is_there = entity < len(self.state) and place < len(self.state[entity])
        return self.state[entity][place] if is_there else None

    def key(self, inputs: Iterable[_Input]) -> Hashable:
        return tuple([(of, self.value(of)) for of in inputs])

    def read(self, of: _Input) -> Value:
        mark = self.mark
        if of not in mark.hidden:
            value = self.value(of)
            if of in mark.needed or mark.seen.setdefault(of, value) == value:
                self.shown[of] = None
                return value
            mark.hidden.add(of)
        return Unknown(frozenset([of]))

    def load(self, node: ir.Load, entity: int) -> Value:
        return self.read((entity, node))

    def body(self, procedure: Procedure) -> Body:
        return self.explorer.machine.body(procedure, "silent")

    def is_sort(self, procedure: Procedure) -> bool:
        return self.explorer.is_sort(procedure)

    def totals(self, dice: Value, bonus: int) -> Weights[Value]:
        return self.explorer.totals(dice, bonus)

    def results(self, procedure: Procedure, given: Sequence[Value]) -> Weights[Value] | None:
        return self.explorer.results(procedure, tuple(given))


class Foresight(Explorer):
    @cached_property
    def _marks(self) -> dict[Stretch, _Mark]:
        return {}

    @cached_property
    def _spending(self) -> set[Procedure]:
        return spend_decks(self._plan.root)

    def is_sort(self, procedure: Procedure) -> bool:
        return procedure in self._plan.sorts

    def totals(self, dice: Value, bonus: int) -> Weights[Value]:
        return self._draws.of("total", dice, bonus, None)

    def results(self, procedure: Procedure, given: tuple[Value, ...]) -> Weights[Value] | None:
        """The odds of what a call gives, if it touches no state and always gives something."""
        ends: Ends = self._ends(procedure, (), given, 0)
        if any(end.stop is not RETURN for end, _ in ends.weights):
            return None
        return Weights({end.payload: weight for end, weight in ends.weights}, ends.denominator)

    def _drawn(self, point: Point) -> tuple[Iterable[tuple[Point, int]], int]:
        if not _is_mark(point):
            return super()._drawn(point)
        stretch, *given = point.payload[2]
        place = _Place(self, self._marks.setdefault(stretch, _Mark()), point.state, given)
        tapes = self._known_tapes(stretch, place) or self._new_tapes(stretch, place)
        return self._after_tapes(point, tapes), tapes.denominator

    def _known_tapes(self, stretch: Stretch, place: _Place) -> Weights[tuple[Value, ...]] | None:
        mark, key = place.mark, None
        for shape in reversed(mark.shapes):
            if tapes := self._draws.tapes.get((stretch, place.key(shape))):
                return tapes
        if mark.traces >= _FEW_TRACES and _is_small(stretch, place.given):
            mark.met[key := place.key(next(reversed(mark.shapes)))] += 1
        return _NO_TAPES if key is not None and mark.met[key] < _FEW_TRACES else None

    def _new_tapes(self, stretch: Stretch, place: _Place) -> Weights[tuple[Value, ...]]:
        tapes = self._tapes(stretch, place)
        place.mark.traces += 1
        place.mark.shapes[tuple(place.shown)] = None
        self._draws.tapes[stretch, place.key(place.shown)] = tapes
        each = entry_bytes(tapes.denominator) + 200 + 8 * len(next(iter(tapes.outcomes), ()))
        self.ledger.spare_bytes += 500 + len(tapes.outcomes) * each
        return tapes

    def _tapes(self, stretch: Stretch, place: _Place) -> Weights[tuple[Value, ...]]:
        mark = place.mark
        keeps_decks = reads_decks(stretch.body) and (
            reads_decks(stretch.later) or stretch.procedure not in self._spending
        )
        while not mark.is_too_long:
            place.shown.clear()
            reach = Reach(mark.shut, keeps_decks, mark.joins_draws, mark.is_brief)
            tracer = Tracer(
                place, reach, Host(self.layout, self.limits), self.tolerance, self.budget
            )
            inputs = {local: place.read(n) for n, local in enumerate(stretch.inputs)}
            try:
                drawn = tracer.trace(stretch, inputs, self._draws.needs_terms)
                observed = list(tracer.observed.values())
                if not tracer.joined or tracer.joined.isdisjoint(leaves_of(observed)):
                    return self._solved_tapes(drawn, observed)
                mark.joins_draws = False
            except Needed as needed:
                mark.needed |= needed.inputs
                mark.hidden -= needed.inputs
            except Unfinished as unfinished:
                mark.shut.add(unfinished.call)
            except (TooLong, Unfollowed, RecursionError):
                mark.is_too_long, mark.is_brief = mark.is_brief, True
        return _NO_TAPES

    def _solved_tapes(
        self, drawn: list[Drawn], observed: list[Value]
    ) -> Weights[tuple[Value, ...]]:
        if not any(drawn):
            return _NO_TAPES
        witnesses, denominator = solve(list(filter(None, drawn)), observed, self._draws)
        tapes: dict[tuple[Value, ...], int] = {}
        for witness, weight in witnesses:
            tape = tuple([value for draw in drawn for value in _taped(draw, witness)])
            tapes[tape] = tapes.get(tape, 0) + weight
        return Weights(tapes, denominator)

    def _after_tapes(
        self, point: Point, tapes: Weights[tuple[Value, ...]]
    ) -> Iterator[tuple[Point, int]]:
        start = self._run(point.stop, point.state, point.live, None)
        for tape, weight in tapes.outcomes.items():
            yield self._played(start, list(reversed(tape)), is_inner=False), weight
        if lost := tapes.denominator - sum(tapes.outcomes.values()):
            yield LOST, lost

    def _played(self, point: Point, tape: list[Value], *, is_inner: bool) -> Point:
        """Runs on, taking draws from the end of the tape. An inner call runs to its end."""
        while not point.stop.is_end and (tape or is_inner):
            stop, state, live, payload = point
            if _is_mark(point):
                point = self._run(stop, state, live, None)
            elif (value := tape.pop()) is _ENTER:
                entered = self._enter(stop.call.procedure, state, payload)
                point = self._resumed(stop, state, live, self._played(entered, tape, is_inner=True))
            else:
                point = self._run(stop, state, live, value)
        return point


def _is_small(stretch: Stretch, given: Sequence[Value]) -> bool:
    """Whether it begins with plain dice that have few sorted rolls."""
    first = stretch.body[0]
    if not isinstance(first, ir.Draw) or first.how != "roll" or stretch.draws_again:
        return False
    dice = given[stretch.inputs.index(first.source)]
    is_plain = isinstance(dice, Pool) and not dice.modifiers and dice.count <= _FEW_ROLLS
    return is_plain and comb(dice.count + len(dice.faces) - 1, dice.count) <= _FEW_ROLLS


def _taped(draw: Drawn, witness: Witness) -> tuple[Value, ...]:
    if isinstance(draw, Source):
        return draw.taped(witness[draw])
    if draw and draw.among:
        dice, bonus, throws = draw.among
        is_last = draw is throws[-1]
        return (assembled(dice, [witness[throw] for throw in throws], bonus),) if is_last else ()
    return (witness[draw] if draw else _ENTER,)


def _is_mark(point: Point) -> bool:
    return point.stop.kind == "pick" and point.payload[2] is not None
