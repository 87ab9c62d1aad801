"""Saved games and logs. `models.saves` describes the format."""

from collections.abc import Sequence

from rulewright.errors import RulewrightError
from rulewright.languages import Message

VERSION = 1
_LOSSES_SHOWN = 20


class LossError(RulewrightError):
    """Part of a save does not fit the ruleset. `losses` lists what opening it would drop."""

    code = "save-loss"

    def __init__(self, losses: Sequence[str]) -> None:
        listed = "; ".join(losses[:_LOSSES_SHOWN])
        if len(losses) > _LOSSES_SHOWN:
            more = len(losses) - _LOSSES_SHOWN
            listed = Message("{losses}; and {count:,} more", losses=listed, count=more)
        hint = "Open it with the rules and options that it was saved under, or allow the loss."
        super().__init__(
            Message("under these rules, the save would lose: {losses}", losses=listed), hint
        )
        self.losses = tuple(losses)


def damaged(problem: str, noun: str = "save") -> RulewrightError:
    message = f"this {noun} is damaged: {problem}"
    return RulewrightError(message, "Use an earlier copy, or mend it by hand.", code="bad-save")
