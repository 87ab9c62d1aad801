"""Finds the grammar, rulesets and schemas, in an installed wheel or in a checkout."""

import os
import sys
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent.parent

GRAMMAR = _ROOT / "dsl" / "grammar.lark"
RULESETS = _ROOT / "rulesets"
SCHEMAS = _ROOT / "schemas"
#: The studio is built from these too.
COLOURS = _ROOT / "dsl" / "vscode" / "rules.tmLanguage.json"
DOCS = _ROOT / "docs"
PROJECT = _ROOT / "pyproject.toml"


def bundled_rulesets() -> dict[str, Path]:
    """Every shipped ruleset by the name users give it: its path without `.rules`."""
    return {
        path.relative_to(RULESETS).with_suffix("").as_posix(): path
        for path in sorted(RULESETS.rglob("*.rules"))
    }


def first_edition(rules: Path) -> Path | None:
    """Where a bundled game is kept as first released, if it has been corrected since."""
    kept = RULESETS / "first-edition" / f"{rules.stem}.txt"
    return kept if rules.parent == RULESETS.resolve() and kept.is_file() else None


def cache_folder() -> Path:
    for variable in ("XDG_CACHE_HOME", "LOCALAPPDATA"):
        if os.path.isabs(folder := os.environ.get(variable, "")):
            return Path(folder, "rulewright")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "rulewright"
