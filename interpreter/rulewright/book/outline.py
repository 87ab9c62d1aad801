"""Decides what a book prints, and in which section.

A ruleset with no titles is sorted by what its declarations are. An override stands where the
original stood.
"""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field

from rulewright import metering
from rulewright.checker.program import Ability, Chart, Declared, Program, Routine
from rulewright.graphs import reachable
from rulewright.languages import Term
from rulewright.syntax import nodes
from rulewright.syntax.sections import helpers, titles

GAME_MASTER = Term("book", "The game master’s moves")
SHARED = Term("heading", "Shared by the table")
_BASICS, _HOUSE_RULES = Term("book", "Basics"), Term("book", "House rules")
_GROUPS: dict[str, str] = {
    **dict.fromkeys(("enum", "record", "constant", "option"), Term("book", "Terms")),
    **dict.fromkeys(("bands", "table", "deck"), Term("book", "Results and tables")),
    "kind": Term("book", "Characters"),
    "preset": Term("book", "Stat blocks"),
    **dict.fromkeys(("action", "function"), Term("heading", "Actions")),
    "gm": GAME_MASTER,
    "ability": Term("heading", "Abilities"),
    "condition": Term("heading", "Conditions"),
    "rule": Term("book", "Standing rules"),
    "chart": Term("book", "Odds"),
}


@dataclass
class Section:
    """Its title and introduction are plain text, not yet translated."""

    title: str
    introduction: str = ""
    entries: list[Declared] = field(default_factory=list)
    #: The introductions of later sections with the same title, as in a house rule.
    later: list[str] = field(default_factory=list)


def access_of(declared: Declared) -> nodes.Access | None:
    routine = declared.routine if isinstance(declared, Ability) else declared
    return routine.access if isinstance(routine, Routine) else None


def headings_of(program: Program, declared: Declared) -> list[nodes.Heading]:
    """Its own, then those of what it overrides."""
    found, node = [], declared.node
    while isinstance(node, nodes.Named):
        found.append(node.heading)
        if node.heading not in program.overridden:
            break
        node = program.overridden[node.heading]
    return found


def left_out(program: Program) -> set[Declared]:
    """Internal steps, bookkeeping, helpers and tactics."""
    unnamed = {n.heading for file in program.files for n in helpers(file)}
    tactics = _tactics(program)
    for section in sections(program):
        # The order of a choice's options is a tactic too, but only its company shows that.
        entries, is_titled = section.entries, not isinstance(section.title, Term)
        is_mostly = 2 * len(tactics.intersection(entries)) > len(entries)
        if is_titled and is_mostly and all(d in tactics or d.word == "function" for d in entries):
            tactics.update(entries)
    return tactics | {
        declared
        for declared in program.names.values()
        if access_of(declared) == "internal"
        or declared.name.startswith("_")
        or (declared.word == "function" and unnamed.issuperset(headings_of(program, declared)))
    }


def _tactics(program: Program) -> set[Declared]:
    """The functions, tables and constants that serve only to give choices their `default`."""
    uses: dict[Declared, list[Declared]] = defaultdict(list)
    advisers: list[Declared] = []
    for user in metering.checked(program.names.values()):
        inside = list(nodes.walk(user.node))
        asked = (n for n in inside if isinstance(n, nodes.Choose | nodes.Optional))
        in_default = set(nodes.walk(*(n.default for n in asked if n.default)))
        for node in inside:
            used = program.references.get(node.span) if isinstance(node, nodes.Name) else None
            if isinstance(used, Declared) and used.word in ("function", "table", "constant"):
                (advisers if node in in_default else uses[user]).append(used)
    advising = set(reachable(advisers, uses.__getitem__))
    others = [declared for declared in program.names.values() if declared not in advising]
    return advising.difference(reachable(others, uses.__getitem__))


def sections(program: Program) -> list[Section]:
    """They hold every declaration, whether it is printed or left out."""
    found: list[Section] = []
    groups: dict[str, Section] = {}
    placed: set[Declared] = set()
    additions = Section(_HOUSE_RULES)
    bases = (file for file in program.files[:-1] if not file.named_at)
    has_base = any(isinstance(d, nodes.Named) for file in bases for d in file.declarations)
    for file in program.files:
        own = titles(file)
        starts = [title.span.start for title in own]
        user = file.named_at.source if file.named_at else file.span.source
        is_addition = has_base and user is program.span.source
        opening = additions if is_addition else Section(_BASICS)
        titled = [opening, *(Section(title.text, title.introduction) for title in own)]
        found += titled[any(section is opening for section in found) :]
        named = [d for d in file.declarations if isinstance(d, nodes.Named | nodes.Chart)]
        last = max((d.span.start for d in named if isinstance(d, nodes.Named)), default=0)
        for node in named:
            name = node.heading.name.text
            declared = (program.charts if isinstance(node, nodes.Chart) else program.names)[name]
            if declared in placed or getattr(node, "extends", False):
                continue
            placed.add(declared)
            position = bisect_right(starts, node.span.start)
            is_titled = bool(starts) and starts[0] < last
            if is_titled or is_addition or (position and isinstance(declared, Chart)):
                section = titled[position]
            else:
                sort = "gm" if access_of(declared) == "gm" else declared.word
                title = _GROUPS.get(sort, SHARED)
                if title not in groups:
                    found.append(groups.setdefault(title, Section(title)))
                section = groups[title]
            section.entries.append(declared)
    by_title: dict[str, Section] = {}
    for section in (section for section in found if section.entries):
        if (first := by_title.setdefault(section.title, section)) is not section:
            first.entries += section.entries
            first.later.append(section.introduction)
    return list(by_title.values())
