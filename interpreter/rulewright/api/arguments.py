"""Checks what a host gives to `load`: a ruleset's name, its options, its limits and its root."""

import os
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from rulewright import resources
from rulewright.checker.settings import Setting
from rulewright.diagnostics import Source, Span, suggestion
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits, fault_in
from rulewright.syntax import nodes
from rulewright.values.text import brief, is_writable, normal


def located(ruleset: str | os.PathLike[str]) -> tuple[Path, str]:
    """The file that a path or a bundled name means, and its name in messages."""
    name = os.fspath(ruleset) if isinstance(ruleset, os.PathLike) else ruleset
    if not isinstance(name, str):
        message = f"a ruleset is a path or a bundled name, not {type(ruleset).__name__}"
        raise RulewrightError(message, code="wrong-arguments")
    if os.path.isfile(name) or name.endswith(".rules"):
        return Path(name), name
    bundled = resources.bundled_rulesets()
    if name in bundled:
        return bundled[name], name
    if os.path.lexists(name):
        return Path(name), name
    hint = f"Did you mean `{name}.rules`?"
    if not os.path.isfile(f"{name}.rules"):
        hint = suggestion(name, bundled)
    message = f"there is no file or bundled ruleset called `{name}`"
    raise RulewrightError(message, hint, code="missing-file")


def fit_limits(limits: Limits) -> Limits:
    if limits is not DEFAULT_LIMITS and (fault := fault_in(limits)):
        raise RulewrightError(fault, "Leave it out for the default.", code="wrong-arguments")
    return limits


def root_folder(root: object) -> Path | None:
    name = os.fspath(root) if isinstance(root, os.PathLike) else root
    if name is not None and not (isinstance(name, str) and _is_path(name)):
        message = f"`root` must be a folder's path, not {brief(root)}"
        raise RulewrightError(message, code="wrong-arguments")
    return Path(name) if name else None


def _is_path(name: str) -> bool:
    try:
        return b"\0" not in os.fsencode(name)
    except UnicodeEncodeError:
        return False


def settings_of(options: object, limits: Limits) -> dict[str, nodes.Expression]:
    if options is not None and not (
        isinstance(options, Mapping) and all(isinstance(name, str) for name in options)
    ):
        raise RulewrightError("`options` must map names to values", code="wrong-arguments")
    return {normal(name): literal_of(name, v, limits) for name, v in (options or {}).items()}


def literal_of(
    name: str, value: object, limits: Limits = DEFAULT_LIMITS, depth: int = 0
) -> nodes.Expression:
    """A host's value for an option, as if the ruleset had it written there."""
    if isinstance(value, nodes.Expression):
        return value
    text = repr(value) if isinstance(value, str) else brief(value)
    span = Span(Source(f"<option {name}>", text), 0, len(text))
    if value is None or isinstance(value, bool):
        return nodes.Constant(span, value)
    if isinstance(value, int | Fraction):
        if max(abs(value.numerator), value.denominator) >= 10**limits.digits:
            raise LimitError("digits", f"the option `{name}` has over {limits.digits:,} digits")
        return nodes.Number(span, value)
    if isinstance(value, list | tuple):
        if depth >= limits.nested_brackets:
            message = f"the option `{name}` has lists more than {limits.nested_brackets} deep"
            raise LimitError("nested_brackets", message, "See that no list holds itself.")
        items = (literal_of(name, item, limits, depth + 1) for item in value)
        return nodes.ListOf(span, tuple(items))
    if isinstance(value, str) and is_writable(value):
        return Setting(span, value)
    message = f"the option `{name}` cannot be set to {text}"
    hint = "Give a whole number, a Fraction, a bool, a text or a list of those."
    raise RulewrightError(message, hint, code="wrong-arguments")
