"""Reads a ruleset's own file and, through `use`, the others."""

from collections.abc import Mapping
from pathlib import Path

from rulewright import resources
from rulewright.diagnostics import Diagnostic, Source, closest, suggestion
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.syntax import nodes, parse_file, read_source


class Loader:
    """`files` ends up in order of use, each once, with the first file last.

    `open_sources` stand in for files on disk, by resolved path: an editor's unsaved buffers.
    """

    def __init__(
        self, limits: Limits, root: Path | None, open_sources: Mapping[Path, Source] | None = None
    ) -> None:
        self.limits = limits
        self.root = root and root.resolve()
        self.open_sources = open_sources or {}
        self.files: list[nodes.File] = []
        self.paths: dict[Source, Path] = {}
        self._used: dict[nodes.Use, Path] = {}
        self.diagnostics: list[Diagnostic] = []
        self.complete = True
        self._loading: dict[Path, str] = {}
        self._loaded: set[Path] = set()
        self._size = 0

    def load(self, source: Source, path: Path | None) -> None:
        """Without a path, the source can use bundled rulesets only."""
        path = path and path.resolve()
        if path:
            self._loading[path], self.paths[source] = source.path, path
            here = Path.cwd().resolve()
            self.root = self.root or (here if path.is_relative_to(here) else path.parent)
        self._size += len(source.text.encode(errors="replace"))
        file, found = parse_file(source, self.limits)
        self.diagnostics += found
        for use in file.declarations:
            if isinstance(use, nodes.Use):
                try:
                    self._use(use, source, path)
                except RulewrightError as error:
                    here_only = Diagnostic(error.code, error.message, use.span, error.hint)
                    self.diagnostics += error.diagnostics or [here_only]
                    self.complete = False
        self.files.append(file)
        if path:
            del self._loading[path]
            self._loaded.add(path)

    def used(self) -> dict[nodes.Use, Source]:
        """The file that each `use` line brought in."""
        sources = {path: source for source, path in self.paths.items()}
        return {use: sources[path] for use, path in self._used.items() if path in sources}

    def _use(self, use: nodes.Use, user: Source, user_path: Path | None) -> None:
        path, name = self._locate(use.target, user, user_path)
        self._used[use] = path
        if path in self._loading:
            names = list(self._loading.values())[list(self._loading).index(path) :]
            message = f"these files use each other: {' -> '.join([*names, names[0]])}"
            raise RulewrightError(message, "Remove one of the `use` lines.", code="cycle")
        if path in self._loaded:
            return
        if len(self._loading) >= self.limits.depth:
            message = f"files may use each other at most {self.limits.depth} deep (`Limits.depth`)"
            raise RulewrightError(message, "Use them all from one file.", code="limit")
        source = self.open_sources.get(path) or read_source(path, self.limits, name)
        if self._size + len(source.text.encode(errors="replace")) > self.limits.ruleset_bytes:
            message = f"the ruleset's files pass {self.limits.ruleset_bytes:,} bytes in all"
            hint = "Use fewer files. A host program can raise `Limits.ruleset_bytes`."
            raise RulewrightError(message, hint, code="limit")
        self.load(source, path)

    def _locate(self, target: str, user: Source, user_path: Path | None) -> tuple[Path, str]:
        bundled = resources.bundled_rulesets()
        if not target.endswith(".rules"):
            if target in bundled:
                return bundled[target].resolve(), target
            hint = f"{suggestion(target, bundled)} A file's name must end in `.rules`."
            if user_path and not closest(target, bundled):
                hint = f'For a file of your own, write `use "{target}.rules"`.'
            raise _bad_use(f'there is no bundled ruleset called "{target}"', hint)
        if user_path is None or self.root is None:
            hint = "Load the ruleset from a file, or use a bundled ruleset by its name."
            raise _bad_use("a ruleset given as text cannot use files", hint)
        relative = target.replace("\\", "/")
        try:
            path = (user_path.parent / relative).resolve()
            shipped = resources.RULESETS.resolve()
            inside = path.is_relative_to(self.root) or (
                user_path.is_relative_to(shipped) and path.is_relative_to(shipped)
            )
            found = inside and (path in self.open_sources or path.is_file())
        except (OSError, ValueError, RuntimeError):
            raise _bad_use(f'"{target}" cannot be opened', "Check the file's name.") from None
        if not inside or path.suffix != ".rules":
            hint = "Move it inside, or give a wider folder with `--root`."
            raise _bad_use(f'"{target}" is not a rule file under {self.root}', hint)
        if not found:
            hint = "The name is looked up from the folder of the file that uses it."
            if (stem := target.removesuffix(".rules")) in bundled:
                hint = f'For the bundled ruleset, write `use "{stem}"`.'
            raise _bad_use(f'there is no file "{target}"', hint)
        return path, str(Path(user.path).parent / relative)


def _bad_use(message: str, hint: str) -> RulewrightError:
    return RulewrightError(message, hint, code="bad-use")
