"""What is measured, against whom, and to what goal."""

import tomllib
from collections.abc import Callable
from fractions import Fraction
from math import sqrt
from pathlib import Path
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
    #: The ratio is no goal while our side takes less than this.
    free_seconds: float = 0
    #: The cases that are run under one name, and have a `Mean` if there is one of that name.
    group: str | None = None
    #: With no peer, the chance that the query must come out true, to ten places.
    chance: float | None = None
    #: Our side's time has no goal: the peer is there to check the answer.
    peer_only_checks: bool = False
    #: A side is not run again once it has had this long.
    enough_seconds: int = 5
    #: Our side's answer is a size in bytes, and this is its goal.
    most_bytes: int | None = None


class Mean(NamedTuple):
    """A goal for the geometric mean of a group's ratios, where the peer takes long enough."""

    work: str
    times_faster: float
    least_seconds: float = 0


def ours(*arguments, title="Rulewright"):
    return Side(title, "ours", "ours.py", arguments)


def release(*arguments):
    return Side("the release", "release", "ours.py", arguments)


def icepool(*arguments):
    return Side("Icepool", "icepool", "with_icepool.py", arguments)


def d20(*arguments, title="d20"):
    return Side(title, "d20", "with_d20.py", arguments)


def browser(case, title="Rulewright"):
    return Side(title, "ours", "in_a_browser.py", (case,))


def equal(first, second):
    return bool(first) and first == second


def chance(side, value):
    return Fraction(*(int(part, 16) for part in side.get(value, ("0", "1"))))


def equal_but_for_the_tail(first, second):
    """We report the 1e-12 that is not followed, where Icepool gives it to the last explosion."""
    apart = sum(abs(chance(first, value) - chance(second, value)) for value in {*first, *second})
    return bool(first) and apart <= Fraction(2, 10**12)


def close(first, second):
    return abs(chance(first, "1") - chance(second, "1")) <= Fraction(1, 10**9)


def alike_samples(first, second):
    """The two-sample Kolmogorov-Smirnov test, which fair samples fail once in a million."""
    sizes = sum(first.values()), sum(second.values())
    gap = widest = 0
    for value in sorted({*first, *second}, key=lambda value: (len(value), value)):
        gap += first.get(value, 0) / sizes[0] - second.get(value, 0) / sizes[1]
        widest = max(widest, abs(gap))
    return widest <= 2.7 * sqrt(1 / sizes[0] + 1 / sizes[1])


def fits_sample(odds, counts):
    """Each outcome's share is within five standard errors of its chance, or of the remainder."""
    runs = sum(counts.values())
    remainder = 1 - sum(chance(odds, value) for value in odds)
    gaps = [abs(chance(odds, value) - counts.get(value, 0) / runs) for value in {*odds, *counts}]
    return remainder <= Fraction(1, 10**4) and max(gaps) <= remainder + 2.5 / sqrt(runs)


def odds(query, goal, *peer, agree=equal):
    return Case(query, f"odds of `{query}`", ours("odds", query), icepool(*peer), agree, goal)


def rule(name, work, query, goal, peer):
    return Case(name, work, ours("odds", query, f"{name}.rules"), icepool(peer), equal, goal)


def rolls(query, spelling=None):
    sides = ours("rolls", query, 20_000), d20("rolls", spelling or query, 20_000)
    return Case(f"roll-{query}", f"20,000 rolls of `{query}`", *sides, alike_samples, 10)


def questions():
    for name, asked in tomllib.loads(
        Path(__file__).with_name("questions.toml").read_text()
    ).items():
        sides = ours("question", name), Side("Icepool", "icepool", "icepool_questions.py", (name,))
        goal = {"times_as_long": 3, "free_seconds": 0.05, "group": "questions"}
        yield Case(name, asked["what"], *sides, equal, **goal)


def express(name, work, heroes, foes, **goal):
    game = "first-edition/jdr-express" if "times_faster" in goal else "jdr-express"
    arguments = ("fight", game, f"fight([{heroes}], [{foes}]) == party")
    peer = release(*arguments) if "times_faster" in goal else None
    return Case(name, f"JDR Express, {work}", ours(*arguments), peer, equal, **goal)


