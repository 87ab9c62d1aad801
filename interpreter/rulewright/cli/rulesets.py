"""The flags by which commands name a ruleset and set its options."""

import argparse
import sys
from pathlib import Path

from rulewright.api.arguments import located
from rulewright.api.loading import compiled, load
from rulewright.api.plain_dice import no_rules
from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.checker import has_errors
from rulewright.checker.starts import start_named
from rulewright.cli import terminal
from rulewright.cli.limits import add_limits, limits_of
from rulewright.cli.parser import Parser
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import CheckError, RulewrightError
from rulewright.projects.lookup import Projects

RULESET_HELP = "a .rules file, or a bundled ruleset's name"


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not {text!r}")
    return name.strip(), value


def add_settings(parser: Parser) -> None:
    parser.add_repeatable(
        "--set", "NAME=VALUE", "give an option or a preset's field another value", type=assignment
    )
    add_root(parser)
    add_limits(parser)


def add_root(parser: Parser) -> None:
    parser.add_flag("--root", "FOLDER", "the folder under which `use` may read")


def add_language(parser: Parser) -> None:
    parser.add_flag("--lang", "LANG", "the language to show things in, such as fr")


def add_ruleset(parser: Parser, *, several: bool = False) -> None:
    parser.add_argument(
        "-r", "--ruleset", action="append" if several else "store", help=RULESET_HELP
    )
    add_settings(parser)
    add_sheets(parser, "to be named like presets")


def add_sheets(parser: Parser, purpose: str) -> None:
    parser.add_repeatable("--sheet", "FILE", f"a JSON, TOML or CSV file of characters, {purpose}")
    parser.add_flag("--kind", "KIND", "with --sheet, the kind of characters that do not say theirs")


def root_of(name: str, arguments: argparse.Namespace) -> Path:
    """The folder under which a ruleset's `use` may read: the flag's, else its project's."""
    return Projects(arguments.root).of(located(name)[0]).root


def loaded(name: str | None, arguments: argparse.Namespace) -> Ruleset:
    """The named ruleset with the command's settings, or an empty one for plain dice.

    The terminal speaks its language from here on.
    """
    rules = _loaded(name, arguments)
    terminal.language = machine_of(rules).program.language
    return rules


def _loaded(name: str | None, arguments: argparse.Namespace) -> Ruleset:
    settings, language = dict(arguments.set), getattr(arguments, "lang", None)
    sheets = getattr(arguments, "sheet", None)
    if sheets == [] and arguments.kind:
        arguments.usage_error("--kind is for sheets: name their files with --sheet")
    if name is not None:
        if sheets:
            # A preset's field may be a sheet's, so it is set once they are in.
            settings = {key: value for key, value in settings.items() if not start_named(key)}
        rules = load(
            name,
            options=settings,
            limits=limits_of(arguments),
            root=root_of(name, arguments),
            language=language,
        )
        rules = _with_sheets(rules, name, arguments) if sheets else rules
        from rulewright.api.settings import check_starts

        check_starts(machine_of(rules))
        return rules
    if settings or sheets:
        flag = "--sheet" if sheets else "--set"
        raise RulewrightError(f"`{flag}` needs a ruleset", "Name one with `-r RULESET`.")
    return no_rules(limits_of(arguments), language)


def check_kind(rules: Ruleset, kind: str | None) -> None:
    """A wrong `--kind` is the command's fault, and no file's."""
    from rulewright.sheets.keys import kind_named

    if kind is None:
        return
    try:
        kind_named(machine_of(rules).program, kind)
    except RulewrightError as error:
        span = Span(Source("<--kind>", kind), 0, len(kind))
        raise CheckError([Diagnostic(error.code, error.message, span, error.hint)]) from None


def _with_sheets(rules: Ruleset, name: str, arguments: argparse.Namespace) -> Ruleset:
    from rulewright.api.sheet_files import sheet_presets

    check_kind(rules, arguments.kind)
    presets, found = sheet_presets(rules, arguments.sheet, arguments.kind)
    if has_errors(found):
        raise CheckError(found)
    # A command may load its ruleset again, or several rulesets with the same sheets.
    told = vars(arguments).setdefault("sheet_warnings", set())
    for warning in found:
        if str(warning) not in told:
            told.add(str(warning))
            terminal.print_diagnostic(warning, sys.stderr)
    language = machine_of(rules).program.language.code
    source, path = machine_of(rules).program.span.source, located(name)[0]
    return compiled(
        source,
        path,
        dict(arguments.set),
        limits_of(arguments),
        root_of(name, arguments),
        presets,
        language,
    )
