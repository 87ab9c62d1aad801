"""`rulewright check`"""

import argparse
import os
import sys
from itertools import chain
from pathlib import Path

from rulewright.api.arguments import literal_of
from rulewright.cli import inputs, rulesets
from rulewright.cli.house_rules import at_users_lines
from rulewright.cli.inputs import Inputs, RuleFile, Unreadable, counted
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.reports import ANNOTATIONS, FORMATS
from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError
from rulewright.projects.checking import check_in_project
from rulewright.projects.project import SETTINGS, Project, SheetGroup, real, shown
from rulewright.syntax.fixes import fixed
from rulewright.values.text import normal


def _codes(text: str) -> list[str]:
    from rulewright.projects.settings import unknown_code

    codes = [code.strip() for code in text.split(",")]
    if problem := next(filter(None, map(unknown_code, codes)), None):
        raise argparse.ArgumentTypeError(". ".join(problem))
    return codes


def configure(parser: Parser) -> None:
    inputs.add_paths(parser)
    parser.add_formats(FORMATS)
    parser.add_switch("--strict", "fail on warnings too")
    parser.add_switch("--fix", "first mend the slips that can mean only one thing")
    parser.add_repeatable("--select", "CODES", "report only these warnings", type=_codes)
    parser.add_repeatable("--ignore", "CODES", "do not report these warnings", type=_codes)
    parser.add_argument("-r", "--ruleset", help="check the paths as this ruleset's sheets")
    parser.add_flag("--kind", "KIND", "with -r, the kind of characters that do not say theirs")
    rulesets.add_settings(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.kind is not None and arguments.ruleset is None:
        arguments.usage_error("--kind is for sheets: name their ruleset with -r")
    if arguments.ruleset is not None and "-" in arguments.paths:
        arguments.usage_error("sheets are read from files, whose names give their format")
    if arguments.fix and (arguments.ruleset is not None or "-" in arguments.paths):
        arguments.usage_error("--fix mends rule files where they lie, and no sheet or piped text")
    checker = _Checker(arguments)
    if arguments.ruleset is None:
        checker.check_paths(inputs.given_paths(arguments))
    else:
        checker.check_sheets(arguments.ruleset, inputs.given_paths(arguments), arguments.kind)
    files, found = checker.files, checker.found
    once: dict[object, Diagnostic] = {}
    for problem in found:
        once.setdefault((inputs.place(problem.span), problem.code, problem.message), problem)
    problems = list(once.values())
    FORMATS[arguments.format](problems)
    sys.stdout.flush()
    errors = sum(problem.severity == "error" for problem in problems)
    summary = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}"
    if checker.mended:
        print(f"Mended {counted(checker.mended, 'slip')}.", file=sys.stderr)
    print(f"{summary if problems else 'No problems'} in {counted(files, 'file')}.", file=sys.stderr)
    return int(bool(problems if arguments.strict else errors))


def _looks_like_sheets(name: str) -> bool:
    return Path(name).is_file() and Path(name).suffix.lower() in (".csv", ".tsv", ".json", ".toml")


