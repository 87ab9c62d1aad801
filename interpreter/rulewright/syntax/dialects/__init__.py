"""Respells what other dice rollers accept and this one refuses. Loaded at the first such mistake.

A rule finds one foreign spelling in a text, and gives the whole text again for each thing that it
may mean. Rules are applied until the text parses, and a spelling that never does is not offered.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from rulewright.diagnostics import Diagnostic, Span
from rulewright.syntax.dialects.patterns import TERM, Fault
from rulewright.syntax.dialects.queries import query_faults
from rulewright.syntax.dialects.terms import term_faults

#: Longer texts are not typed by hand, and would not fit in a hint.
_LONGEST = 300
_MOST_FAULTS = 8

Parses = Callable[[str], bool]


def respelt_query(problem: Diagnostic, parses: Parses) -> Diagnostic:
    """The problem, with spellings of its whole query if there are any."""
    return _respelt(problem, Span(problem.span.source, 0, len(problem.span.source.text)), parses)


def respelt_term(problem: Diagnostic, parses: Parses) -> Diagnostic:
    """The problem, with spellings of the dice term that it lies in."""
    source, start, _ = problem.span
    line_start = source.line_starts[problem.line - 1]
    line = source.line_text(problem.line)
    if len(line) > _LONGEST:
        return problem
    for found in TERM.finditer(line):
        if found["tail"] and found.start() <= start - line_start < found.end():
            span = Span(source, line_start + found.start(), line_start + found.end())
            return _respelt(problem, span, parses)
    return problem


def _faults(text: str) -> Iterator[Fault]:
    if len(text) <= _LONGEST and '"' not in text:
        yield from term_faults(text)
        yield from query_faults(text)


def _respelt(problem: Diagnostic, span: Span, parses: Parses) -> Diagnostic:
    fault = next(_faults(span.text.strip()), None)
    if fault is None:
        return problem
    ways = {
        spelling: meaning
        for choice, (text, meaning) in enumerate(fault.ways)
        if (spelling := _finished(text, choice, parses))
    }
    if all(f"`{spelling}`" in (problem.hint or "") for spelling in ways):
        return problem
    hint = ", or ".join(f"`{spelling}` {meaning}".strip() for spelling, meaning in ways.items())
    if fault.message is None:
        return replace(problem, hint=f"Write {hint}.")
    code = "ambiguous-dice" if fault.ways[1:] else "dice-notation"
    return Diagnostic(code, fault.message, problem.span, f"Write {hint}.")


def _finished(text: str, choice: int, parses: Parses) -> str | None:
    """The text with its other faults mended, in the same way where they offer several."""
    for _ in range(_MOST_FAULTS):
        if parses(text):
            return text
        if (fault := next(_faults(text), None)) is None:
            break
        text = fault.ways[min(choice, len(fault.ways) - 1)][0]
    return None
