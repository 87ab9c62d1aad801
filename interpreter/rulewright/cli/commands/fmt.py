"""`rulewright fmt`"""

import argparse
import os
import sys
from collections import Counter
from pathlib import Path

from rulewright.api.arguments import located
from rulewright.cli import inputs, terminal
from rulewright.cli.inputs import STANDARD_INPUT, Unreadable, counted
from rulewright.diagnostics import printable
from rulewright.errors import RulewrightError
from rulewright.files import write_whole
from rulewright.limits import DEFAULT_LIMITS
from rulewright.syntax.formatter import format_source
from rulewright.syntax.sources import check_size, decode, read_source


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="+",
        help="a rule file, a folder of them, or - for standard input and output",
    )
    parser.add_argument(
        "--check", action="store_true", help="change nothing; list the files that would change"
    )


def run(arguments: argparse.Namespace) -> int:
    piping = "-" in arguments.paths and not arguments.check
    if piping and len(arguments.paths) > 1:
        arguments.usage_error("- prints the formatted text, so it cannot go with other paths")
    outcomes: Counter[str] = Counter()
    files = {
        entry.name if isinstance(entry, Unreadable) else os.path.realpath(entry): entry
        for entry in inputs.expanded(arguments.paths, [".rules"])
    }
    for entry in files.values():
        if not isinstance(entry, Unreadable):
            name = STANDARD_INPUT if entry == "-" else entry
            try:
                changed = _pipe(arguments.check) if entry == "-" else _file(name, arguments.check)
            except RulewrightError as error:
                entry = inputs.unreadable(name, error)
            else:
                outcomes["changed" if changed else "tidy"] += 1
                if changed and not piping:
                    print(printable(name), flush=True)
                continue
        outcomes["failed"] += 1
        for problem in entry.problems:
            terminal.print_diagnostic(problem, sys.stderr)
    if not piping:
        print(_summary(outcomes, arguments.check), file=sys.stderr)
    return int(bool(outcomes["failed"] or (arguments.check and outcomes["changed"])))


def _summary(outcomes: Counter[str], check: bool) -> str:
    wording = {
        "changed": "would change" if check else "changed",
        "tidy": "already tidy",
        "failed": "left alone because of errors",
    }
    said = [f"{counted(outcomes[k], 'file')} {w}" for k, w in wording.items() if outcomes[k]]
    return f"{', '.join(said)}."


def _file(name: str, check: bool) -> bool:
    path = located(name)[0]
    if path != Path(name) and not check:
        hint = f"To change its rules, start a house rule: `rulewright new NAME --from {name}`."
        raise RulewrightError(f"`{name}` is a bundled ruleset, not your file", hint, code="file")
    read_source(path, name=name)  # It refuses pipes, devices and huge files.
    before = path.read_bytes()
    after = _formatted(before, name)
    if after != before and not check:
        write_whole(name, after)
    return after != before


def _pipe(check: bool) -> bool:
    if sys.stdin is None:
        raise RulewrightError("standard input is closed", "Name a file instead.", code="file")
    before = after = sys.stdin.buffer.read(DEFAULT_LIMITS.file_bytes + 1)
    try:
        after = _formatted(before, STANDARD_INPUT)
    finally:
        # An editor puts the output in place of its text, so text with errors goes back as it came.
        if not check and len(before) <= DEFAULT_LIMITS.file_bytes:
            sys.stdout.buffer.write(after)
    return after != before


def _formatted(data: bytes, name: str) -> bytes:
    """Keeps the file's encoding, its byte order mark and its commoner line ending."""
    check_size(len(data), name, DEFAULT_LIMITS)
    source, encoding, has_mark, newline = decode(data, name)
    return ("\ufeff" * has_mark + format_source(source).replace("\n", newline)).encode(encoding)
