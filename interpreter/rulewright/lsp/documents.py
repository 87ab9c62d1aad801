"""The editor's open files, what is known about each, and places as the editor counts them."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from rulewright import resources
from rulewright.checker import Within, loaded
from rulewright.checker.program import Program
from rulewright.content.files import CONTENT_SUFFIXES
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lints import diagnose, placed
from rulewright.projects.checking import check_in_project
from rulewright.projects.lookup import Projects
from rulewright.projects.project import SETTINGS, Project
from rulewright.projects.uses import Uses
from rulewright.syntax import nodes, parse_file, text_source
from rulewright.syntax.sources import commoner_newline


class Analysis(NamedTuple):
    program: Program
    problems: list[Diagnostic]
    within: Within | None = None
    looked_around: bool = False


class Document:
    """One version of an open file. Its source has the editor's lines, without a byte order mark."""

    def __init__(self, uri: str, text: str, version: int | None) -> None:
        self.uri = uri
        self.version = version
        name = to_fs_path(uri) if uri.startswith("file:") else None
        self.path = Path(os.path.realpath(name)) if name else None
        self.newline = commoner_newline(text)
        body = text.lstrip("\ufeff")
        self.mark = text[: len(text) - len(body)]
        # Half an emoji could not be sent back; its replacement is as wide.
        body = re.sub("[\ud800-\udfff]", "\ufffd", re.sub("\r\n?", "\n", body))
        self.source = Source(str(self.path or uri), body)
        self.analysis: Analysis | None = None
        #: A file of content is checked only as part of the rules that name it.
        self.is_content = bool(name and name.lower().endswith(CONTENT_SUFFIXES))

    @cached_property
    def refusal(self) -> list[Diagnostic]:
        """Why the text is not read at all, if it is not."""
        try:
            text_source(self.source.text, self.source.path)
        except RulewrightError as error:
            return placed(error, self.source)
        return []

    @cached_property
    def declarations(self) -> tuple[nodes.Declaration, ...]:
        return () if self.refusal or self.is_content else parse_file(self.source)[0].declarations


class Documents:
    def __init__(self) -> None:
        self.open: dict[str, Document] = {}
        self.folders: list[Path] = []
        self.codec = PositionCodec()

    def analysis(self, document: Document) -> Analysis:
        if document.refusal or document.is_content:
            return Analysis(Program(), document.refusal)
        if document.analysis is None:
            document.analysis = self._analysed(document)
        return document.analysis

    def _analysed(self, document: Document) -> Analysis:
        source, path, sources = document.source, document.path, self._sources()
        if path is None:
            return Analysis(*diagnose(source, None, DEFAULT_LIMITS, open_sources=sources))
        try:
            project = self._project(path)
        except RulewrightError as error:
            return Analysis(Program(), placed(error, source), looked_around=True)
        found = check_in_project(source, path, Uses(project, DEFAULT_LIMITS, sources, name=str))
        return Analysis(*found._replace(problems=project.reported(found.problems)))

    def _project(self, path: Path) -> Project:
        """With no settings file, it is the editor's folder."""
        project = Projects(name=str).of(path)
        folder = min((f for f in self.folders if path.is_relative_to(f)), default=None)
        return project if project.has_settings or not folder else Project(folder, folder)

    def parsed(self, document: Document, source: Source) -> list[nodes.File]:
        """The files of the document's ruleset, were this its text. Its own comes last."""
        root, within = None, document.analysis and document.analysis.within
        with suppress(RulewrightError):  # The analysis reports it.
            root = document.path and self._project(document.path).root
        return loaded(source, document.path, DEFAULT_LIMITS, root, self._sources(), within).files

    def forget_users(self, path: Path | None) -> list[Document]:
        """Drops what was known of the documents that a change to this file may affect."""
        users = [d for d in self.open.values() if d.analysis and self._may_use(d.analysis, path)]
        for document in users:
            document.analysis = None
        return users

    def _may_use(self, analysis: Analysis, path: Path | None) -> bool:
        if analysis.looked_around or (path and path.name == SETTINGS):
            return True
        # A file that could not be read is not among the program's.
        return any(problem.severity == "error" for problem in analysis.problems) or any(
            path_of(file.span.source) == path for file in analysis.program.files[:-1]
        )

    def _sources(self) -> dict[Path, Source]:
        return {d.path: d.source for d in self.open.values() if d.path}

    def set_folders(self, uris: Iterable[str]) -> None:
        self.folders = [Path(os.path.realpath(name)) for name in map(to_fs_path, uris) if name]

    # pygls's own conversions also end lines at form feeds and U+2028, which editors do not.

    def offset(self, document: Document, position: types.Position) -> int:
        source = document.source
        if position.line >= len(source.line_starts):
            return len(source.text)
        offset = source.line_starts[position.line]
        left = position.character - self._margin(source, position.line)
        for character in source.line_text(position.line + 1):
            left -= self.codec.client_num_units(character)
            if left < 0:
                break
            offset += 1
        return offset

    def range(self, span: Span) -> types.Range:
        source, start, end = span
        return types.Range(self._position(source, start), self._position(source, end))

    def location(self, span: Span) -> types.Location:
        document = self._holder(span.source)
        uri = document.uri if document else path_of(span.source).as_uri()
        return types.Location(uri, self.range(span))

    def edit(self, document: Document, span: Span, text: str) -> types.TextEdit:
        return types.TextEdit(self.range(span), text.replace("\n", document.newline))

    def _position(self, source: Source, offset: int) -> types.Position:
        line, column = source.position(offset)
        units = self.codec.client_num_units(source.text[offset - column + 1 : offset])
        return types.Position(line - 1, units + self._margin(source, line - 1))

    def _margin(self, source: Source, line: int) -> int:
        document = self._holder(source) if line == 0 else None
        return self.codec.client_num_units(document.mark) if document else 0

    def _holder(self, source: Source) -> Document | None:
        return next((d for d in self.open.values() if d.source is source), None)


def path_of(source: Source) -> Path:
    """Documents are named by whole paths, so any other name is a bundled ruleset's."""
    is_file = source.path.endswith(".rules") or source.path.lower().endswith(CONTENT_SUFFIXES)
    name = source.path if is_file else f"{source.path}.rules"
    return Path(os.path.realpath(resources.RULESETS / name))
