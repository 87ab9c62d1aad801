"""Starting values given to presets from outside, by settings named like `Orc.die[wits]`.

A setting becomes a line of its preset before that is checked. So it holds for every copy, for the
presets based on that one, and for whatever is worked out from it.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from typing import NamedTuple

from rulewright.checker.checked import Expression
from rulewright.checker.program import Family, Field, Preset, Program
from rulewright.diagnostics import Source, Span
from rulewright.syntax import nodes

PresetLine = nodes.Setting | nodes.Holds | nodes.Exempt

_NAME = re.compile(r"([^.\[\]\s]+)\.([^.\[\]\s]+)(?:\[([^.\[\]\s]+)\])?")


class Start(NamedTuple):
    """With no label, a family's name stands for all its fields."""

    preset: str
    member: str
    label: str | None = None

    def __str__(self) -> str:
        return f"{self.preset}.{self.member}" + (f"[{self.label}]" if self.label else "")

    def fields(self, program: Program) -> list[tuple[Preset, Field]]:
        preset = program.names.get(self.preset)
        if not isinstance(preset, Preset):
            return []
        member = preset.kind.member(self.member)
        if isinstance(member, Family):
            return [(preset, f) for at, f in member.fields.items() if self.label in (None, at)]
        return [(preset, member)] if member and not self.label else []


def start_named(name: str) -> Start | None:
    found = _NAME.fullmatch(name)
    return Start(*found.groups()) if found else None


def starting_code(preset: Preset, field: Field) -> Expression | None:
    return preset.values.get(field, field.as_in(preset.kind).value)


def set_starts(program: Program) -> dict[str, tuple[Preset, Field]]:
    """Each field that a setting has given its starting value, under its own name."""
    starts = filter(None, map(start_named, program.settings))
    return {f"{p}.{f}": (p, f) for start in starts for p, f in start.fields(program)}


def with_starts(preset: nodes.Preset, settings: Mapping[str, nodes.Expression]) -> nodes.Preset:
    """The declaration, with the settings in the place of its own lines for those fields."""
    members = list(preset.members)
    for start, value, is_own in _changes(preset, settings):
        members = [
            line
            for line in members
            if not (isinstance(line, nodes.Setting) and _is_replaced(line, start, is_own=is_own))
        ]
        members.append(_line(start, value))
    if tuple(members) == preset.members:
        return preset
    changed = copy(preset)
    changed.members = tuple(members)
    return changed


def with_lines(old: Iterable[PresetLine], new: Sequence[PresetLine]) -> tuple[PresetLine, ...]:
    """A preset's lines, with those of an extension in the place of any for the same fields."""
    settings = (line for line in new if isinstance(line, nodes.Setting))
    starts = [Start("", line.field.text, line.key.text if line.key else None) for line in settings]
    kept = (
        line
        for line in old
        if not isinstance(line, nodes.Setting)
        or not any(_is_replaced(line, start, is_own=False) for start in starts)
    )
    return (*kept, *new)


def _changes(
    preset: nodes.Preset, settings: Mapping[str, nodes.Expression]
) -> Iterator[tuple[Start, nodes.Expression, bool]]:
    """The weakest first. The flag marks those that name this very preset."""
    given = {start: value for name, value in settings.items() if (start := start_named(name))}
    for start in (Start(*followed) for followed in preset.follows) if given else ():
        if value := given.get(start) or given.get(start._replace(label=None)):
            yield start, value, False
    for start in sorted(given, key=lambda start: start.label is not None):
        if start.preset == preset.heading.name.text:
            yield start, given[start], True


def _is_replaced(line: nodes.Setting, start: Start, *, is_own: bool) -> bool:
    """A sheet's current value would hide the setting, so that goes too if the sheet is named."""
    is_for_label = start.label in (None, line.key and line.key.text)
    return line.field.text == start.member and is_for_label and (is_own or not line.current)


def _line(start: Start, value: nodes.Expression) -> nodes.Setting:
    source = Source(f"<option {start}>", str(start))

    def name(text: str, at: int) -> nodes.Name:
        return nodes.Name(Span(source, at, at + len(text)), text)

    member = name(start.member, len(start.preset) + 1)
    label = name(start.label, member.span.end + 1) if start.label else None
    return nodes.Setting(Span(source, 0, len(source.text)), member, label, value)
