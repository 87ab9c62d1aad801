"""Generates the files of `schemas/` from the models."""

import json
import pkgutil
from importlib import import_module
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from rulewright import models

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def documents() -> dict[str, Any]:
    """The type of every document, by the stem of its schema's file."""
    found: dict[str, Any] = {}
    for module in pkgutil.iter_modules(models.__path__):
        if not module.name.startswith("_"):
            found |= getattr(import_module(f"{models.__name__}.{module.name}"), "DOCUMENTS", {})
    return found


def schema_files() -> dict[str, str]:
    """The text that each file of `schemas/` should hold, by its name."""
    files = {}
    for stem, document in sorted(documents().items()):
        schema = {"$schema": DIALECT, **TypeAdapter(document).json_schema()}
        files[f"{stem}.schema.json"] = json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
    return files


def publish(folder: Path) -> None:
    files = schema_files()
    folder.mkdir(exist_ok=True)
    for path in folder.glob("*.schema.json"):
        if path.name not in files:
            path.unlink()
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
