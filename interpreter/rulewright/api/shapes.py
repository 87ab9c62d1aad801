"""A type as JSON data."""

from rulewright.checker import types
from rulewright.checker.program import Enum, FaceRecord, Kind, Record
from rulewright.checker.types import ListOf, Maybe, PresetOf, Type
from rulewright.documents.shapes import Shape

_PLAIN: dict[Type, Shape] = {
    types.INT: {"form": "int", "optional": False},
    types.NUMBER: {"form": "number", "optional": False},
    types.BOOL: {"form": "bool", "optional": False},
    types.TEXT: {"form": "text", "optional": False},
    types.DICE: {"form": "dice", "optional": False},
    types.ROLL: {"form": "roll", "optional": False},
    types.BOXES: {"form": "boxes", "optional": False},
    types.ANYONE: {"form": "entity", "optional": False},
    types.NONE: {"form": "any", "optional": True},
    types.NOTHING: {"form": "any", "optional": True},
    types.NEVER: {"form": "any", "optional": False},
}


def shape_of(of: Type) -> Shape:
    match of:
        case Maybe():
            return {**shape_of(of.item), "optional": True}
        case ListOf():
            return {"form": "list", "optional": False, "item": shape_of(of.item)}
        case PresetOf():
            return {"form": "preset", "optional": False, "name": str(of.item)}
        case Kind():
            return {"form": "entity", "optional": False, "name": of.name}
        case Enum():
            return {"form": "label", "optional": False, "name": of.name}
        case FaceRecord():
            return {"form": "face", "optional": False, "name": of.name}
        case Record():
            return {"form": "record", "optional": False, "name": of.name}
    return _PLAIN[of].copy()
