"""Reads a ruleset's own file and, through `use` and `from`, the others."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from rulewright import resources
from rulewright.diagnostics import Diagnostic, Source, Span, closest, suggestion
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.syntax import nodes, parse_file, read_source
from rulewright.syntax.sources import read_bytes

if TYPE_CHECKING:
    from rulewright.content.files import Content, Target

_UNREAD_SUFFIXES = (".xls", ".xlsm", ".ods", ".numbers", ".yaml", ".yml", ".xml", ".html", ".pdf")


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
        self._contents: dict[Path, Content] = {}
        self._declared: set[Span] = set()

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
        for declaration in file.declarations:
            if not (node := file_named(declaration)):
                continue
            try:
                if isinstance(node, nodes.Origin):
                    self._draw(declaration, node, path)
                elif target := _content_target(node.target):
                    self._use_content(node, target, path)
                else:
                    self._use(node, source, path)
            except RulewrightError as error:
                here_only = Diagnostic(error.code, error.message, node.span, error.hint)
                self.diagnostics += [_as_content(p) for p in error.diagnostics or [here_only]]
                self.complete &= isinstance(node, nodes.Origin)
        self.files.append(file)
        if path:
            del self._loading[path]
            self._loaded.add(path)

    def used(self) -> dict[nodes.Use, Source]:
        """The file that each `use` line brought in."""
        sources = {path: source for source, path in self.paths.items()}
        return {use: sources[path] for use, path in self._used.items() if path in sources}

    def _use(self, use: nodes.Use, user: Source, user_path: Path | None) -> None:
        if use.base or use.override:
            message = "`as` and `override` go with a file of content, such as a CSV file"
            raise _bad_use(message, "Leave it out: a rule file says for itself what it overrides.")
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
        self._check_room(len(source.text.encode(errors="replace")))
        self.load(source, path)

    def _check_room(self, size: int) -> None:
        if self._size + size > self.limits.ruleset_bytes:
            message = f"the ruleset's files pass {self.limits.ruleset_bytes:,} bytes in all"
            hint = "Use fewer files. A host program can raise `Limits.ruleset_bytes`."
            raise RulewrightError(message, hint, code="limit")

    def _content(self, target: Target, at: Span, user_path: Path | None) -> Content:
        from rulewright.content.files import CONTENT_SUFFIXES, Content, is_workbook

        path, name = self._beside(target.file, at.source, user_path, CONTENT_SUFFIXES)
        if path not in self._contents:
            opened = self.open_sources.get(path)
            saved: Source | bytes | None = None if is_workbook(name) else opened
            if saved is None:
                saved = read_bytes(Path(opened.path) if opened else path, self.limits, name)
            content = Content(saved, name, self.limits)
            self._check_room(content.size)
            self._size += content.size
            self._contents[path] = content
            self.diagnostics += content.warnings
            for source in content.sources:
                self.paths[source] = path
                self.files.append(nodes.File(Span(source, 0, len(source.text)), (), at))
        return self._contents[path]

    def _draw(
        self, declaration: nodes.Declaration, origin: nodes.Origin, user_path: Path | None
    ) -> None:
        if not (target := _content_target(origin.target)):
            raise _bad_use(f'"{origin.target}" is not a file of content', _content_hint())
        assert isinstance(declaration, nodes.Named)
        names = [declaration.heading.name.text, *filter(None, [declaration.heading.label])]
        origin.grid = self._content(target, origin.span, user_path).one(target.part, names)

    def _use_content(self, use: nodes.Use, target: Target, user_path: Path | None) -> None:
        from rulewright.content.declarations import declarations_in
        from rulewright.content.files import PROSE_SUFFIXES

        if target.file.lower().endswith(".txt"):
            hint = f'Name its table: `table NAME from "{target.file}"`. Rules end in `.rules`.'
            raise _bad_use("`use` does not read plain text, which may hold anything", hint)
        content = self._content(target, use.span, user_path)
        grids = content.under(target.part)
        self._used[use] = self.paths[grids[0].span.source]
        # As with rule files, what two files use is declared once.
        grids = [grid for grid in grids if grid.span not in self._declared]
        self._declared.update(grid.span for grid in grids)
        is_prose = target.file.lower().endswith(PROSE_SUFFIXES)
        found: list[Diagnostic] = []
        declared = declarations_in(grids, use, is_prose=is_prose, found=found)
        self.diagnostics += found
        self.complete &= bool(declared) or not found
        if use.override:
            named = (n for f in self.files for n in f.declarations if isinstance(n, nodes.Named))
            taken = {node.heading.name.text for node in named}
            for node in declared:
                node.heading.override = node.heading.name.text in taken
        for source, group in groupby(declared, lambda node: node.span.source):
            self.files = [f for f in self.files if f.span.source is not source or f.declarations]
            self.files.append(nodes.File(Span(source, 0, len(source.text)), (*group,), use.span))

    def _locate(self, target: str, user: Source, user_path: Path | None) -> tuple[Path, str]:
        bundled = resources.bundled_rulesets()
        if not target.endswith(".rules"):
            if target in bundled:
                return bundled[target].resolve(), target
            hint = f"{suggestion(target, bundled)} A file's name must end in `.rules`."
            if PurePath(target).suffix.lower() in _UNREAD_SUFFIXES:
                raise _bad_use(f'"{target}" is not a file of rules or of content', _content_hint())
            if user_path and not closest(target, bundled):
                hint = f'For a file of your own, write `use "{target}.rules"`.'
            raise _bad_use(f'there is no bundled ruleset called "{target}"', hint)
        return self._beside(target, user, user_path, (".rules",))

    def _beside(
        self, target: str, user: Source, user_path: Path | None, suffixes: tuple[str, ...]
    ) -> tuple[Path, str]:
        is_rules = ".rules" in suffixes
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
        if not inside or (path.suffix if is_rules else path.suffix.lower()) not in suffixes:
            hint = "Move it inside, or give a wider folder with `--root`, or `root=` in Python."
            noun = "a rule file" if is_rules else "a file of content"
            raise _bad_use(f'"{target}" is not {noun} under {self.root}', hint)
        if not found:
            hint = "The name is looked up from the folder of the file that uses it."
            if (stem := target.removesuffix(".rules")) in resources.bundled_rulesets():
                hint = f'For the bundled ruleset, write `use "{stem}"`.'
            raise _bad_use(f'there is no file "{target}"', hint)
        return path, str(Path(user.path).parent / relative)


def file_named(node: nodes.Declaration) -> nodes.Use | nodes.Origin | None:
    """The part of a declaration that names a file."""
    match node:
        case nodes.Use():
            return node
        case nodes.Table(origin=origin) | nodes.Option(value=nodes.Origin() as origin):
            return origin
    return None


def _content_target(text: str) -> Target | None:
    """Rulesets that name only other rulesets need not import the readers of content."""
    if "." not in text or text.endswith(".rules"):
        return None
    from rulewright.content.files import content_target

    return content_target(text)


def _content_hint() -> str:
    from rulewright.content.files import CONTENT_SUFFIXES

    return f"Save it as one of {', '.join(CONTENT_SUFFIXES)}."


def _as_content(problem: Diagnostic) -> Diagnostic:
    """The readers that sheets use too give their problems a sheet's code."""
    return replace(problem, code="content-file") if problem.code == "sheet-file" else problem


def _bad_use(message: str, hint: str) -> RulewrightError:
    return RulewrightError(message, hint, code="bad-use")
