"""Finds the project that a file belongs to."""

import os
from collections.abc import Callable
from pathlib import Path

from rulewright import resources
from rulewright.projects.project import SETTINGS, Project, real, shown


class Projects:
    """Reads each settings file once. `root`, if given, wins over the settings'."""

    def __init__(
        self,
        root: str | os.PathLike[str] | None = None,
        name: Callable[[Path], str] = shown,
        *,
        stays_in_root: bool = False,
    ) -> None:
        self._root, self._name = real(root) if root else None, name
        self._top = self._root if stays_in_root else None
        self._read: dict[Path, Project] = {}

    def of(self, path: str | os.PathLike[str]) -> Project:
        """Raises `CheckError` if the nearest settings file has a mistake."""
        path = real(path)
        start = path if os.path.isdir(path) else path.parent
        is_bundled = start.is_relative_to(real(resources.RULESETS))
        folders = [] if is_bundled else [start, *start.parents]
        folders = [each for each in folders if each.is_relative_to(self._top or each)]
        folder = next((each for each in folders if os.path.isfile(each / SETTINGS)), None)
        if folder is None:
            here = Path.cwd().resolve()
            root = self._root or (here if start.is_relative_to(here) else start)
            return Project(root if start.is_relative_to(root) else start, root)
        if folder not in self._read:
            from rulewright.projects.settings import read_settings

            project = read_settings(folder, self._name(folder / SETTINGS))
            self._read[folder] = project._replace(root=self._root or project.root)
        return self._read[folder]
