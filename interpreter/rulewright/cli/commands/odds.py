"""`rulewright odds`"""

import argparse

from rulewright.api.queries import Query
from rulewright.cli.studies import running
from rulewright.cli.studies.progress import ProgressLine


def configure(parser: argparse.ArgumentParser) -> None:
    running.configure(parser)


def run(arguments: argparse.Namespace) -> int:
    def answer(query: Query, line: ProgressLine, keep: running.Keep) -> None:
        line.states(0)
        keep(query.odds(progress=line.states))

    return running.run(arguments, answer)
