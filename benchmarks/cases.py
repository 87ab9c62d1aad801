"""What is measured, against whom, and to what goal."""

from collections.abc import Callable
from fractions import Fraction
from math import sqrt
from typing import Any, NamedTuple


class Side(NamedTuple):
    """A script of sides/ and its arguments or, with no script, the interpreter's own arguments."""

    title: str
    environment: str
    script: str | None
    arguments: tuple[Any, ...]


class Case(NamedTuple):
    name: str
    work: str
    ours: Side
    peer: Side | None
    #: Whether two answers are the same; None where the two sides do different work.
    agree: Callable[[Any, Any], bool] | None
    #: The goal is one of these two, or only the memory. Work under 20 ms a side has no ratio.
    times_faster: float | None = None
    times_as_long: float | None = None
    megabytes: int = 500
    #: A side is not run again once it has had this long.
    enough_seconds: int = 5


def ours(*arguments, title="Rulewright"):
    return Side(title, "ours", "ours.py", arguments)


def icepool(*arguments):
    return Side("Icepool", "icepool", "with_icepool.py", arguments)


def d20(*arguments, title="d20"):
    return Side(title, "d20", "with_d20.py", arguments)


def equal(first, second):
    return bool(first) and first == second


def equal_but_for_the_tail(first, second):
    """We report the 1e-12 that is not followed, where Icepool gives it to the last explosion."""

    def chance(side, value):
        return Fraction(*(int(part, 16) for part in side.get(value, ("0", "1"))))

    apart = sum(abs(chance(first, value) - chance(second, value)) for value in {*first, *second})
    return bool(first) and apart <= Fraction(2, 10**12)


def alike_samples(first, second):
    """The two-sample Kolmogorov-Smirnov test, which fair samples fail once in a million."""
    sizes = sum(first.values()), sum(second.values())
    gap = widest = 0
    for value in sorted({*first, *second}, key=int):
        gap += first.get(value, 0) / sizes[0] - second.get(value, 0) / sizes[1]
        widest = max(widest, abs(gap))
    return widest <= 2.7 * sqrt(1 / sizes[0] + 1 / sizes[1])


def odds(query, goal, *peer, agree=equal):
    return Case(query, f"odds of `{query}`", ours("odds", query), icepool(*peer), agree, goal)


def rule(name, work, query, goal, peer):
    return Case(name, work, ours("odds", query, f"{name}.rules"), icepool(peer), equal, goal)


def rolls(query, spelling=None):
    sides = ours("rolls", query, 20_000), d20("rolls", spelling or query, 20_000)
    return Case(f"roll-{query}", f"20,000 rolls of `{query}`", *sides, alike_samples, 10)


DUEL = ("duel(Red, Blue)", "duel.rules")

CASES = [
    odds("100d6", 100, "total", 100, 6),
    odds("100d100", 100, "total", 100, 100),
    odds("1000d6", 100, "total", 1000, 6),
    odds("20d20kh10", 10, "keep_highest", 20, 20, 10),
    odds("50d10kh25", 10, "keep_highest", 50, 10, 25),
    odds("10d10!!kh5", 1, "keep_exploding", agree=equal_but_for_the_tail),
    odds("30d10cs>=8", None, "count_successes"),
    rule("risk", "odds of Risk's 3 against 2", "losses()", None, "risk"),
    rule("sets", "odds of the largest set in 10d10", "largest_set(10)", None, "largest_set"),
    rule(
        "successes",
        "odds of successes less ones in 30d10",
        "successes(30)",
        None,
        "successes_less_ones",
    ),
    rule("duel", "odds of a duel to the end", "duel(Red, Blue)", 5, "duel"),
    rolls("1d20+5"),
    rolls("4d6kh3"),
    rolls("8d6"),
    rolls("3d6!", "3d6e6"),
    Case(
        "simulation",
        "50,000 simulated duels",
        ours("simulation", *DUEL, 50_000),
        Side("plain Python", "ours", "by_hand.py", ("duels", 50_000)),
        alike_samples,
        times_as_long=3,
    ),
    Case(
        "two-cores",
        "2,000,000 simulated duels on two cores, by the wall clock",
        ours("simulation_by_the_wall", *DUEL, 2_000_000, 2),
        ours("simulation_by_the_wall", *DUEL, 2_000_000, 1, title="one core"),
        equal,
        times_faster=1.7,
        enough_seconds=25,
    ),
    Case(
        "start-up",
        "`rulewright roll 2d6`, the whole process",
        Side("Rulewright", "ours", None, ("-m", "rulewright", "roll", "2d6")),
        Side("d20", "d20", None, ("-c", "import d20; print(d20.roll('2d6'))")),
        None,
        times_as_long=2,
    ),
    Case(
        "attack",
        "2,000 JDR Express attacks by `game.do`, events listed",
        ours("attacks", 2_000),
        d20("rolls", "2d6+4", 6_000, title="d20, `2d6+4` three times each"),
        None,
        times_as_long=1,
    ),
    Case(
        "crowd",
        "5,000 actions among 1,000 entities",
        ours("crowd", 1_000, 5_000),
        ours("crowd", 10, 5_000, title="the same among 10"),
        equal,
        times_as_long=3,
    ),
    Case("games", "10,000 JDR Express games", ours("games", 10_000), None, None, megabytes=200),
]
