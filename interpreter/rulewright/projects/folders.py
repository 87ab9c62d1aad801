"""Searches a folder, leaving out what `.gitignore` files and the settings do."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from rulewright.projects.lookup import Projects
from rulewright.projects.project import Project, real, repository_of

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NOT_THE_USERS = ("node_modules", "site-packages")

#: Patterns, each with the folder that they count from. Later ones win.
_Patterns = list[tuple[Path, "GitIgnoreSpec"]]


def _patterns(folder: Path, lines: Iterable[str]) -> _Patterns:
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec([])
    for line in lines:
        with suppress(ValueError):  # git passes over a line that it cannot read.
            spec += GitIgnoreSpec.from_lines([line])
    return [(folder, spec)]


def _ignored_in(folder: Path) -> _Patterns:
    try:
        text = (folder / ".gitignore").read_text(encoding="utf-8-sig", errors="surrogateescape")
    except OSError:
        return []
    return _patterns(folder, text.splitlines())


def _is_left_out(patterns: _Patterns, path: Path, *, is_folder: bool) -> bool:
    for base, spec in reversed(patterns):
        name = os.path.relpath(path, base).replace(os.sep, "/") + "/" * is_folder
        if (verdict := spec.check_file(name).include) is not None:
            return verdict
    return False


def _excluded(project: Project) -> _Patterns:
    return _patterns(project.folder, project.exclude) if project.exclude else []


def is_excluded(project: Project, path: Path) -> bool:
    return _is_left_out(_excluded(project), path, is_folder=False)


def files_under(
    name: str, project: Project, on_error: Callable[[OSError], object] | None = None
) -> Iterator[list[str]]:
    """The files of each folder. One that is asked for by name is searched even if it is ignored."""
    start = real(name)
    top = repository_of(start) or project.folder
    above = [each for each in reversed(start.parents) if each.is_relative_to(top)]
    inherited, excluded = (
        [found for each in above for found in _ignored_in(each)],
        _excluded(project),
    )
    inherited, excluded = (
        [] if _is_left_out(patterns, start, is_folder=True) else patterns
        for patterns in (inherited, excluded)
    )
    known = {name: inherited}
    for folder, folders, files in os.walk(name, onerror=on_error):
        here = start / os.path.relpath(folder, name)
        ignored = known.pop(folder) + _ignored_in(here)
        patterns = ignored + excluded
        folders[:] = [
            each
            for each in sorted(folders)
            if each[0] != "." and each not in _NOT_THE_USERS
            if not _is_left_out(patterns, here / each, is_folder=True)
        ]
        known |= {os.path.join(folder, each): ignored for each in folders}
        # Office keeps a `~$` file beside each one that is open.
        names = (each for each in files if not each.startswith((".", "~$")))
        kept = (each for each in names if not _is_left_out(patterns, here / each, is_folder=False))
        yield [str(Path(folder, each)) for each in kept]


def files_to_check(
    name: str,
    projects: Projects,
    keep: Callable[[str], bool],
    on_error: Callable[[OSError], object] | None = None,
) -> list[str]:
    """In order. A folder may hold projects of its own, which exclude files too."""
    project = projects.of(name)
    names = filter(keep, sorted(chain(*files_under(name, project, on_error))))
    return [
        each
        for each in names
        if (own := projects.of(each)) == project or not is_excluded(own, real(each))
    ]
