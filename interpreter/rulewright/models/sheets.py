"""The outline of a file of character sheets. `rulewright schema` gives a kind's own fields."""

from typing import Annotated

from pydantic import ConfigDict, Field

from rulewright.models.base import Document, Value


class Sheet(Document):
    """Each other key is a field's name, with its starting value, or a remark that starts with `#`.

    Where a kind has a field named like a key below, that key is written with a `$` before it.
    """

    model_config = ConfigDict(
        extra="allow", json_schema_extra={"not": {"required": ["characters"]}}
    )

    name: str = Field(default_factory=str, min_length=1, max_length=200)
    kind: str = Field(default_factory=str)
    preset: str = Field(default_factory=str)
    """The preset whose values it starts from."""
    has: list[str] = Field(default_factory=list)
    """Its abilities, besides those of its kind and its preset."""
    exempt: str = Field(default_factory=str)
    """Why it goes against the ruleset's advice."""
    current: dict[str, Value] = Field(default_factory=dict)
    """Values that play has moved from where they started, by field."""


Sheets = Annotated[list[Sheet], Field(min_length=1)]


class Party(Document):
    model_config = ConfigDict(json_schema_extra={"patternProperties": {r"^#|^\$schema$": {}}})

    characters: Sheets


DOCUMENTS = {"sheets": Sheet | Sheets | Party}
