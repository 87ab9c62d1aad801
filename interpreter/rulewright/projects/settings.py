"""Reads `rulewright.toml`, and reports each mistake at its place."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path

from pydantic import ValidationError

from rulewright import resources
from rulewright.content.documents import parsed
from rulewright.content.places import Places, Trail
from rulewright.diagnostics import Diagnostic, suggestion
from rulewright.errors import CheckError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lints.catalogue import entries
from rulewright.models import settings as model
from rulewright.projects.project import SETTINGS, Project, SheetGroup, real, repository_of, shown
from rulewright.syntax import read_source

_FORMS = {
    "list_type": 'a list, such as `["one", "two"]`',
    "string_type": "a text in quotes",
    "model_type": "a table under `[[sheets]]`",
}


def unknown_code(code: str) -> tuple[str, str] | None:
    """A message and a hint, if no problem has this code."""
    if code in entries():
        return None
    return f"there is no warning called `{code}`", suggestion(code, entries())


def read_settings(folder: Path, name: str) -> Project:
    source = read_source(folder / SETTINGS, DEFAULT_LIMITS, name)
    reader = _Reader(folder, Places(source, is_json=False))
    try:
        data = parsed(source, reader.places, DEFAULT_LIMITS, is_json=False)
        project = reader.project(model.Settings.model_validate(data))
    except ValidationError as error:
        for found in error.errors():
            reader.misfit(found["loc"], found["type"])
    except RulewrightError as error:
        place = error.span or reader.places.span(())
        reader.problems.append(Diagnostic("bad-settings", error.message, place, error.hint))
    if reader.problems:
        raise CheckError(reader.problems)
    return project


class _Reader:
    def __init__(self, folder: Path, places: Places) -> None:
        self._folder, self.places = folder, places
        self.problems: list[Diagnostic] = []

    def _report(self, trail: Trail, message: str, hint: str, *, in_key: bool = False) -> None:
        self.problems.append(
            Diagnostic("bad-settings", message, self.places.span(trail, in_key), hint)
        )

    def misfit(self, trail: Trail, sort: str) -> None:
        key = next(part for part in reversed(trail) if isinstance(part, str))
        known = (model.SheetGroup if trail[2:] else model.Settings).model_fields
        if sort == "extra_forbidden":
            is_misplaced = key in model.Settings.model_fields
            hint = (
                "Move it above the first `[[sheets]]`." if is_misplaced else suggestion(key, known)
            )
            self._report(trail, f"there is no setting called `{key}` here", hint, in_key=True)
        elif sort == "missing":
            self._report(trail, f"`{key}` is missing here", known[key].description or "")
        else:
            form = _FORMS.get(sort, "a number from 0 to 100")
            form = _FORMS["model_type"] if trail == ("sheets",) else form
            self._report(trail, f"this does not fit `{key}`", f"Write {form}.")

    def project(self, settings: model.Settings) -> Project:
        for key, codes in (("select", settings.select or []), ("ignore", settings.ignore)):
            for place, code in enumerate(codes):
                if problem := unknown_code(code):
                    self._report((key, place), *problem)
        return Project(
            self._folder,
            self._root(settings.root),
            True,
            self._found(("games",), settings.games, ".rules"),
            tuple(self._sheets(*numbered) for numbered in enumerate(settings.sheets)),
            tuple(settings.exclude),
            None if settings.select is None else frozenset(settings.select),
            frozenset(settings.ignore),
            settings.least_coverage,
        )

    def _is_inside(self, trail: Trail, path: Path) -> bool:
        """A pull request may bring the settings, and must not open the rest of the machine."""
        if not (is_inside := path.is_relative_to(repository_of(self._folder) or self._folder)):
            hint = f"Move `{SETTINGS}` up to a folder that holds it."
            self._report(trail, "this leads out of the project and its repository", hint)
        return is_inside

    def _path(self, written: str) -> Path:
        return real(self._folder / written.replace("\\", "/").replace("\0", "?"))

    def _root(self, written: str) -> Path:
        if self._is_inside(("root",), root := self._path(written)) and not os.path.isdir(root):
            self._report(("root",), f"there is no folder `{written}`", "Check its name.")
        return root

    def _found(self, trail: Trail, patterns: Iterable[str], suffix: str = "") -> tuple[Path, ...]:
        paths: list[Path] = []
        for place, written in enumerate(patterns):
            if not self._is_inside((*trail, place), path := self._path(written)):
                continue
            pattern = os.path.relpath(path, self._folder)
            names = glob.glob(pattern, root_dir=self._folder, recursive=True)
            found = [path] if os.path.exists(path) else sorted(map(self._path, names))
            if not (found := [each for each in found if each.name.endswith(suffix)]):
                message = f"no {'rule file' if suffix else 'file'} is called `{written}`"
                self._report((*trail, place), message, f"Names are counted from `{SETTINGS}`.")
            paths += [each for each in found if self._is_inside((*trail, place), each)]
        return tuple(dict.fromkeys(paths))

    def _sheets(self, place: int, group: model.SheetGroup) -> SheetGroup:
        ruleset, trail = group.ruleset, ("sheets", place, "ruleset")
        if ruleset not in (bundled := resources.bundled_rulesets()):
            if self._is_inside(trail, path := self._path(ruleset)) and not os.path.isfile(path):
                message = f"there is no file or bundled ruleset called `{ruleset}`"
                self._report(trail, message, suggestion(ruleset, bundled))
            ruleset = shown(path)
        return SheetGroup(ruleset, self._found(("sheets", place, "paths"), group.paths), group.kind)
