"""Moves a problem out of a bundled game, which is no file of the user's repository."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rulewright.content.files import content_target
from rulewright.diagnostics import Diagnostic, Span
from rulewright.syntax import nodes


def at_users_lines(problems: Sequence[Diagnostic], files: Sequence[nodes.File]) -> list[Diagnostic]:
    """`files` are one ruleset's, in order of use. A moved problem's message names its old place."""
    by_name = {file.span.source.path: file for file in files}
    own, bundled = list(files[-1:]), list[nodes.Use]()
    for file in own:
        for use in (node for node in file.declarations if isinstance(node, nodes.Use)):
            name = Path(file.span.source.path).parent / use.target.replace("\\", "/")
            if not use.target.endswith(".rules") and not content_target(use.target):
                bundled.append(use)
            elif used := by_name.pop(str(name), None):
                own.append(used)
    own += [f for f in files if f.named_at and any(f.named_at.source is o.span.source for o in own)]
    foreign = by_name.keys() - {file.span.source.path for file in own}
    changes = [change for file in own for change in _changes(file)]

    def moved(problem: Diagnostic) -> Diagnostic:
        use = next((use for use in bundled if use.target == problem.path), bundled[0])
        span = _cause(problem, changes) or use.span
        message = f"{problem.span}: {problem.message}"
        return replace(problem, span=span, message=message, replacement=None)

    return [moved(p) if bundled and p.path in foreign else p for p in problems]


def _changes(node: nodes.Tree) -> Iterator[nodes.Name]:
    """The names of what a file overrides, and of the fields that it adds to a kind."""
    match node:
        case nodes.File():
            for declaration in node.declarations:
                yield from _changes(declaration)
        case nodes.Kind(extends=True):
            yield from (m.heading.name for m in node.members if isinstance(m, nodes.Field))
        case nodes.Named(heading=nodes.Heading(override=True)):
            yield node.heading.name


def _cause(problem: Diagnostic, changes: Sequence[nodes.Name]) -> Span | None:
    """The change that the problem names, else one that its line names."""
    span = problem.span
    quoted = " ".join(re.findall("`[^`]*`", problem.message))
    for text in (quoted, span.text, span.source.line_text(span.line)):
        words = set(re.findall(r"\w+", text))
        if named := [change for change in changes if change.text in words]:
            return named[0].span
    return changes[0].span if len(changes) == 1 else None
