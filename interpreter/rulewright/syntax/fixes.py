"""Mends the slips of spelling that can mean only one thing."""

from collections.abc import Iterable

from rulewright.diagnostics import Diagnostic, Source
from rulewright.limits import Limits
from rulewright.syntax.mistakes.samples import FOREIGN_WORDS
from rulewright.syntax.parser import parse_file

_SURE = ("markdown-fence", "missing-colon", "bad-range", "dice-notation", "bad-text", "syntax")
#: A line shows one slip at a time.
_MOST_PASSES = 20


def _is_safe(problem: Diagnostic) -> bool:
    """A guess at a misspelt word, or at dice that have two readings, is left to the author."""
    old, new = problem.span.text, problem.replacement
    if new is None:
        return False
    if problem.code == "keyword":
        return old.lower() == new or old in FOREIGN_WORDS
    # A sign that is deleted may have been a letter, or have kept two words apart.
    if problem.code == "bad-character":
        before, after = (
            problem.span.source.text[: problem.span.start],
            problem.span.source.text[problem.span.end :],
        )
        return bool(new) or not (before[-1:].isalnum() and after[:1].isalnum())
    return problem.code in _SURE


def _mended(text: str, problems: Iterable[Diagnostic]) -> tuple[str, int]:
    count, end = 0, len(text)
    for problem in sorted(problems, key=lambda problem: -problem.span.start):
        if problem.span.end <= end:
            text = f"{text[: problem.span.start]}{problem.replacement}{text[problem.span.end :]}"
            count, end = count + 1, problem.span.start - 1
    return text, count


def fixed(source: Source, limits: Limits) -> tuple[str, int]:
    """The text, and how many slips were mended in it."""
    total = 0
    for _ in range(_MOST_PASSES):
        text, count = _mended(source.text, filter(_is_safe, parse_file(source, limits)[1]))
        if not count:
            break
        source, total = Source(source.path, text), total + count
    return source.text, total
