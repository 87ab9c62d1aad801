"""The time and memory of one request.

The outermost `request` opens a meter, which all the work inside it shares. Loops whose length a
ruleset decides call `check`, and whatever makes something large in one piece first calls `hold`.
Outside a request both do nothing. No signal or thread is involved, so this works in a host's
threads and in a browser.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from time import monotonic, process_time
from typing import TypeVar

from rulewright import work
from rulewright.diagnostics import Span
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits

T = TypeVar("T")

#: Counting Python's objects takes longer the more there are, and is done that much less often.
_SECONDS_BETWEEN_READINGS, _OBJECTS_PER_PAUSE = 0.05, 3_000_000
#: The mean size of an object, as measured on syntax trees and states.
_BYTES_PER_OBJECT = 80
#: A request has its time, or its memory, again for each this many characters that it works on.
_CHARACTERS_PER_TIME, _CHARACTERS_PER_MEMORY = 50_000, 1_000_000
_HINT = "Ask for less at once, or look for rules that multiply each other's work."


class Meter:
    """Time is the processor's, so a busy machine or a slow reader of the output costs nothing."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        #: The length of the ruleset or document that the request works on.
        self.size = 0
        #: The place of the latest work, for a limit that is passed while its answer is written.
        self.span: Span | None = None
        #: The time spent on exact odds, which `odds_seconds` bounds instead.
        self.odds_seconds = 0.0
        #: Time that the request has besides `request_seconds`.
        self.extra_seconds = 0.0
        #: The limit that has been passed. It ends the request even if some caller goes on.
        self.failure: LimitError | None = None
        self._began = self._odds_since = monotonic()
        self._next_reading = self._began + min(_SECONDS_BETWEEN_READINGS, limits.request_seconds)
        self._processor_began: float | None = None
        self._objects_before: int | None = None
        self._objects = self._held = 0

    def check(self) -> None:
        if (now := monotonic()) < self._next_reading:
            return
        if self.failure:
            raise self.failure.with_traceback(None)
        work.poll()
        if self._processor_began is None:
            # Reading the processor's time is a system call, which a short request can do without.
            self._processor_began = process_time() - _SECONDS_BETWEEN_READINGS
        # Other threads add to the processor's time, and waiting adds to the clock's.
        spent = min(now - self._began, process_time() - self._processor_began)
        if spent - self.odds_seconds > (most := self._most_seconds()):
            raise self._passed("request_seconds", f"this takes more than {most:g} seconds")
        objects = sys.getallocatedblocks()
        self._objects_before = self._objects_before or objects
        self._objects = max(0, objects - self._objects_before)
        self._next_reading = now + _SECONDS_BETWEEN_READINGS * (1 + objects // _OBJECTS_PER_PAUSE)
        self.hold(0)

    def hold(self, size: int) -> None:
        self._held += size
        needed = self._held + self._objects * _BYTES_PER_OBJECT
        if needed > self.limits.request_bytes and needed > (most := self._most_bytes()):
            raise self._passed("request_bytes", f"this needs more than {most:,} bytes of memory")

    def begin_odds(self, now: float) -> None:
        self._odds_since = now

    def continue_odds(self, now: float) -> None:
        """Counts the time since the last call, or since `begin_odds`, as spent on exact odds."""
        self.odds_seconds += now - self._odds_since
        self._odds_since = now
        if now >= self._next_reading:
            self.check()

    def _most_seconds(self) -> float:
        most = self.limits.request_seconds
        # A host that allows more steps means them to be taken.
        if most == DEFAULT_LIMITS.request_seconds:
            most *= max(1, self.limits.steps // DEFAULT_LIMITS.steps)
        return most * (1 + self.size // _CHARACTERS_PER_TIME) + self.extra_seconds

    def _most_bytes(self) -> int:
        most = self.limits.request_bytes
        if most == DEFAULT_LIMITS.request_bytes:
            most = max(most, most * self.limits.odds_states // DEFAULT_LIMITS.odds_states)
        return most * (1 + self.size // _CHARACTERS_PER_MEMORY)

    def _passed(self, limit: str, message: str) -> LimitError:
        self.failure = self.failure or LimitError(limit, message, _HINT)
        self._next_reading = 0
        return self.failure


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)
current = _meter.get


def check() -> None:
    """Stops the request if its time or its memory has run out."""
    if meter := _meter.get():
        meter.check()


def hold(size: int) -> None:
    """Counts bytes that are about to be taken, and kept until the request ends."""
    if meter := _meter.get():
        meter.hold(size)
        meter.check()


def allow_for(size: int) -> None:
    """Gives the request room to work on a ruleset or a document of this many characters."""
    if meter := _meter.get():
        meter.size = max(meter.size, size)


def allow_seconds(seconds: float) -> None:
    if meter := _meter.get():
        meter.extra_seconds += seconds


def checked(items: Iterable[T]) -> Iterable[T]:
    """The items, with a `check` before each."""
    meter = _meter.get()
    if meter is None and not work.under_way():
        return items
    return _checked(items, meter.check if meter else work.poll)


def _checked(items: Iterable[T], check: Callable[[], None]) -> Iterator[T]:
    for item in items:
        check()
        yield item


@contextmanager
def using(meter: Meter | None) -> Iterator[None]:
    """Puts the block on this meter or, for work that the user wants to be long, on none."""
    token = _meter.set(meter)
    try:
        yield
    finally:
        _meter.reset(token)


@contextmanager
def request(limits: Limits, span: Span | None = None, size: int = 0) -> Iterator[None]:
    """Opens a request, or joins the one under way. A limit passed with no place gets `span`."""
    work.poll()
    outer = _meter.get()
    meter = outer or Meter(limits)
    meter.size, meter.span = max(meter.size, size), span or meter.span
    token = _meter.set(meter)
    try:
        yield
        if meter.failure:
            raise meter.failure
    except RulewrightError as error:
        if isinstance(error, LimitError) and not outer:
            error.span = error.span or meter.span
        if not meter.failure:
            raise
        # Any other error may only follow from the work that was cut short.
        meter.failure.span = meter.failure.span or error.span or span
        raise meter.failure from None
    except MemoryError as error:
        raise out_of_memory(error, span) from None
    except RecursionError:
        # Inner work may have a better account of it.
        if outer:
            raise
        hint = "Split it into smaller steps with `let`, or into functions."
        raise RulewrightError("this is nested too deeply", hint, span, code="limit") from None
    finally:
        _meter.reset(token)


def out_of_memory(error: MemoryError, span: Span | None) -> LimitError:
    """First frees what the abandoned calls hold, as reporting takes memory too."""
    traceback = error.__traceback__
    while traceback:
        with suppress(RuntimeError):  # The call is still running.
            traceback.tb_frame.clear()
        traceback = traceback.tb_next
    return LimitError("request_bytes", "this needs more memory than there is", _HINT, span)
