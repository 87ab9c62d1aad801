"""What compiled code needs from whoever runs it: play, a simulation or the odds."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Literal, NamedTuple, NoReturn

from rulewright import metering
from rulewright.checker.types import Type
from rulewright.diagnostics import Span
from rulewright.errors import LimitError
from rulewright.ir.layout import Layout
from rulewright.ir.nodes import Procedure
from rulewright.limits import Limits
from rulewright.values.state import State, Value

#: The steps between two readings of the clock.
INSTALMENT = 2_000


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

    #: The steps that are left besides `steps`.
    reserve = 0
    #: Set once the run has had need of a meter.
    used_meter: metering.Meter | None = None

    def __init__(self, layout: Layout, limits: Limits) -> None:
        self.layout = layout
        self.limits = limits
        self.steps = limits.steps
        #: The smallest number with too many digits.
        self.ceiling = _ceiling(limits.digits)

    def pace(self) -> None:
        """Hands out the steps that are left in instalments, and reads the clock between them."""
        if self.steps > INSTALMENT:
            self.steps, self.reserve = INSTALMENT, self.steps - INSTALMENT

    def meter(self) -> metering.Meter:
        """The request's or, for a run that is a request by itself, its own. Most runs need none."""
        if self.used_meter is None:
            self.used_meter = metering.current() or metering.Meter(self.limits)
        return self.used_meter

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

    def overrun(self, depth: int) -> None:
        """Called when `steps` or the depth is under 0. Returns if there is another instalment."""
        if depth < 0:
            message = f"calls and triggers go more than {self.limits.depth} deep"
            raise LimitError("depth", message, "Look for a rule that calls itself without end.")
        if self.steps + self.reserve >= 0:
            self.steps, self.reserve = self.steps + self.reserve, 0
            self.pace()
            self.meter().check()
            return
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
        self.steps -= items
        if self.steps < 0:
            self.overrun(0)
