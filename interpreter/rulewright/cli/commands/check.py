"""`rulewright check`"""

import argparse
import sys
from pathlib import Path

from rulewright.api.arguments import literal_of
from rulewright.cli import inputs, rulesets
from rulewright.cli.inputs import Unreadable, counted
from rulewright.cli.parser import Parser
from rulewright.cli.reports import FORMATS
from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lints import diagnose
from rulewright.values.text import normal


def configure(parser: Parser) -> None:
    rulesets.add_paths(parser)
    parser.add_argument("--format", choices=FORMATS, default="text", help="how to print problems")
    parser.add_argument(
        "--json", dest="format", action="store_const", const="json", help="as --format json"
    )
    parser.add_switch("--strict", "fail on warnings too")
    parser.add_argument("-r", "--ruleset", help="check the paths as this ruleset's sheets")
    parser.add_flag("--kind", "KIND", "with -r, the kind of the characters that do not say theirs")
    rulesets.add_settings(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.kind is not None and arguments.ruleset is None:
        arguments.usage_error("--kind is for sheets: name their ruleset with -r")
    if arguments.ruleset is not None and "-" in arguments.paths:
        arguments.usage_error("sheets are read from files, whose names give their format")
    if arguments.ruleset is None and any(map(_looks_like_sheets, arguments.paths)):
        arguments.usage_error("to check character sheets, name their ruleset with -r")
    files, found = _in_rules(arguments) if arguments.ruleset is None else _in_sheets(arguments)
    once: dict[object, Diagnostic] = {}
    for problem in found:
        once.setdefault((inputs.place(problem.span), problem.code, problem.message), problem)
    problems = list(once.values())
    FORMATS[arguments.format](problems)
    sys.stdout.flush()
    errors = sum(problem.severity == "error" for problem in problems)
    summary = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}"
    print(f"{summary if problems else 'No problems'} in {counted(files, 'file')}.", file=sys.stderr)
    return int(bool(problems if arguments.strict else errors))


def _looks_like_sheets(name: str) -> bool:
    return Path(name).is_file() and Path(name).suffix.lower() in (".csv", ".tsv", ".json", ".toml")


def _in_rules(arguments: argparse.Namespace) -> tuple[int, list[Diagnostic]]:
    """How many files there are, and their problems."""
    root = Path(arguments.root) if arguments.root else None
    files, found = 0, []
    for file, settings in inputs.with_settings(arguments):
        options = {normal(name): literal_of(name, value) for name, value in settings.items()}
        files += 1
        if isinstance(file, Unreadable):
            found += file.problems
        else:
            found += diagnose(file.source, file.path, DEFAULT_LIMITS, root=root, options=options)[1]
    return files, found


def _in_sheets(arguments: argparse.Namespace) -> tuple[int, list[Diagnostic]]:
    from rulewright.api.sheet_files import SHEET_SUFFIXES, check_sheet_files

    files = list(inputs.expanded(dict.fromkeys(arguments.paths), SHEET_SUFFIXES))
    found = [problem for file in files if isinstance(file, Unreadable) for problem in file.problems]
    names = [file for file in files if isinstance(file, str)]
    try:
        rules = rulesets.loaded(arguments.ruleset, arguments)
        rulesets.check_kind(rules, arguments.kind)
        return len(files), found + check_sheet_files(rules, names, arguments.kind)
    except RulewrightError as error:
        return 1, inputs.unreadable(arguments.ruleset, error).problems
