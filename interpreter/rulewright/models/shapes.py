"""Types, and what a move must be given, as data from which to build a form."""

from typing import Literal

from rulewright.models.base import Document, Value


class Shape(Document):
    """A type."""

    form: Literal[
        "int",
        "number",
        "bool",
        "text",
        "dice",
        "roll",
        "boxes",
        "label",
        "face",
        "record",
        "entity",
        "preset",
        "list",
        "any",
    ]
    optional: bool
    """Whether it may be null."""
    name: str | None = None
    """The enum or bands of a label, the dice of a face, the record, or the kind of an entity or a
    preset. An entity without one may be anyone, or "gm"."""
    item: "Shape | None" = None
    """What a list holds."""


class Input(Document):
    """One thing to fill in."""

    name: str
    label: str
    shape: Shape
    required: bool
    default: Value = None
    """Given where it is the same in every game."""
    argument: bool
    """Whether it goes among the step's `arguments`, and not beside them."""
    options: list[Value] | None
    """What it may be or, for a list, hold. Null if that cannot be listed, or if it is a range."""
    labels: list[str] | None
    """What players call each option, where that may differ from the option itself."""
    between: list[int] | None
    """The ends of its range."""
