"""`rulewright rpc`"""

import argparse
import sys

from rulewright.cli import terminal
from rulewright.cli.limits import add_limits, limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.rulesets import add_language


def configure(parser: Parser) -> None:
    add_limits(parser)
    parser.add_flag("--root", "FOLDER", "the folder that `use` may read from")
    add_language(parser)


def run(arguments: argparse.Namespace) -> int:
    from rulewright.rpc.methods import Session
    from rulewright.rpc.server import replies

    limits = limits_of(arguments)
    if arguments.lang is not None:
        from rulewright.translations.catalogues import required_code

        required_code(arguments.lang)
    terminal.use_utf8()
    requests = getattr(sys.stdin, "buffer", sys.stdin)
    for reply in replies(Session(limits, arguments.root, arguments.lang), requests, limits):
        print(reply, end="", flush=True)
    return 0
