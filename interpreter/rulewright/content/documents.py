"""Reads JSON and TOML, with every digit kept and every mistake at its place."""

import json
import re
import tomllib
from decimal import Decimal, InvalidOperation
from functools import partial

from rulewright.content.places import TOML_PROSE, Places, Trail
from rulewright.content.spellings import brief, composed
from rulewright.diagnostics import Source, Span
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.nesting import shallow_json

_TOML_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)


class _Pairs(tuple[tuple[str, object], ...]):
    """A JSON object, with any key that it repeats."""


def json_value(text: str, limits: Limits) -> object:
    source = Source("<cell>", text)
    return parsed(source, Places(source, is_json=True), limits, True)


def parsed(source: Source, places: Places, limits: Limits, is_json: bool) -> object:
    try:
        data = _json(source, limits) if is_json else _toml(source, limits)
        return _tidied(data, (), places, limits)
    except RecursionError:
        raise _too_deep(Span(source, 0, 1), limits) from None


def mistake(span: Span, message: str, hint: str, code: str = "sheet-file") -> RulewrightError:
    return RulewrightError(message, hint, span, code=code)


def _too_deep(span: Span, limits: Limits) -> LimitError:
    message = f"this is nested more than {limits.document_nesting} deep"
    return LimitError("document_nesting", message, "Write it flatter.", span)


def exact_number(text: str, limits: Limits) -> int | float | str:
    """A number with no digit lost: a decimal that a float cannot hold stays a text."""
    try:
        number = Decimal(text)
    except InvalidOperation:
        return text
    if not number.is_finite() or (number and number.adjusted() < -limits.digits):
        return text
    if number and number.adjusted() >= limits.digits:
        return int(10**limits.digits)  # Enough to be refused, at its own place.
    if number == number.to_integral_value():
        return int(number)
    near = repr(float(number))
    return float(near) if "e" not in near and Decimal(near) == number else f"{number:f}"


def _json(source: Source, limits: Limits) -> object:
    number = partial(exact_number, limits=limits)
    try:
        text = shallow_json(source.text, limits)
        return json.loads(text, object_pairs_hook=_Pairs, parse_float=number, parse_int=number)
    except json.JSONDecodeError as error:
        before, rest = source.text[: error.pos].rstrip(), source.text[error.pos : error.pos + 9]
        at, hint = error.pos, "Look for a missing comma, quote or bracket here or just before."
        problem = error.msg[0].lower() + error.msg[1:].removesuffix(" at").removesuffix(" starting")
        if "trailing comma" in problem or (before.endswith(",") and rest.startswith(("}", "]"))):
            at = error.pos if rest.startswith(",") else len(before) - 1
            problem, hint = "a comma follows the last item", "Remove it."
        elif rest.startswith(("/", "#")):
            problem, hint = "it has no comments", 'Write a remark as a key: "#": "...".'
        elif rest.startswith(tuple("'“”‘«")):
            problem, hint = "these are the wrong quotes", 'Use straight double quotes: "text".'
        elif rest.startswith(("True", "False", "None")):
            hint = "Write true, false or null."
        elif problem == "extra data":
            hint = "Put several characters in one list: [{...}, {...}]."
        elif rest[:1].isspace() and "control" not in problem:
            problem, hint = f"this is a special space (U+{ord(rest[0]):04X})", "Type a plain one."
        elif not rest:
            at, problem = len(before) - 1, "it ends too soon"
        raise mistake(Span(source, at, at + 1), f"this is not JSON: {problem}", hint) from None


def _toml(source: Source, limits: Limits) -> object:
    # The parser's work grows with the square of a dotted key's length.
    bare = re.sub(TOML_PROSE, lambda prose: "_" * len(prose[0]), source.text)
    if deep := re.search(rf"(?:\.[^.\n=,]*+){{{limits.document_nesting}}}", bare):
        raise _too_deep(Span(source, *deep.span()), limits)
    try:
        return tomllib.loads(source.text, parse_float=partial(exact_number, limits=limits))
    except tomllib.TOMLDecodeError as error:
        told = _TOML_PLACE.fullmatch(str(error))
        problem, at = told[1] if told else str(error), max(0, len(source.text.rstrip()) - 1)
        if told and told[2]:
            at = source.line_starts[int(told[2]) - 1] + int(told[3]) - 1
    except ValueError:
        digits = re.search(r"[0-9_]{100,}", bare)
        span = Span(source, *(digits.span() if digits else (0, 1)))
        message = f"a number has more than {limits.digits:,} digits"
        raise LimitError("digits", message, "Give a smaller one.", span) from None
    span, character = Span(source, at, at + 1), source.text[at : at + 1]
    if problem.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        start = source.line_starts[span.line - 1]
        line = Span(source, start, start + len(source.line_text(span.line)))
        hint = "Keep one of them. For several characters, put `[[characters]]` above each."
        raise mistake(line, "this key is given twice", hint, "duplicate-name")
    hint = 'Write each line as `key = value`, with texts in straight quotes: name = "Ada".'
    if character.isspace() and not character.isascii():
        hint = f"This is a special space (U+{ord(character):04X}): type a plain one."
    elif "=" not in source.text[source.line_starts[span.line - 1] : at] and (
        character == "[" or not character.isascii()
    ):
        hint = 'A key with accents or brackets needs quotes: "Défense" = 2.'
    raise mistake(span, f"this is not TOML: {problem[0].lower()}{problem[1:]}", hint)


def _tidied(value: object, trail: Trail, places: Places, limits: Limits) -> object:
    """The value with its texts in NFC, once it is known to repeat no key and pass no limit."""
    if isinstance(value, str):
        return composed(value)
    if not isinstance(value, _Pairs | dict | list):
        return value
    if len(trail) >= limits.document_nesting:
        raise _too_deep(places.span(trail), limits)
    if len(value) > limits.list_items:
        message = f"this holds more than {limits.list_items:,} items"
        raise LimitError("list_items", message, "Give fewer.", places.span(trail))
    if isinstance(value, list):
        return [_tidied(item, (*trail, n), places, limits) for n, item in enumerate(value)]
    tidy: dict[str, object] = {}
    for key, item in value.items() if isinstance(value, dict) else value:
        if (key := composed(key)) in tidy and not key.startswith("#"):
            span = places.span((*trail, key), True)
            raise mistake(span, f"{brief(key)} is given twice", "Keep one.", "duplicate-name")
        tidy[key] = _tidied(item, (*trail, key), places, limits)
    return tidy
