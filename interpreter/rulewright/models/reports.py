"""What `check`, `roll`, `odds` and `simulate` print as JSON."""

from typing import Annotated, Literal

from pydantic import Field

from rulewright.models.base import Document, Value
from rulewright.models.events import Event

Count = Annotated[int, Field(ge=0)]
Position = Annotated[int, Field(ge=1)]
Exact = Annotated[
    str, Field(pattern=r"^-?[0-9]+(/[0-9]+)?$", description='A fraction, such as "7/12" or "0".')
]
Estimate = Annotated[
    float | str, Field(description="A number; one too large for a float is a text of digits.")
]
Share = Annotated[float, Field(ge=0, le=1)]
Quartiles = Annotated[list[Value], Field(min_length=3, max_length=3)]
_PAIR = Field(min_length=2, max_length=2)


class Problem(Document):
    """Lines and columns count from 1, in characters. The end is just after the problem."""

    path: str
    line: Position
    column: Position
    end_line: Position
    end_column: Position
    severity: Literal["error", "warning"]
    code: str
    """What `rulewright explain` takes."""
    message: str
    hint: str | None
    notes: list[str]
    replacement: str | None
    """A text that mends the problem when put in its place."""


class Played(Document):
    value: Value
    events: list[Event]


class Case(Document):
    query: str
    ruleset: str | None
    vary: dict[str, str]
    """The value that each `--vary` name has here, as it was typed."""
    then: str | None
    """The `--then` value that is measured in place of the query's own."""
    count: str | None
    """What `--count` counts, in place of the query's value."""


class Chance(Document):
    value: Value
    probability: Exact


class Odds(Case):
    """The outcomes, the remainder and the refusals add up to 1."""

    outcomes: list[Chance]
    remainder: Exact
    """The chance that was not followed, where outcomes are unbounded."""
    refused: Exact
    mean: Exact | None
    """Like the figures below, that of the outcomes listed."""
    mean_bounds: Annotated[list[Exact | None], _PAIR] | None
    """The true mean lies between these. An end is null where no bound is known."""
    median: Value
    quartiles: Quartiles | None
    quartile_bounds: list[Annotated[list[Value], _PAIR]] | None
    standard_deviation: Estimate | None
    standard_deviation_bounds: Annotated[list[Estimate | None], _PAIR] | None


class Tally(Document):
    value: Value
    count: Count
    interval: Annotated[list[Share], Field(min_length=2, max_length=2)]
    """The 95% interval of its chance."""


class Simulation(Case):
    """The counts and the refusals add up to `runs`."""

    runs: Count
    rejected: Count
    """The further runs that did not meet the condition after `given`."""
    seed: int
    outcomes: list[Tally]
    refused: Count
    mean: Estimate | None
    mean_interval: Annotated[list[Estimate], Field(min_length=2, max_length=2)] | None
    """The 95% interval of the mean."""
    median: Value
    quartiles: Quartiles | None
    standard_deviation: Estimate | None


DOCUMENTS = {
    "check": list[Problem],
    "roll": Played,
    "odds": Odds | list[Odds],
    "simulate": Simulation | list[Simulation],
}
