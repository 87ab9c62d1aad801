"""Refuses JSON that is too deep for Python's reader to be given."""

import re
from itertools import accumulate

from rulewright.limits import Limits

#: Far below what overflows a browser's stack, and far above what a document may hold by default.
_SAFE_DEPTH = 400
_ALL_BUT_BRACKETS = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[^"\[\]{}]++', re.DOTALL)
_STEPS = {"[": 1, "{": 1, "]": -1, "}": -1}


def shallow_json(text: str, limits: Limits) -> str:
    """Raises `RecursionError`, as the reader would if a browser let it live that long."""
    most = max(_SAFE_DEPTH, limits.document_nesting)
    if text.count("[") + text.count("{") > most:
        brackets = _ALL_BUT_BRACKETS.sub("", text)
        if max(accumulate(map(_STEPS.__getitem__, brackets)), default=0) > most:
            raise RecursionError
    return text
