"""Works out expressions over abstract values, for all that may follow one state."""

from collections.abc import Hashable, Sequence
from itertools import product
from math import prod
from typing import assert_never

from rulewright.checker.program import Kind
from rulewright.checker.types import BOOL, INT, NUMBER, Type
from rulewright.checker.types import NEVER as NEVER_TYPE
from rulewright.codegen.machine import Machine
from rulewright.errors import LimitError, Refused, RulewrightError
from rulewright.ir import nodes as ir
from rulewright.ir.host import Host
from rulewright.ir.layout import Slot
from rulewright.ir.operations.lists import finished
from rulewright.ir.signatures import Part
from rulewright.ir.types import DraftOf
from rulewright.probability import abstract_values as abstract
from rulewright.probability.abstract_values import (
    ANYTHING,
    NEVER,
    TRUTH,
    Abstract,
    Options,
    Shape,
    any_of,
    either,
    known,
    one_of,
    shape,
    truths,
)
from rulewright.values.state import KIND, State, Value, blank_value

#: Locals, and each field that has been written, by its slot and its entity.
Facts = dict[Hashable, Abstract]
#: Stands for every entity that has yet to be made.
_NEWCOMER = -1
_MOST_COMBINATIONS, _STEPS_AN_OPERATION = 100, 10_000


def given(value: Value, of: Type) -> Abstract:
    """A draft stands as the list that it will be."""
    return shape(known(finished(value))) if isinstance(of, DraftOf) else known(value)


