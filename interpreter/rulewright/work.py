"""Lets a host watch long work, and stop it.

Work calls `poll` wherever it reads the clock. It is stopped by an exception that no handler of
errors takes for its own, so that half an answer is never given for a whole one. The `with` block
turns that into an error, as `asyncio.timeout` does.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar, Token
from time import monotonic
from types import TracebackType
from typing import NamedTuple, Self

from rulewright.errors import Cancelled, RulewrightError

_SECONDS_BETWEEN_REPORTS = 0.25


class Progress(NamedTuple):
    """`states` and `runs` are those of the case under way. Only a study has several `cases`."""

    seconds: float = 0
    states: int = 0
    runs: int = 0
    case: int = 1
    cases: int = 1


class _Stop(BaseException):
    def __init__(self, work: "Work", error: Cancelled) -> None:
        self.work, self.error = work, error


class Work:
    """A `with` block that raises `Cancelled` after `timeout` seconds, or on `cancel`.

    `progress` is called a few times a second, in the thread that works.
    """

    def __init__(
        self, *, timeout: float | None = None, progress: Callable[[Progress], object] | None = None
    ) -> None:
        if timeout is not None and not (type(timeout) in (int, float) and 0 <= timeout < 1e100):
            message = "`timeout` must be a number of seconds, 0 or more"
            raise RulewrightError(message, code="wrong-arguments")
        if progress is not None and not callable(progress):
            raise RulewrightError("`progress` must be a function", code="wrong-arguments")
        self._timeout, self._progress = timeout, progress
        self._is_cancelled = False
        self._token: Token[tuple[Work, ...]] | None = None
        self._began = self._next_report = 0.0
        self._so_far = Progress()

    def cancel(self) -> None:
        """Any thread may call it, even before the work begins."""
        self._is_cancelled = True

    def __enter__(self) -> Self:
        if self._token:
            hint = "Make one for each block."
            raise RulewrightError("this `Work` is under way already", hint, code="wrong-arguments")
        self._began, self._so_far = monotonic(), Progress()
        self._next_report = self._began + _SECONDS_BETWEEN_REPORTS
        self._token = _under_way.set((*_under_way.get(), self))
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, _: TracebackType | None
    ) -> None:
        assert self._token
        _under_way.reset(self._token)
        self._token = None
        if isinstance(error, _Stop) and error.work is self:
            raise error.error from None

    def _poll(self, counts: dict[str, int]) -> None:
        # A task that was started in the block keeps a copy of its context.
        if not self._token:
            return
        now = monotonic()
        if counts:
            self._so_far = self._so_far._replace(**counts)
        if self._progress and now >= self._next_report:
            self._next_report = now + _SECONDS_BETWEEN_REPORTS
            # What the function asks of the library is no part of the work.
            with unwatched():
                self._progress(self._so_far._replace(seconds=now - self._began))
        if self._is_cancelled:
            raise _Stop(self, Cancelled("the work was cancelled"))
        if self._timeout is not None and now - self._began >= self._timeout:
            message = f"the work was stopped after {self._timeout:g} seconds"
            raise _Stop(self, Cancelled(message, "Allow more, or ask for less.", code="timeout"))


_under_way: ContextVar[tuple[Work, ...]] = ContextVar("work", default=())
under_way = _under_way.get


@contextmanager
def unwatched() -> Iterator[None]:
    """For what must not be stopped, such as telling of a step that has been taken."""
    token = _under_way.set(())
    try:
        yield
    finally:
        _under_way.reset(token)


def poll(**counts: int) -> None:
    """Notes any counts of `Progress`, and stops the work if the host wants it stopped."""
    for work in _under_way.get():
        work._poll(counts)
