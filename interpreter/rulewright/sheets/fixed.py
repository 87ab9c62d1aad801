"""Values that are the same for every entity and every game, and so can be written down."""

from rulewright.checker import checked
from rulewright.checker.program import Enum, Field
from rulewright.checker.types import Maybe, Type
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.syntax.nodes import walk
from rulewright.values.export import Exported, json_form
from rulewright.values.state import Value, blank_value

#: Stands for a value that depends on the game or on dice, as `None` is a value too.
VARIES: Value = object()


def _is_fixed(expression: checked.Expression) -> bool:
    bound: set[checked.Variable] = set()
    for node in walk(expression):
        if isinstance(node, checked.Each):
            bound.add(node.variable)
        elif isinstance(node, checked.Bind):
            bound.update(node.variables)
        is_free = isinstance(node, checked.Local) and node.variable not in bound
        if is_free or checked.does(node, ~checked.Effect.NONE):
            return False
    return True


def fixed_value(machine: Machine, expression: checked.Expression | None) -> Value:
    """The value as a game holds it, or `VARIES`."""
    if expression is None or not _is_fixed(expression):
        return VARIES
    try:
        return machine.evaluate(expression)
    except RulewrightError:
        return VARIES  # The error is reported where the value is used.


def fixed_bounds(machine: Machine, field: Field) -> tuple[int | None, int | None]:
    """Its lowest and highest values, each None if there is none or it moves."""
    low, high = (fixed_value(machine, end) for end in (field.low, field.high))
    return None if low is VARIES else low, None if high is VARIES else high


def has_moving_range(machine: Machine, field: Field) -> bool:
    return any(end and fixed_value(machine, end) is VARIES for end in (field.low, field.high))


def clamped(machine: Machine, field: Field, value: int) -> Value:
    """The value within the field's range, or `VARIES` if that moves."""
    if has_moving_range(machine, field):
        return VARIES
    low, high = fixed_bounds(machine, field)
    value = value if low is None else max(value, low)
    return value if high is None else min(value, high)


def usual_start(machine: Machine, field: Field) -> Value:
    """What a field with no written starting value begins as, or `VARIES`."""
    if field.rungs:
        return machine.constants[field.rungs][0]
    if field.low:
        return clamped(machine, field, 0)
    if isinstance(field.type, Enum):
        return next(iter(field.type.labels))
    return VARIES if needs_value(field) else blank_value(field.type)


def needs_value(field: Field) -> bool:
    """Whether it has no starting value unless a preset or a sheet gives one."""
    if field.value or field.rungs or isinstance(field.type, Enum | Maybe):
        return False
    return blank_value(field.type) is None


def fixed_json(machine: Machine, of: Type, value: Value) -> Exported:
    """A fixed value as JSON data, or `VARIES` if it is a range too long to write out."""
    if value is VARIES or _is_vast(value, machine.limits.list_items):
        return VARIES
    return json_form([machine.layout.blank_table], of, value)


def _is_vast(value: Value, most: int) -> bool:
    if isinstance(value, range):
        return bool(value[most:])
    return isinstance(value, tuple) and any(_is_vast(item, most) for item in value)
