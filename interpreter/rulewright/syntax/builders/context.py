"""What the builders share during one parse."""

from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Decimal
from typing import TYPE_CHECKING

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.limits import Limits
from rulewright.syntax.nodes import Expression
from rulewright.syntax.tokens import over_limit

if TYPE_CHECKING:
    from rulewright.syntax.builders import Phrase, Terminal


@dataclass
class Context:
    """A builder reports a problem and still gives a node; the parser then discards the tree."""

    source: Source
    limits: Limits
    documentation: dict[int, str]
    parse_hole: Callable[[Span, Limits], tuple[Expression | None, list[Diagnostic]]]
    problems: list[Diagnostic] = field(default_factory=list)
    #: How many terminals and phrases lie on the parser's stack.
    height: int = 0
    #: The parts of each helper rule. Were they its own, a long list would be a chain as deep, and
    #: freeing that overflows a browser's stack.
    helpers: "list[list[Phrase | Terminal | None]]" = field(default_factory=list)

    def error(
        self, code: str, message: str, span: Span, hint: str, replacement: str | None = None
    ) -> None:
        self.problems.append(Diagnostic(code, message, span, hint, "error", replacement))

    def warn(self, code: str, message: str, span: Span, hint: str) -> None:
        self.problems.append(Diagnostic(code, message, span, hint, "warning"))

    def within(self, limit: str, count: int, things: str, span: Span, hint: str) -> bool:
        most: int = getattr(self.limits, limit)
        if count > most:
            message = f"this has more than {most:,} {things}"
            self.problems.append(over_limit(limit, message, hint, span))
        return count <= most

    def whole_number(self, digits: str, span: Span) -> int:
        if len(digits) < 19 and len(digits) <= self.limits.digits:
            return int(digits)
        if self.within("digits", len(digits), "digits", span, "Use a shorter number."):
            return int(Decimal(digits))  # `int` alone refuses very long numbers.
        return 1
