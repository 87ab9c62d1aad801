"""The flags that `odds`, `simulate`, `best` and `tune` share."""

import argparse
import re

from rulewright.api.queries import DEFAULT_RUNS
from rulewright.cli.parser import Parser

THEN_HELP = 'measure this once the query has run, such as "Brute.health"'
COUNT_HELP = "measure how often a period starts, an action is done or an ability takes effect"
_COUNT = re.compile(r"[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(,[0-9]{3}){1,4}")
_POWER = re.compile(r"([1-9][0-9]{0,2})e([0-9]|1[0-2])")


def _count(text: str) -> int:
    plain = text.strip().replace("_", "").lower()
    if power := _POWER.fullmatch(plain):
        return int(power[1] + "0" * int(power[2]))
    if _COUNT.fullmatch(plain):
        return int(plain.replace(",", ""))
    raise argparse.ArgumentTypeError(f"write a count such as 4, 50000 or 1e6, not {text!r}")


def add_measure(parser: Parser) -> None:
    """For a command that takes one measure at most."""
    measure = parser.add_mutually_exclusive_group()
    measure.add_argument("--then", metavar="VALUE", help=THEN_HELP)
    measure.add_argument("--count", metavar="NAME", help=COUNT_HELP)


def add_simulation(parser: Parser, runs: str) -> None:
    about = f"{runs} ({DEFAULT_RUNS:,} if left out)"
    parser.add_argument("-n", "--runs", metavar="N", type=_count, default=DEFAULT_RUNS, help=about)
    parser.add_seed()
    parser.add_flag("--jobs", "N", "how many cores to use (all, if left out)", type=_count)
