"""The flags by which commands name a ruleset and set its options."""

import argparse
import sys

from rulewright.api.plain_dice import no_rules
from rulewright.api.queries import Query
from rulewright.api.ruleset import Ruleset, compiled, load, located
from rulewright.checker import has_errors
from rulewright.cli import terminal
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import CheckError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not {text!r}")
    return name.strip(), value


def add_paths(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        metavar="PATH",
        nargs="+",
        help="a rule file, a folder of them, a bundled name, or - for standard input",
    )


def add_root(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--root", metavar="FOLDER", help="the folder under which `use` may read")


def add_settings(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        metavar="NAME=VALUE",
        type=assignment,
        action="append",
        default=[],
        help="give one of the ruleset's options another value",
    )
    add_root(parser)


def add_ruleset(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    parser.add_argument(
        "-r",
        "--ruleset",
        action="append" if several else "store",
        help="a .rules file, or a bundled ruleset's name",
    )
    add_settings(parser)
    add_sheets(parser, "to be named like presets")


def add_sheets(parser: argparse.ArgumentParser, purpose: str) -> None:
    parser.add_argument(
        "--sheet",
        metavar="FILE",
        action="append",
        default=[],
        help=f"a JSON, TOML or CSV file of characters, {purpose}",
    )
    parser.add_argument(
        "--kind", help="with --sheet, the kind of characters that do not say theirs"
    )


def loaded(name: str | None, arguments: argparse.Namespace, **options: str) -> Ruleset:
    """The named ruleset with the command's settings, or an empty one for plain dice."""
    settings = {**dict(arguments.set), **options}
    sheets = getattr(arguments, "sheet", None)
    if sheets == [] and arguments.kind:
        arguments.usage_error("--kind is for sheets: name their files with --sheet")
    if name is not None:
        rules = load(name, options=settings, root=arguments.root)
        return _with_sheets(rules, name, arguments, settings) if sheets else rules
    if settings or sheets:
        flag = "--sheet" if sheets else "--set"
        raise RulewrightError(f"`{flag}` needs a ruleset", "Name one with `-r RULESET`.")
    return no_rules(DEFAULT_LIMITS)


def check_kind(rules: Ruleset, kind: str | None) -> None:
    """A wrong `--kind` is the command's fault, and no file's."""
    from rulewright.sheets.keys import kind_named

    if kind is None:
        return
    try:
        kind_named(rules._program, kind)
    except RulewrightError as error:
        span = Span(Source("<--kind>", kind), 0, len(kind))
        raise CheckError([Diagnostic(error.code, error.message, span, error.hint)]) from None


def _with_sheets(
    rules: Ruleset, name: str, arguments: argparse.Namespace, settings: dict[str, str]
) -> Ruleset:
    from rulewright.api.sheet_files import sheet_presets

    check_kind(rules, arguments.kind)
    presets, found = sheet_presets(rules, arguments.sheet, arguments.kind)
    if has_errors(found):
        raise CheckError(found)
    # A command may load its ruleset once for each value of an option.
    told = vars(arguments).setdefault("sheet_warnings", set())
    for warning in found:
        if str(warning) not in told:
            told.add(str(warning))
            terminal.print_diagnostic(warning, sys.stderr)
    source, path = rules._program.span.source, located(name)[0]
    return compiled(source, path, settings, DEFAULT_LIMITS, arguments.root, presets)


def warned(query: Query) -> Query:
    for warning in query.warnings:
        terminal.print_diagnostic(warning, sys.stderr)
    return query
