"""A client's lines, in order. During long work they are also read ahead, to find a `cancel`."""

import json
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from threading import Condition, Thread
from typing import IO

#: A `cancel` is short, so longer lines are not parsed twice.
_LONGEST_CANCEL = 1000
_MOST_AHEAD = 10_000

#: None stands for a line that was too long.
Line = str | bytes | None


class Inbox:
    """No thread starts until work turns out long, and none at all unless `reads_ahead`."""

    def __init__(self, stream: IO[str] | IO[bytes], longest: int, *, reads_ahead: bool) -> None:
        self._lines, self._longest = _lines(stream, longest), longest
        self._reads_ahead = reads_ahead
        self._reader: Thread | None = None
        self._ahead: deque[Line] = deque()
        self._size, self._has_ended = 0, False
        self._changed = Condition()

    def __iter__(self) -> Iterator[Line]:
        for line in self._lines:
            yield line
            if self._reader:
                break
        while self._reader:
            with self._changed:
                self._changed.wait_for(lambda: self._ahead or self._has_ended)
                if not self._ahead:
                    return
                self._size -= len((line := self._ahead.popleft()) or "")
                self._changed.notify()
            yield line

    def cancels(self, number: object) -> bool:
        """Whether a line that waits its turn cancels the request with this `id`."""
        if self._reads_ahead and not self._reader:
            self._reader = Thread(target=self._read_ahead, daemon=True)
            self._reader.start()
        with self._changed:
            short = [line for line in self._ahead if line and len(line) < _LONGEST_CANCEL]
        return number is not None and any(_cancelled_by(line) == number for line in short)

    def _has_room(self) -> bool:
        return self._size < self._longest and len(self._ahead) < _MOST_AHEAD

    def _read_ahead(self) -> None:
        try:
            for line in self._lines:
                with self._changed:
                    self._changed.wait_for(self._has_room)
                    self._ahead.append(line)
                    self._size += len(line or "")
                    self._changed.notify()
        finally:
            with self._changed:
                self._has_ended = True
                self._changed.notify()


def _lines(stream: IO[str] | IO[bytes], longest: int) -> Iterator[Line]:
    while line := stream.readline(longest):
        if len(line) == longest and not _is_whole(line):
            while line and not _is_whole(line):
                line = stream.readline(longest)
            yield None
        elif line.strip():
            yield line


def _is_whole(line: str | bytes) -> bool:
    return line[-1:] in ("\n", b"\n")


def _cancelled_by(line: str | bytes) -> object:
    """What is wrong with a line is told when its turn comes."""
    with suppress(ValueError, RecursionError):
        match json.loads(line):
            case {"jsonrpc": "2.0", "method": "cancel", "params": {"id": number}}:
                return number
    return None
