"""The table of operations: all the Python that a rule can reach, with its types and footprints."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from typing import NamedTuple, TypeVar

from rulewright.checker.types import Type
from rulewright.ir.types import Bindings, bound, fits
from rulewright.values.state import Value

F = TypeVar("F", bound=Callable[..., Value])


class Part(Flag):
    """A part of the state. Each slot belongs to one."""

    NONE = 0
    #: Who has joined, under which name, kind and preset, and who is still in play.
    CAST = auto()
    FIELDS = auto()
    #: Who holds which abilities and until when, with the table's indexes of them.
    GRANTS = auto()
    USES = auto()
    DECKS = auto()
    #: What an action keeps while it runs: the effects under way and the checks that are due.
    AGENDA = auto()
    ALL = CAST | FIELDS | GRANTS | USES | DECKS | AGENDA


@dataclass(frozen=True, slots=True)
class Footprint:
    """All that some code may do, apart from giving a value and passing a limit."""

    reads: Part = Part.NONE
    writes: Part = Part.NONE
    draws: bool = False
    asks: bool = False
    refuses: bool = False
    fails: bool = False
    #: It leaves a mark outside the state: an event, a test's script or its coverage.
    records: bool = False

    def __or__(self, other: "Footprint") -> "Footprint":
        return Footprint(
            self.reads | other.reads,
            self.writes | other.writes,
            self.draws or other.draws,
            self.asks or other.asks,
            self.refuses or other.refuses,
            self.fails or other.fails,
            self.records or other.records,
        )

    @property
    def touches_state(self) -> bool:
        return bool(self.reads or self.writes)


PURE = Footprint()


class Signature(NamedTuple):
    takes: Sequence[Type]
    gives: Type
    #: The last parameter may be given any number of times.
    repeats: bool = False

    def result(self, given: Sequence[Type]) -> Type | None:
        """None if the arguments do not fit."""
        takes = list(self.takes)
        if self.repeats:
            takes[-1:] *= len(given) - len(takes) + 1
        bindings: Bindings = {}
        pairs = zip(takes, given, strict=True)
        fine = len(takes) == len(given) and all(fits(*pair, bindings) for pair in pairs)
        return bound(self.gives, bindings) if fine else None


class Operation(NamedTuple):
    """The function takes the state first if it touches it, then the host if it needs it."""

    name: str
    function: Callable[..., Value]
    signature: Signature
    footprint: Footprint
    host: bool
    #: It reads the whole of each argument, so large ones are charged by their size.
    compares: bool
    #: On constants it is worth working out once, while compiling.
    folds: bool


OPERATIONS: dict[str, Operation] = {}


def operation(
    takes: Sequence[Type],
    gives: Type,
    name: str | None = None,
    *,
    repeats: bool = False,
    host: bool = False,
    compares: bool = False,
    folds: bool = False,
    reads: Part = Part.NONE,
    writes: Part = Part.NONE,
    refuses: bool = False,
    fails: bool = False,
    records: bool = False,
) -> Callable[[F], F]:
    """Declares an operation. None draws or asks, as those are statements."""
    signature = Signature(takes, gives, repeats)
    footprint = Footprint(reads | writes, writes, refuses=refuses, fails=fails, records=records)

    def register(function: F) -> F:
        key = name or function.__name__
        OPERATIONS[key] = Operation(key, function, signature, footprint, host, compares, folds)
        return function

    return register
