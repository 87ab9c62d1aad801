"""Lets a query or a list of faces begin with a minus sign."""

import argparse
import re
from typing import Any

#: `-1d4`, `-d6`, `-1,0,1`, `-roll d6`, `-Ada.might`; but no mistyped flag, and not `-rmy.rules`.
_BEGINS_WITH_MINUS = re.compile(r"-(?!-|.*\.rules$)(\d|[dD][\d%fF]|.*[ (\[{.])")


def allow_leading_minus(parser: argparse.ArgumentParser) -> None:
    """`argparse` takes such a word for a flag, and has no public way to be told otherwise."""
    as_flag = parser._parse_optional

    def sort_word(word: str) -> Any:
        return None if _BEGINS_WITH_MINUS.match(word) else as_flag(word)

    vars(parser)["_parse_optional"] = sort_word
