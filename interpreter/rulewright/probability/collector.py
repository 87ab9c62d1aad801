"""Pauses Python's collector of cycles, which would walk every state again and again to no end."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    """Only the question that paused it starts it again, and does so as soon as it is answered.

    So one pause lasts no longer than one time limit, whatever the host's other threads ask.
    """
    was_running = gc.isenabled()
    if was_running:
        gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
