"""Saved games and logs. Everything that a ruleset declares is named, never numbered."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[int, Field(ge=0)]
#: Values by name. Their types come from the ruleset, so they are checked against it.
Values = dict[str, Any]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, defer_build=True)


class PeriodEnding(_Part):
    """`until end of next turn of Ada`"""

    timing: Literal["start", "end"]
    period: str
    of: str | None = None
    next: bool = False
    left: Annotated[int, Field(ge=1)] | None = Field(
        None, description="For a duration, how many of these periods are still to end."
    )


class ActionEnding(_Part):
    """`until after check when ...`, with the values of the locals that its test reads."""

    clause: str
    values: Values = {}


class Grant(_Part):
    arguments: Values = {}
    until: list[PeriodEnding | ActionEnding] = []


class Holder(_Part):
    """What the table and each entity have."""

    fields: Values
    rolled: Values = Field({}, description="The starting values that were left to chance.")
    repeats: dict[str, Count] = Field(
        {}, description="For a ladder that lists a rung twice, how many equal rungs lie below."
    )
    spent: dict[str, Count] = Field({}, description="The uses spent of each ability.")


class Entity(Holder):
    name: str
    kind: str
    preset: str | None = None
    in_play: bool = True
    starts: Values = Field({}, description="The starting values from its character sheet.")
    has: dict[str, list[Grant]] = {}
    revoked: list[str] = Field([], description="What its kind or preset gives, and it has lost.")


class Deck(_Part):
    """Every other card is still to be drawn."""

    drawn: list[Any] = []
    discards: list[Any] = []


class Position(_Part):
    table: Holder
    entities: list[Entity | str] = Field(
        description="In `undo`, a bare name means that the entity is as in the position before."
    )
    decks: dict[str, Deck] = {}
    made: dict[str, Count] = Field({}, description="How many were made under each name.")


class Draw(_Part):
    """A card drawn or an item picked, and its place among those on offer, from 0."""

    value: Any
    place: Count


class Answer(_Part):
    who: str
    prompt: str
    value: Any


class Asked(_Part):
    who: str
    prompt: str


class Step(_Part):
    """What the host asked for, and all that chance and the players added."""

    step: Literal["begin", "add", "do", "correct", "start", "end", "run"]
    name: str = Field("", description="The kind, action, field or period, or the typed text.")
    arguments: Values = {}
    dice: list[int | str] = []
    draws: list[Draw] = []
    answers: list[Answer] = []
    asked: Asked | None = Field(None, description="The question that it waits on.")
    spare_dice: list[int | str] = Field(
        [], description="Faces given by the host, and not yet used."
    )
    edition: Literal[1, 2] = Field(
        1, description="2 if it was played under the corrected rules of a bundled game."
    )


class _Document(_Part):
    version: Literal[1]
    ruleset: str | None = Field(None, description="The ruleset's title.")
    options: dict[str, str] = Field(
        {}, description="The options set from outside, each with its value as a rule writes it."
    )
    game: str = Field(max_length=64, description="Tells this game's entities from another's.")
    generator: str = Field(description="The state of the Mersenne Twister, in Base64.")
    waiting: Step | None = None


class Save(_Document):
    """A game, as `Game.save` writes it."""

    format: Literal["rulewright-save"]
    position: Position
    undo: list[Position] = Field([], description="Earlier positions, the latest first.")
    log: list[Step] | None = None
    kept_secrets: list[str] = Field(
        [], description="The conditions and endings to which a typed statement gave a secret."
    )


class Log(_Document):
    """A game's steps, as `Game.log` writes them."""

    format: Literal["rulewright-log"]
    steps: list[Step] = Field(min_length=1)


DOCUMENTS: dict[str, type] = {"save": Save, "log": Log}
