"""One line on the terminal that shows long work going on, and is wiped when it ends."""

import os
import shutil
import sys
from time import monotonic

from rulewright.cli.terminal import can_print, worded
from rulewright.languages import Figures, Message, Plural
from rulewright.studies import Study

_QUIET_SECONDS, _REDRAW_SECONDS = 0.5, 0.1
_CELLS = 20
_ODDS = Message("the odds")


class ProgressLine:
    """It writes nothing to a pipe or a file, and nothing for work that is soon over."""

    def __init__(self, study: Study | None = None, work: str = _ODDS) -> None:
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
        spent = f"{monotonic() - self._began:.0f} s"
        done = Message("{count:,} states, {time}", count=count, time=spent) if count else spent
        self._draw(worded(Message("working out {work}: {done}", work=self.work, done=done)))

    def runs(self, done: int, wanted: int) -> None:
        share = (self._current + done / wanted) / self._cases
        full, empty = "█░" if can_print("█░") else "#."
        bar = (full * int(share * _CELLS)).ljust(_CELLS, empty)
        left = (monotonic() - self._began) * (1 - share) / share
        time = f"{left:.0f} s" if left < 120 else f"{left / 60:,.0f} min"
        runs = Plural("{runs} run", "{runs} runs", done, runs=Figures(f"{done:,}"))
        line = Message("{share:.0%}, {runs}, about {time} left", share=share, runs=runs, time=time)
        self._draw(f"{bar} {worded(line)}")

    def _draw(self, text: str) -> None:
        if self._is_wanted and (now := monotonic()) >= self._next_draw:
            self._next_draw = now + _REDRAW_SECONDS
            case = Message(
                "(case {number} of {count})", number=self._current + 1, count=self._cases
            )
            text += f" {worded(case)}" * (self._cases > 1)
            text = text[: shutil.get_terminal_size().columns - 1]
            self._drawn = max(self._drawn, len(text))
            print(f"\r{text:{self._drawn}}", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._drawn:
            # The terminal echoes Ctrl-C after the line, in two more cells.
            print(f"\r{'':{self._drawn + 2}}\r", end="", file=sys.stderr, flush=True)
