"""Rulewright's side of each case, through its public API. The release runs it too."""

import time
import tomllib
from collections import Counter
from contextlib import redirect_stderr, redirect_stdout
from fractions import Fraction
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory

import stopwatch
from content_files import write_ruleset

import rulewright

RULES = Path(__file__).parent.parent / "rules"


def warm_up():
    """As Icepool's side does: the library's imports, then the odds of one d3."""
    for name in rulewright.__all__:
        getattr(rulewright, name)
    rulewright.odds("d3")


def odds(query, rules=None):
    """The clock stops at whole-number weights, as Icepool's does: `answer` makes the fractions."""
    warm_up()
    if rules is None:
        return lambda: rulewright.odds(query)
    text = (RULES / rules).read_text()
    return lambda: rulewright.loads(text).odds(query)


def question(name):
    warm_up()
    asked = tomllib.loads((RULES.parent / "questions.toml").read_text())[name]
    if "rules" not in asked:
        return lambda: rulewright.odds(asked["query"])
    return lambda: rulewright.loads(asked["rules"]).odds(asked["query"])


def game_named(name):
    """Beside the release, both sides play the rules as they were released."""
    if name.startswith("first-edition/"):
        return rulewright.loads((RULES.parents[1] / "rulesets" / f"{name}.txt").read_text())
    return rulewright.load(name)


def fight(game, query, tolerance=None):
    """Within the default limits. The game is loaded off the clock, and compiled on it."""
    rules = game_named(game)
    return lambda: rules.odds(query, tolerance=tolerance and Fraction(tolerance))


def long_duel(health):
    warm_up()
    text = (RULES / "duel.rules").read_text().replace("30", health)
    return lambda: rulewright.loads(text).odds("duel(Red, Blue)")


def pig(*opponents):
    """To 100, within the default limits. The default's value and the review are on the clock."""
    warm_up()
    text = (RULES / "pig.rules").read_text()

    def work():
        found = rulewright.loads(text).best("game(Ann, Bob)", players=["Ann"], opponents=opponents)
        assert found.high - found.low < 1e-10
        return found.value

    return work


def encounters(game, query, times):
    """The query is compiled off the clock."""
    compiled = game_named(game).query(query)
    compiled.simulate(1, seed=0, jobs=1)
    return lambda: Counter(compiled.simulate(int(times), seed=1, jobs=1).outcomes)


def rolls(query, times):
    roll = rulewright.dice(query).roll
    roll()
    return lambda: Counter([roll().value for _ in range(int(times))])


def simulation(query, rules, times, jobs=1):
    warm_up()
    text = (RULES / rules).read_text()

    def work():
        simulated = rulewright.loads(text).query(query).simulate(int(times), seed=1, jobs=int(jobs))
        return Counter(simulated.outcomes)

    return work


def simulation_by_the_wall(*arguments):
    work = simulation(*arguments)
    work.clock = time.perf_counter
    return work


def attacks(times):
    """One attack in each of many games, so that nobody is ever down. The events are listed."""
    rules = rulewright.load("jdr-express")

    def attack(game, attacker, target):
        return game.do("attack", attacker=attacker, target=target).events

    games = [rules.new_game(seed=seed) for seed in range(int(times) + 1)]
    tables = [(game, game.add("Assassin"), game.add("Capitaine")) for game in games]
    attack(*tables.pop())

    def work():
        for table in tables:
            attack(*table)

    return work


def crowd(size, times):
    game = rulewright.load(RULES / "crowd.rules").new_game(seed=1)
    guard = game.add("Guard")
    extras = [game.add("Extra") for _ in range(int(size) - 1)]
    game.do("attack", attacker=extras[0], target=guard)

    def work():
        for _ in range(int(times)):
            game.do("attack", attacker=extras[0], target=guard)
        return guard["health"]

    return work


def content(tables, presets, times):
    """Checks content from files, which are written off the clock."""
    from rulewright.cli import main

    folder = TemporaryDirectory()

    def check():
        with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
            assert main(["check", str(Path(folder.name, "game.rules"))]) == 0

    write_ruleset(Path(folder.name), 1, 1)
    check()
    write_ruleset(Path(folder.name), int(tables), int(presets))

    def work():
        for _ in range(int(times)):
            check()

    return work


def games(count):
    def work():
        rules = rulewright.load("jdr-express")
        kept = [rules.new_game(seed=seed) for seed in range(int(count))]
        for game in kept:
            game.do("attack", attacker=game.add("Assassin"), target=game.add("Capitaine"))

    return work


def answer(result):
    if isinstance(result, Counter):
        return stopwatch.counts(result)
    if isinstance(result, rulewright.Odds):
        return stopwatch.in_hex(result.outcomes.items())
    if isinstance(result, Fraction):
        return stopwatch.in_hex([(False, 1 - result), (True, result)])
    return result


if __name__ == "__main__":
    stopwatch.main(globals(), answer)
