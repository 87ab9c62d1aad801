"""The list that an item was taken from, by a `for` or by a parameter's `from`.

A change to a part of such an item is made in the list too. The item is found there by its value, so
the list may grow and shrink meanwhile.
"""

from collections import ChainMap
from dataclasses import replace
from typing import NamedTuple

from rulewright.checker import checked
from rulewright.checker.checked import Effect, Expression, Variable, literal, local, operation
from rulewright.checker.narrowing import widened
from rulewright.checker.parts import Target, target_of
from rulewright.checker.scope import Home, Scope
from rulewright.checker.types import BOOL, INT, ListOf, Maybe, present
from rulewright.syntax import nodes


def home_in(scope: Scope, written: nodes.Expression) -> Home:
    while isinstance(written, nodes.Where | nodes.SortedBy):
        written = written.values
    return Home(written, dict(scope.names), dict(scope.narrowed))


class Lodged(NamedTuple):
    """An item whose list can change, and the scope in which that list was written."""

    item: Variable
    home: Home
    scope: Scope
    target: Target

    def step(self, values: Expression, held: Variable) -> checked.Operation:
        """From the list to the item that equals `held`."""
        span, home = self.home.node.span, self.home
        assert isinstance(values.type, ListOf)
        looped: Expression = literal(span, (), values.type)
        turn: Expression = literal(span, 0, INT)
        if home.loop:
            home.is_used = True
            looped, turn = (local(variable, span) for variable in home.loop)
        sought = local(held, span)
        if isinstance(held.type, Maybe):
            sought = replace(sought, type=present(held.type))
        place: Expression = operation(span, INT, "place_of_item", values, sought, looped, turn)
        if home.loop and home.loop[0].span != span:
            # An item may have come to equal another, so its old place is tried first.
            home.start = home.start or Variable("start", values.type, span)
            start, of = local(home.start, span), values.type.item
            reached = operation(span, of, "item", looped, turn)
            old = operation(span, INT, "place_of_item", start, reached, looped, turn)
            sizes = (operation(span, INT, "count", each) for each in (values, start))
            is_there = operation(span, BOOL, "==", operation(span, of, "item", values, old), sought)
            tests = operation(span, BOOL, "==", *sizes), is_there
            place = checked.Conditional(
                span, INT, checked.Logic(span, BOOL, "and", tests), old, place
            )
        return checked.Operation(span, values.type.item, "item", (place,))


def lodged(scope: Scope, target: Target) -> Lodged | None:
    """Where the item lies, if the target is a part of one whose list this code may change."""
    if not target.path or not isinstance(target.whole, checked.Local):
        return None
    item = target.whole.variable
    home = scope.homes.get(item)
    if home is None:
        return None
    there = replace(scope, names=ChainMap(dict(home.names)), narrowed=dict(home.narrowed))
    values = there.value(home.node)
    whole = widened(values)
    while isinstance(whole, checked.Operation) and whole.name in ("part", "item", "still"):
        whole = whole.arguments[0]
    if isinstance(whole, checked.Read):
        is_stored = all(field.form != "derived" for field in whole.place.fields)
        can_change = is_stored and whole.aspect == "value" and scope.power == "change"
    elif isinstance(whole, checked.Local):
        can_change = whole.variable.assignable or whole.variable in scope.homes
    else:
        can_change = isinstance(whole, checked.Holding) and scope.power == "change"
    acts = checked.involves(Effect.CHANCE | Effect.ASKS | Effect.CHANGE, values)
    if not can_change or acts or not isinstance(values.type, ListOf):
        return None
    if present(values.type.item) != present(item.type):
        return None
    return Lodged(item, home, there, target_of(there, home.node))


def leave_home(scope: Scope, node: nodes.Expression) -> None:
    """For the rest of the block, an item that was removed is a value of its own."""
    item = scope.names.get(node.text) if isinstance(node, nodes.Name) else None
    if isinstance(item, Variable) and item in scope.homes:
        scope.homes = {**scope.homes, item: None}
