"""How long a value is when written out. Values share their parts, so a small one can be long."""

from rulewright.checker.program import Record
from rulewright.checker.types import BOXES, DICE, ListOf, Type, present, takes_entity
from rulewright.values.state import Value

#: A small number or a name, with the signs around it.
_ITEM = 8


def written_size(of: Type, value: Value, most: int) -> int:
    """About how many characters it takes. The count stops once it is past `most`."""
    if type(value) is int:
        return 2 * _ITEM if takes_entity(of) else _ITEM + value.bit_length() // 3
    if isinstance(value, str):
        return _ITEM + len(value)
    of, total = present(of), _ITEM
    if value is None:
        return total
    if isinstance(of, ListOf):
        for item in value:
            total += written_size(of.item, item, most - total)
            if total > most:
                break
    elif isinstance(of, Record):
        total += len(of.name)
        for part, item in zip(of.parameters, value, strict=True):
            total += len(part.name) + written_size(part.type, item, most - total)
            if total > most:
                break
    elif of is BOXES:
        total += _ITEM * (len(value.free) + len(value.ticked))
    elif of is DICE:
        total += len(str(value))
    elif denominator := getattr(value, "denominator", None):
        total += (value.numerator.bit_length() + denominator.bit_length()) // 3
    return total
