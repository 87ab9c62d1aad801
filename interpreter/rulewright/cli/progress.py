"""One line on the terminal that shows long work going on, and is wiped when it ends."""

import os
import shutil
import sys
from time import monotonic

from rulewright.cli.terminal import can_print
from rulewright.studies import Study

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.1
_CELLS = 20


class ProgressLine:
    """It writes nothing to a pipe or a file, and nothing for work that is soon over."""

    def __init__(self, study: Study | None = None, work: str = "the odds") -> None:
        self._study, self._cases = study, len(study.cases) if study else 1
        #: What is being worked out.
        self.work = work
        self._began = monotonic()
        self._next_draw = self._began + _QUIET_SECONDS
        self._is_wanted = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        self._drawn = 0

    @property
    def _current(self) -> int:
        return self._study.current if self._study else 0

    def states(self, count: int) -> None:
        """Exact work cannot tell how much of it is left."""
        found = f"{count:,} states, " if count else ""
        self._draw(f"working out {self.work}: {found}{monotonic() - self._began:.0f} s")

    def runs(self, done: int, wanted: int) -> None:
        share = (self._current + done / wanted) / self._cases
        full, empty = "█░" if can_print("█░") else "#."
        bar = (full * int(share * _CELLS)).ljust(_CELLS, empty)
        left = (monotonic() - self._began) * (1 - share) / share
        time = f"{left:.0f} s" if left < 120 else f"{left / 60:,.0f} min"
        self._draw(f"{bar} {share:.0%}, {done:,} run{'s' * (done != 1)}, about {time} left")

    def _draw(self, text: str) -> None:
        if self._is_wanted and (now := monotonic()) >= self._next_draw:
            self._next_draw = now + _REDRAW_SECONDS
            text += f" (case {self._current + 1} of {self._cases})" * (self._cases > 1)
            text = text[: shutil.get_terminal_size().columns - 1]
            self._drawn = max(self._drawn, len(text))
            print(f"\r{text:{self._drawn}}", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._drawn:
            # The terminal echoes Ctrl-C after the line, in two more cells.
            print(f"\r{'':{self._drawn + 2}}\r", end="", file=sys.stderr, flush=True)
