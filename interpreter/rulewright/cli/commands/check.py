"""`rulewright check`"""

import argparse
import os
import sys
from pathlib import Path

from rulewright.api.arguments import literal_of
from rulewright.cli import inputs, rulesets
from rulewright.cli.house_rules import at_users_lines
from rulewright.cli.inputs import RuleFile, Unreadable, counted
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.reports import ANNOTATIONS, FORMATS
from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError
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
            _, problems = diagnose(
                file.source, file.path, limits_of(arguments), root=root, options=options
            )
            found += _for_format(problems, file, arguments)
    return files, found


def _for_format(
    problems: list[Diagnostic], file: RuleFile | Unreadable, arguments: argparse.Namespace
) -> list[Diagnostic]:
    if arguments.format not in ANNOTATIONS or isinstance(file, Unreadable):
        return problems
    if all(problem.path == file.source.path for problem in problems):
        return problems
    return at_users_lines(problems, inputs.parsed(file, arguments.root))


def _in_sheets(arguments: argparse.Namespace) -> tuple[int, list[Diagnostic]]:
    from rulewright.api import sheet_files

    found: list[Diagnostic] = []

    def keep(name: str) -> bool:
        if Path(name).suffix.lower() not in sheet_files.SOUGHT_SUFFIXES:
            return False
        if sheet_files.is_content(rules, name):
            return False
        if warning := sheet_files.why_passed_over(rules, name):
            found.append(warning)
        return warning is None

    try:
        rules = rulesets.loaded(arguments.ruleset, arguments)
        rulesets.check_kind(rules, arguments.kind)
        paths = dict.fromkeys(arguments.paths)
        files = list(inputs.expanded(paths, sheet_files.SHEET_SUFFIXES, keep))
        found += [each for file in files if isinstance(file, Unreadable) for each in file.problems]
        names = [file for file in files if isinstance(file, str)]
        found += sheet_files.check_sheet_files(rules, names, arguments.kind)
        count = len(files)
    except RulewrightError as error:
        count, found = 1, inputs.unreadable(arguments.ruleset, error).problems
    if arguments.format in ANNOTATIONS and os.path.isfile(arguments.ruleset):
        found = _for_format(found, next(inputs.rule_files([arguments.ruleset])), arguments)
    return count, found
