"""`rulewright simulate`"""

import argparse
import random
import re

from rulewright.api.queries import DEFAULT_RUNS, Query
from rulewright.cli.studies import running
from rulewright.cli.studies.progress import ProgressLine
from rulewright.probability.simulation import Simulation

_COUNT = re.compile(r"[1-9][0-9]{0,14}|[1-9][0-9]{0,2}(,[0-9]{3}){1,4}")
_POWER = re.compile(r"([1-9][0-9]{0,2})e([0-9]|1[0-2])")


def count(text: str) -> int:
    plain = text.strip().replace("_", "").lower()
    if power := _POWER.fullmatch(plain):
        return int(power[1] + "0" * int(power[2]))
    if _COUNT.fullmatch(plain):
        return int(plain.replace(",", ""))
    raise argparse.ArgumentTypeError(f"write a count such as 4, 50000 or 1e6, not {text!r}")


def configure(parser: argparse.ArgumentParser) -> None:
    running.configure(parser)
    parser.add_argument(
        "-n",
        "--runs",
        type=count,
        default=DEFAULT_RUNS,
        help=f"how many times to play each case ({DEFAULT_RUNS:,} if left out)",
    )
    parser.add_argument("--seed", metavar="N", type=int, help="make the result repeatable")
    parser.add_argument(
        "--jobs", metavar="N", type=count, help="how many cores to use (all, if left out)"
    )


def run(arguments: argparse.Namespace) -> int:
    # One seed serves every case, so that the whole table can be had again.
    seed = random.getrandbits(32) if arguments.seed is None else arguments.seed

    def answer(query: Query, line: ProgressLine, keep: running.Keep) -> None:
        def advance(so_far: Simulation) -> None:
            keep(so_far)
            line.runs(so_far.runs, arguments.runs)

        keep(query.simulate(arguments.runs, seed=seed, jobs=arguments.jobs, progress=advance))

    return running.run(arguments, answer)
