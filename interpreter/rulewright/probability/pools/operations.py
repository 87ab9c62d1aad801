"""What each operation gives on symbols, and what the rule is thereby seen to depend on."""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import partial
from math import prod

from rulewright.checker.types import BOOL, INT
from rulewright.ir import nodes as ir
from rulewright.ir.host import Host
from rulewright.ir.operations.primitives import COMPARISONS
from rulewright.probability.pools import lists, parts
from rulewright.probability.pools.lists import Bag, Lists, Partly, Row, is_single, row_of
from rulewright.probability.pools.sources import Rest, Throw
from rulewright.probability.pools.terms import (
    Failed,
    Function,
    Linear,
    Symbol,
    Table,
    Term,
    Terms,
    Unfollowed,
    Unknown,
    bound_of,
    choose,
    failure,
    is_known,
    is_whole,
    key_of,
    tabled,
    total,
)
from rulewright.rolling import Budget
from rulewright.values.state import Value

#: They give back their argument, and only hold it to a limit.
_LIMITING = frozenset(
    {"charged", "bounded", "weighed", "bounded_by_length", "weighed_by_length", "finished"}
)
#: Their results are no larger than the largest of their arguments.
_NARROWING = frozenset({"abs", "clamp", "floor", "ceil", "round", "mod"})
#: What they give for a joined list follows from what they give for its parts. Each has the place of
#: the list among its arguments.
_BY_PARTS = {"count": 0, "count_compared": 0, "sum": 0, "any": 0, "every": 0, "contains": 1}
_SIGNS = {"+": (1, 1), "-": (1, -1), "negate": (-1,)}


class Needed(Exception):
    """Hidden inputs decide what is drawn, or what is read of it."""

    def __init__(self, inputs: frozenset[Hashable]) -> None:
        self.inputs = inputs


def hidden_in(values: Iterable[Value]) -> frozenset[Hashable]:
    return frozenset().union(*(value.hidden for value in values if isinstance(value, Unknown)))


def need(*values: Value) -> None:
    if inputs := hidden_in(values):
        raise Needed(inputs)


