"""The sections of a rule file, as its rulebook and its catalogues know them.

A short comment that stands between declarations and reads as a title opens a section, and the
comment lines under it introduce that section.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.diagnostics import Span
from rulewright.syntax import nodes

_COMMENT_RUN = re.compile(r"(?m)(?:^#(?!#).*\n?)+")
_DECORATION = "#-=*~_─ \t"
_LONGEST_TITLE = 60


class Title(NamedTuple):
    span: Span
    text: str
    introduction: str


def titles(file: nodes.File) -> list[Title]:
    """Those over a named declaration or a chart. A file of content has none."""
    if file.named_at:
        return []
    found = list(_candidates(file))
    starts = [title.span.start for title in found]
    entries = (d for d in file.declarations if isinstance(d, nodes.Named | nodes.Chart))
    used = {bisect_right(starts, entry.span.start) - 1 for entry in entries}
    return [title for position, title in enumerate(found) if position in used]


def _candidates(file: nodes.File) -> Iterator[Title]:
    source, spans = file.span.source, [node.span for node in file.declarations]
    starts = [span.start for span in spans]
    header = next((d.span.start for d in file.declarations if isinstance(d, nodes.Header)), 0)
    for run in _COMMENT_RUN.finditer(source.text, header):
        before = bisect_right(starts, run.start()) - 1
        if before >= 0 and source.text[run.end() : spans[before].end].strip():
            continue  # It is inside a declaration.
        lines = "\n".join(line.strip(_DECORATION) for line in run[0].split("\n"))
        title, _, rest = lines.strip().partition("\n")
        is_sentence = title.endswith(tuple(".,;:")) or title[:1].islower() or rest[:1].islower()
        is_note = re.match(r"(TODO|FIXME|XXX)\b", title)
        if title and len(title) <= _LONGEST_TITLE and not is_sentence and not is_note:
            first_line = Span(source, run.start(), run.start() + len(run[0].partition("\n")[0]))
            yield Title(first_line, title, rest.strip())


def helpers(file: nodes.File) -> set[nodes.Routine]:
    """Its functions that are no rule for players: those with no label.

    Where no action or function has a label, a `##` line serves as well as one.
    """
    routines = [node for node in file.declarations if isinstance(node, nodes.Routine)]
    has_labels = any(routine.heading.label for routine in routines)
    return {
        routine
        for routine in routines
        if routine.word == "function"
        if not (routine.heading.label if has_labels else routine.heading.documentation)
    }
