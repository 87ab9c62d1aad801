"""The types of the intermediate form: the language's own, and a few for what lowering adds.

They say how a value is held. Whether it is `none`, and which kind an entity is, are settled by
tests in the code, so neither counts here.
"""

from dataclasses import dataclass

from rulewright.checker.program import Kind, Record
from rulewright.checker.types import (
    ANYONE,
    NEVER,
    NONE,
    NUMBER,
    TEXT,
    ListOf,
    PresetOf,
    Simple,
    Type,
    Wrapper,
    present,
)

ENTITY = ANYONE
#: What the compiler hands to an operation as a constant: a declaration, a type or an index.
DATA = Simple("data", "data")
#: Its type depends on what stands beside it, as a field's value does on the field's name.
DYNAMIC = Simple("value", "a value")
CHOICE = Simple("choice", "a question")
NOTE = Simple("note", "an event")


@dataclass(frozen=True)
class TupleOf(Type):
    parts: tuple[Type, ...]

    def __str__(self) -> str:
        return f"({', '.join(map(str, self.parts))})"


class DraftOf(Wrapper):
    """A list under construction."""

    def __str__(self) -> str:
        return f"draft of {self.item}"


@dataclass(frozen=True)
class TypeVariable(Type):
    """In a signature, it stands for the widest of the types that are given for it."""

    name: str
    bound: Type = DYNAMIC


T, N = TypeVariable("T"), TypeVariable("N", NUMBER)
LIST, ENTITIES = ListOf(T), ListOf(ENTITY)
#: Values by the names of their fields.
PAIRS = ListOf(TupleOf((TEXT, DYNAMIC)))
#: Entities, each with the name of an ability.
HOLDINGS = ListOf(TupleOf((ENTITY, TEXT)))
ENDING = Simple("ending", "the end of a grant")
#: Its arguments and its endings.
GRANT = TupleOf((DYNAMIC, ListOf(ENDING)))

Bindings = dict[TypeVariable, Type]


def parts_of(whole: Type) -> tuple[Type, ...] | None:
    if isinstance(whole := present(whole), Record):
        return tuple(part.type for part in whole.parameters)
    return whole.parts if isinstance(whole, TupleOf) else None


def item_of(values: Type) -> Type:
    return held.item if isinstance(held := present(values), Wrapper) else held


def _as_held(of: Type) -> Type:
    of = present(of)
    return ENTITY if isinstance(of, Kind) else TEXT if isinstance(of, PresetOf) else of


def fits(wanted: Type, given: Type, bindings: Bindings) -> bool:
    """Whether a value of one type can stand for another. It fills in the `bindings`."""
    wanted, found = _as_held(wanted), _as_held(given)
    if isinstance(wanted, TypeVariable):
        known = bindings.setdefault(wanted, given)
        if not fits(known, given, bindings):
            bindings[wanted] = given
            return fits(given, known, bindings) and fits(wanted.bound, given, bindings)
        return fits(wanted.bound, given, bindings)
    if wanted is found or DYNAMIC in (wanted, found) or found in (NEVER, NONE):
        return True
    if isinstance(wanted, Wrapper) and isinstance(found, Wrapper):
        return type(wanted) is type(found) and fits(wanted.item, found.item, bindings)
    if isinstance(found, TupleOf) and (parts := parts_of(wanted)) is not None:
        pairs = zip(parts, found.parts, strict=True)
        return len(parts) == len(found.parts) and all(fits(*pair, bindings) for pair in pairs)
    return wanted.accepts(found)


def bound(of: Type, bindings: Bindings) -> Type:
    """The type with each variable replaced."""
    if isinstance(of, TypeVariable):
        return bindings.get(of, NEVER)
    return type(of)(bound(of.item, bindings)) if isinstance(of, Wrapper) else of
