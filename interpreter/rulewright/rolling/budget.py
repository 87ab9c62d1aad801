"""The time and memory that one question about odds may take."""

from collections.abc import Callable
from time import monotonic

from rulewright import metering, work
from rulewright.errors import LimitError
from rulewright.limits import DEFAULT_LIMITS, Limits

_HINT = "Use `simulate` for an estimate, or ask about a smaller case."
_PROGRESS_SECONDS, _POLL_SECONDS = 0.25, 0.05
#: States differ a lot in size, so their limit also stands for this much memory each.
_BYTES_PER_STATE = 300
#: More than any machine does in a second, so that `expect` refuses only what is hopeless.
_DIGIT_STEPS_PER_SECOND = 3 * 10**9


def is_over_budget(error: Exception) -> bool:
    """Whether it ends the whole question, where any other error ends only the roll that met it."""
    return isinstance(error, LimitError) and error.limit.startswith(("odds_", "request_"))


class Budget:
    """The clock starts when it is made. All the questions of one request share their time."""

    __slots__ = (
        "_deadline",
        "_meter",
        "_next_poll",
        "_next_report",
        "_seconds",
        "limits",
        "progress",
        "reserved",
        "room",
        "states",
    )

    def __init__(self, limits: Limits, progress: Callable[[int], object] | None = None) -> None:
        now = monotonic()
        self.limits = limits
        #: Told the number of states so far, a few times a second, once the work turns out long.
        self.progress = progress
        #: The most states that any check has reported.
        self.states = 0
        #: The bytes that may be held at once.
        self.room = _BYTES_PER_STATE * max(limits.odds_states, DEFAULT_LIMITS.odds_states)
        #: The bytes held by work that waits for the step under way.
        self.reserved = 0
        self._seconds = left = limits.odds_seconds
        self._meter = meter = metering.current()
        if meter:
            meter.begin_odds(now)
            if (shared := meter.limits.odds_seconds - meter.odds_seconds) <= left:
                self._seconds, left = meter.limits.odds_seconds, shared
        self._deadline = now + left
        self._next_poll = now
        self._next_report = now + _PROGRESS_SECONDS

    def check(self, states: int = 0) -> None:
        """Stop if time is up, or if `states` is more than may be held at once."""
        if states > self.states:
            if states > self.limits.odds_states:
                raise LimitError(
                    "odds_states",
                    f"exact odds would need more than {self.limits.odds_states:,} states",
                    _HINT,
                )
            self.states = states
        now = monotonic()
        if self._meter:
            self._meter.continue_odds(now)
        if now >= self._deadline:
            raise self._out_of_time()
        if now >= self._next_poll:
            self._next_poll = now + _POLL_SECONDS
            work.poll(states=self.states)
        if now >= self._next_report and self.progress is not None:
            self._next_report = now + _PROGRESS_SECONDS
            self.progress(self.states)

    def hold(self, states: int, bytes_each: int) -> None:
        """As `check`, for states that may be large."""
        self.check(states)
        if self.reserved + states * bytes_each > self.room:
            message = f"exact odds would need more than {self.room // 10**6:,} MB"
            raise LimitError("odds_states", message, _HINT)

    def expect(self, digit_steps: int) -> None:
        """Stop now if that many steps on 30-bit digits cannot be done in the time left."""
        if digit_steps > (self._deadline - monotonic()) * _DIGIT_STEPS_PER_SECOND:
            raise self._out_of_time()

    def _out_of_time(self) -> LimitError:
        return LimitError(
            "odds_seconds",
            f"exact odds would take more than {self._seconds:g} seconds",
            _HINT,
        )
