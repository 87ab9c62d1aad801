"""`rulewright simulate`"""

import argparse
import re

from rulewright.api.queries import DEFAULT_RUNS
from rulewright.cli import studies
from rulewright.cli.parser import Parser

_COUNT = re.compile(r"[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(,[0-9]{3}){1,4}")
_POWER = re.compile(r"([1-9][0-9]{0,2})e([0-9]|1[0-2])")


def count(text: str) -> int:
    plain = text.strip().replace("_", "").lower()
    if power := _POWER.fullmatch(plain):
        return int(power[1] + "0" * int(power[2]))
    if _COUNT.fullmatch(plain):
        return int(plain.replace(",", ""))
    raise argparse.ArgumentTypeError(f"write a count such as 4, 50000 or 1e6, not {text!r}")


def configure(parser: Parser) -> None:
    studies.configure(parser)
    about = f"how many times to play each case ({DEFAULT_RUNS:,} if left out)"
    parser.add_argument("-n", "--runs", type=count, default=DEFAULT_RUNS, help=about)
    parser.add_flag("--seed", "N", "make the result repeatable", type=int)
    parser.add_flag("--jobs", "N", "how many cores to use (all, if left out)", type=count)


def run(arguments: argparse.Namespace) -> int:
    runs, seed, jobs = arguments.runs, arguments.seed, arguments.jobs
    return studies.run(arguments, lambda study, line: study.simulate(runs, seed, jobs, line.runs))
