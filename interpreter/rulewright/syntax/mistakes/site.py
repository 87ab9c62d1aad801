"""What stands around the place where a parse stopped."""

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.syntax.feed import Failure
from rulewright.syntax.tokens import LAYOUT, Token, brief

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_NOTHING = Token("", "", 0, 0)


class Site:
    """The token that does not fit, and what stands around it."""

    def __init__(self, source: Source, failure: Failure) -> None:
        tokens, position, line = failure.tokens, failure.position, failure.line.position
        self.source = source
        self.expects = failure.expects
        self.line_expects = failure.line_expects
        self.token = tokens[position]
        self.before = tokens[line:position]
        self.previous = tokens[position - 1] if position else _NOTHING
        self.following = tokens[min(position + 1, len(tokens) - 1)]
        self.first = tokens[line]
        self.on_second_line = sum(t.kind == "_NEWLINE" for t in tokens[:line]) == 1
        end = position
        while tokens[end].kind not in LAYOUT:
            end += 1
        self.line = tokens[line:end]
        self.opens_block = [token.kind for token in tokens[end : end + 2]][1:] == ["_INDENT"]
        self.above = tokens[max(0, line - 2) : line]
        self.opening = tokens[tokens[0].kind == "override"].kind
        self.at_end = self.token.kind in LAYOUT
        self.in_rows = self.line_expects("otherwise") and not self.has(":")

    @property
    def expects_type(self) -> bool:
        """A parameter's range could stand there too, and is much rarer."""
        return self.expects("list") and self.expects("preset")

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.before)

    def span(self, first: Token | None = None, last: Token | None = None) -> Span:
        first = first or self.token
        return Span(self.source, first.start, (last or first).end)

    def report(
        self,
        message: str,
        hint: str,
        span: Span | None = None,
        replacement: str | None = None,
        code: str = "syntax",
    ) -> Diagnostic:
        return Diagnostic(code, message, span or self.span(), hint, "error", replacement)

    def respell(self, message: str, span: Span, mended: str, code: str = "syntax") -> Diagnostic:
        return self.report(message, f"Write `{brief(mended)}`.", span, mended, code)
