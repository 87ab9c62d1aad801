"""What the models of printed documents share."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field


class Document(BaseModel):
    # A process uses few of the models, and building them all would delay its first answer.
    model_config = ConfigDict(
        extra="forbid", strict=True, use_attribute_docstrings=True, defer_build=True
    )


Value = Annotated[
    Any,
    Field(
        description="A value of the ruleset. Labels, dice, entities, presets and fractions"
        ' ("7/2") are texts; a record is an object.'
    ),
]
