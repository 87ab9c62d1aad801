"""Estimates the values that an expression can take, from its dice and its stats' ranges.

Dice and rolls count as their totals, labels as their ranks, and false and true as 0 and 1. Each
node is estimated once. Whatever is not understood, leads back to itself or lies too deep is
unknown, so a lint that trusts an estimate stays silent where it cannot be sure. Parameters are
unknown too, as a host or a query can pass anything.
"""

import math
from contextlib import suppress
from fractions import Fraction
from functools import cache
from math import inf

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable
from rulewright.checker.program import Enum, Field, Kind, Option, Routine, Trigger
from rulewright.checker.tree import Conditioned
from rulewright.checker.types import BOOL, INT, Type
from rulewright.errors import RulewrightError
from rulewright.lints.intervals import (
    UNKNOWN,
    Estimate,
    bounded,
    each_of,
    of_dice,
    one_of,
    reaching,
    within,
)
from rulewright.lints.survey import Survey, Unit, inside, is_operation
from rulewright.rolling import Dice
from rulewright.syntax.nodes import Tree, walk
from rulewright.values.state import Value

_DEEPEST = 60
_SAME_NUMBER = ("total", "flat_dice", "flat_roll", "label_dice", "still")
_PARTS = ("part", "at", "lookup")
_ROUNDING = {"floor": math.floor, "ceil": math.ceil}
ORDERINGS = ("<", "<=", ">", ">=")
FALSE, TRUE, EITHER = reaching(0, 0), reaching(1, 1), within(0, 1)


