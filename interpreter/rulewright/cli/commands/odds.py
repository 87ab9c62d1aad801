"""`rulewright odds`"""

import argparse

from rulewright.cli import rulesets, terminal
from rulewright.cli.charts import print_chart


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", metavar="QUERY", help='dice such as "4d6kh3", or an action')
    rulesets.add_ruleset(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with exact fractions")


def run(arguments: argparse.Namespace) -> int:
    odds = rulesets.warned(
        rulesets.loaded(arguments.ruleset, arguments).query(arguments.query)
    ).odds()
    if arguments.json:
        terminal.print_json(odds.to_json())
    else:
        print_chart(arguments.query, odds)
    return 0
