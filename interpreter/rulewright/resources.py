"""Finds the grammar, rulesets and schemas, in an installed wheel or in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent.parent

GRAMMAR = _ROOT / "dsl" / "grammar.lark"
RULESETS = _ROOT / "rulesets"
SCHEMAS = _ROOT / "schemas"


def bundled_rulesets() -> dict[str, Path]:
    """Every shipped ruleset by the name users give it: its path without `.rules`."""
    return {
        path.relative_to(RULESETS).with_suffix("").as_posix(): path
        for path in sorted(RULESETS.rglob("*.rules"))
    }