class Evaluator:
    def __init__(self, machine: Machine, state: State, written: Part) -> None:
        """`written` is the parts of the state that may change."""
        self.machine, self._state, self._written = machine, state, written
        self._host = Host(machine.layout, machine.limits)
        self.may_refuse = False
        #: The nodes visited so far.
        self.work = 0

    def fact(self, facts: Facts, key: Hashable) -> Abstract:
        if key in facts or not isinstance(key, tuple):
            return facts.get(key, NEVER)
        slot, entity = key
        is_new = entity == _NEWCOMER
        return known(blank_value(slot.type) if is_new else self._state[entity][slot.place])

    def merged(self, *paths: Facts | None) -> Facts | None:
        """What holds after any of these. None is a path that is never taken."""
        taken = [facts for facts in paths if facts is not None]
        if len(taken) < 2:
            return taken[0] if taken else None
        keys = dict.fromkeys(key for facts in taken for key in facts)
        self.work += len(keys) // 8
        return {key: any_of(self.fact(facts, key) for facts in taken) for key in keys}

    def owners(self, node: ir.Load | ir.Store, entity: Abstract) -> list[int]:
        """The entities whose slot this may be."""
        rows, kind = self._state, node.entity.type
        if isinstance(entity, Options):
            found = [n for n in entity.values if isinstance(n, int) and 0 <= n < len(rows)]
        elif node.entity is ir.TABLE:
            found = [0]
        else:
            family = self.machine.layout.families[kind] if isinstance(kind, Kind) else None
            found = [n for n, row in enumerate(rows) if not family or row[KIND] in family]
            found += [_NEWCOMER] * (Part.CAST in self._written)
        return [n for n in found if n == _NEWCOMER or node.slot.place < len(rows[n])]

    def _loaded(self, slot: Slot, owners: list[int], facts: Facts) -> Abstract:
        if slot.part is not Part.FIELDS and slot.part in self._written:
            return TRUTH if slot.type is BOOL else ANYTHING
        if slot.part is not Part.FIELDS and _NEWCOMER in owners:
            return ANYTHING
        return any_of(self.fact(facts, (slot, entity)) for entity in owners)

    def value(self, node: ir.Expr, facts: Facts) -> Abstract:
        self.work += 1
        match node:
            case ir.Const():
                return given(node.value, node.type)
            case ir.Var():
                return facts.get(node, ANYTHING)
            case ir.Global():
                return known(self.machine.constants[node.option])
            case ir.Op():
                return self._operation(node, [self.value(part, facts) for part in node.arguments])
            case ir.Load():
                owners = self.owners(node, self.value(node.entity, facts))
                return self._loaded(node.slot, owners, facts)
            case ir.Late():
                return self.value(node.value, facts)
            case ir.Named():
                facts[node.target] = self.value(node.value, facts)
                return facts[node.target]
            case ir.IfElse():
                holds = truths(self.value(node.condition, facts))
                sides = [node.then if truth else node.otherwise for truth in holds]
                return any_of(self.value(side, facts) for side in sides)
            case ir.Logic():
                return self._logic(node, facts)
            case ir.Comprehension():
                return self._comprehension(node, facts)
            case _:
                assert_never(node)

    def _logic(self, node: ir.Logic, facts: Facts) -> Abstract:
        """As in Python, it gives the operand that settles it."""
        settling = node.operator == "or"
        found: Abstract = NEVER
        for operand in node.operands[:-1]:
            value = self.value(operand, facts)
            if isinstance(value, Options):
                found = either(found, one_of(v for v in value.values if bool(v) == settling))
            else:
                found = either(found, known(settling) if node.type is BOOL else value)
            if (not settling) not in truths(value):
                return found
        return either(found, self.value(node.operands[-1], facts))

    def _comprehension(self, node: ir.Comprehension, facts: Facts) -> Abstract:
        values = self.value(node.values, facts)
        items: list[Abstract] = []
        is_sure = True
        each: Sequence[Abstract] | None = self.items(values)
        for facts[node.variable] in each or [Shape(shape(values).item)]:
            holds = truths(self.value(node.condition, facts)) if node.condition else {True}
            is_sure = is_sure and len(holds) == 1
            if True in holds:
                items.append(self.value(node.item, facts))
        sure = [i.values[0] for i in items if isinstance(i, Options) and len(i.values) == 1]
        if each and is_sure and len(sure) == len(items):
            return known(tuple(sure))
        whole = abstract.some_of(shape(values)) if node.condition else shape(values)
        return Shape(item=shape(any_of(items)).number, length=whole.length)

    def items(self, values: Abstract) -> list[Options] | None:
        """Those of a short list that is known."""
        match values:
            case Options((tuple() | range() as items,)) if not items[abstract.MOST_OPTIONS :]:
                return list(map(known, items))
        return None

    def _operation(self, node: ir.Op, arguments: list[Abstract]) -> Abstract:
        footprint = node.operation.footprint
        if any(argument is NEVER for argument in arguments):
            return NEVER
        options = [argument.values for argument in arguments if isinstance(argument, Options)]
        is_fixed = not (footprint.reads & self._written or footprint.records)
        if (
            is_fixed
            and node.name != "measure"
            and len(options) == len(arguments)
            and prod(map(len, options)) <= _MOST_COMBINATIONS
            and (found := self._tried(node, options)) is not None
        ):
            return found
        self.may_refuse |= footprint.refuses
        if node.type is NEVER_TYPE:
            return NEVER
        on_numbers = all(part.type in (INT, NUMBER) for part in node.arguments)
        found = abstract.applied(node.name, arguments, on_numbers=on_numbers)
        if node.type is BOOL and not isinstance(found, Options):
            return TRUTH
        if found is None and node.name == "lookup" and isinstance(arguments[0], Options):
            return one_of(value for table in arguments[0].values for value in table.values())
        return ANYTHING if found is None else found

    def _tried(self, node: ir.Op, options: Sequence[tuple[Value, ...]]) -> Abstract | None:
        """Runs the operation itself on each choice of arguments."""
        operation, results = node.operation, []
        first = [self._state] * operation.footprint.touches_state + [self._host] * operation.host
        for arguments in product(*options):
            self._host.steps = _STEPS_AN_OPERATION
            self.work += 1
            try:
                results.append(operation.function(*first, *arguments))
            except Refused:
                self.may_refuse = True
            # Arguments that never meet in a real run may not suit the operation.
            except (LimitError, LookupError, TypeError, AttributeError, ValueError):
                return None
            except RulewrightError:
                continue
        return one_of(results) if results else NEVER
