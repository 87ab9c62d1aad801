"""What a choice allows, and its default."""

from collections import Counter
from collections.abc import Sequence

from rulewright.checker.types import BOOL, INT, TEXT, ListOf, Type
from rulewright.errors import Refused
from rulewright.ir.host import Choice, Host
from rulewright.ir.operations.values import fail
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import CHOICE, DATA, ENTITY, LIST, T
from rulewright.languages import Message
from rulewright.values.display import show
from rulewright.values.order import size
from rulewright.values.state import State, Value

operation([TEXT, ENTITY, TEXT, DATA, LIST, INT, INT], CHOICE, "choice")(Choice)

#: Fewer than this are counted in less time than a `Counter` takes to set up.
_FEW = 5


def among(chosen: Sequence[Value], options: Sequence[Value]) -> bool:
    """Whether each chosen item is a different one of the options."""
    if isinstance(options, range):
        return len(set(chosen)) == len(chosen) and all(item in options for item in chosen)
    if len(chosen) < 2:
        return not chosen or chosen[0] in options
    if len(chosen) < _FEW:
        return all(chosen.count(item) <= options.count(item) for item in chosen)
    return Counter(chosen) <= Counter(options)


@operation([LIST, INT, INT], BOOL, host=True, refuses=True, fails=True, folds=True)
def is_open(host: Host, options: Sequence[Value], least: int, most: int) -> bool:
    """Whether there is more than one way to choose."""
    offered = len(options) if type(options) is tuple else size(options)
    if offered > 1 and 0 <= least <= most == 1 and options[0] != options[1]:
        return True
    if offered < least:
        holes = {"offered": offered, "least": least}
        few = Message("there are only {offered} to choose from, and {least} are needed", **holes)
        raise Refused(few if offered else Message("there is nothing to choose from"))
    if most < least or most < 0:
        fail(f"nobody can choose from {least} to {most} items", "Put the smaller number first.")
    if least == offered or most == 0 or offered == 0:
        return False
    if isinstance(options, range):
        return True
    host.charge(offered)
    return least < most or options.count(options[0]) < offered


@operation([LIST, INT], LIST, host=True)
def first_few(host: Host, options: Sequence[Value], count: int) -> tuple[Value, ...]:
    if count <= 0:
        return ()
    host.room_for(count)
    return tuple(options[:count])


@operation([LIST, T, DATA], T, reads=Part.CAST, fails=True)
def default_one(state: State, options: Sequence[Value], default: Value, of: Type) -> Value:
    if default not in options:
        message = f"the default, {show(state, of, default)}, is not one of the options"
        fail(message, "Work the default out from the same list as the options.")
    return default


@operation([LIST, INT, INT, LIST, DATA], LIST, reads=Part.CAST, fails=True)
def default_several(
    state: State,
    options: Sequence[Value],
    least: int,
    most: int,
    default: tuple[Value, ...],
    of: Type,
) -> tuple[Value, ...]:
    if not (least <= len(default) <= most and among(default, options)):
        shown = show(state, ListOf(of), default)
        message = f"the default, {shown}, is not {least} to {most} of the options"
        fail(message, "Work the default out from the same list as the options.")
    return default


@operation([LIST], LIST, fails=True)
def pickable(options: Sequence[Value]) -> Sequence[Value]:
    if not options:
        fail("there is nothing to pick from", "Test `count(...) > 0` first.")
    return options
