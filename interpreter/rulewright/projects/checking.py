"""Checks a rule file as part of its project.

It is checked alone first, and the rest of the project is looked at only if that finds an error, or
a name that nothing uses.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from rulewright.checker import Within, has_errors
from rulewright.checker.program import Declared, Enum, Program
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.lints import diagnose
from rulewright.projects.project import real
from rulewright.projects.uses import Uses
from rulewright.syntax import nodes

_UNUSED = ("unused", "never-granted")


class Checked(NamedTuple):
    program: Program
    problems: list[Diagnostic]
    #: The game that it had to be checked in.
    within: Within | None = None
    #: Whether the result may depend on files that it does not use.
    looked_around: bool = False


def check_in_project(
    source: Source, path: Path, uses: Uses, options: Mapping[str, nodes.Expression] | None = None
) -> Checked:
    def diagnosed(within: Within | None) -> Checked:
        program, problems = diagnose(
            source,
            path,
            uses.limits,
            root=uses.project.root,
            options=options,
            open_sources=uses.open_sources,
            within=within,
        )
        return Checked(program, problems, within)

    path = real(path)
    found = diagnosed(None)
    if has_errors(found.problems) or any(problem.code in _UNUSED for problem in found.problems):
        settings = uses.settings_of(path) if has_errors(found.problems) else []
        in_games = [diagnosed(Within(uses.source(game), game)) for game in settings]
        # A mistake that no game mends is best shown in the file alone.
        if any(_errors(found) - _errors(each) for each in in_games):
            problems = {(str(p.span), p.message): p for each in in_games for p in each.problems}
            found = in_games[0]._replace(problems=list(problems.values()))
        found = found._replace(problems=_without_those_used(found, path, uses), looked_around=True)
    return found


def _errors(checked: Checked) -> set[tuple[str, str]]:
    """Those in files that it uses count too, as they may lean on the game in their turn."""
    return {(str(p.span), p.code) for p in checked.problems if p.severity == "error"}


def _without_those_used(checked: Checked, path: Path, uses: Uses) -> list[Diagnostic]:
    declared = {each.span: each for each in checked.program.names.values()}
    unused: dict[Span, Declared] = {
        p.span: declared[p.span]
        for p in checked.problems
        if p.code in _UNUSED and p.span in declared
    }
    trees = map(uses.tree, uses.neighbours(path) if unused else ())
    words = {node.text for node in nodes.walk(*trees) if isinstance(node, nodes.Name)}

    def is_used(each: Declared | None) -> bool:
        labels = each.labels if isinstance(each, Enum) else ()
        return each is not None and not words.isdisjoint([each.name, *labels])

    return [p for p in checked.problems if not (p.code in _UNUSED and is_used(unused.get(p.span)))]
