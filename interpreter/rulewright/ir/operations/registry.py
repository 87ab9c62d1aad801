"""The table of operations: all the Python that a rule can reach."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


class Operation(NamedTuple):
    """The function takes the state first if it uses it, then the host if it needs it."""

    function: Callable[..., Any]
    state: Literal["reads", "writes"] | None
    host: bool
    refuses: bool


OPERATIONS: dict[str, Operation] = {}


def operation(
    name: str | None = None,
    *,
    state: Literal["reads", "writes"] | None = None,
    host: bool = False,
    refuses: bool = False,
) -> Callable[[F], F]:
    def register(function: F) -> F:
        OPERATIONS[name or function.__name__] = Operation(function, state, host, refuses)
        return function

    return register
