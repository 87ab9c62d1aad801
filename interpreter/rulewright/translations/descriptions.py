"""Translates the words in a ruleset's description. Its names, formulas and values stay."""

from typing import Any

from rulewright.languages import Language
from rulewright.languages.messages import Heading

_WORDS = ("title", "documentation", "assumed", "reason", "exempt", "message")
#: Under these keys, the ruleset chooses the keys or the values.
_DATA = ("value", "values", "cards", "rungs")


def translated_description(part: Any, language: Language) -> Any:
    """`part` is JSON data: a description, or something in it."""
    if isinstance(part, list):
        return [translated_description(item, language) for item in part]
    if not isinstance(part, dict):
        return part
    found = dict(part)
    for key, value in part.items():
        if key == "label" and "name" in part:
            found[key] = language.label(Heading(part["name"], value))
        elif key == "details":
            found[key] = {name: language.text(text) for name, text in value.items()}
        elif key in _WORDS and isinstance(value, str):
            found[key] = language.text(value)
        elif key not in _DATA:
            found[key] = translated_description(value, language)
    return found
