"""What `tune` prints as JSON."""

from typing import Literal

from rulewright.models.base import Document
from rulewright.models.reports import Exact


class Trial(Document):
    value: int | str
    reached: Exact
    """The chance or the mean that the value gives."""
    margins: list[float]
    """The low and the high end of where the true figure lies: for an estimate, 95 times in 100."""
    runs: int | None
    """How many times it was simulated. Null for exact odds."""


class Failure(Document):
    value: int | str
    reason: str


class Tuning(Trial):
    """The value nearest the target, and all that were tried."""

    name: str
    target: Exact
    trend: Literal["rises", "falls", "flat", "mixed"]
    """How the figure moves from the first value to the last."""
    rivals: list[int | str]
    """Other values that are as near, or that the margins do not tell from it."""
    tried: list[Trial]
    failed: list[Failure]
    seed: int | str | None
    """Gives the same estimates again."""


DOCUMENTS = {"tune": Tuning}
