"""What the syntax tree, the checked tree and the intermediate form have in common."""

from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType
from typing import Any, ClassVar, dataclass_transform

#: A field annotated as one of these holds no node, so a walk passes over it.
_LEAVES = frozenset({"Any", "Span", "Span | None", "Type", "Variable", "bool", "int", "str"})


@cache
def _setting(count: int) -> CodeType:
    """The code of an `__init__` that sets this many fields, under names that are to be replaced."""
    names = [f"field{number}" for number in range(count)]
    body = "; ".join(f"self.{name} = {name}" for name in names)
    module = compile(f"def __init__(self, {', '.join(names)}): {body}", __file__, "exec")
    return next(part for part in module.co_consts if isinstance(part, CodeType))


@dataclass_transform(eq_default=False)
class Tree:
    """A node whose annotated fields are its constructor's arguments.

    `dataclasses` would compile an `__init__` for each of two hundred classes at every start. Here
    one is compiled for each number of fields, and each class gets a copy with its own names.
    """

    field_names: ClassVar[tuple[str, ...]] = ()
    _branches: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls) -> None:
        if not (own := cls.__annotations__):
            return
        names = cls.field_names = (*cls.field_names, *own)
        cls._branches += tuple(name for name in own if own[name] not in _LEAVES)
        code = _setting(len(names)).replace(co_names=names, co_varnames=("self", *names))
        defaults = tuple(getattr(cls, name) for name in names if hasattr(cls, name))
        cls.__init__ = FunctionType(code, {}, "__init__", defaults)  # type: ignore[method-assign]

    def __repr__(self) -> str:
        parts = [repr(getattr(self, name)) for name in self.field_names if name != "span"]
        return f"{type(self).__name__}({', '.join(parts)})"

    def children(self) -> list["Tree"]:
        found: list[Any] = []
        for name in self._branches:
            value = getattr(self, name)
            if type(value) is tuple:
                for item in value:
                    if isinstance(item, Tree):
                        found.append(item)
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
