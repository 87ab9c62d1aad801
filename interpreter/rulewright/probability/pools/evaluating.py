"""Works out expressions on symbols, under the guard of the branches around them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, Protocol, assert_never

from rulewright.ir import nodes as ir
from rulewright.ir.host import Host
from rulewright.ir.nodes import Body, Expr, Procedure, Var
from rulewright.ir.signatures import Part
from rulewright.ir.types import DraftOf
from rulewright.probability.pools.compounds import compound
from rulewright.probability.pools.lists import Bag, Partly, Row, as_row, is_single, row_of
from rulewright.probability.pools.operations import Operations, hidden_in, need
from rulewright.probability.pools.sources import Rest, Source, Throw, Urn
from rulewright.probability.pools.terms import Linear, Term, Unfollowed, Unknown, is_known
from rulewright.rolling import Budget, Weights
from rulewright.values.state import Value

_MOST_STEPS = 50_000
_LONGEST_IF_BRIEF = 12

Locals = dict[Var, Value]
#: None stands for a call whose own draws come next.
Drawn = Source | Throw | None


class TooLong(Exception):
    """Following the code would take longer than is worth it."""


class World(Protocol):
    """What a trace asks about the game that it stands in."""

    def load(self, node: ir.Load, entity: int) -> Value: ...
    def body(self, procedure: Procedure) -> Body: ...
    def totals(self, dice: Value, bonus: int) -> Weights[Value]: ...
    def is_sort(self, procedure: Procedure) -> bool:
        """Whether the odds draw its order at once, which a trace of its keys would undo."""

    def results(self, procedure: Procedure, given: Sequence[Value]) -> Weights[Value] | None: ...


class Reach(NamedTuple):
    #: Calls whose draws are not made with the others.
    shut: set[ir.Call]
    #: Whether the decks may be read after the stretch.
    keeps_decks: bool
    joins_draws: bool
    #: Whether only what is given a drawn list is followed: no other call, and no long loop.
    is_brief: bool


class Exit(NamedTuple):
    guard: Value
    doubt: Unknown | None
    value: Value


@dataclass
class Frame:
    locals: Locals
    #: The caller's guard.
    outer: Value = True
    #: Control is here only if the guard holds. With a doubt, it may not be here even then.
    guard: Value = True
    doubt: Unknown | None = None
    exits: dict[type, list[Exit]] = field(default_factory=dict)


class Evaluator(Operations):
    def __init__(
        self, world: World, reach: Reach, host: Host, tolerance: Fraction, budget: Budget
    ) -> None:
        super().__init__(host, tolerance, budget)
        self._world = world
        self._shut, self._keeps_decks, self._joins_draws, self._is_brief = reach
        self._frame = self._top = Frame({})
        self._drawn: list[Drawn] = []
        #: The leaves of the draws that have been joined into others.
        self.joined: set[Term] = set()
        #: How many draws came before the item that is being made for a list.
        self._listed = 0
        self._steps = self._depth = self._missed = self._looping = 0
        #: How many of the branches around this place might not be taken.
        self._forks = 0
        #: What may have changed since the mark: parts of the state, and places in rows.
        self._written = Part.NONE
        self._stored: set[int] = set()
        self._piles: dict[int, Rest] = {}
        #: The last pick, and what it was from.
        self._picked: tuple[Value, Source] | None = None

    def _go(self, guard: Value, doubt: Unknown | None) -> None:
        frame = self._frame
        frame.guard, frame.doubt = guard, doubt
        self.guard = self.terms.all_of(frame.outer, guard)

    @contextmanager
    def _under(self, test: Value) -> Iterator[None]:
        guard, doubt = self._frame.guard, self._frame.doubt
        if isinstance(test, Unknown):
            self._go(guard, Unknown(hidden_in((test, doubt))))
        else:
            self._go(self.terms.all_of(guard, test), doubt)
        self._forks += test is not True
        yield
        self._forks -= test is not True
        self._go(guard, doubt)

    def _opposite(self, test: Value) -> Value:
        return test if isinstance(test, Unknown) else self.terms.negated(test)

    def _step(self) -> None:
        self._steps += 1
        if not self._steps % 1024:
            self.budget.check()
            if self._steps > _MOST_STEPS:
                raise TooLong

    def _value(self, node: Expr) -> Value:
        self._step()
        match node:
            case Var():
                return self._frame.locals[node]
            case ir.Const():
                return () if isinstance(node.type, DraftOf) else node.value
            case ir.Op():
                return self._operation(node)
            case ir.Load():
                return self._load(node)
            case ir.Late():
                return self._value(node.value)
            case ir.IfElse():
                test = self.test(self._value(node.condition))
                if is_known(test):
                    return self._value(node.then if test else node.otherwise)
                with self._under(test):
                    then = self._value(node.then)
                with self._under(self._opposite(test)):
                    otherwise = self._value(node.otherwise)
                return self.merged(test, then, otherwise)
            case ir.Logic():
                return self._logic(node.operator == "and", node.operands)
            case ir.Comprehension():
                return self._each(node, self._value(node.values))
            case ir.Global() | ir.Named():
                raise TooLong
            case _:
                assert_never(node)

    def _load(self, node: ir.Load) -> Value:
        entity, slot = self._value(node.entity), node.slot
        if slot.part is Part.DECKS and self._piles and not self._written & Part.DECKS:
            return self._piles.get(slot.place) or self.observe(*self._piles.values())
        if not is_known(entity) or slot.part & self._written or slot.place in self._stored:
            return self.observe(entity)
        return self._world.load(node, entity) if type(entity) is int else Unknown()

    def _logic(self, is_and: bool, operands: Sequence[Expr]) -> Value:
        left = self.test(self._value(operands[0]))
        if len(operands) == 1 or left is (not is_and):
            return left
        with self._under(left if is_and else self._opposite(left)):
            right = self._logic(is_and, operands[1:])
        if isinstance(left, Unknown) or isinstance(right, Unknown):
            return self.observe(left, right)
        return self.terms.all_of(left, right) if is_and else self.terms.any_of(left, right)

    def _operation(self, node: ir.Op) -> Value:
        match node.name, node.arguments:
            case "by_key", (ir.Comprehension(item=ir.Op(name="tuple")) as each, order):
                return self._sorted(node, each, self._value(order))
            case "blank", _:
                # It empties only what is never read again.
                return None
        given = list(map(self._value, node.arguments))
        if node.name in ("take_card", "removed") and (rest := self._taken(node.name, given)):
            return rest
        if node.name in ("drafted", "list") and given and self._looping:
            given[-1] = self._as_one_draw(given[-1])
        footprint = node.operation.footprint
        if footprint.reads & Part.DECKS:
            self.effect(*self._piles.values())
        self._written |= footprint.writes
        return self.operate(node, given)

    def _as_one_draw(self, item: Value) -> Value:
        """An item for a list, as one draw if it is made of those since the last item."""
        since = self._drawn[self._listed :]
        parts = [each for each in since if isinstance(each, Source)]
        may_join = self._joins_draws and len(parts) == len(since) > 1
        if (
            may_join
            and isinstance(item, Term | Linear)
            and (made := compound(item, parts, self.budget))
        ):
            self._drawn[self._listed :], item = [made], made.value
            self.joined.update(case for part in parts for case in part.counts.values())
        self._listed = len(self._drawn)
        return item

    def _sorted(self, node: ir.Op, each: ir.Comprehension, descending: Value) -> Value:
        """A list that is sorted by a key that rises or falls with its items is a sorted bag."""
        values = self._value(each.values)
        with suppress(Unfollowed):
            if not is_known(values) and is_known(descending):
                bag = self.lists.bag(values)
                pairs = self._each(each, bag)
                if isinstance(pairs, Bag) and len(pairs.counts) == len(bag.counts):
                    return self.lists.sorted(pairs, descending)
        return self.operate(node, [self._each(each, values), descending])

    def _taken(self, name: str, given: list[Value]) -> Rest | None:
        """If this takes out the card that was just picked, what is left."""
        if not self._picked or not any(value is self._picked[1].value for value in given):
            return None
        (cards, source), self._picked = self._picked, None
        if name == "removed" and given[0] is not cards:
            return None
        urn = source.urn = source.urn or Urn(cards)
        if source not in urn.drawn:
            urn.drawn.append(source)
        rest = Rest(urn, len(urn.drawn))
        if name == "take_card":
            self._piles[given[0].pile] = rest
        return rest

    def _each(self, node: ir.Comprehension, values: Value) -> Value:
        def made(item: Value, there: Value) -> tuple[Value, Value]:
            self._frame.locals[node.variable] = item
            with self._under(there):
                test = self.test(self._value(node.condition)) if node.condition else True
                with self._under(test):
                    return None if test is False else self._value(node.item), test

        if isinstance(values, Bag):
            found = [made(face, self.terms.truth(n)) for face, n in values.counts.items()]
            pairs = zip(values.counts, found, strict=True)
            items = [face if test is False else item for face, (item, test) in pairs]
            tests = [test for _, test in found]
            need(*items, *tests)
            if is_known(*items) and Unknown not in map(type, tests):
                return self.lists.mapped(values, items, tests)
            if not all(map(is_single, (*items, *tests))):
                return self.observe(values, *items, *tests)
        values = self._shortened(values)
        if isinstance(values, Partly):
            others = self.observe(values.others, *made(values.others, values.others))
            return Partly(self._each(node, values.followed), others)
        try:
            row = self.lists.spelt_out(values) if isinstance(values, Bag) else as_row(values)
        except Unfollowed:
            self._need_for_draws(values)
            unknown = self.observe(values)
            return self.observe(unknown, *made(unknown, unknown))
        found = list(map(made, row.items, row.tests))
        items, tests = [item for item, _ in found], [test for _, test in found]
        if Unknown in map(type, tests):
            return self.observe(values, *items, *tests)
        return row_of(items, list(map(self.terms.all_of, row.tests, tests)))

    def _shortened(self, values: Value) -> Value:
        is_long = isinstance(values, tuple | range) and values[_LONGEST_IF_BRIEF:]
        return Unknown() if self._is_brief and is_long else values

    def _need_for_draws(self, values: Value) -> None:
        """A loop's length matters if it may draw first, or read a list that was drawn."""
        if not self._drawn or any(
            isinstance(v, Bag | Row | Throw | Partly) for v in self._frame.locals.values()
        ):
            need(values)
