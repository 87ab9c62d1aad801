"""What play keeps so that secrets can be traced later. The tracer is imported only when needed."""

from typing import NamedTuple

from rulewright.ir.nodes import Procedure
from rulewright.runtime.play import Measure, Play
from rulewright.values.state import State, Value

#: The entities whose secrets something shows. With 0 among them, it is the game master's alone.
Owners = frozenset[int]
NOBODY: Owners = frozenset()
GM: Owners = frozenset({0})


class Origin(NamedTuple):
    """What a step began with, and the play that holds its tape."""

    play: Play
    measure: Measure
    procedure: Procedure
    state: State
    arguments: tuple[Value, ...] = ()
    #: How many of the answers players gave, if the rest were defaults.
    answered: int | None = None
    #: The names of the values in grants that typed statements have made secret.
    kept_secrets: frozenset[str] = frozenset()


def until(subject: str) -> str:
    """Names the values that endings of one clause or period keep, as an ability's name does its
    arguments."""
    return f"until {subject}"


def may_see(viewers: Owners, owners: Owners) -> bool:
    return 0 in viewers or owners <= viewers
