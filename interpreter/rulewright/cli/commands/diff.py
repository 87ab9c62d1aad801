"""`rulewright diff`"""

import argparse
import os
import sys
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from rulewright import resources
from rulewright.api.ruleset import Ruleset, load, machine_of
from rulewright.cli import terminal
from rulewright.cli.differences import Report, markdown, print_text
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.progress import ProgressLine
from rulewright.cli.revisions import Revision
from rulewright.cli.rulesets import add_settings
from rulewright.diagnostics import printable
from rulewright.errors import CheckError, RulewrightError
from rulewright.studies.breaks import breaks
from rulewright.studies.changes import CaseChanges, Uncompared, chart_changes


def configure(parser: Parser) -> None:
    about = "a .rules file, a bundled name, or a git revision: main, or main:game.rules"
    parser.add_argument("old", metavar="OLD", help=about)
    parser.add_argument("new", metavar="NEW", help="the same, for the later version")
    formats = ["text", "markdown", "json"]
    parser.add_argument("--format", choices=formats, default="text", help="how to print it")
    parser.add_switch("--breaks", "list only what house rules and saves lose, and fail if any do")
    add_settings(parser)


def run(arguments: argparse.Namespace) -> int:
    names = arguments.old, arguments.new
    old, new = (_version(name, other, arguments) for name, other in (names, names[::-1]))
    broken = breaks(machine_of(old), machine_of(new))
    with closing(ProgressLine()) as line:

        def progress(title: str) -> None:
            line.work = printable(title)
            line.states(0)

        cases = None if arguments.breaks else list(chart_changes(old, new, progress))
    report = Report(*names, cases, broken)
    if arguments.format == "json":
        _print_json(report)
    elif arguments.format == "markdown":
        terminal.use_utf8()
        print(markdown(report), end="")
    else:
        print_text(report)
    return int(arguments.breaks and bool(broken))


def _print_json(report: Report) -> None:
    if report.cases is None:
        return terminal.print_json([each._asdict() for each in report.breaks])
    compared = (case for case in report.cases if isinstance(case, CaseChanges))
    terminal.print_json([change for case in compared for change in case.to_json()])
    notes = [f"{c.title}, {c.case}: {c.reason}" for c in report.cases if isinstance(c, Uncompared)]
    for note in notes:
        print(printable(f"not compared: {note}"), file=sys.stderr)
    if report.breaks:
        print("House rules or saves may lose by this: `--breaks` says how.", file=sys.stderr)


def _revision_and_path(name: str) -> tuple[str | None, str | None]:
    if os.path.isfile(name) or name in resources.bundled_rulesets():
        return None, name
    revision, colon, path = name.partition(":")
    if colon and not os.path.splitdrive(name)[0]:
        return revision or "HEAD", path
    return (None, name) if name.endswith(".rules") else (name, None)


def _version(name: str, other: str, arguments: argparse.Namespace) -> Ruleset:
    revision, path = _revision_and_path(name)
    options, limits = dict(arguments.set), limits_of(arguments)
    if revision is None:
        return load(name, options=options, limits=limits, root=arguments.root)
    if not (path := path or _revision_and_path(other)[1]):
        hint = f"To compare a file at a revision, name it too: `{name}:game.rules`."
        raise RulewrightError(f"there is no file or bundled ruleset called `{name}`", hint)
    file = (
        Path(path) if os.path.isfile(path) else resources.bundled_rulesets().get(path, Path(path))
    )
    commit = Revision(revision, file)
    with TemporaryDirectory() as temporary:
        folder = Path(temporary).resolve()
        commit.copy_to(folder)

        def copy_of(real: Path) -> Path:
            is_inside = real.resolve().is_relative_to(commit.top)
            return folder / real.resolve().relative_to(commit.top) if is_inside else folder

        # git counts a path from the top of the repository, and people from where they stand.
        found = [each for each in map(copy_of, (file, commit.top / file)) if each.is_file()]
        if not found:
            message = f"there is no `{path}` at `{revision}`"
            hint = f"If it has moved since, write `{revision}:OLD/PATH.rules`."
            raise RulewrightError(message, hint, code="missing-file")
        root = copy_of(Path(arguments.root)) if arguments.root else None
        try:
            return load(found[0], options=options, limits=limits, root=root)
        except CheckError as error:
            title = str(error.diagnostics[0]).partition("\n")[0].replace(f"{folder}{os.sep}", "")
            message = f"the rules at `{revision}` do not load: {title}"
            raise RulewrightError(message, "Compare with a revision that passes `check`.") from None
