"""`rulewright check`"""

import argparse
import sys

from rulewright.analysis import has_errors
from rulewright.api.ruleset import load
from rulewright.cli import rulesets, terminal
from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", help="a rule file, or a folder of them")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    rulesets.add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    found: list[Diagnostic] = []
    for _, name in rulesets.rule_files(arguments.paths):
        try:
            found += load(name, root=arguments.root)._warnings
        except RulewrightError as error:
            if not error.diagnostics:
                raise
            found += error.diagnostics
    for diagnostic in found:
        terminal.print_diagnostic(diagnostic, sys.stdout)
    return int(has_errors(found) or (arguments.strict and bool(found)))