class _Checker:
    def __init__(self, arguments: argparse.Namespace) -> None:
        self._arguments, self._inputs = arguments, Inputs(limits_of(arguments), arguments.root)
        self.files = self.mended = 0
        self.found: list[Diagnostic] = []

    def check_paths(self, given: list[str]) -> None:
        """The rule files, and the sheets that the projects' settings give a ruleset."""
        try:
            names = self._inputs.touched_by(given) if self._arguments.changed else given
            names = [
                str(Path(name).parent) if Path(name).name == SETTINGS else name for name in names
            ]
            sheets = self._sheets_among([*given, *names])
        except RulewrightError as error:
            self.files, self.found = 1, inputs.unreadable(SETTINGS, error).problems
            return
        if not self._arguments.changed:
            places = [real(each) for _, paths in sheets for each in paths]
            names = [name for name in names if not self._holds_only_sheets(name, places)]
            if any(map(_looks_like_sheets, names)):
                self._arguments.usage_error("to check character sheets, name their ruleset with -r")
        self._check_rules(names)
        for group, paths in sheets:
            self.check_sheets(group.ruleset, paths, group.kind)

    def _holds_only_sheets(self, name: str, places: list[Path]) -> bool:
        if not any(place.is_relative_to(real(name)) for place in places):
            return False
        found = self._inputs.expanded([name], [".rules"])
        return not any(isinstance(each, str) and each.endswith(".rules") for each in found)

    def _sheets_among(self, names: list[str]) -> list[tuple[SheetGroup, list[str]]]:
        paths = [real(name) for name in names if name != "-" and os.path.exists(name)]
        below = [
            Path(each) for each in self._inputs.expanded(names, [".rules"]) if isinstance(each, str)
        ]
        found = []
        for project in dict.fromkeys(map(self._inputs.projects.of, [*paths, *below])):
            for group in project.sheets:
                is_touched = self._arguments.changed and real(group.ruleset) in paths
                wanted = [
                    shown(max(own, path, key=lambda each: len(each.parts)))
                    for own in group.paths
                    for path in ([own] if is_touched else paths)
                    if own.is_relative_to(path)
                    or (path.is_relative_to(own) and _may_be_sheets(path))
                ]
                found += [(group, wanted)] * bool(wanted)
        return found

    def _check_rules(self, names: list[str]) -> None:
        if self._arguments.fix:
            for file in Inputs(self._inputs.limits).rule_files(names):
                if isinstance(file, RuleFile) and Path(file.source.path) == file.path:
                    self._fix(file)
        files = list(self._inputs.rule_files(names))
        for file, settings in inputs.with_settings(files, self._arguments):
            options = {normal(name): literal_of(name, value) for name, value in settings.items()}
            self.files += 1
            if isinstance(file, Unreadable):
                self.found += file.problems
            else:
                problems = check_in_project(*file, options).problems
                self.found += self._for_format(self._reported(file.uses.project, problems), file)

    def _fix(self, file: RuleFile) -> None:
        text, count = fixed(file.source, self._inputs.limits)
        try:
            if count:
                inputs.rewrite(file.source.path, lambda _: text)
        except RulewrightError as error:
            self.found += inputs.unreadable(file.source.path, error).problems
        else:
            self.mended += count

    def _reported(self, project: Project, problems: list[Diagnostic]) -> list[Diagnostic]:
        select, ignore = ([*chain(*c)] for c in (self._arguments.select, self._arguments.ignore))
        return project.with_codes(select, ignore).reported(problems)

    def _for_format(
        self, problems: list[Diagnostic], file: RuleFile | Unreadable
    ) -> list[Diagnostic]:
        if self._arguments.format not in ANNOTATIONS or isinstance(file, Unreadable):
            return problems
        if all(problem.path == file.source.path for problem in problems):
            return problems
        return at_users_lines(problems, inputs.parsed(file))

    def check_sheets(self, ruleset: str, paths: list[str], kind: str | None) -> None:
        from rulewright.api import sheet_files

        found: list[Diagnostic] = []

        def keep(name: str) -> bool:
            if Path(name).suffix.lower() not in sheet_files.SOUGHT_SUFFIXES:
                return False
            if Path(name).name == SETTINGS or sheet_files.is_content(rules, name):
                return False
            if warning := sheet_files.why_passed_over(rules, name):
                found.append(warning)
            return warning is None

        try:
            rules = rulesets.loaded(ruleset, self._arguments)
            rulesets.check_kind(rules, kind)
            files = list(
                self._inputs.expanded(dict.fromkeys(paths), sheet_files.SHEET_SUFFIXES, keep)
            )
            found += [p for file in files if isinstance(file, Unreadable) for p in file.problems]
            names = [file for file in files if isinstance(file, str)]
            found += sheet_files.check_sheet_files(rules, names, kind)
            found = self._reported(self._inputs.projects.of(paths[0]), found)
            self.files += len(files)
        except RulewrightError as error:
            self.files, found = self.files + 1, inputs.unreadable(ruleset, error).problems
        if self._arguments.format in ANNOTATIONS and os.path.isfile(ruleset):
            found = self._for_format(found, next(self._inputs.rule_files([ruleset])))
        self.found += found


def _may_be_sheets(path: Path) -> bool:
    return path.is_dir() or (path.name != SETTINGS and _looks_like_sheets(str(path)))
