"""Which rule files of a project use which other files."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from rulewright.checker.loading import file_named
from rulewright.content.files import content_target
from rulewright.diagnostics import Source
from rulewright.errors import RulewrightError
from rulewright.graphs import reachable
from rulewright.limits import Limits
from rulewright.projects.folders import files_under
from rulewright.projects.project import Project, real, shown
from rulewright.syntax import nodes, parse_file, read_source

#: With no settings file, the search may begin in a home folder.
_MOST_FOLDERS = 2_000


class Uses:
    """A file is read only when it is needed, and parsed only if it may name the one asked about."""

    def __init__(
        self,
        project: Project,
        limits: Limits,
        open_sources: Mapping[Path, Source] | None = None,
        name: Callable[[Path], str] = shown,
    ) -> None:
        """`name` gives a file's name in messages."""
        self._name = name
        self.project, self.limits, self.open_sources = project, limits, open_sources or {}
        self._sources = dict(self.open_sources)
        self._trees: dict[Path, nodes.File] = {}
        self._users: dict[Path, list[Path]] = {}

    @cached_property
    def rule_files(self) -> list[Path]:
        project = self.project
        folders = files_under(str(project.folder), project)
        names = chain(*islice(folders, None if project.has_settings else _MOST_FOLDERS))
        found = [real(name) for name in names if name.lower().endswith(".rules")]
        opened = [path for path in self.open_sources if path.is_relative_to(project.folder)]
        return sorted({*found, *project.games, *(p for p in opened if p.suffix == ".rules")})

    def source(self, path: Path) -> Source:
        """One that cannot be read is empty here, and is reported when it is checked itself."""
        if path not in self._sources:
            self._sources[path] = Source(self._name(path), "")
            with suppress(RulewrightError):
                self._sources[path] = read_source(path, self.limits, self._name(path))
        return self._sources[path]

    def tree(self, path: Path) -> nodes.File:
        if path not in self._trees:
            self._trees[path] = parse_file(self.source(path), self.limits)[0]
        return self._trees[path]

    def named_by(self, path: Path) -> list[Path]:
        """The files, of rules or of content, that a rule file names."""
        found = []
        is_ours = path in self.rule_files
        for node in filter(None, map(file_named, self.tree(path).declarations if is_ours else ())):
            name = target.file if (target := content_target(node.target)) else node.target
            with suppress(OSError, ValueError):
                found.append(real(path.parent / name.replace("\\", "/")))
        return found

    def _direct_users(self, path: Path) -> list[Path]:
        if path not in self._users:
            likely = (each for each in self.rule_files if path.name in self.source(each).text)
            self._users[path] = [each for each in likely if path in self.named_by(each)]
        return self._users[path]

    def users(self, path: Path) -> list[Path]:
        """The rule files that use it, themselves or through others."""
        return [each for each in reachable([path], self._direct_users) if each != path]

    def is_game(self, path: Path) -> bool:
        """Whether it must load by itself."""
        if self.project.games:
            return path in self.project.games
        is_titled = any(isinstance(node, nodes.Header) for node in self.tree(path).declarations)
        return is_titled or not self._direct_users(path)

    @property
    def games(self) -> list[Path]:
        return list(self.project.games) or list(filter(self.is_game, self.rule_files))

    def settings_of(self, path: Path) -> list[Path]:
        """The games that a part belongs to or, if none does, the last files to use it."""
        users = [] if self.is_game(path) else self.users(path)
        return list(filter(self.is_game, users)) or [u for u in users if not self._direct_users(u)]

    def neighbours(self, path: Path) -> list[Path]:
        """The other rule files that are ever loaded along with it because of one that uses it."""
        found = reachable(self.users(path), self.named_by)
        return [each for each in found if each != path and each in self.rule_files]
