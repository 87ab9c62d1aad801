"""What compiled code needs from whoever runs it: play, a simulation or the odds."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple, NoReturn

from rulewright.checker.types import Type
from rulewright.diagnostics import Span
from rulewright.errors import LimitError
from rulewright.ir.layout import Layout
from rulewright.ir.nodes import Procedure
from rulewright.limits import Limits
from rulewright.values.state import State, Value


class Choice(NamedTuple):
    """A question as a rule asks it. For "boxes", `least` is the amount to be soaked."""

    form: Literal["confirm", "one", "several", "boxes"]
    who: int
    prompt: str
    type: Type
    options: Sequence[Value]
    least: int
    most: int


class Declined(NamedTuple):
    """What an attempted call gives when it is refused."""

    reason: str

    def __bool__(self) -> bool:
        return False


@cache
def _ceiling(digits: int) -> int:
    return int(10**digits)


class Host:
    """Keeps one run within its limits.

    Code compiled for play also calls `roll`, `total`, `pick`, `ask`, `note`, `mark` and `undo`;
    code compiled for simulation calls the first three, and uses `thrower` and its generator's
    `bits` directly.
    """

    def __init__(self, layout: Layout, limits: Limits) -> None:
        self.layout = layout
        self.limits = limits
        self.steps = limits.steps
        #: The smallest number with too many digits.
        self.ceiling = _ceiling(limits.digits)

    def script(self, word: str, value: Value, of: Type, span: Span) -> None:
        """Takes one value of a test's `dice`, `cards`, `answers` or `seed` line."""
        raise NotImplementedError

    def measure(
        self, procedure: Procedure, state: State, arguments: tuple[Value, ...], is_chance: bool
    ) -> Fraction:
        """Works out `chance(...)` or `mean(...)`."""
        raise NotImplementedError

    def charge(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            self.overrun(0)

    def overrun(self, depth: int) -> NoReturn:
        if depth < 0:
            message = f"calls and triggers go more than {self.limits.depth} deep"
            raise LimitError("depth", message, "Look for a rule that calls itself without end.")
        message = f"this takes more than {self.limits.steps:,} steps"
        raise LimitError("steps", message, "Look for a loop that never ends.")

    def overflow(self) -> NoReturn:
        message = f"a number has grown past {self.limits.digits:,} digits"
        raise LimitError("digits", message, "Keep it in bounds with `min` or `clamp`.")

    def room_for(self, items: int) -> None:
        """Accounts for a list of this size, before it is built."""
        if items > self.limits.list_items:
            message = f"a list would hold more than {self.limits.list_items:,} items"
            raise LimitError("list_items", message, "Use a shorter list.")
        self.charge(items)
