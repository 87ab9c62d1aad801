"""The graph of where each value of a step came from.

Secrecy runs forwards from secret fields to all that is worked out from them, and backwards from a
store into one. A value may therefore turn out secret after its event, so owners are read last.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import Literal

from rulewright.graphs import reachable
from rulewright.runtime.secrecy.origin import NOBODY, Owners

#: A "test" is an outcome that the table may know, so no owner passes through it. A "source" is a
#: secret as it is read.
Sort = Literal["value", "test", "source", "draw", "answer"]

next_serial = count(1).__next__


@dataclass(slots=True, eq=False)
class Trace:
    #: What it was worked out from.
    data: tuple[Trace, ...] = ()
    #: The tests that chose it.
    tests: tuple[Trace, ...] = ()
    #: What else it tells of, such as the entity that it was read from.
    context: tuple[Trace, ...] = ()
    sort: Sort = "value"
    owners: Owners = NOBODY
    #: If it differs from one pass of a loop to the next, the serial number of the loop's start.
    varies: int = 0
    #: For the lowering's own tuples and lists, whose parts are followed one by one.
    parts: tuple[Trace, ...] | None = None
    #: For a list, what decides its length, if that is less than what decides its items.
    length: Trace | None = None
    #: A source lies behind it, if only behind a test.
    touches_secret: bool = False
    #: The serial number of the latest draw or answer that it was worked out from.
    chance: int = 0
    serial: int = field(default_factory=next_serial)

    def __post_init__(self) -> None:
        # Plain loops and comparisons, as nearly every expression of a step makes a trace.
        is_secret, varies = bool(self.owners), self.varies
        chance = self.serial if self.sort in ("draw", "answer") else 0
        for part in self.data:
            is_secret = is_secret or part.touches_secret
            chance = part.chance if part.chance > chance else chance
            varies = part.varies if part.varies > varies else varies
        for test in self.tests:
            if test.touches_secret:
                is_secret, varies = True, max(varies, test.varies)
        for part in self.context:
            is_secret = is_secret or part.touches_secret
        self.touches_secret, self.chance = is_secret, chance
        self.varies = 0 if self.sort in ("test", "source") else varies

    @property
    def parents(self) -> tuple[Trace, ...]:
        return (*self.data, *self.tests, *self.context)


#: The trace of a constant. As a source, it is never given an owner.
PLAIN = Trace(sort="source")


def source(owner: int, *data: Trace) -> Trace:
    return Trace(data, sort="source", owners=frozenset({owner}))


def joined(*data: Trace) -> Trace:
    known = [part for part in data if part is not PLAIN]
    return Trace(tuple(known)) if known else PLAIN


def tested(*data: Trace) -> Trace:
    """The outcome of a test, which is no secret unless the test is one of a search: it is made
    with something else in each pass of a loop, and no die of that pass has a say in it."""
    whole = joined(*data)
    return whole if whole is PLAIN or whole.varies > whole.chance else Trace((whole,), sort="test")


def copied(of: Trace, tests: tuple[Trace, ...] = (), context: tuple[Trace, ...] = ()) -> Trace:
    """The same value, which can be given owners of its own."""
    parts = of.parts and tuple(copied(part, tests, context) for part in of.parts)
    length = of.length and Trace((of.length,), tests, context)
    return Trace((of,), tests, context, parts=parts, length=length)


def behind_tests(roots: Iterable[Trace], since: int, *, deep: bool = False) -> tuple[Trace, ...]:
    """What the roots tested from a serial number on, leaving out the tests that a die had a say in.

    With `deep`, the tests that only chose a value count too.
    """
    found: list[Trace] = []
    waiting, seen = list(roots), set()
    while waiting:
        if (trace := waiting.pop()).serial >= since and trace not in seen:
            seen.add(trace)
            found += trace.data if trace.sort == "test" and trace.chance < since else ()
            waiting += trace.parents if deep or not trace.data else trace.data
    return tuple(found)


def is_count(root: Trace, since: int) -> bool:
    """Whether, from a serial number on, it was worked out from a secret and from no die."""
    data = reachable([root], lambda trace: [part for part in trace.data if part.serial >= since])
    return root.chance < since and any(trace.sort == "source" for trace in data)


def beyond(root: Trace, told: Trace) -> Owners:
    """The owners of what a trace tells, and another does not."""

    def behind(start: Trace) -> set[Trace]:
        return set(reachable([start], lambda t: [] if t.sort == "test" else list(t.parents)))

    return NOBODY.union(*(trace.owners for trace in behind(root) - behind(told)))


class Ownership:
    """Takes each store into a secret field, and afterwards says who owns each trace."""

    def __init__(self, *, through_tests: bool = False) -> None:
        """With `through_tests`, a test's outcome is owned as what it tested is."""
        self._through_tests = through_tests
        self._stored: set[tuple[Trace, int, bool, bool]] = set()
        self._owners: dict[Trace, Owners] = {}

    def store(self, stored: Trace, owner: int, *, surely: bool = False) -> None:
        """Of what only chose the value, the draws become secret too. So do the answers, if it is
        `surely` stored and no draw or answer went into it."""
        waiting = [(stored, True)]
        while waiting:
            trace, is_data = waiting.pop()
            if (key := (trace, owner, is_data, surely)) in self._stored:
                continue
            self._stored.add(key)
            decides = trace.sort == "answer" and surely and not stored.chance
            if decides or trace.sort == "draw" or (is_data and trace.sort != "source"):
                trace.owners |= {owner}
            waiting += ((part, is_data) for part in trace.data)
            # A draw that is tested with a secret stays with that secret's owner.
            waiting += ((t, False) for t in trace.tests if t.tests or not t.touches_secret)

    def of(self, root: Trace) -> Owners:
        known, waiting = self._owners, [root]
        while waiting:
            trace = waiting[-1]
            is_open = trace.sort == "test" and not self._through_tests
            parents = () if is_open or trace in known else trace.parents
            if unknown := [parent for parent in parents if parent not in known]:
                waiting += unknown
            else:
                known.setdefault(
                    waiting.pop(), trace.owners.union(*map(known.__getitem__, parents))
                )
        return known[root]
