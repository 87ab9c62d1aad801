"""Sorts a ruleset's declarations into sections.

A short comment that stands between declarations and reads as a title opens a section, and the
comment lines under it introduce that section. A ruleset with no such title is sorted by what its
declarations are. An override stands where the original stood.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from rulewright.checker.program import Ability, Declared, Program, Routine
from rulewright.syntax import nodes

_COMMENT_RUN = re.compile(r"(?m)(?:^#(?!#).*\n?)+")
_DECORATION = "#-=*~_─ \t"
_LONGEST_TITLE = 60

_GROUPS = {
    "enum": "Terms",
    "record": "Terms",
    "constant": "Terms",
    "option": "Terms",
    "bands": "Results and tables",
    "table": "Results and tables",
    "deck": "Results and tables",
    "kind": "Characters",
    "preset": "Stat blocks",
    "action": "Actions",
    "function": "Actions",
    "gm": "The game master’s moves",
    "internal": "Steps of other rules",
    "ability": "Abilities",
    "condition": "Conditions",
    "rule": "Standing rules",
}


@dataclass
class Section:
    """Its title and introduction are plain text."""

    title: str
    introduction: str = ""
    entries: list[Declared] = field(default_factory=list)


def access_of(declared: Declared) -> nodes.Access | None:
    routine = declared.routine if isinstance(declared, Ability) else declared
    return routine.access if isinstance(routine, Routine) else None


def _titles(file: nodes.File) -> Iterator[tuple[int, Section]]:
    spans = [node.span for node in file.declarations]
    starts = [span.start for span in spans]
    header = next((d.span.start for d in file.declarations if isinstance(d, nodes.Header)), 0)
    for run in _COMMENT_RUN.finditer(file.span.source.text, header):
        before = bisect_right(starts, run.start()) - 1
        if before >= 0 and spans[before].source.text[run.end() : spans[before].end].strip():
            continue  # It is inside a declaration.
        lines = "\n".join(line.strip(_DECORATION) for line in run[0].split("\n"))
        title, _, rest = lines.strip().partition("\n")
        is_sentence = title.endswith(tuple(".,;:")) or title[:1].islower() or rest[:1].islower()
        is_note = re.match(r"(TODO|FIXME|XXX)\b", title)
        if title and len(title) <= _LONGEST_TITLE and not is_sentence and not is_note:
            yield run.start(), Section(title, rest)


def sections(program: Program) -> list[Section]:
    found: list[Section] = []
    groups: dict[str, Section] = {}
    placed: set[str] = set()
    additions = Section("House rules")
    bases = (file for file in program.files[:-1] if not file.named_at)
    has_base = any(isinstance(d, nodes.Named) for file in bases for d in file.declarations)
    for file in program.files:
        titles = [] if file.named_at else list(_titles(file))
        starts = [start for start, _ in titles]
        user = file.named_at.source if file.named_at else file.span.source
        is_addition = has_base and user is program.span.source
        opening = additions if is_addition else Section("Basics")
        named = [d for d in file.declarations if isinstance(d, nodes.Named)]
        is_titled = bool(starts and named) and starts[0] < named[-1].span.start
        found += [] if any(section is opening for section in found) else [opening]
        found += [section for _, section in titles]
        for node in named:
            name = node.heading.name.text
            if name in placed or getattr(node, "extends", False):
                continue
            placed.add(name)
            declared = program.names[name]
            if is_titled or is_addition:
                position = bisect_right(starts, node.span.start)
                section = titles[position - 1][1] if position else opening
            else:
                title = _GROUPS.get(access_of(declared) or declared.word, "Shared by the table")
                if title not in groups:
                    found.append(groups.setdefault(title, Section(title)))
                section = groups[title]
            section.entries.append(declared)
    return [section for section in found if section.entries]
