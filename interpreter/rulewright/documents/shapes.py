"""Written by `python -m rulewright.models`, from `models/shapes.py`. Do not edit."""

from typing import Any, Literal, NotRequired, TypedDict


class Shape(TypedDict):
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
    name: NotRequired[str]
    item: NotRequired["Shape"]


class Input(TypedDict):
    name: str
    label: str
    shape: Shape
    required: bool
    default: NotRequired[Any]
    argument: bool
    options: list[Any] | None
    labels: list[str] | None
    between: list[int] | None
