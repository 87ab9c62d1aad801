"""Cuts the values that a table's keys can take into cells, each covered by one set of rows.

A row is a box: one closed interval for each key. The first key is swept from end to end, and the
rows that are open over each stretch are swept again by the next key. The work is in step with the
rows, unless many of them overlap; `budget` then ends the sweep early.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import inf

from rulewright.lints.intervals import End

Stretch = tuple[End, End]
Box = tuple[Stretch, ...]


class Grid:
    def __init__(self, boxes: Sequence[Box], domains: Sequence[Sequence[Stretch]]) -> None:
        self._boxes = boxes
        self._domains = domains
        self._budget = 20_000 + 50 * len(boxes)

    @property
    def finished(self) -> bool:
        return self._budget > 0

    def cells(self) -> Iterator[tuple[Box, list[int]]]:
        """Each cell inside the domains, with the positions of its rows in order."""
        return self._sweep((), list(range(len(self._boxes))))

    def _sweep(self, fixed: Box, rows: list[int]) -> Iterator[tuple[Box, list[int]]]:
        key = len(fixed)
        if key == len(self._domains):
            yield fixed, rows
            return
        # The domain opens and closes like one more row.
        domain = -1
        stretches = [(row, self._boxes[row][key]) for row in rows]
        stretches += [(domain, stretch) for stretch in self._domains[key]]
        self._budget -= len(stretches)
        turns: dict[End, list[int]] = {}
        for row, (low, high) in stretches:
            turns.setdefault(low, []).append(row)
            turns.setdefault(high + 1, []).append(row)
        open_rows: set[int] = set()
        for start, stop in pairwise(sorted(turns)):
            for row in turns[start]:
                open_rows ^= {row}
            if domain in open_rows:
                self._budget -= len(open_rows)
                if not self.finished:
                    return
                yield from self._sweep((*fixed, (start, stop - 1)), sorted(open_rows)[1:])


def merged(stretches: Sequence[Stretch]) -> list[Stretch]:
    """The same values, as stretches that are in order and do not touch."""
    found: list[Stretch] = []
    for low, high in sorted(stretches):
        if found and low <= found[-1][1] + 1:
            found[-1] = (found[-1][0], max(high, found[-1][1]))
        else:
            found.append((low, high))
    return found


def common(first: Box, second: Box) -> Box:
    return tuple((max(a[0], b[0]), min(a[1], b[1])) for a, b in zip(first, second, strict=True))


def meets(stretch: Stretch, ordered: Sequence[Stretch]) -> bool:
    """Whether it shares a value with any of some merged stretches."""
    position = bisect_right(ordered, (stretch[1], inf))
    return position > 0 and ordered[position - 1][1] >= stretch[0]
