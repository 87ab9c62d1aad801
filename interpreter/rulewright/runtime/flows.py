"""Follows secrets through the code of one call.

A value's *owners* are the entities whose secret fields it was worked out from, or is about to be
stored in; 0 stands for the table, and for an entity that cannot be told from the arguments. Data is
followed without regard to order. An amount by which a secret field moves counts as stored in it.
How a test comes out is no secret, nor which branch is taken. A value stops being secret where the
rules publish it: in a field that is not secret, or in a `say`.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple, TypeVar

from rulewright.checker import checked
from rulewright.checker.checked import Variable
from rulewright.checker.dependencies import Dependencies
from rulewright.checker.program import Ability, Field, Kind, Routine
from rulewright.checker.types import BOOL
from rulewright.ir.layout import Layout
from rulewright.syntax.nodes import Tree

K = TypeVar("K")
Owners = frozenset[int]
NOBODY: Owners = frozenset()
UNKNOWN: Owners = frozenset({0})

_FLOWS_KEPT = 4096


class Given(NamedTuple):
    """What is known of a variable as the code begins."""

    variable: Variable
    entity: int | None = None
    owners: Owners = NOBODY


class Flows:
    """The flows of one ruleset, each worked out once. Threads that race only repeat work."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.program = layout.program
        self._known: dict[object, Flow] = {}

    @cached_property
    def has_secret_fields(self) -> bool:
        return any(field.secret for field in self.program.fields)

    @cached_property
    def left_to_chance(self) -> list[Field]:
        """The fields whose starting values are rolled, and are secret or read a secret."""
        dependencies = Dependencies(self.program)
        return [
            field
            for field in self.layout.rolled_starts
            if any(
                f.secret for f in (field, *dependencies.footprint(dependencies.starts[field])[0])
            )
        ]

    def of(
        self,
        code: Routine | Ability,
        given: tuple[Given, ...],
        into: Owners = NOBODY,
        callers: tuple[Routine | Ability, ...] = (),
    ) -> Flow:
        """`into` owns the place where the result will be stored."""
        key = (code, given, into)
        if (flow := self._known.get(key)) is None:
            if len(self._known) > _FLOWS_KEPT:
                self._known = {}
            flow = self._known[key] = Flow(self, code, given, into, (*callers, code))
        return flow

    @cached_property
    def secret_grants(self) -> frozenset[Ability]:
        """The conditions that some rule grants with a secret among their arguments."""
        codes: list[Routine | Ability] = [*self.program.actions, *self.program.all(Ability)]
        return frozenset(ability for code in codes for ability in self.of(code, ()).grants)


