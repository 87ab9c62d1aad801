"""What a message calls an argument of a study: its name for a host, or its flag for a command."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_ARE_FLAGS = ContextVar("are_flags", default=False)


@contextmanager
def as_flags() -> Iterator[None]:
    token = _ARE_FLAGS.set(True)
    try:
        yield
    finally:
        _ARE_FLAGS.reset(token)


def worded(for_host: str, for_command: str) -> str:
    return for_command if _ARE_FLAGS.get() else for_host


def argument(name: str) -> str:
    """`vary_preset`, or `--vary-preset`."""
    return worded(name, "--" + name.replace("_", "-"))


def source_name(name: str) -> str:
    """What stands for a file's name in the place of a mistake in this argument."""
    return f"<{argument(name)}>"
