"""The files that `check`, `test` and `fmt` are given. One that cannot be read stops no other."""

import argparse
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rulewright.api.arguments import located
from rulewright.checker.loading import Loader
from rulewright.cli.parser import Parser
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import RulewrightError
from rulewright.files import write_whole
from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.lints import placed
from rulewright.projects.folders import files_to_check, is_excluded
from rulewright.projects.lookup import Projects
from rulewright.projects.project import SETTINGS, Project, real, shown
from rulewright.projects.uses import Uses
from rulewright.syntax import decode_source, nodes, read_source
from rulewright.syntax.sources import check_size, decode
from rulewright.values.text import normal

STANDARD_INPUT = "<stdin>"


class RuleFile(NamedTuple):
    source: Source
    path: Path
    #: Its project, and the other files there.
    uses: Uses


class Unreadable(NamedTuple):
    name: str
    problems: list[Diagnostic]


def unreadable(name: str, error: RulewrightError) -> Unreadable:
    return Unreadable(name, placed(error, Source(name, "")))


class Inputs:
    def __init__(self, limits: Limits = DEFAULT_LIMITS, root: str | None = None) -> None:
        self.limits, self.projects = limits, Projects(root)
        self._uses: dict[Project, Uses] = {}

    def uses(self, path: str | Path) -> Uses:
        project = self.projects.of(path)
        return self._uses.setdefault(project, Uses(project, self.limits))

    def expanded(
        self,
        given: Iterable[str],
        suffixes: Collection[str],
        keep: Callable[[str], bool] | None = None,
    ) -> Iterator[str | Unreadable]:
        """The names given, with each folder replaced by the files under it.

        `keep`, where it is given, chooses among them in place of their suffixes.
        """
        keep = keep or (lambda file: Path(file).suffix.lower() in suffixes)
        for name in given:
            if name == "-" or not os.path.isdir(name):
                yield name
                continue
            errors: list[OSError] = []
            try:
                found = files_to_check(name, self.projects, keep, errors.append)
            except RulewrightError as error:
                yield unreadable(name, error)
                continue
            yield from found
            for failure in errors:
                message = f"`{failure.filename}` cannot be read: {failure.strerror}"
                yield unreadable(failure.filename, RulewrightError(message, code="file"))
            if not found and not errors:
                noun = "rule file" if ".rules" in suffixes else "sheet"
                message = f"there is no {noun} in `{name}`"
                hint = f"A {noun}'s name ends in {' or '.join(f'`{s}`' for s in sorted(suffixes))}."
                yield unreadable(name, RulewrightError(message, hint, code="missing-file"))

    def rule_files(self, given: Iterable[str]) -> Iterator[RuleFile | Unreadable]:
        """Each file once, from paths, folders, bundled names, and `-` for standard input."""
        seen: set[Path] = set()
        for entry in self.expanded(given, [".rules"]):
            if isinstance(entry, Unreadable):
                yield entry
                continue
            name, limits = STANDARD_INPUT if entry == "-" else entry, self.limits
            try:
                # Text from standard input uses files as if it stood in the current folder.
                path = Path(name) if entry == "-" else located(name)[0]
                if real(path) not in seen:
                    seen.add(real(path))
                    source = _piped(limits) if entry == "-" else read_source(path, limits, name)
                    yield RuleFile(source, path, self.uses(path))
            except RulewrightError as error:
                yield unreadable(name, error)

    def touched_by(self, changed: Iterable[str]) -> list[str]:
        """The rule files that a change to these may bear on. New settings bear on their folder."""
        found: list[Path] = []
        for path in map(real, changed):
            uses = self.uses(path)
            if path.name == SETTINGS or path.is_dir():
                found.append(path if path.is_dir() else path.parent)
                continue
            if path.suffix == ".po":
                path = path.with_suffix("").with_suffix(".rules")
            is_ours = path.suffix == ".rules" and not is_excluded(uses.project, path)
            found += [path] * (is_ours and path.is_file()) + uses.users(path)
        return list(map(shown, dict.fromkeys(found)))


def add_paths(parser: Parser) -> None:
    about = "a rule file, a folder of them, a bundled name, or - for standard input"
    parser.add_argument("paths", metavar="PATH", nargs="*", help=about)
    parser.add_switch("--changed", "take the paths as changed files, and go over what they bear on")


def given_paths(arguments: argparse.Namespace) -> list[str]:
    """With none, the project of the current folder."""
    paths: list[str] = arguments.paths
    if not paths and not (project := Projects().of(".")).has_settings:
        arguments.usage_error("the following arguments are required: PATH")
    return paths or [os.path.relpath(project.folder)]


def with_settings(
    files: Sequence[RuleFile | Unreadable], arguments: argparse.Namespace
) -> Iterator[tuple[RuleFile | Unreadable, Mapping[str, str]]]:
    """Each file, with the settings meant for it. All get one that none has, and report it."""
    settings = dict(arguments.set)
    options = [_options_of(file) if settings and files[1:] else set() for file in files]
    known = set[str]().union(*options)
    for file, own in zip(files, options, strict=True):
        others = known - own
        yield file, {n: v for n, v in settings.items() if normal(n).partition(".")[0] not in others}


def _options_of(file: RuleFile | Unreadable) -> set[str]:
    if isinstance(file, Unreadable):
        return set()
    written = (node for used in parsed(file) for node in used.declarations)
    return {
        node.heading.name.text
        for node in written
        if isinstance(node, nodes.Preset) or (isinstance(node, nodes.Option) and node.settable)
    }


def parsed(file: RuleFile) -> list[nodes.File]:
    """The files that it uses, in order, and then itself."""
    loader = Loader(DEFAULT_LIMITS, file.uses.project.root)
    with suppress(RulewrightError):  # It is reported when the file is checked.
        loader.load(file.source, file.path)
    return loader.files


def rewrite(
    name: str, change: Callable[[Source], str], *, write: bool = True
) -> tuple[bytes, bytes]:
    """A rule file's bytes, before and after a change to its text."""
    path = located(name)[0]
    if path != Path(name) and write:
        hint = f"To change its rules, start a house rule: `rulewright new NAME --from {name}`."
        raise RulewrightError(f"`{name}` is a bundled ruleset, not your file", hint, code="file")
    read_source(path, name=name)  # It refuses pipes, devices and huge files.
    before = path.read_bytes()
    after = rewritten(before, name, change)
    if after != before and write:
        write_whole(name, after)
    return before, after


def rewritten(data: bytes, name: str, change: Callable[[Source], str]) -> bytes:
    """Keeps the file's encoding, its byte order mark and its commoner line ending."""
    check_size(len(data), name, DEFAULT_LIMITS)
    source, encoding, has_mark, newline = decode(data, name)
    return ("\ufeff" * has_mark + change(source).replace("\n", newline)).encode(encoding)


def _piped(limits: Limits) -> Source:
    if sys.stdin is None:
        raise RulewrightError("standard input is closed", "Name a file instead.", code="file")
    return decode_source(sys.stdin.buffer.read(limits.file_bytes + 1), STANDARD_INPUT, limits)


def place(span: Span) -> tuple[str, int, int]:
    """The same for one place in a file that was read twice, perhaps under two names."""
    return os.path.realpath(span.source.path), span.start, span.end


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
