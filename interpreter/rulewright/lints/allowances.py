"""`# allow: CODE` comments, each of which silences one code on one line."""

import re
from collections.abc import Iterator

from rulewright.diagnostics import Diagnostic, Source, Span, closest, suggestion
from rulewright.lints.catalogue import entries
from rulewright.lints.survey import warning
from rulewright.syntax import comments

_WORD = r"[^\s,#]+"
_ALLOW = re.compile(rf"(?<!#)#\s*allow\s*:\s*((?:{_WORD}(?:\s*,\s*{_WORD})*)?)", re.IGNORECASE)


class Allowances:
    """A comment after code covers its own line; one alone covers the next line of code."""

    def __init__(self, source: Source) -> None:
        self._by_line: dict[tuple[int, str], Span] = {}
        self._written: list[Span] = []
        self._used: set[Span] = set()
        if not re.search("allow", source.text, re.IGNORECASE):
            return
        # From the bottom up, so that comments standing together cover the same line.
        covered: dict[int, int] = {}
        for comment in reversed(comments(source)):
            line = comment.line
            if not source.line_text(line)[: comment.column - 1].strip():
                covered[line] = covered.get(line + 1, line + 1)
                if _is_assumption(source, covered[line]):
                    covered[line] = covered.get(covered[line] + 1, covered[line] + 1)
            if match := _ALLOW.search(comment.text) if comment.text[:2] != "##" else None:
                start = comment.start + match.start(1)
                words = [word.span() for word in re.finditer(_WORD, match[1])] or [(0, 0)]
                for code in (Span(source, start + first, start + last) for first, last in words):
                    self._written.append(code)
                    self._by_line[covered.get(line, line), code.text] = code

    def take(self, problem: Diagnostic) -> bool:
        """Whether a comment silences the problem."""
        if code := self._by_line.get((problem.line, problem.code)):
            self._used.add(code)
        return code is not None

    def problems(self, *, complete: bool) -> Iterator[Diagnostic]:
        """What is wrong with the comments. Unless all lints ran, none is known to be needless."""
        for code in self._written:
            if code in self._used:
                continue
            known = [name for name, entry in entries().items() if entry.allowable]
            if code.text not in entries():
                message = f"there is no warning called `{code.text}`"
                if not code.text:
                    message = "this does not say which warning to allow"
                hint = suggestion(code.text, known)
                yield warning("bad-allow", code, message, hint, closest(code.text, known))
            elif code.text not in known:
                message = f"`{code.text}` cannot be silenced"
                yield warning("bad-allow", code, message, "Mend the problem, and remove this.")
            elif complete:
                message = f"there is no `{code.text}` warning here to silence"
                hint = "Remove the comment, or put it on the warning's line or just above it."
                yield warning("unused-allow", code, message, hint)


def _is_assumption(source: Source, line: int) -> bool:
    """Whether the line is an `assumed`, which belongs to the declaration below it."""
    return line <= len(source.line_starts) and bool(
        re.match(r"\s*assumed\s", source.line_text(line))
    )
