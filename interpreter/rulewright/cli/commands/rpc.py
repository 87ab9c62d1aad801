"""`rulewright rpc`"""

import argparse
import sys
from functools import partial
from io import TextIOWrapper

from rulewright.cli import terminal
from rulewright.cli.limits import add_limits, limits_of
from rulewright.cli.parser import Parser
from rulewright.cli.rulesets import add_language, add_root


def configure(parser: Parser) -> None:
    add_root(parser)
    add_limits(parser)
    add_language(parser)


def run(arguments: argparse.Namespace) -> int:
    from rulewright.rpc.methods import Session
    from rulewright.rpc.server import replies

    limits = limits_of(arguments)
    if arguments.lang is not None:
        from rulewright.translations.catalogues import required_code

        required_code(arguments.lang)
    terminal.use_utf8()
    # Python would close its own input on leaving, and abort if a thread is still reading it.
    requests = sys.stdin.detach() if isinstance(sys.stdin, TextIOWrapper) else sys.stdin
    session, send = (
        Session(limits, arguments.root, arguments.lang),
        partial(print, end="", flush=True),
    )
    for reply in replies(session, requests, limits, send, reads_ahead=True):
        send(reply)
    return 0
