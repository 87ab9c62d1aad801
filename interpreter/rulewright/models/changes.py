"""What `diff` prints as JSON."""

from rulewright.models.base import Document, Value
from rulewright.models.reports import Exact


class Change(Document):
    """One chance of one chart that differs between two versions of a ruleset."""

    title: str
    case: str
    outcome: Value
    """The text "(refused)" stands for a refusal."""
    old: Exact
    new: Exact
    ruleset: str


class Break(Document):
    """Something that the new version takes away."""

    subject: str
    change: str
    house_rules: bool
    """Whether a house rule may stop working."""
    saves: bool
    """Whether a save may lose part of its game."""
    ruleset: str


DOCUMENTS = {"diff": list[Change], "diff-breaks": list[Break]}
