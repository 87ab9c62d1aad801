"""`rulewright odds`"""

import argparse

from rulewright.cli import studies

configure = studies.configure


def run(arguments: argparse.Namespace) -> int:
    return studies.run(arguments, lambda study, line: study.odds(line.states))
