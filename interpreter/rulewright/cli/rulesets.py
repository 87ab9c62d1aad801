"""The flags by which commands name a ruleset and set its options, and finding rule files."""

import argparse
import os
import sys
from collections.abc import Iterable
from pathlib import Path

from rulewright.api.plain_dice import no_rules
from rulewright.api.queries import Query
from rulewright.api.ruleset import Ruleset, load, located
from rulewright.cli import terminal
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS


def assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"write NAME=VALUE, not {text!r}")
    return name.strip(), value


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


def loaded(name: str | None, arguments: argparse.Namespace, **options: str) -> Ruleset:
    """The named ruleset with the command's settings, or an empty one for plain dice."""
    settings = {**dict(arguments.set), **options}
    if name is not None:
        return load(name, options=settings, root=arguments.root)
    if settings:
        raise RulewrightError("`--set` needs a ruleset", "Name one with `-r RULESET`.")
    return no_rules(DEFAULT_LIMITS)


def warned(query: Query) -> Query:
    for warning in query.warnings:
        terminal.print_diagnostic(warning, sys.stderr)
    return query


def rule_files(given: Iterable[str]) -> list[tuple[Path, str]]:
    """The files that paths, folders and bundled names stand for, each with its name in messages."""
    found: dict[Path, str] = {}
    for name in given:
        if not os.path.isdir(name):
            found.setdefault(*located(name))
            continue
        inside = [
            path
            for path in sorted(Path(name).rglob("*.rules"))
            if path.is_file() and not any(p.startswith(".") for p in path.relative_to(name).parts)
        ]
        if not inside:
            hint = "A rule file's name ends in `.rules`."
            raise RulewrightError(f"there is no rule file in `{name}`", hint, code="missing-file")
        found.update({path: str(path) for path in inside})
    return list(found.items())
