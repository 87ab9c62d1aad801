"""`rulewright lsp`"""

import argparse
from importlib.util import find_spec

from rulewright.errors import RulewrightError


def configure(parser: argparse.ArgumentParser) -> None:
    # Some editors add this flag by themselves.
    parser.add_argument("--stdio", action="store_true", help=argparse.SUPPRESS)


def run(arguments: argparse.Namespace) -> int:
    if not (find_spec("pygls") and find_spec("pygls.lsp.server")):
        hint = 'Install the `lsp` extra: run `pip install ".[lsp]"` in the Rulewright folder.'
        raise RulewrightError("the language server needs pygls 2, which is not installed", hint)
    from rulewright.lsp.server import serve

    return serve()
