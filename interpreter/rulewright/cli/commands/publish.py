"""`rulewright publish`: a ruleset as one file for its players, with its book and a table."""

import argparse
import os

from rulewright.account.wording import speaking
from rulewright.api.arguments import located
from rulewright.api.loading import load
from rulewright.api.ruleset import machine_of
from rulewright.cli.parser import Parser
from rulewright.cli.rulesets import RULESET_HELP, add_language, add_root, root_of
from rulewright.cli.terminal import print_line, print_step
from rulewright.files import write_whole
from rulewright.studio.own_files import own_files
from rulewright.studio.published import published

_NO_SECRETS = (
    "A published file hides no secret from its reader. The game master's rules and tables,\n"
    "comments and tests can all be read in it. It holds:"
)


def configure(parser: Parser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", help=RULESET_HELP)
    parser.add_argument(
        "-o", "--output", metavar="FILE.html", required=True, help="the page to write"
    )
    add_root(parser)
    add_language(parser)


def run(arguments: argparse.Namespace) -> int:
    # A link is written through, so what it leads to must be a page as well.
    names = (arguments.output, os.path.realpath(arguments.output))
    if not all(name.lower().endswith((".html", ".htm")) for name in names):
        arguments.usage_error("a published game is an HTML page: write FILE.html")
    path = located(arguments.ruleset)[0]
    root = root_of(arguments.ruleset, arguments)
    rules = load(arguments.ruleset, root=root, language=arguments.lang)
    if arguments.lang is None:
        rules = load(arguments.ruleset, root=root, language=speaking(machine_of(rules)).code)
    main, files = own_files(path, root)
    page = published(rules, main, files, print_step)
    write_whole(arguments.output, page)
    print_line(
        f"Wrote {arguments.output} ({len(page) / 1e6:.1f} MB). It opens in a browser, offline."
    )
    print(_NO_SECRETS)
    for name in files:
        print_line(name, indent="  ")
    return 0
