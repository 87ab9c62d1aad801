"""Character sheets in JSON, TOML and CSV files."""

import os
from collections.abc import Iterable
from pathlib import Path

from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.diagnostics import Diagnostic
from rulewright.sheets.checker import SheetChecker
from rulewright.sheets.files import SUFFIXES, UNREAD_SUFFIXES, passed_over
from rulewright.sheets.presets import preset_nodes
from rulewright.syntax import nodes
from rulewright.syntax.words import as_word

SHEET_SUFFIXES = SUFFIXES
#: What is looked at in a folder, to be read or to be named as passed over.
SOUGHT_SUFFIXES = (*SUFFIXES, ".txt", *UNREAD_SUFFIXES)

Paths = Iterable[str | os.PathLike[str]]


def is_content(ruleset: Ruleset, path: str) -> bool:
    """Whether the ruleset reads the file itself, which then holds no sheets."""
    return Path(os.path.realpath(path)) in machine_of(ruleset).program.paths.values()


def why_passed_over(ruleset: Ruleset, path: str) -> Diagnostic | None:
    return passed_over(machine_of(ruleset), path)


def check_sheet_files(ruleset: Ruleset, paths: Paths, kind: str | None = None) -> list[Diagnostic]:
    """Every problem in the files. `kind` names the kind of the sheets that give none."""
    checker = SheetChecker(machine_of(ruleset), kind)
    for path in dict.fromkeys(os.fspath(path) for path in paths):
        checker.characters(path)
    return checker.found


def sheet_presets(
    ruleset: Ruleset, paths: Paths, kind: str | None = None
) -> tuple[list[nodes.Preset], list[Diagnostic]]:
    """The files' characters as declarations to add to the ruleset, and the files' problems."""
    checker = SheetChecker(machine_of(ruleset), kind)
    files = dict.fromkeys(os.fspath(path) for path in paths)
    characters = [character for path in files for character in checker.characters(path)]
    presets = preset_nodes(machine_of(ruleset).program, characters, as_word, checker.found)
    return presets, checker.found