class Operations:
    def __init__(self, host: Host, tolerance: Fraction, budget: Budget) -> None:
        self.host, self.tolerance, self.budget = host, tolerance, budget
        self.terms = Terms()
        self.lists = Lists(self.terms, self._note)
        #: Draws that agree on all of these lead to the same future.
        self.observed: dict[Hashable, Value] = {}
        #: The code under way is run only if this holds.
        self.guard: Value = True
        #: Set once a draw has had an effect. Joining later draws to it would only multiply cases.
        self.is_closed = False
        self._functions: dict[str, Function] = {}
        self._dice: dict[Throw, Value] = {}

    def _note(self, value: Value) -> None:
        if not is_known(value):
            value = (
                value if self.guard is True else self.terms.apply(choose, self.guard, value, None)
            )
            self.observed[key_of(value)] = value

    def observe(self, *values: Value) -> Unknown:
        """The rule may depend on all of each value. Gives what stands for anything made of them."""
        hidden = hidden_in(values)
        for value in values:
            if isinstance(value, Term | Linear | Table):
                self._note(value)
                self.is_closed = True
            elif isinstance(value, Symbol):
                hidden |= self.observe(*self._parts(value)).hidden
        return Unknown(hidden)

    def _parts(self, value: Symbol) -> Iterable[Value]:
        match value:
            case Row():
                return (*value.items, *value.tests)
            case Bag():
                is_ordered = value.in_runs or value.descending is not None
                return value.counts.values() if is_ordered else value.basis
            case Partly():
                return value.followed, value.others
            case Throw():
                return map(value.whole, ("total", "natural", "dice", "all_dice"))
            case Rest():
                drawn = value.urn.drawn[: value.drawn]
                return [total(s.counts[card] for s in drawn) for card in value.urn.copies.outcomes]
        return ()

    def effect(self, *values: Value) -> Unknown:
        """Something happens here, so it also matters whether the rule gets here."""
        guard, self.guard = self.guard, True
        self.observe(guard)
        self.guard = guard
        return self.observe(*values)

    def test(self, value: Value) -> Value:
        """Whether a condition holds."""
        if isinstance(value, Row | Bag):
            value = self.lists.count(value)
        elif isinstance(value, Partly):
            return self.observe(self.test(value.followed), value.others)
        elif isinstance(value, Rest):
            value = value.urn.copies.denominator - value.drawn
        elif isinstance(value, Throw):
            return True
        return value if isinstance(value, Unknown) else self.terms.truth(value)

    def merged(self, test: Value, then: Value, otherwise: Value) -> Value:
        """One value or the other."""
        if then is otherwise or (is_known(then, otherwise) and key_of(then) == key_of(otherwise)):
            return then
        if not isinstance(test, Unknown) and parts.Split not in (type(then), type(otherwise)):
            if isinstance(then, Row | tuple) and isinstance(otherwise, Row | tuple):
                return self._merged_rows(test, lists.as_row(then), lists.as_row(otherwise))
            if is_single(then) and is_single(otherwise):
                return self.terms.chosen(test, then, otherwise)
        return self.observe(test, then, otherwise)

    def _merged_rows(self, test: Value, then: Row, otherwise: Row) -> Value:
        terms, shared = self.terms, min(len(then.items), len(otherwise.items))
        items = list(map(partial(self.merged, test), then.items, otherwise.items))
        tests = list(map(partial(self.merged, test), then.tests, otherwise.tests))
        for row, holds in ((then, test), (otherwise, terms.negated(test))):
            items += row.items[shared:]
            tests += [terms.all_of(holds, there) for there in row.tests[shared:]]
        return row_of(items, tests)

    def operate(self, node: ir.Op, given: list[Value]) -> Value:
        name, footprint = node.name, node.operation.footprint
        if footprint.touches_state or footprint.records or footprint.refuses or name == "fail":
            return self.effect(*given)
        if name in _LIMITING:
            return given[0]
        if name in ("list", "tuple"):
            return self._packed(node, given)
        if name == "drafted":
            name, given = "joined", [given[0], row_of(given[1:])]
            if is_known(*given):
                return given[0] + given[1]
        if not is_known(*given):
            if any(isinstance(value, Row | Bag | Throw | Partly) for value in given):
                need(*given)
            try:
                return self._followed(name, node, given)
            except Unfollowed:
                pass
        if node.name == "drafted" or not all(map(is_single, given)):
            return self.effect(*given) if footprint.fails else self.observe(*given)
        made = self.terms.apply(self._function(node), *given, bound=self._bound(node, given))
        if isinstance(made, Failed):
            return self.effect()
        if isinstance(made, Term):
            if footprint.fails or node.operation.host:
                self._note(self.terms.term(failure, made))
            return total([made]) if node.type is INT else made
        return made

    def _packed(self, node: ir.Op, given: list[Value]) -> Value:
        """A record made from one draw is a table, so that it can be a face."""
        if node.name == "tuple" and all(map(is_single, given)):
            made = self.terms.apply(self._function(node), *given)
            if not isinstance(made, Term):
                return made
        return row_of(given)

    def _function(self, node: ir.Op) -> Function:
        operation, host = node.operation, self.host
        if not operation.host:
            return operation.function

        def hosted(*arguments: Value) -> Value:
            host.steps = host.limits.steps
            return operation.function(host, *arguments)

        return self._functions.setdefault(node.name, hosted)

    def _bound(self, node: ir.Op, given: list[Value]) -> int | None:
        if node.type is BOOL or is_known(*given):
            return 1
        bounds = list(map(bound_of, given))
        known = [bound for bound in bounds if bound is not None]
        if known != bounds:
            return None
        if node.name == "/" and is_whole(given[1]):
            return known[0]
        return prod(known) if node.name == "*" else max(known) if node.name in _NARROWING else None

    def _followed(self, name: str, node: ir.Op, given: list[Value]) -> Value:
        first = given[0]
        if isinstance(first, parts.Split):
            return parts.followed(name, first, given[1:], self._dice_of)
        if isinstance(first, Throw) and name in ("total", "natural", "dice", "all_dice"):
            return self._dice_of(first) if name == "dice" else first.whole(name)
        if name == "joined" and {type(value) for value in given} in (
            {Bag, Unknown},
            {Row, Unknown},
        ):
            return Partly(*(given[::-1] if isinstance(first, Unknown) else given))
        if name == "flattened" and isinstance(first, Partly):
            return Partly(self.lists.flattened(first.followed), first.others)
        if name in _BY_PARTS and isinstance(partly := given[_BY_PARTS[name]], Partly):
            some = [partly.followed if value is partly else value for value in given]
            if all(is_known(value) for value in given if value is not partly):
                return self.observe(self.operate(node, some), partly.others)
        if isinstance(first, Throw) and name == "with_total":
            self.observe(first.whole("total"), given[1])
            return _Retotalled(first, given[1])
        if isinstance(first, _Retotalled) and name in ("total", "natural", "dice", "all_dice"):
            return first.total if name == "total" else self._followed(name, node, [first.throw])
        if isinstance(first, Rest) and name == "count":
            return first.urn.copies.denominator - first.drawn
        if name == "not":
            holds = self.test(first)
            return holds if isinstance(holds, Unknown) else self.terms.negated(holds)
        if name in lists.FOLLOWED and (name != "sum" or node.type is INT):
            return getattr(self.lists, name)(*given)
        if not all(map(is_single, given)):
            raise Unfollowed
        return self._arithmetic(name, given)

    def _arithmetic(self, name: str, given: list[Value]) -> Value:
        terms, first = self.terms, given[0]
        if name in _SIGNS and (name != "negate" or is_whole(first)):
            return total(given, _SIGNS[name])
        if name == "tally":
            return total(given)
        if name == "*" and (is_known(first) or is_known(given[1])):
            return total([given[1]], [first]) if is_known(first) else total([first], [given[1]])
        if name == "whole" and (bound_of(first) or self.host.ceiling) < self.host.ceiling:
            return first
        if name in ("max", "min"):
            made = terms.gathered(max if name == "max" else min, list(map(_bare, given)))
            return total([made]) if all(map(is_whole, given)) else made
        if name == "clamp" and given[1:] == [-1, 1] and (sign := self._sign(first)):
            return sign
        if name in COMPARISONS:
            return self._compared(COMPARISONS[name], *map(_bare, given))
        raise Unfollowed

    def _sign(self, difference: Value) -> Table | None:
        if isinstance(difference, Linear) and not difference.constant:
            sides = sorted(difference.parts, key=difference.parts.__getitem__)
            if [difference.parts[side] for side in sides] == [-1, 1]:
                return self.lists.sign(sides[1], sides[0])
        return None

    def _compared(self, compare: Function, left: Value, right: Value) -> Value:
        terms = self.terms
        if sign := self.lists.sign(left, right) or (right == 0 and self._sign(left)):
            return terms.apply(compare, sign, 0)
        return self.lists.compared(compare, left, right)

    def _dice_of(self, throw: Throw) -> Value:
        if throw not in self._dice:
            sources = throw.split(self.tolerance, self.budget)
            faces = sorted({face for source in sources for face in source.counts}, reverse=True)
            counts = {f: total(s.counts[f] for s in sources if f in s.counts) for f in faces}
            kept = sum(source.pool.stop - source.pool.start for source in sources)
            size = kept if throw.is_plain else total(counts.values())
            self._dice[throw] = Bag(counts, size, True) if sources else throw.whole("dice")
        return self._dice[throw]


class _Retotalled(Row):
    """A roll that has been given another total."""

    def __init__(self, throw: Throw, new_total: Value) -> None:
        super().__init__((throw, new_total), (True, True))
        self.throw, self.total = throw, new_total


def _bare(value: Value) -> Value:
    """A sum of one term, as that term."""
    if isinstance(value, Linear) and not value.constant and list(value.parts.values()) == [1]:
        term = next(iter(value.parts))
        return term if type(term) is Term and term.function else tabled(value)
    return value
