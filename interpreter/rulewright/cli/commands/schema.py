"""`rulewright schema`: the JSON Schema of a kind's character sheets."""

import argparse

from rulewright.api.ruleset import machine_of
from rulewright.checker.program import Kind
from rulewright.cli import terminal
from rulewright.cli.parser import Parser
from rulewright.cli.rulesets import RULESET_HELP, add_settings, loaded
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.sheets.keys import kind_named
from rulewright.sheets.schema import sheet_schema


def configure(parser: Parser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", help=RULESET_HELP)
    parser.add_argument("kind", metavar="KIND", nargs="?", help="needed if there are several")
    add_settings(parser)


def run(arguments: argparse.Namespace) -> int:
    machine = machine_of(loaded(arguments.ruleset, arguments))
    names = [arguments.kind] if arguments.kind else [k.name for k in machine.program.all(Kind)]
    if len(names) != 1:
        message = "say which kind's schema to print"
        raise RulewrightError(message, suggestion("", names), code="sheet-kind")
    terminal.print_json(sheet_schema(machine, kind_named(machine.program, names[0])))
    return 0