def simulated_too(name, work, game, query, *tolerance):
    peer = ours("encounters", game, query, 4_000, title="4,000 simulated runs")
    return Case(
        name, work, ours("fight", game, query, *tolerance), peer, fits_sample, peer_only_checks=True
    )


def encounters():
    for game, (query, times) in ENCOUNTERS.items():
        sides = (
            side("encounters", f"first-edition/{game}", query, times) for side in (ours, release)
        )
        yield Case(
            game, f"{times:,} simulated `{query}`", *sides, alike_samples, group="encounters"
        )


ENCOUNTERS = {
    "jdr-express": ("fight([Duellist, Knight], [Assassin, Capitaine])", 1_000),
    "inter-bandes": ("skirmish([Amyl, Knight], [Bandit, Ogre])", 1_000),
    "sharp": ("conflict([Maud, Ilan, Thug, Captain])", 300),
    "tout-explose": ("action_scene([Rex, Nova])", 3_000),
    "jdrh": ("siege([Medium, Thief, Boxer])", 300),
}
MEANS = {
    "questions": Mean("geometric mean of the questions that take Icepool over 20 ms", 1, 0.02),
    "encounters": Mean("geometric mean of the five encounters", 3),
}
DUEL = ("duel(Red, Blue)", "duel.rules")

CASES = [
    *questions(),
    express(
        "two-two", "two against two", "Duellist, Knight", "Assassin, Capitaine", times_faster=15
    ),
    express(
        "three-two",
        "three against two",
        "Duellist, Knight, Mage",
        "Assassin, Capitaine",
        chance=0.9071907827,
    ),
    express(
        "minions",
        "one against four minions",
        "Duellist",
        ", ".join(["new Minion"] * 4),
        chance=0.4292636261,
    ),
    simulated_too(
        "skirmish", "Inter-bandes, two against two", "inter-bandes", ENCOUNTERS["inter-bandes"][0]
    ),
    simulated_too(
        "conflict", "SHARP, one against one, within 1e-4", "sharp", "conflict([Maud, Thug])", "1e-4"
    ),
    Case(
        "long-duel",
        "the duel at 100 health",
        ours("long_duel", 100),
        Side("Storm", "storm", "with_storm.py", ("duel", 100)),
        equal,
        times_as_long=1,
    ),
    Case(
        "pig-hold",
        "best play in Pig to 100, against holding at 20",
        ours("pig"),
        Side("Storm", "storm", "with_storm.py", ("pig", 100)),
        close,
        times_as_long=5,
        group="best",
    ),
    Case(
        "pig-both",
        "best play by both in Pig to 100",
        ours("pig", "Bob"),
        None,
        None,
        chance=0.5305927253,
        group="best",
    ),
    *encounters(),
    Case(
        "heist",
        "10,000 simulated `action_scene([Rex, Nova])`",
        ours("encounters", "tout-explose", ENCOUNTERS["tout-explose"][0], 10_000),
        Side("plain Python", "ours", "heist_by_hand.py", ("heists", 10_000)),
        alike_samples,
    ),
    odds("100d6", 100, "total", 100, 6),
    odds("100d100", 100, "total", 100, 100),
    odds("1000d6", 100, "total", 1000, 6),
    odds("20d20kh10", 10, "keep_highest", 20, 20, 10),
    odds("50d10kh25", 10, "keep_highest", 50, 10, 25),
    odds("10d10!!kh5", 1, "keep_exploding", agree=equal_but_for_the_tail),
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
    Case(
        "content",
        "`check` of 300 tables and 1,000 presets in files",
        ours("content", 300, 1_000, 1),
        ours("content", 30, 100, 10, title="a tenth as many, ten times"),
        None,
        times_as_long=1.5,
    ),
    Case("games", "10,000 JDR Express games", ours("games", 10_000), None, None, megabytes=200),
    Case(
        "download",
        "the studio's download, gzipped",
        browser("download"),
        None,
        None,
        group="studio",
        most_bytes=10_000_000,
    ),
    Case("editor", "until the editor can be used", browser("editor"), None, None, group="studio"),
    Case(
        "first-chart",
        "until the first chart",
        browser("chart"),
        browser("pyodide", "a bare start of Pyodide"),
        None,
        times_as_long=2,
        group="studio",
        enough_seconds=60,
    ),
]