class Flow:
    """The owners of what the code and the functions that it calls show in each sort of event."""

    def __init__(
        self,
        flows: Flows,
        code: Routine | Ability,
        given: tuple[Given, ...],
        into: Owners,
        callers: tuple[Routine | Ability, ...],
    ) -> None:
        self._flows, self._into, self._callers = flows, into, callers
        self._entities = {g.variable: g.entity for g in given if g.entity is not None}
        #: By the kind of event; "default" is for the default answers.
        self.shown: dict[str, Owners] = {}
        self.returned = NOBODY
        #: For each action or ability that it calls: where its result goes, then each argument.
        self.calls: dict[Routine, list[Owners]] = {}
        self.grants: dict[Ability, Owners] = {}
        #: Whether it or any action that it calls makes a secret roll.
        self.rolls_secretly = False
        self.read = {g.variable: g.owners for g in given if g.owners}
        self.stored: dict[Variable, Owners] = {}
        while True:
            before = dict(self.read), dict(self.stored)
            try:
                self._all(_parts(code), NOBODY, NOBODY)
            except RecursionError:
                self._assume_the_worst()
            if before == (self.read, self.stored):
                return

    def owners(self, variable: Variable) -> Owners:
        return self.read.get(variable, NOBODY) | self.stored.get(variable, NOBODY)

    def _assume_the_worst(self) -> None:
        self.shown = dict.fromkeys(("roll", "lookup", "draw", "answer", "default"), UNKNOWN)
        self.returned, self.rolls_secretly = UNKNOWN, True

    def _entity(self, node: Tree | None) -> int | None:
        if isinstance(node, checked.Constant) and isinstance(node.type, Kind):
            return int(node.value)  # An entity that typed text names.
        return self._entities.get(node.variable) if isinstance(node, checked.Local) else None

    def _owners_of(self, place: checked.Place) -> Owners:
        is_secret = any(field.secret for field in place.fields)
        return frozenset({self._entity(place.entity) or 0}) if is_secret else NOBODY

    def _visit_target(self, place: checked.Place, hidden: Owners) -> Owners:
        """The owners of whatever goes into the place."""
        self._visit(place, NOBODY, hidden)
        return self._owners_of(place)

    def _show(self, kind: str, owners: Owners) -> Owners:
        _add(self.shown, kind, owners)
        self.rolls_secretly |= kind == "roll" and bool(owners)
        return owners

    def _all(self, nodes: Iterable[Tree | None], into: Owners, hidden: Owners) -> Owners:
        return NOBODY.union(*(self._visit(node, into, hidden) for node in nodes if node))

    def _assign(self, variable: Variable, value: Tree, hidden: Owners) -> None:
        owners = self._visit(value, self.stored.get(variable, NOBODY), hidden)
        _add(self.read, variable, owners | hidden)

    def _visit(self, node: Tree, into: Owners, hidden: Owners) -> Owners:
        """The owners of a value. `hidden` is the audience of the `secretly` blocks around it."""
        match node:
            case checked.Local():
                _add(self.stored, node.variable, into)
                return self.owners(node.variable)
            case checked.Place():
                return self._all(node.children(), NOBODY, hidden) | self._owners_of(node)
            case checked.Conditional():
                self._visit(node.condition, NOBODY, hidden)
                return self._all((node.then, node.otherwise), into, hidden)
            case checked.Operation() if node.type is BOOL and node.name != "not":
                self._all(node.arguments, into, hidden)
            case checked.Throw() | checked.DrawCard():
                owners = self._all(node.children(), into, hidden)
                self._show("roll" if isinstance(node, checked.Throw) else "draw", owners | into)
                return owners
            case checked.Ask():
                owners = self._visit(node.options, into, hidden)
                asked = self._all(
                    (node.least, node.most, node.chooser, node.prompt), NOBODY, hidden
                )
                self._show("default", self._all([node.default], NOBODY, hidden))
                self._show("answer", owners | asked | into)
                return owners
            case checked.Absorb():
                owners = NOBODY.union(*map(self._owners_of, node.places))
                self._show("answer", self._all(node.children(), owners, hidden))
            case checked.Invoke():
                return self._call(node, into, hidden)
            case checked.Each():
                self._assign(node.variable, node.values, hidden)
                tested = self._all([node.condition], NOBODY, hidden)
                item = self._visit(node.item, into, hidden)
                return tested | item | self.read.get(node.variable, NOBODY)
            case checked.Bind():
                for variable, value in zip(node.variables, node.values, strict=True):
                    self._assign(variable, value, hidden)
                return self._visit(node.body, into, hidden)
            case checked.Spawn():
                for field, value in zip(node.fields, node.values, strict=True):
                    self._visit(value, UNKNOWN if field.secret else NOBODY, hidden)
            case checked.Statement():
                self._statement(node, hidden)
            case _:
                return self._all(node.children(), into, hidden)
        return NOBODY

    def _statement(self, node: checked.Statement, hidden: Owners) -> None:
        match node:
            case checked.Set():
                self._assign(node.variable, node.value, hidden)
            case checked.For():
                self._assign(node.variable, node.values, hidden)
                self._all(node.body, NOBODY, hidden)
            case checked.Write():
                owners = self._visit_target(node.place, hidden)
                if node.current:
                    _add(self.read, node.current, owners)
                self._visit(node.value, owners, hidden)
            case checked.Cost() | checked.Step():
                amount = node.amount if isinstance(node, checked.Cost) else node.rungs
                self._visit(amount, self._visit_target(node.place, hidden), hidden)
            case checked.Reset() if set(node.place.fields) & set(self._flows.left_to_chance):
                self._show("roll", frozenset({self._entity(node.place.entity) or 0}))
            case checked.Secretly():
                self._all(node.body, NOBODY, hidden | {self._entity(node.audience) or 0})
            case checked.Jump():
                self.returned |= self._all([node.value], self._into, hidden) | hidden
            case checked.Grant():
                _add(self.grants, node.ability, self._all(node.arguments, NOBODY, hidden))
                self._visit(node.target, NOBODY, hidden)
            case _:
                self._all(node.children(), NOBODY, hidden)

    def _call(self, node: checked.Invoke, into: Owners, hidden: Owners) -> Owners:
        routine = node.routine
        owners = [self._visit(argument, NOBODY, hidden) for argument in node.arguments]
        if routine.word in ("action", "ability"):
            known = self.calls.get(routine, [NOBODY] * (len(owners) + 1))
            self.calls[routine] = [a | b for a, b in zip(known, [into, *owners], strict=True)]
        elif routine.word in ("bands", "table"):
            # Their rows are tests, so the result tells of the keys.
            into_keys = self._all(node.arguments, into, hidden)
            self._show("lookup", into_keys | into)
        if routine in self._callers:
            return NOBODY.union(self.returned, *owners)
        variables = [parameter.variable for parameter in routine.parameters]
        given = tuple(map(Given, variables, map(self._entity, node.arguments), owners))
        inner = self._flows.of(routine, given, into, self._callers)
        for variable, argument in zip(variables, node.arguments, strict=True):
            if stored := inner.stored.get(variable):
                self._visit(argument, stored, hidden)
        self.rolls_secretly |= inner.rolls_secretly
        for ability, granted in inner.grants.items():
            _add(self.grants, ability, granted)
        if routine.word not in ("action", "ability"):
            for kind, shown in inner.shown.items():
                self._show(kind, shown)
        return inner.returned.union(*owners) if routine.word == "table" else inner.returned


def _parts(code: Routine | Ability) -> list[Tree]:
    if isinstance(code, Routine):
        return list(code.body)
    parts: list[Tree] = list(code.routine.body) if code.routine else []
    for trigger in code.triggers:
        parts += (*trigger.guards, *trigger.body)
    return parts


def _add(known: dict[K, Owners], key: K, owners: Owners) -> None:
    if owners:
        known[key] = known.get(key, NOBODY) | owners
