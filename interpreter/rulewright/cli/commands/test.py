"""`rulewright test`"""

import argparse
import sys

from rulewright.api.testing import run_test
from rulewright.cli import rulesets, terminal
from rulewright.cli.telling import print_events
from rulewright.diagnostics import printable

_EVENTS_SHOWN = 25


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", metavar="PATH", nargs="+", help="a rule file, or a folder of them")
    rulesets.add_settings(parser)


def run(arguments: argparse.Namespace) -> int:
    passed = failed = 0
    for _, name in rulesets.rule_files(arguments.paths):
        rules = rulesets.loaded(name, arguments)
        for test in rules._program.tests:
            outcome = run_test(rules._machine, test)
            if outcome.failure is None:
                passed += 1
                continue
            failed += 1
            print(terminal.styled("FAILED", "red"), printable(outcome.title))
            print_events(outcome.events[-_EVENTS_SHOWN:])
            for diagnostic in outcome.failure.diagnostics:
                terminal.print_diagnostic(diagnostic, sys.stdout)
    print(f"{passed} passed, {failed} failed")
    return int(failed > 0)
