"""The types of values. Enums, kinds and records are types too, and live in `program`.

At run time a label or a preset is its name, an entity is its index in the state, and lists and
records are tuples. So a value means nothing without its type.
"""

from __future__ import annotations

from dataclasses import dataclass


class Type:
    def accepts(self, other: Type) -> bool:
        """Whether a value of the other type is one of these as it stands."""
        return other is self or other is NEVER

    def phrase(self) -> str:
        """How a message speaks of one such value."""
        return f"a `{self}`"


class Simple(Type):
    def __init__(self, name: str, phrase: str) -> None:
        self.name = name
        self._phrase = phrase

    def __str__(self) -> str:
        return self.name

    def phrase(self) -> str:
        return self._phrase

    def accepts(self, other: Type) -> bool:
        if self is ANYONE:
            return isinstance(other, EntityType) or super().accepts(other)
        return super().accepts(other) or (self is NUMBER and other is INT)

    def __reduce__(self) -> tuple[object, ...]:
        # Types are told apart by identity, which odds must keep when they are pickled.
        return _simple, (self.name,)


def _simple(name: str) -> Simple:
    return next(t for t in (*NAMED_TYPES.values(), BOXES, NONE, NOTHING, NEVER) if t.name == name)


INT = Simple("int", "a whole number")
NUMBER = Simple("number", "a number")
BOOL = Simple("bool", "true or false")
TEXT = Simple("text", "a text")
DICE = Simple("dice", "dice")
ROLL = Simple("roll", "a roll")
BOXES = Simple("boxes", "a row of boxes")
ANYONE = Simple("anyone", "an entity or `gm`")
NONE = Simple("none", "`none`")
#: What an action without a result gives.
NOTHING = Simple("nothing", "no value")
#: The items of an empty list.
NEVER = Simple("anything", "anything")

NAMED_TYPES = {t.name: t for t in (INT, NUMBER, BOOL, TEXT, DICE, ROLL, ANYONE)}


class EntityType(Type):
    """The base of `Kind`."""


class RecordType(Type):
    """The base of `Record`."""


@dataclass(frozen=True)
class Wrapper(Type):
    item: Type

    def accepts(self, other: Type) -> bool:
        if isinstance(other, Wrapper) and type(other) is type(self):
            return self.item.accepts(other.item)
        return other is NEVER


class ListOf(Wrapper):
    def __str__(self) -> str:
        return f"list of ({self.item})" if isinstance(self.item, Maybe) else f"list of {self.item}"

    def phrase(self) -> str:
        return "a list" if self.item is NEVER else f"a `{self}`"


class Maybe(Wrapper):
    def __str__(self) -> str:
        return f"{self.item} or none"

    def phrase(self) -> str:
        return f"{self.item.phrase()} or `none`"

    def accepts(self, other: Type) -> bool:
        return other is NONE or self.item.accepts(other) or super().accepts(other)


class PresetOf(Wrapper):
    item: EntityType

    def __str__(self) -> str:
        return f"preset of {self.item}"


def maybe(item: Type) -> Type:
    return item if isinstance(item, Maybe) or item is NONE else Maybe(item)


def present(optional: Type) -> Type:
    return optional.item if isinstance(optional, Maybe) else optional


def takes_entity(of: Type) -> bool:
    return isinstance(present(of), EntityType) or present(of) is ANYONE


def is_compound(of: Type) -> bool:
    """Whether a value of the type can be large."""
    return isinstance(present(of), ListOf | RecordType) or present(of) in (TEXT, BOXES)


def is_open(checked: Type) -> bool:
    """Whether `[]` or `none` has left part of the type unknown."""
    while isinstance(checked, Wrapper):
        checked = checked.item
    return checked in (NEVER, NONE)
