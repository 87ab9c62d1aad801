"""The account as hosts get it. `models.account` gives the same shapes as a schema."""

from dataclasses import asdict, dataclass
from typing import Any, Literal

from rulewright.values.export import Exported

LineKind = Literal["move", "roll", "result", "change", "say", "warning", "time", "cast", "cards"]


@dataclass(frozen=True)
class Named:
    """`name` is what rules and hosts call it, and `label` what players do."""

    name: str
    label: str


@dataclass(frozen=True)
class Thrown:
    text: str
    faces: list[int | str]
    #: With all that the rules added before it met its target.
    total: int
    #: What it was for, where the move does not say it all.
    label: str | None


@dataclass(frozen=True)
class Target:
    value: Exported
    label: str | None
    #: How the total was compared with it, such as ">=", where that is known.
    comparison: str | None


@dataclass(frozen=True)
class Outcome:
    value: Exported
    label: str


@dataclass(frozen=True)
class Change:
    kind: Literal["change", "grant", "amend", "revoke"]
    #: The field, the ability or the condition.
    what: Named
    old: Exported = None
    value: Exported = None


@dataclass(frozen=True)
class Line:
    """One line of an account. `text` says it all, and a part that it lacks is None."""

    kind: LineKind
    text: str
    #: How many of the moves above it it is part of.
    depth: int = 0
    who: Named | None = None
    move: Named | None = None
    dice: Thrown | None = None
    target: Target | None = None
    outcome: Outcome | None = None
    changes: tuple[Change, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"changes": [asdict(change) for change in self.changes]}

    def __str__(self) -> str:
        return self.text