class Estimator:
    def __init__(self, survey: Survey) -> None:
        self._machine = survey.machine
        self._known: dict[Tree | Variable | Routine | Field, Estimate] = {}
        self._depth = 0
        self.ranks = cache(lambda enum: {name: rank for rank, name in enumerate(enum.labels)})
        #: All that a local is ever given.
        self._given: dict[Variable, list[Expression]] = {}
        self._declared: set[Variable] = set()
        self._returned: dict[Routine, list[Expression]] = {}
        #: `old` and `value`, with the field that they hold.
        self._changes: dict[Variable, Field] = {}
        #: Reads of what a condition nearby looks at, which may keep them from their extremes.
        self._guarded: set[Tree] = set()
        for unit in survey.units:
            self._index(unit)

    def _index(self, unit: Unit) -> None:
        owner, conditions = unit.owner, []
        if isinstance(owner, Trigger):
            conditions.append(owner.condition)
            if isinstance(owner.subject, Field):
                self._changes.update(dict.fromkeys(owner.heard, owner.subject))
        if not self._machine:
            return  # A line that failed to check is missing, and may be an assignment.
        for node in unit.nodes:
            if isinstance(node, Conditioned):
                conditions.append(node.condition)
            match node:
                case checked.Set():
                    self._given.setdefault(node.variable, []).append(node.value)
                    if inside(node.variable.span, node.span):
                        self._declared.add(node.variable)
                case checked.Bind():
                    self._declared.update(node.variables)
                    for variable, value in zip(node.variables, node.values, strict=True):
                        self._given[variable] = [value]
                case checked.Jump(word="return") if node.value and isinstance(owner, Routine):
                    self._returned.setdefault(owner, []).append(node.value)
        tested = {subject for n in walk(*filter(None, conditions)) for subject in _subjects(n)}
        self._guarded.update(n for n in unit.nodes if not tested.isdisjoint(_subjects(n)))

    def __call__(self, node: Expression) -> Estimate:
        found = self._cached(node)
        if found == UNKNOWN and node.type is BOOL:
            return EITHER
        if found == UNKNOWN and isinstance(node.type, Enum):
            return within(0, len(node.type.labels) - 1)
        return found.loosened() if node in self._guarded else found

    def _cached(self, subject: Expression | Variable | Routine | Field) -> Estimate:
        if subject not in self._known and self._depth < _DEEPEST:
            self._known[subject] = UNKNOWN
            self._depth += 1
            self._known[subject] = self._estimate(subject)
            self._depth -= 1
        return self._known.get(subject, UNKNOWN)

    def _estimate(self, node: Expression | Variable | Routine | Field) -> Estimate:
        match node:
            case Variable() if node in self._changes:
                return self.stored(self._changes[node]).loosened()
            case Variable() if node in self._declared:
                given = one_of(map(self, self._given[node]))
                return given if len(self._given[node]) == 1 else given.loosened()
            case Routine() if self._machine and not node.triggers:
                values = [row.value for row in node.rows] or self._returned.get(node, [])
                return one_of(map(self, values))
            case Field():
                return self._modified(node)
            case checked.Constant():
                return self.of_value(node.value, node.type)
            case checked.Shared():
                if self._machine:
                    return self.of_value(self.fixed(node.option), node.type)
                return self(node.option.value)
            case checked.Local():
                return self._cached(node.variable)
            case checked.Invoke():
                return self._cached(node.routine)
            case checked.Throw():
                return self(node.dice)
            case checked.Bind():
                return self(node.body)
            case checked.Conditional():
                return one_of([self(node.then), self(node.otherwise)])
            case checked.Read():
                return each_of(self._read(field, node.aspect) for field in node.place.fields)
            case checked.DrawCard() if cards := self.fixed(node.deck.cards):
                return self._of_items(cards, node.type).loosened()
            case checked.Logic():
                pick = min if node.operator == "and" else max
                parts = [self(operand) for operand in node.operands]
                return within(pick(part.low for part in parts), pick(part.high for part in parts))
            case checked.Operation():
                return self._operation(node)
        return UNKNOWN

    def of_value(self, value: Value, of: Type) -> Estimate:
        if isinstance(value, Dice):
            return of_dice(value)
        if isinstance(value, str) and isinstance(of, Enum):
            value = self.ranks(of)[value]
        return reaching(value + 0, value + 0) if isinstance(value, int | Fraction) else UNKNOWN

    def _of_items(self, items: Value, of: Type) -> Estimate:
        ends = (items[0], items[-1]) if isinstance(items, range) else items
        return each_of(self.of_value(item, of) for item in ends)

    def fixed(self, option: Option) -> Value:
        """The value of an option, a ladder or a deck, or None where it is not known."""
        if self._machine:
            return self._machine.constants[option]
        return option.value.value if isinstance(option.value, checked.Constant) else None

    def constant_value(self, node: Expression) -> Value:
        """The value of an expression that is the same in every game, else None."""
        if isinstance(node, checked.Constant):
            return node.value
        if isinstance(node, checked.Shared):
            return self.fixed(node.option)
        if self._machine and checked.is_fixed(node):
            with suppress(RulewrightError):
                return self._machine.evaluate(node)
        return None

    def stored(self, field: Field) -> Estimate:
        """A field's value without modifiers."""
        if field.form == "derived":
            return self(field.value) if field.value else UNKNOWN
        if field.rungs and (rungs := self.fixed(field.rungs)):
            return self._of_items(rungs, field.type)
        if field.low and field.high:
            low, high = self(field.low), self(field.high)
            if low.low <= high.high:
                # Where a bound moves, only what holds wherever it stands is sure.
                return Estimate(low.low, high.high, low.high, high.low)
        elif field.low:
            return within(self(field.low).low, inf)
        return UNKNOWN

    def _read(self, field: Field, aspect: checked.Aspect) -> Estimate:
        if aspect in ("minimum", "maximum"):
            end = field.low if aspect == "minimum" else field.high
            return self(end) if end else UNKNOWN
        if aspect == "value":
            return self._cached(field)
        return self.stored(field) if aspect == "unmodified" else UNKNOWN

    def _modified(self, field: Field) -> Estimate:
        if any(modifier.word not in ("to", "by") for modifier in field.modifiers):
            return UNKNOWN
        plain = self.stored(field)
        replaced = one_of([plain, *(self(m.value) for m in field.modifiers if m.word == "to")])
        reach = replaced.loosened()
        for modifier in field.modifiers:
            if modifier.word == "by":
                amount = one_of([FALSE, self(modifier.value)])
                repeats = modifier.ability.stacks or modifier.ability.parameters
                reach = reach.plus(amount.times(within(0, inf)) if repeats else amount)
        # A rule's modifier may hold for everyone, so that the plain extremes are never read.
        if any(modifier.ability.word == "rule" for modifier in field.modifiers):
            return reach.loosened()
        return plain._replace(low=reach.low, high=reach.high)

    def _operation(self, node: checked.Operation) -> Estimate:
        name, arguments = node.name.removeprefix("exact"), node.arguments
        if name in _PARTS:
            # A label's rank is looked up in a constant dictionary.
            ranked = isinstance(arguments[1].type, Enum) and node.type is INT
            return self(arguments[1]) if ranked else UNKNOWN
        if name in ("==", "!=", *ORDERINGS):
            return self._comparison(name, *arguments)
        if name == "count":
            return self._count(arguments[0])
        parts = [self(argument) for argument in arguments]
        match name:
            case _ if name in _SAME_NUMBER:
                return parts[0]
            case "+" | "with_bonus" | "add_dice":
                return parts[0].plus(parts[1])
            case "-":
                return parts[0].plus(parts[1].negated())
            case "*" | "scale_dice":
                return parts[0].times(parts[1])
            case "/" if isinstance(divisor := parts[1].exact, int | Fraction) and divisor:
                return parts[0].times(reaching(1 / Fraction(divisor), 1 / Fraction(divisor)))
            case "negate" | "negate_dice":
                return parts[0].negated()
            case "not":
                return within(1 - parts[0].high, 1 - parts[0].low)
            case "floor" | "ceil":
                return bounded(
                    *(e if isinstance(e, float) else _ROUNDING[name](e) for e in parts[0])
                )
            case "min" | "max":
                return bounded(*map(min if name == "min" else max, zip(*parts, strict=True)))
            case "clamp":
                return bounded(
                    *(max(low, min(n, high)) for n, low, high in zip(*parts, strict=True))
                )
            case "pool" if arguments[1].type is INT:
                return within(max(0, parts[0].low), parts[0].high).times(within(1, parts[1].high))
        return UNKNOWN

    def _count(self, values: Expression) -> Estimate:
        while isinstance(values, checked.Each):
            values = values.values
        if isinstance(values, checked.Operation) and values.name == "dice":
            match values.arguments[0]:
                case checked.Throw(dice=checked.Constant(value=dice)) if of_dice(dice).high < inf:
                    return within(0, dice.size)
        return within(0, inf)

    def _comparison(self, sign: str, left: Expression, right: Expression) -> Estimate:
        if sign in (">", ">="):
            return self._comparison(sign.replace(">", "<"), right, left)
        a, b = self(left), self(right)
        if sign == "<":
            return within(int(a.high < b.low), int(a.low < b.high))
        if sign == "<=":
            return within(int(a.high <= b.low), int(a.low <= b.high))
        apart = a.high < b.low or b.high < a.low
        if apart or _unrelated(left.type, right.type) or self._are_old_and_new(left, right):
            return FALSE if sign == "==" else TRUE
        return EITHER

    def _are_old_and_new(self, left: Expression, right: Expression) -> bool:
        """A change that changes nothing fires no trigger."""
        names = {v.name for v in (*_subjects(left), *_subjects(right)) if v in self._changes}
        return names == {"old", "value"}


def _unrelated(first: Type, second: Type) -> bool:
    kinds = isinstance(first, Kind) and isinstance(second, Kind)
    return kinds and not first.accepts(second) and not second.accepts(first)


def _subjects(node: Tree) -> tuple[Variable | Field, ...]:
    if isinstance(node, checked.Read):
        return node.place.fields
    return (node.variable,) if isinstance(node, checked.Local) else ()


def is_steady(node: Expression) -> bool:
    """Whether it only looks a value up, so that two that are spelt alike give the same value."""
    lookup = checked.Local | checked.Read | checked.Place | checked.Constant | checked.Shared
    return all(isinstance(n, lookup) or is_operation(n, *_PARTS, *_SAME_NUMBER) for n in walk(node))
