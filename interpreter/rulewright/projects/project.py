"""A project: a folder of rule files, with its settings."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from rulewright.diagnostics import Diagnostic

SETTINGS = "rulewright.toml"


class SheetGroup(NamedTuple):
    #: A path or a bundled name.
    ruleset: str
    #: Files and folders, in full.
    paths: tuple[Path, ...]
    kind: str | None


class Project(NamedTuple):
    """With no settings file, it is the folder under which `use` may read. Paths are in full."""

    folder: Path
    root: Path
    has_settings: bool = False
    games: tuple[Path, ...] = ()
    sheets: tuple[SheetGroup, ...] = ()
    exclude: tuple[str, ...] = ()
    select: frozenset[str] | None = None
    ignore: frozenset[str] = frozenset()
    least_coverage: float | None = None

    def with_codes(self, select: Collection[str], ignore: Collection[str]) -> "Project":
        """What is selected here wins over the settings, and what is ignored adds to them."""
        chosen = frozenset(select) or self.select
        return self._replace(select=chosen, ignore=self.ignore - set(select) | set(ignore))

    def reported(self, problems: Iterable[Diagnostic]) -> list[Diagnostic]:
        def is_wanted(code: str) -> bool:
            return code not in self.ignore and (self.select is None or code in self.select)

        return [p for p in problems if p.severity == "error" or is_wanted(p.code)]


def real(path: str | os.PathLike[str]) -> Path:
    return Path(os.path.realpath(path))


def shown(path: Path) -> str:
    """A file's name in messages."""
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def repository_of(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)
