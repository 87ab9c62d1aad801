"""What the syntax tree, the checked tree and the intermediate form have in common."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import cycle
from typing import ClassVar, dataclass_transform

from rulewright import metering

#: A field annotated as one of these holds no node, so a walk passes over it.
_LEAVES = frozenset({"Any", "Span", "Span | None", "Type", "Variable", "bool", "int", "str"})
#: A tree that shares its parts can take very long to walk, so every 64th step reads the clock.
_IS_CHECKED = cycle([True] + [False] * 63)


@dataclass_transform(eq_default=False)
class Tree:
    """A node: a dataclass that is known by identity."""

    field_names: ClassVar[tuple[str, ...]] = ()
    _branches: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        if cls.__annotations__:
            parts = fields(dataclass(eq=False, repr=False)(cls))  # type: ignore[arg-type]
            cls.field_names = tuple(part.name for part in parts)
            cls._branches = tuple(part.name for part in parts if part.type not in _LEAVES)

    def __repr__(self) -> str:
        parts = [repr(getattr(self, name)) for name in self.field_names if name != "span"]
        return f"{type(self).__name__}({', '.join(parts)})"

    def children(self) -> list["Tree"]:
        if next(_IS_CHECKED):
            metering.check()
        found: list[Tree] = []
        for name in self._branches:
            value = getattr(self, name)
            if type(value) is tuple:
                found += [item for item in value if isinstance(item, Tree)]
            elif isinstance(value, Tree):
                found.append(value)
        return found


def walk(*roots: Tree) -> Iterator[Tree]:
    """Every node under the roots, parents first, in the order of their fields."""
    pending = list(reversed(roots))
    while pending:
        node = pending.pop()
        yield node
        if node._branches:
            pending += reversed(node.children())


def unseen(roots: Iterable[Tree | None], seen: set[Tree]) -> list[Tree]:
    """As `walk`, but each node once: defaults and inherited values are shared between trees."""
    found, pending = [], [root for root in roots if root][::-1]
    while pending:
        if (node := pending.pop()) not in seen:
            seen.add(node)
            found.append(node)
            pending += reversed(node.children())
    return found
