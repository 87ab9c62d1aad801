"""`rulewright diff`"""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from rulewright import resources
from rulewright.api.loading import load
from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.cli import terminal
from rulewright.cli.differences import Report, markdown, print_text
from rulewright.cli.inputs import Inputs
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.progress import ProgressLine
from rulewright.cli.revisions import Revision
from rulewright.cli.rulesets import add_settings, root_of
from rulewright.diagnostics import printable
from rulewright.errors import CheckError, RulewrightError
from rulewright.projects.project import real, shown
from rulewright.studies.breaks import breaks
from rulewright.studies.changes import CaseChanges, chart_changes


def configure(parser: Parser) -> None:
    about = "a .rules file, a bundled name, or a git revision: main, or main:game.rules"
    parser.add_argument("old", metavar="OLD", help=about)
    parser.add_argument(
        "new", metavar="NEW", help="the same for the later version, or a project's folder"
    )
    parser.add_formats(["text", "markdown", "json"])
    parser.add_switch("--breaks", "list only what house rules and saves lose, and fail if any do")
    add_settings(parser)


def run(arguments: argparse.Namespace) -> int:
    reports = list(_reports(arguments))
    if arguments.format == "json":
        _print_json(reports, arguments.breaks)
    elif arguments.format == "markdown":
        terminal.use_utf8()
        print("\n".join(map(markdown, reports)), end="")
    else:
        for place, report in enumerate(reports):
            print("\n" * bool(place), end="")
            print_text(report)
    return int(arguments.breaks and any(report.breaks for report in reports))


def _reports(arguments: argparse.Namespace) -> Iterator[Report]:
    old, new = arguments.old, arguments.new
    if os.path.isdir(new) and new not in resources.bundled_rulesets():
        folder = new
    elif _revision_and_path(old)[1] or _revision_and_path(new)[1]:
        before, after = _version(old, new, arguments), _version(new, old, arguments)
        yield _report(old, new, before, after, arguments)
        return
    else:
        folder = old if os.path.isdir(old) else "."
    uses = Inputs(limits_of(arguments), arguments.root).uses(folder)
    if not (games := [game for game in uses.games if game.is_relative_to(real(folder))]):
        hint = "Name a rule file, or list it under `games` in `rulewright.toml`."
        message = f"there is no game in `{folder}`"
        if folder not in (old, new):
            message = f"neither `{old}` nor `{new}` is a file or a bundled ruleset, and {message}"
        raise RulewrightError(message, hint, code="missing-file")
    for game in games:
        earlier, later = (_in_side(side, game, folder) for side in (old, new))
        later = f"{new}:{shown(game)}" if later == new else later
        may_fail = True
        try:
            before = _version(earlier, shown(game), arguments)
            may_fail = folder != new
            after = _version(later, shown(game), arguments)
        except RulewrightError as error:
            # A game that is new, or that did not load then, must not hide the others.
            if error.code == "unknown-name" or not may_fail:
                raise
            yield Report(earlier, later, None, [], error.message)
        else:
            yield _report(earlier, later, before, after, arguments)


def _in_side(side: str, game: Path, folder: str) -> str:
    """What stands for one of the folder's games on that side."""
    if side == folder:
        return shown(game)
    return os.path.join(side, game.relative_to(real(folder))) if os.path.isdir(side) else side


def _report(
    old_name: str, new_name: str, old: Ruleset, new: Ruleset, arguments: argparse.Namespace
) -> Report:
    with closing(ProgressLine()) as line:

        def progress(title: str) -> None:
            line.work = printable(title)
            line.states(0)

        cases = None if arguments.breaks else list(chart_changes(old, new, progress))
    return Report(old_name, new_name, cases, breaks(machine_of(old), machine_of(new)))


def _print_json(reports: list[Report], only_breaks: bool) -> None:
    found: list[dict[str, object]] = []
    for report in reports:
        entries = [each._asdict() for each in report.breaks] if only_breaks else []
        notes = [f"{report.new}: {report.failure}"] * bool(report.failure)
        for case in report.cases or ():
            if isinstance(case, CaseChanges):
                entries += case.to_json()
            else:
                notes.append(f"{case.title}, {case.case}: {case.reason}")
        found += [entry | {"ruleset": report.new} for entry in entries]
        for note in notes:
            print(printable(f"not compared: {note}"), file=sys.stderr)
    terminal.print_json(found)
    if not only_breaks and any(report.breaks for report in reports):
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
        return load(name, options=options, limits=limits, root=root_of(name, arguments))
    path = path or _revision_and_path(other)[1] or other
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
        copies = (each for each in map(copy_of, (file, commit.top / file)) if each.is_file())
        found = next(copies, None) or copy_of(commit.earlier_path(file))
        if not found.is_file():
            message = f"there is no `{path}` at `{revision}`"
            hint = f"If it has moved since, write `{revision}:OLD/PATH.rules`."
            raise RulewrightError(message, hint, code="missing-file")
        # Nothing but the repository's own files lies in the copy.
        root = copy_of(Path(arguments.root)) if arguments.root else folder
        try:
            return load(found, options=options, limits=limits, root=root)
        except CheckError as error:
            title = str(error.diagnostics[0]).partition("\n")[0].replace(f"{folder}{os.sep}", "")
            message = f"the rules at `{revision}` do not load: {title}"
            raise RulewrightError(message, "Compare with a revision that passes `check`.") from None
