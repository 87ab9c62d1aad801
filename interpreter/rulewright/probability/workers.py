"""A pool of worker processes that is safe to start from inside any host program.

`multiprocessing` either forks, which can deadlock a host that has threads, or imports the host's
main script again, which runs it twice unless it has a `__main__` guard. These workers are fresh
interpreters that import only this package. Each is fed through its pipes by one thread, is out of
reach of the terminal's Ctrl-C, and ends when its input closes, so none outlives its host.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import SimpleQueue
from typing import ParamSpec, TypeVar, cast

from rulewright.errors import RulewrightError

P = ParamSpec("P")
T = TypeVar("T")

_START = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import serve; serve()"


def can_start() -> bool:
    """In a frozen or embedding application, `sys.executable` is that application itself."""
    program = os.path.basename(sys.executable or "").lower()
    return (
        program.startswith(("python", "pypy"))
        and not getattr(sys, "frozen", False)
        and sys.platform not in ("emscripten", "wasi")
    )


def serve() -> None:
    """A worker's whole life."""
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            call, arguments, named = pickle.load(sys.stdin.buffer)
            try:
                reply: tuple[object, Exception | None] = (call(*arguments, **named), None)
            except Exception as error:
                reply = (None, error)
            sys.stdout.buffer.write(pickle.dumps(reply))
            sys.stdout.buffer.flush()
    # An ordinary exit would try to flush a closed pipe, and complain.
    os._exit(0)


def _failure(what: str) -> RulewrightError:
    return RulewrightError(f"a worker process {what}", "Try one job: `--jobs 1`, or `jobs=1`.")


class Workers(Executor):
    """Shutting it down abandons the work in hand."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count)
        self._processes: list[subprocess.Popen[bytes]] = []
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        try:
            for _ in range(count):
                self._start_one()
        except OSError as error:
            self.shutdown()
            raise _failure(f"could not start: {error.strerror}") from None

    def _start_one(self) -> None:
        process = subprocess.Popen(
            [sys.executable, "-c", _START, *(path for path in sys.path if isinstance(path, str))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._processes.append(process)
        self._idle.put(process)

    def submit(self, call: Callable[P, T], /, *arguments: P.args, **named: P.kwargs) -> Future[T]:
        request = pickle.dumps((call, arguments, named))
        return cast(Future[T], self._threads.submit(self._ask, request))

    def _ask(self, request: bytes) -> object:
        process = self._idle.get()
        assert process.stdin and process.stdout
        try:
            process.stdin.write(request)
            process.stdin.flush()
            value, error = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise _failure("stopped before its work was done") from None
        finally:
            self._idle.put(process)
        if error is not None:
            raise error
        return value

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for process in self._processes:
            process.kill()
        self._threads.shutdown(cancel_futures=True)
        for process in self._processes:
            with suppress(OSError):
                process.__exit__(None, None, None)
