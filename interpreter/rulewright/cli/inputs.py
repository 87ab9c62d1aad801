"""The files that `check` and `test` are given. One that cannot be read stops no other."""

import argparse
import os
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rulewright.api.arguments import located
from rulewright.checker.loading import Loader
from rulewright.cli.limits import limits_of
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.lints import placed
from rulewright.syntax import decode_source, nodes, read_source
from rulewright.values.text import normal

STANDARD_INPUT = "<stdin>"
_NOT_THE_USERS = ("node_modules", "site-packages")


class RuleFile(NamedTuple):
    source: Source
    path: Path


class Unreadable(NamedTuple):
    name: str
    problems: list[Diagnostic]


def unreadable(name: str, error: RulewrightError) -> Unreadable:
    return Unreadable(name, placed(error, Source(name, "")))


def expanded(
    given: Iterable[str], suffixes: Collection[str], keep: Callable[[str], bool] | None = None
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
        found: list[str] = []
        for folder, folders, files in os.walk(name, onerror=errors.append):
            folders[:] = [f for f in folders if f[0] != "." and f not in _NOT_THE_USERS]
            # Office keeps a `~$` file beside each one that is open.
            found += [str(Path(folder, f)) for f in files if not f.startswith((".", "~$"))]
        yield from (found := list(filter(keep, sorted(found))))
        for error in errors:
            message = f"`{error.filename}` cannot be read: {error.strerror}"
            yield unreadable(error.filename, RulewrightError(message, code="file"))
        if not found and not errors:
            noun = "rule file" if ".rules" in suffixes else "sheet"
            message = f"there is no {noun} in `{name}`"
            hint = f"A {noun}'s name ends in {' or '.join(f'`{s}`' for s in sorted(suffixes))}."
            yield unreadable(name, RulewrightError(message, hint, code="missing-file"))


def rule_files(
    given: Iterable[str], limits: Limits = DEFAULT_LIMITS
) -> Iterator[RuleFile | Unreadable]:
    """Each file once, from paths, folders, bundled names, and `-` for standard input."""
    seen: set[str] = set()
    for entry in expanded(given, [".rules"]):
        if isinstance(entry, Unreadable):
            yield entry
            continue
        name = STANDARD_INPUT if entry == "-" else entry
        try:
            # Text from standard input uses files as if it stood in the current folder.
            path = Path(name) if entry == "-" else located(name)[0]
            if os.path.realpath(path) not in seen:
                seen.add(os.path.realpath(path))
                yield RuleFile(
                    _piped(limits) if entry == "-" else read_source(path, limits, name), path
                )
        except RulewrightError as error:
            yield unreadable(name, error)


def with_settings(
    arguments: argparse.Namespace,
) -> Iterator[tuple[RuleFile | Unreadable, Mapping[str, str]]]:
    """Each file, with the settings meant for it. All get one that none has, and report it."""
    files, settings = list(rule_files(arguments.paths, limits_of(arguments))), dict(arguments.set)
    options = [_options_of(f, arguments.root) if settings and files[1:] else set() for f in files]
    known = set[str]().union(*options)
    for file, own in zip(files, options, strict=True):
        others = known - own
        yield file, {n: v for n, v in settings.items() if normal(n).partition(".")[0] not in others}


def _options_of(file: RuleFile | Unreadable, root: str | None) -> set[str]:
    if isinstance(file, Unreadable):
        return set()
    written = (node for used in parsed(file, root) for node in used.declarations)
    return {
        node.heading.name.text
        for node in written
        if isinstance(node, nodes.Preset) or (isinstance(node, nodes.Option) and node.settable)
    }


def parsed(file: RuleFile, root: str | None) -> list[nodes.File]:
    """The files that it uses, in order, and then itself."""
    loader = Loader(DEFAULT_LIMITS, Path(root) if root else None)
    with suppress(RulewrightError):  # It is reported when the file is checked.
        loader.load(*file)
    return loader.files


def _piped(limits: Limits) -> Source:
    if sys.stdin is None:
        raise RulewrightError("standard input is closed", "Name a file instead.", code="file")
    return decode_source(sys.stdin.buffer.read(limits.file_bytes + 1), STANDARD_INPUT, limits)


def place(span: Span) -> tuple[str, int, int]:
    """The same for one place in a file that was read twice, perhaps under two names."""
    return os.path.realpath(span.source.path), span.start, span.end


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
