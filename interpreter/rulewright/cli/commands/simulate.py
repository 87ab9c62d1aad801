"""`rulewright simulate`"""

import argparse

from rulewright.cli import flags, studies
from rulewright.cli.parser import Parser


def configure(parser: Parser) -> None:
    studies.configure(parser)
    flags.add_simulation(parser, "how many times to play each case")


def run(arguments: argparse.Namespace) -> int:
    runs, seed, jobs = arguments.runs, arguments.seed, arguments.jobs
    return studies.run(arguments, lambda study, line: study.simulate(runs, seed, jobs, line.runs))
