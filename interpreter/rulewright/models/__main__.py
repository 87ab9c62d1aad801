"""Rewrites `schemas/` and `documents/` in a checkout."""

from rulewright import resources
from rulewright.models.publishing import publish
from rulewright.models.static_types import FOLDER, type_files

publish(resources.SCHEMAS)
for name, text in type_files().items():
    (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
