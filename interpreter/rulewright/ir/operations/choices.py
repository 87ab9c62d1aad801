"""What a choice allows, and its default."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rulewright.checker.types import ListOf, Type
from rulewright.errors import Refused
from rulewright.ir.host import Choice, Host
from rulewright.ir.operations.registry import operation
from rulewright.ir.operations.values import fail
from rulewright.values.display import show
from rulewright.values.order import size
from rulewright.values.state import State

operation("choice")(Choice)


def among(chosen: Sequence[Any], options: Sequence[Any]) -> bool:
    """Whether each chosen item is a different one of the options."""
    if isinstance(options, range):
        return len(set(chosen)) == len(chosen) and all(item in options for item in chosen)
    return Counter(chosen) <= Counter(options)


@operation(host=True, refuses=True)
def is_open(host: Host, options: Sequence[Any], least: int, most: int) -> bool:
    """Whether there is more than one way to choose."""
    offered = size(options)
    if offered < least:
        few = f"there are only {offered} to choose from, and {least} are needed"
        raise Refused(few if offered else "there is nothing to choose from")
    if most < least or most < 0:
        fail(f"nobody can choose from {least} to {most} items", "Put the smaller number first.")
    if least == offered or most == 0 or offered == 0:
        return False
    if isinstance(options, range):
        return True
    host.charge(offered)
    return least < most or any(option != options[0] for option in options)


@operation(host=True)
def first_few(host: Host, options: Sequence[Any], count: int) -> tuple[Any, ...]:
    host.room_for(max(0, count))
    return tuple(options[: max(0, count)])


@operation(state="reads")
def default_one(state: State, options: Sequence[Any], default: Any, of: Type) -> Any:
    if default not in options:
        message = f"the default, {show(state, of, default)}, is not one of the options"
        fail(message, "Work the default out from the same list as the options.")
    return default


@operation(state="reads")
def default_several(
    state: State, options: Sequence[Any], least: int, most: int, default: tuple[Any, ...], of: Type
) -> tuple[Any, ...]:
    if not (least <= len(default) <= most and among(default, options)):
        shown = show(state, ListOf(of), default)
        message = f"the default, {shown}, is not {least} to {most} of the options"
        fail(message, "Work the default out from the same list as the options.")
    return default


@operation()
def pickable(options: Sequence[Any]) -> Sequence[Any]:
    if not options:
        fail("there is nothing to pick from", "Test `count(...) > 0` first.")
    return options
