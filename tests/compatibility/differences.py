"""Finds what the release gave and today's code does not, and what of that is accepted."""

import json
import math
import re
import tomllib
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

ACCEPTED = Path(__file__).with_name("accepted.toml")
SHOWN = 160


class Difference(NamedTuple):
    case: str
    at: str
    release: str
    today: str

    def __str__(self):
        # Long values are shown from just before where they part.
        pairs = enumerate(zip_longest(self.release, self.today))
        start = max(0, next((n for n, (a, b) in pairs if a != b), 0) - SHOWN // 3)
        old, new = (("..." if start else "") + t[start : start + SHOWN] for t in self[2:])
        return f"case {self.case}\n  at      {self.at}\n  release {old}\n  today   {new}"


def text_of(value):
    return json.dumps(value, ensure_ascii=False)


def changes(old, new, at=""):
    """Each place where JSON data differs, and its two values. An object may gain keys."""
    if isinstance(old, dict) and isinstance(new, dict) and ("error" in old or "error" not in new):
        for key, value in old.items():
            if key in new:
                yield from changes(value, new[key], f"{at}/{key}")
            else:
                yield f"{at}/{key}", text_of(value), "(missing)"
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from changes(*pair, f"{at}/{index}")
    elif isinstance(old, float) and isinstance(new, float):
        # The last digits depend on the platform's mathematics library.
        if not math.isclose(old, new, rel_tol=1e-12, abs_tol=1e-15):
            yield at or "/", text_of(old), text_of(new)
    elif type(old) is not type(new) or old != new:
        yield at or "/", text_of(old), text_of(new)


class Acceptance(NamedTuple):
    part: str
    case: str
    at: str
    reason: str

    def covers(self, difference):
        return matches(self.case, difference.case) and matches(self.at, difference.at)


def matches(pattern, text):
    # Only `*` is special, as dice notation is full of `[` and `?`.
    return re.fullmatch(".*".join(map(re.escape, pattern.split("*"))), text, re.DOTALL) is not None


def read_accepted(parts, path=ACCEPTED):
    entries = tomllib.loads(path.read_text(encoding="utf-8")).get("accepted", [])
    for number, entry in enumerate(entries, 1):
        if set(entry) != set(Acceptance._fields) or not all(entry.values()):
            raise ValueError(f"{path.name}: entry {number} needs a part, case, at and reason")
        if entry["part"] not in parts:
            raise ValueError(f"{path.name}: the part of entry {number} is not one of {list(parts)}")
    return [Acceptance(**entry) for entry in entries]


def judge(part, differences, accepted):
    """The differences that no entry accepts, and the part's entries that accept nothing."""
    entries = [entry for entry in accepted if entry.part == part]
    return (
        [found for found in differences if not any(entry.covers(found) for entry in entries)],
        [entry for entry in entries if not any(map(entry.covers, differences))],
    )
