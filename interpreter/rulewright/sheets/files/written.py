"""A sheet as it stands in a file."""

from collections.abc import Callable
from typing import NamedTuple

from rulewright.checker.program import Kind
from rulewright.diagnostics import Span
from rulewright.errors import LimitError
from rulewright.limits import Limits
from rulewright.sheets.keys import Fault, Trail


class Written(NamedTuple):
    data: dict[str, object]
    kind: Kind | Fault
    #: The place of the key (if true) or of the value that a trail leads to, or the nearest one.
    place: Callable[[Trail, bool], Span]
    #: "row 3" or "character 2", where the file can hold several.
    position: str | None
    #: What was wrong before `data` could be put together.
    faults: tuple[Fault, ...] = ()


def check_count(count: int, limits: Limits, span: Span) -> None:
    if count > limits.entities:
        message = f"this file holds more than {limits.entities:,} sheets"
        raise LimitError("entities", message, "Split it into several files.", span)
