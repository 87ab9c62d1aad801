"""Makes a `Ruleset` of a file, a bundled name or a text."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from rulewright import metering
from rulewright.api.arguments import fit_limits, located, root_folder, settings_of
from rulewright.api.ruleset import Ruleset
from rulewright.checker import check_ruleset, has_errors
from rulewright.checker.program import Program
from rulewright.diagnostics import Source, Span
from rulewright.errors import CheckError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.syntax import nodes, read_source, text_source


def in_language(program: Program, language: str | None, limits: Limits) -> Program:
    """For a program that nothing has been compiled from yet."""
    if language is not None:
        from rulewright.translations.loading import language_for

        program.language = language_for(program, language, limits)
    return program


def compiled(
    source: Source,
    path: Path | None,
    options: Mapping[str, Any] | None,
    limits: Limits,
    root: str | os.PathLike[str] | None = None,
    extra: Iterable[nodes.Declaration] = (),
    language: str | None = None,
) -> Ruleset:
    settings = settings_of(options, limits)
    with metering.request(limits, Span(source, 0, 0)):
        program, found = check_ruleset(
            source, path, limits, root=root_folder(root), options=settings, extra=extra
        )
        if has_errors(found):
            raise CheckError(found)
        return Ruleset(in_language(program, language, limits), limits, found)


def load(
    ruleset: str | os.PathLike[str],
    *,
    options: Mapping[str, Any] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    root: str | os.PathLike[str] | None = None,
    language: str | None = None,
) -> Ruleset:
    """Loads a `.rules` file or a bundled ruleset. `use` reads only files under `root`.

    With a `language`, such as "fr", all the words for players are in it. Names and values are not.
    """
    path, name = located(ruleset)
    source = read_source(path, fit_limits(limits), name)
    return compiled(source, path, options, limits, root, language=language)


def loads(
    text: str,
    *,
    options: Mapping[str, Any] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    language: str | None = None,
) -> Ruleset:
    """Loads a ruleset from its text. It can `use` bundled rulesets, and no file."""
    if not isinstance(text, str):
        message = f"`loads` takes a ruleset's text, not {type(text).__name__}"
        raise RulewrightError(message, "For a file, call `load`.", code="wrong-arguments")
    return compiled(
        text_source(text, "<ruleset>", fit_limits(limits)), None, options, limits, language=language
    )
