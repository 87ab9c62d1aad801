"""What `best` prints as JSON."""

from rulewright.models.base import Document
from rulewright.models.reports import Exact


class Asked(Document):
    who: str
    prompt: str
    place: str
    """Where the rules ask it, as `file:line:column`."""


class Mistake(Asked):
    """A question at which the default is not the best answer."""

    situation: str
    default: str
    better: str
    loss: float | None
    """What the default gives away each time. Null if it may make play go on for ever."""
    met: float
    """How many times it is met in one play with the players' defaults, on average."""


class NeverBest(Asked):
    options: list[str]
    """Those that some other beats, wherever the answer matters."""


class AbilityWorth(Document):
    who: str
    ability: str
    worth: float | None
    """How much worse off the players are without it. Null if that was not solved."""
    reason: str | None
    """Why it was not solved."""


class Best(Document):
    """The chance that the query is true, or its mean, under best play."""

    low: Exact | None
    high: Exact | None
    """The true figure lies between `low` and `high`, which are equal when it is exact. Only a
    mean can lack a bound."""
    value: Exact | None
    """The figure. Null if the work was interrupted while the bounds were far apart."""
    default: Exact | None
    """The figure with default answers, if it has one."""
    sees_secrets: bool
    """Whether it may take a look at what a chooser cannot see, which makes the figure a bound."""
    mistakes: list[Mistake]
    never_best: list[NeverBest]
    abilities: list[AbilityWorth]
    unasked: list[str]
    """The names that fit nobody who is asked anything that bears on the result."""


DOCUMENTS = {"best": Best}
