"""An account of play: what happened, as a table would say it."""

from typing import Literal

from rulewright.models.base import Document, Value


class Named(Document):
    name: str
    """What rules and hosts call it."""
    label: str
    """What players call it."""


class Thrown(Document):
    text: str
    faces: list[int | str]
    total: int
    """With all that the rules added before it met its target."""
    label: str | None
    """What it was for, where the move does not say it all."""


class Target(Document):
    value: Value
    label: str | None
    comparison: Literal[">=", ">", "<=", "<", "==", "!="] | None
    """How the total was compared with it, where that is known."""


class Outcome(Document):
    value: Value
    label: str


class LineChange(Document):
    kind: Literal["change", "grant", "amend", "revoke"]
    what: Named
    """The field, the ability or the condition."""
    old: Value
    value: Value


class Line(Document):
    kind: Literal["move", "roll", "result", "change", "say", "warning", "time", "cast", "cards"]
    text: str
    depth: int
    """How many of the moves above it it is part of."""
    who: Named | None
    """Who acts or rolls or, for a change, whose it is."""
    move: Named | None
    dice: Thrown | None
    target: Target | None
    outcome: Outcome | None
    changes: list[LineChange]


DOCUMENTS = {"account": list[Line]}
