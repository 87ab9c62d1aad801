"""`rulewright book`: a ruleset as one HTML page for its players."""

import argparse
import os
import sys
from pathlib import Path

from rulewright import metering
from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.book import Book
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.rulesets import RULESET_HELP, add_language, add_settings, loaded
from rulewright.diagnostics import printable
from rulewright.errors import RulewrightError
from rulewright.files import write_whole

_PAGES = (".html", ".htm")


def configure(parser: Parser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", help=RULESET_HELP)
    parser.add_argument(
        "-o", "--output", metavar="FILE.html", required=True, help="the page to write"
    )
    add_settings(parser)
    add_language(parser)


def run(arguments: argparse.Namespace) -> int:
    with metering.request(limits_of(arguments)):
        return _write(arguments)


def _write(arguments: argparse.Namespace) -> int:
    rules = loaded(arguments.ruleset, arguments)
    _spare_rule_files(arguments.output, rules)
    # A link is written through, so what it leads to must be a page as well.
    names = (arguments.output, os.path.realpath(arguments.output))
    if not all(name.lower().endswith(_PAGES) for name in names):
        arguments.usage_error(
            "a book is an HTML page: write FILE.html, and print it from a browser"
        )
    with machine_of(rules).request():
        book = Book(rules)
        text = book.page()
    write_whole(arguments.output, text.encode())
    language = machine_of(rules).program.language
    print(language.say("Wrote {file}", file=printable(arguments.output)), flush=True)
    if bare := book.without_text():
        heading = language.say("These rules have no `##` line, so the book shows their source:")
        print(heading, file=sys.stderr)
    for rule in bare:
        print(printable(f"  {rule.span}: {rule.word} {rule}"), file=sys.stderr)
    return 0


def _spare_rule_files(name: str, rules: Ruleset) -> None:
    path = Path(os.path.realpath(name))
    sources = [file.span.source.path for file in machine_of(rules).program.files]
    is_source = os.path.exists(path) and any(
        os.path.exists(source) and path.samefile(source) for source in sources
    )
    if is_source or any(p.suffix.lower() == ".rules" for p in (path, Path(name))):
        message = f"`{name}` names a rule file, and a book is never written over one"
        raise RulewrightError(message, "Give `-o` a name such as `book.html`.", code="file")
