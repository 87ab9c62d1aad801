"""`rulewright fmt`"""

import argparse
import difflib
import os
import re
import sys
from collections import Counter

from rulewright.cli import inputs, terminal
from rulewright.cli.inputs import STANDARD_INPUT, Unreadable, counted
from rulewright.cli.parser import Parser
from rulewright.diagnostics import printable
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.syntax.formatter import format_source
from rulewright.syntax.sources import decode

_COLOURS: dict[str, terminal.Style] = {"-": "red", "+": "green", "@": "cyan"}


def configure(parser: Parser) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="*",
        help="a rule file, a folder of them, or - for standard input and output",
    )
    parser.add_switch("--check", "change nothing; list the files that would change")
    parser.add_switch("--diff", "change nothing; show what would change")


def run(arguments: argparse.Namespace) -> int:
    arguments.paths = inputs.given_paths(arguments)
    arguments.check |= arguments.diff
    piping = "-" in arguments.paths and not arguments.check
    if piping and len(arguments.paths) > 1:
        arguments.usage_error("- prints the formatted text, so it cannot go with other paths")
    outcomes: Counter[str] = Counter()
    files = {
        entry.name if isinstance(entry, Unreadable) else os.path.realpath(entry): entry
        for entry in inputs.Inputs().expanded(arguments.paths, [".rules"])
    }
    for entry in files.values():
        if not isinstance(entry, Unreadable):
            name = STANDARD_INPUT if entry == "-" else entry
            try:
                if entry == "-":
                    before, after = _pipe(arguments.check)
                else:
                    before, after = inputs.rewrite(name, format_source, write=not arguments.check)
            except RulewrightError as error:
                entry = inputs.unreadable(name, error)
            else:
                outcomes["changed" if before != after else "tidy"] += 1
                if before != after and arguments.diff:
                    _print_difference(name, before, after)
                elif before != after and not piping:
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


def _print_difference(name: str, before: bytes, after: bytes) -> None:
    """In a pipe it is a patch that applies, so the lines keep their own endings."""
    texts = (data.decode(decode(data, name).encoding) for data in (before, after))
    old, new = (re.findall("[^\n]*\n|[^\n]+", text) for text in texts)
    for line in difflib.unified_diff(old, new, name, name):
        if sys.stdout.isatty():
            terminal.print_line(line.rstrip("\r\n"), _COLOURS.get(line[0]))
        else:
            ending = "" if line.endswith("\n") else "\n\\ No newline at end of file\n"
            sys.stdout.buffer.write((line + ending).encode(errors="surrogateescape"))


def _pipe(check: bool) -> tuple[bytes, bytes]:
    if sys.stdin is None:
        raise RulewrightError("standard input is closed", "Name a file instead.", code="file")
    before = after = sys.stdin.buffer.read(DEFAULT_LIMITS.file_bytes + 1)
    try:
        after = inputs.rewritten(before, STANDARD_INPUT, format_source)
    finally:
        # An editor puts the output in place of its text, so text with errors goes back as it came.
        if not check and len(before) <= DEFAULT_LIMITS.file_bytes:
            sys.stdout.buffer.write(after)
    return before, after
