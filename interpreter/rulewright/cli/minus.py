"""Lets a query or a list of faces begin with a minus sign."""

import argparse
import re

#: `-1d4`, `-d6`, `-1,0,1`, `-(1d6)`, `-Ada.might`; but no word that could be a mistyped flag.
_BEGINS_WITH_MINUS = re.compile(r"-(?!-)(\d|[dD][\d%fF]|.*[(\[{.])")


def allow_leading_minus(parser: argparse.ArgumentParser) -> None:
    """`argparse` takes such a word for a flag unless it looks like a negative number."""
    parser._negative_number_matcher = _BEGINS_WITH_MINUS
