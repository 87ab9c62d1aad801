"""What the protocol's `game.advice` gives."""

from rulewright.models.base import Document, Value
from rulewright.models.reports import Exact


class RankedAnswer(Document):
    answer: Value
    """As `game.answer` takes it."""
    worth: Exact | None
    """The goal's chance or mean. Null if there is no mean, or the goal's condition is not met."""
    margins: list[Exact] | None
    """For an estimate, the two ends that the truth lies between 95 times in 100."""
    runs: int
    """How often it was played out. 0 if it was solved."""
    label: str
    is_default: bool


class Advice(Document):
    who: str
    """Who is asked."""
    players: list[str]
    opponents: list[str]
    is_chance: bool
    """Whether the worths are chances, and not means."""
    sees_secrets: bool
    """Whether they may rest on something that a chooser cannot see."""
    answers: list[RankedAnswer]
    """The best first. Empty only where they would show a secret to the viewers."""
    is_exact: bool
    is_estimate: bool
    """Whether the game was played out, with default answers from here on, and not solved."""
    is_complete: bool
    """Whether every answer was tried."""
