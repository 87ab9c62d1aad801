"""A host's own source of randomness, in the form that a game draws from."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Any, Protocol

from rulewright.errors import RulewrightError
from rulewright.values.text import brief

_WORD = 32
#: A draw that is too high is made again, so a source that is stuck on one would never end a roll.
_MOST_REPEATS = 100_000


class Generator(Protocol):
    """Such as `random.SystemRandom()`."""

    def getrandbits(self, k: int, /) -> int: ...


@dataclass(slots=True)
class _Draw:
    word: int
    after: _Draw | None = None


class HostGenerator(Random):
    """Draws only from `source`. Its own state, seeded by the system, is what a save holds.

    A source cannot go back, so `setstate` serves the same draws again. They are kept only for as
    long as a state from before them is.
    """

    def __init__(self, source: Generator) -> None:
        if not callable(getattr(source, "getrandbits", None)):
            message = f"`generator` must have a method `getrandbits`, which {brief(source)} lacks"
            raise RulewrightError(message, "Try `random.SystemRandom()`.", code="wrong-arguments")
        super().__init__()
        self.source = source
        self._last, self._repeats = _Draw(0), 0

    def getrandbits(self, k: int, /) -> int:
        bits = 0
        for low in range(0, k, _WORD):
            self._last.after = self._last = self._last.after or _Draw(self._word())
            bits |= self._last.word >> max(0, low + _WORD - k) << low
        return bits

    def _word(self) -> int:
        word: object = self.source.getrandbits(_WORD)
        if not isinstance(word, int) or not 0 <= word < 1 << _WORD:
            message = f"the generator gave {brief(word)}, which is not {_WORD} bits"
            raise RulewrightError(message, code="wrong-arguments")
        self._repeats = self._repeats + 1 if word and word == self._last.word else 0
        if self._repeats > _MOST_REPEATS:
            raise RulewrightError("the generator gives one number for ever", code="wrong-arguments")
        return word

    def getstate(self) -> tuple[Any, ...]:
        return (*super().getstate(), self._last)

    def setstate(self, state: tuple[Any, ...]) -> None:
        self._last = state[-1]
