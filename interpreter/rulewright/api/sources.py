"""Checks and formats a rule file or a text, whether or not it would load."""

import os
from collections.abc import Mapping
from itertools import chain
from pathlib import Path

from rulewright.api.arguments import fit_limits, located, root_folder, settings_of
from rulewright.diagnostics import Diagnostic, Source
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.lints import diagnose, placed
from rulewright.projects.checking import check_in_project
from rulewright.projects.folders import files_to_check
from rulewright.projects.lookup import Projects
from rulewright.projects.project import Project, real
from rulewright.projects.uses import Uses
from rulewright.syntax import decode_source, read_source, text_source
from rulewright.syntax.formatter import format_source

_TEXT_NAME = "<ruleset>"


def check(
    ruleset: str | os.PathLike[str],
    *,
    options: Mapping[str, object] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    root: str | os.PathLike[str] | None = None,
) -> list[Diagnostic]:
    """Every error and warning of a file in its project, a folder of them, or a bundled ruleset.

    A bad file never raises. Nothing outside `root` is read.
    """
    settings = settings_of(options, fit_limits(limits))
    projects, uses = Projects(root_folder(root), stays_in_root=True), dict[Project, Uses]()

    def problems(given: str | os.PathLike[str]) -> list[Diagnostic]:
        try:
            path, name = located(given)
            if os.path.isdir(path) and (names := _rule_files(path, projects)):
                found: dict[object, Diagnostic] = {}
                for each in chain(*map(problems, names)):
                    found.setdefault((real(each.path), each.span.start, each.message), each)
                return list(found.values())
            source, project = read_source(path, limits, name), projects.of(path)
        except RulewrightError as error:
            return _unreadable(error, given)
        around = uses.setdefault(project, Uses(project, limits))
        return project.reported(check_in_project(source, path, around, settings).problems)

    return problems(ruleset)


def _rule_files(folder: Path, projects: Projects) -> list[str]:
    top = projects.of(folder).root

    def keep(name: str) -> bool:
        # A link may lead anywhere.
        return name.lower().endswith(".rules") and real(name).is_relative_to(top)

    return files_to_check(str(folder), projects, keep)


def check_text(
    text: str | bytes,
    *,
    options: Mapping[str, object] | None = None,
    limits: Limits = DEFAULT_LIMITS,
) -> list[Diagnostic]:
    """As `check`, for a text or an upload's bytes. It can `use` bundled rulesets, and no file."""
    settings = settings_of(options, fit_limits(limits))
    try:
        source = _source(text, limits)
    except RulewrightError as error:
        return _unreadable(error, _TEXT_NAME)
    return diagnose(source, None, limits, options=settings)[1]


def format_text(text: str | bytes, *, limits: Limits = DEFAULT_LIMITS) -> str:
    """A ruleset's text in its tidy layout. Raises `CheckError` if it cannot be parsed."""
    return format_source(_source(text, fit_limits(limits)), limits)


def _source(text: object, limits: Limits) -> Source:
    if isinstance(text, bytes):
        return decode_source(text, _TEXT_NAME, limits)
    if not isinstance(text, str):
        message = f"a ruleset's text is `str` or `bytes`, not {type(text).__name__}"
        raise RulewrightError(message, code="wrong-arguments")
    return text_source(text, _TEXT_NAME, limits)


def _unreadable(error: RulewrightError, name: object) -> list[Diagnostic]:
    """A wrong argument is the host's fault, and no file's."""
    if error.code == "wrong-arguments":
        raise error
    return placed(error, Source(str(name), ""))
