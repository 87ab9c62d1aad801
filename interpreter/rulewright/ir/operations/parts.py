"""Copies of lists and records with one part changed."""

from typing import NoReturn

from rulewright.checker.types import INT, NOTHING, NUMBER, TEXT
from rulewright.errors import Refused
from rulewright.ir.host import Host
from rulewright.ir.operations.lists import Items, item
from rulewright.ir.operations.values import Number, fail
from rulewright.ir.signatures import operation
from rulewright.ir.types import DYNAMIC, LIST, T
from rulewright.languages import Message
from rulewright.values.state import Value


@operation([T, INT, DYNAMIC], T)
def with_part(whole: Items, place: int, value: Value) -> Items:
    return (*whole[:place], value, *whole[place + 1 :])


@operation([LIST, INT, DYNAMIC], LIST, fails=True)
def with_item(values: Items, place: int, value: Value) -> Items:
    item(values, place)
    return with_part(values, place - 1 if place > 0 else len(values) + place, value)


@operation([LIST, T, LIST, INT], INT, host=True, compares=True, fails=True)
def place_of_item(host: Host, values: Items, sought: Value, looped: Items, turn: int) -> int:
    """Where a parameter's item is, or that of a loop which is at this turn.

    Equal items that the loop has yet to reach are taken to be the last in the list.
    """
    host.charge((len(values) + len(looped)) // 4)
    places = [place for place, value in enumerate(values, 1) if value == sought]
    later = looped[turn:].count(sought)
    if len(places) <= later:
        hint = "Change it before it is removed, and change it through this name alone."
        fail("this item is no longer in its list as it was", hint)
    return places[-1 - later] if turn else places[0]


@operation([TEXT, NUMBER, NUMBER], NOTHING, refuses=True)
def part_unaffordable(part: str, amount: Number, held: Number) -> NoReturn:
    holes = {"amount": amount, "field": f"`{part}`", "held": held}
    raise Refused(Message("it costs {amount}, and {field} is {held}", **holes))
