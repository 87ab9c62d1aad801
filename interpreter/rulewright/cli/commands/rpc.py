"""`rulewright rpc`"""

import argparse
import sys
from dataclasses import fields

from rulewright.cli import terminal
from rulewright.cli.parser import Parser
from rulewright.diagnostics import suggestion
from rulewright.limits import Limits


def limit(text: str) -> tuple[str, int]:
    name, _, value = text.partition("=")
    names = [field.name for field in fields(Limits)]
    if name not in names:
        raise argparse.ArgumentTypeError(f"there is no limit {name!r}. {suggestion(name, names)}")
    if not (value.isascii() and value.isdigit() and 0 < len(value) < 16 and int(value)):
        raise argparse.ArgumentTypeError(f"give a whole number above 0, as in {name}=1000")
    return name, int(value)


def configure(parser: Parser) -> None:
    parser.add_repeatable(
        "--limit", "NAME=N", "change one of the limits, such as steps=100000", type=limit
    )
    parser.add_flag("--root", "FOLDER", "the folder that `use` may read from")


def run(arguments: argparse.Namespace) -> int:
    from rulewright.rpc.methods import Session
    from rulewright.rpc.server import replies

    limits = Limits(**dict(arguments.limit))
    terminal.use_utf8()
    requests = getattr(sys.stdin, "buffer", sys.stdin)
    for reply in replies(Session(limits, arguments.root), requests, limits):
        print(reply, flush=True)
    return 0
