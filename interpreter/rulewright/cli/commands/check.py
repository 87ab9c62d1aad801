"""`rulewright check`"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from rulewright.api.ruleset import literal_of
from rulewright.cli import inputs, rulesets
from rulewright.cli.inputs import Unreadable, counted
from rulewright.cli.reports import FORMATS
from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lints import diagnose
from rulewright.runtime.values import normal


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="+",
        help="a rule file, a folder of them, a bundled name, or - for standard input",
    )
    parser.add_argument("--format", choices=FORMATS, default="text", help="how to print problems")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument("-r", "--ruleset", help="check the paths as this ruleset's sheets")
    parser.add_argument("--kind", help="with -r, the kind of the characters that do not say theirs")
    rulesets.add_settings(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.kind is not None and arguments.ruleset is None:
        arguments.usage_error("--kind is for sheets: name their ruleset with -r")
    if arguments.ruleset is not None and "-" in arguments.paths:
        arguments.usage_error("sheets are read from files, whose names give their format")
    by_file = list(_rule_problems(arguments) if arguments.ruleset is None else _sheets(arguments))
    place = inputs.Places()
    once: dict[object, Diagnostic] = {}
    for problem in (problem for found in by_file for problem in found):
        once.setdefault((place(problem.span), problem.code, problem.message), problem)
    problems = list(once.values())
    FORMATS[arguments.format](problems)
    sys.stdout.flush()
    errors = sum(problem.severity == "error" for problem in problems)
    summary = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}"
    files = counted(len(by_file), "file")
    print(f"{summary if problems else 'No problems'} in {files}.", file=sys.stderr)
    return int(bool(problems if arguments.strict else errors))


def _rule_problems(arguments: argparse.Namespace) -> Iterator[list[Diagnostic]]:
    options = {normal(name): literal_of(name, value) for name, value in arguments.set}
    root = Path(arguments.root) if arguments.root else None
    for file in inputs.rule_files(arguments.paths):
        if isinstance(file, Unreadable):
            yield file.problems
        else:
            yield diagnose(file.source, file.path, DEFAULT_LIMITS, root=root, options=options)[1]


def _sheets(arguments: argparse.Namespace) -> Iterator[list[Diagnostic]]:
    from rulewright.api.sheet_files import SHEET_SUFFIXES, check_sheet_files

    try:
        rules = rulesets.loaded(arguments.ruleset, arguments)
        for name in inputs.expanded(dict.fromkeys(arguments.paths), SHEET_SUFFIXES):
            if isinstance(name, Unreadable):
                yield name.problems
            else:
                yield check_sheet_files(rules, [name], arguments.kind)
    except RulewrightError as error:
        yield inputs.unreadable(arguments.ruleset, error).problems
