"""`rulewright odds`"""

import argparse
import sys
from contextlib import suppress
from fractions import Fraction

from rulewright.cli import studies
from rulewright.cli.charts import print_results
from rulewright.cli.parser import Parser
from rulewright.cli.terminal import print_line
from rulewright.errors import LimitError
from rulewright.languages import Message
from rulewright.rolling.budget import is_over_budget
from rulewright.studies import Study
from rulewright.studies.stand_ins import estimate, reached

#: The solver steers by floats, which end soon after.
_LEAST_TOLERANCE = 1e-280


def _tolerance(text: str) -> Fraction:
    with suppress(ValueError):
        # As a float first, since an exponent of many digits would take long as a fraction.
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        if _LEAST_TOLERANCE <= number < 1:
            return Fraction(f"{number:.12g}")
    wanted = f"a chance from {_LEAST_TOLERANCE} to under 1, such as 1e-4 or 0.1%"
    raise argparse.ArgumentTypeError(f"write {wanted}, not {text!r}")


def configure(parser: Parser) -> None:
    studies.configure(parser)
    about = "the chance that may be left unfollowed, to answer sooner (1e-12 if left out)"
    parser.add_flag("--tolerance", "1e-4", about, type=_tolerance)


def _print_stand_ins(study: Study, error: LimitError, arguments: argparse.Namespace) -> None:
    if bounds := reached(study, error):
        print_line(Message("Not finished. These are the bounds reached, which are sure:"), "bold")
        print_results([bounds], running=arguments.running)
        sys.stdout.flush()
    if simulated := estimate(study):
        if bounds:
            print()
        print_line(Message("Not exact. This is an estimate by simulation:"), "bold")
        print_results([simulated], running=arguments.running)


def run(arguments: argparse.Namespace) -> int:
    def instead(study: Study, error: Exception) -> None:
        if isinstance(error, LimitError) and is_over_budget(error):
            _print_stand_ins(study, error, arguments)

    return studies.run(
        arguments, lambda study, line: study.odds(line.states, arguments.tolerance), instead
    )
