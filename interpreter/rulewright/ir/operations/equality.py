"""Operations that fit values holding rolls to those that compare with Python's `==`."""

from rulewright.ir.host import Host
from rulewright.ir.operations.lists import Items, weighed
from rulewright.ir.signatures import operation
from rulewright.ir.types import DYNAMIC, LIST
from rulewright.values import equality
from rulewright.values.state import Value


@operation([DYNAMIC], DYNAMIC, host=True)
def by_total(host: Host, value: Value) -> Value:
    return equality.by_total(weighed(host, value))


@operation([LIST, LIST], LIST, host=True)
def as_held(host: Host, wanted: Items, held: Items) -> Items:
    return equality.as_held(weighed(host, wanted), weighed(host, held))


@operation([LIST], LIST, host=True)
def unique_by_total(host: Host, values: Items) -> Items:
    firsts: dict[Value, Value] = {}
    for key, value in zip(by_total(host, values), values, strict=True):
        firsts.setdefault(key, value)
    return tuple(firsts.values())
