"""The results of the protocol's methods that no command prints."""

from typing import Literal

from rulewright.models import reports
from rulewright.models.base import Document, Value
from rulewright.models.events import Event, Problem, Question
from rulewright.models.shapes import Input
from rulewright.models.tuning import Tuning


class Findings(Document):
    cases: list[reports.Odds] | list[reports.Simulation]
    svg: str
    csv: str
    warnings: list[reports.Problem]


class Tuned(Tuning):
    svg: str


class TestOutcome(Document):
    title: str
    line: int
    passed: bool
    problems: list[reports.Problem]
    events: list[Event]
    dice: list[int | str]
    """Every face thrown, in order."""


class MissedPart(Document):
    title: str
    line: int


class Coverage(Document):
    reached: int
    total: int
    missed: list[MissedPart]


class TestReport(Document):
    tests: list[TestOutcome]
    coverage: Coverage | None


class Loaded(Document):
    ruleset: int
    title: str | None
    warnings: list[Problem]


class Opened(Document):
    game: int
    losses: list[str]
    question: Question | None


class LawfulValues(Document):
    options: list[Value]
    """Empty for a range of over 1,000 numbers."""
    between: list[int] | None
    """For a range, its two ends."""


class Move(Document):
    name: str
    label: str | None
    role: str
    """Empty in a move of the game master's."""
    parameters: list[str]
    allowed: bool
    reason: str | None
    values: dict[str, LawfulValues]
    """By parameter. Values that cannot be listed, or are secret from the entity, are left out."""
    labels: dict[str, str]
    """What players call each parameter."""
    reads_secrets: bool
    """Whether its `reason`, or that of `game.why_not`, may read what is secret from the entity."""
    step: Literal["do", "add", "remove", "start", "end", "correct", "grant", "revoke"]
    """To take it, call `game.STEP` with `given` and a value for each of the `inputs`."""
    given: dict[str, Value]
    inputs: list[Input]
