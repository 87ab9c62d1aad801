"""Copies of lists and records with one part changed."""

from typing import NoReturn

from rulewright.checker.types import INT, NOTHING, NUMBER, TEXT
from rulewright.errors import Refused
from rulewright.ir.operations.lists import Items, item
from rulewright.ir.operations.values import Number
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


@operation([TEXT, NUMBER, NUMBER], NOTHING, refuses=True)
def part_unaffordable(part: str, amount: Number, held: Number) -> NoReturn:
    holes = {"amount": amount, "field": f"`{part}`", "held": held}
    raise Refused(Message("it costs {amount}, and {field} is {held}", **holes))
