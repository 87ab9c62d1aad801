"""A first house rule for any ruleset.

Small changes are tried in turn. The first one is kept that leaves the ruleset free of problems and
moves a value that a test can state, so the test passes with the change and fails without it.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from pathlib import Path

from rulewright.api.ruleset import Ruleset
from rulewright.checker.program import Option, Program
from rulewright.cli.starters import Starter, changes, quoted
from rulewright.cli.starters.changes import Change, Probe
from rulewright.diagnostics import Source
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.lints import diagnose
from rulewright.syntax.formatter import format_source
from rulewright.values.display import fraction_text

#: A first test should run at once.
_LIMITS = Limits(odds_states=5_000, odds_seconds=2)
_MOST_CHANGES, _MOST_PROBES = 20, 8

_OPENING = """\
# This file holds your house rules. Change something, save, and run `rulewright test` on it.
# A line that starts with # is a note to yourself.

ruleset {title}

# This brings in the whole game. Only what you change or add is written below.
use {target}
"""
_OVERRIDE = """
# `override` replaces the game's rule of the same name, wherever the game uses it.
# Here is a first change, to keep or to swap for your own: {new} where the game has {old}.
{documentation}{override}

# A test says what must be true. Without the change above, this one fails.
test "the house rule is in force":
{expectations}
"""
_ADDITION = """
# To replace one of the game's rules, copy it here and write `override` before it.
# A rule with a new name is added to the game, as this one is.
## Roll two dice and keep the higher.
function {name}() -> int:
  return roll 2d6kh1

# A test says which faces the dice show, and what must then happen.
test "the higher die counts":
  dice 2, 5
  expect {name}() == 5
"""


def house_rule(
    title: str, target: str, game: Program, path: Path, copies: Mapping[Path, Source]
) -> Starter:
    """A file for `path` that uses `game` as `target`. `copies` will be written along with it."""
    opening = _OPENING.format(title=quoted(title), target=quoted(target))
    before = cache(partial(_statement, Ruleset(game, _LIMITS)))
    known = list(dict.fromkeys(changes.odds_probes(game)))[: 2 * _MOST_PROBES]
    odds = cache(lambda: list(islice(filter(before, known), _MOST_PROBES)))

    for change in islice(changes.changes(game), _MOST_CHANGES):
        source = Source(str(path), f"{opening}\n{change.override}\n")
        program, problems = diagnose(source, path, _LIMITS, open_sources=copies)
        if problems:
            continue
        after = cache(partial(_statement, Ruleset(program, _LIMITS)))
        groups: list[Iterable[Probe]]
        if isinstance(option := change.declared, Option):
            groups = [[changes.value_probe(option)], changes.sheet_probes(game, option)]
            groups += [odds()] if option.word == "constant" else []
        else:
            groups = [odds()]
        moved = [
            probe
            for group in groups
            for probe in islice((p for p in group if after(p) not in (None, before(p))), 1)
        ]
        if moved:
            text = opening + _written(change, [f"{p.text} {after(p)}" for p in moved])
            to_try = moved[-1] if moved[-1].query else next(filter(after, known), moved[-1])
            return Starter(format_source(Source(str(path), text)), to_try.query)

    name = "best_of_two"
    while name in game.names or name in game.labels:
        name = f"my_{name}"
    return Starter(opening + _ADDITION.format(name=name), f"{name}()")


def _statement(rules: Ruleset, probe: Probe) -> str | None:
    """What a test would say of the probe, such as `== 4`, if it always has one plain value."""
    with suppress(RulewrightError):
        said = _comparison(probe, next(iter(rules.odds(probe.text).outcomes), None))
        if said and rules.odds(f"{probe.text} {said}").outcomes == {True: 1}:
            return said
    return None


def _comparison(probe: Probe, value: object) -> str | None:
    if isinstance(value, bool):
        return f"== {str(value).lower()}"
    if not isinstance(value, int | Fraction) or not -(10**9) < value < 10**9:
        return None
    if probe.text.startswith("chance("):
        return f"is about {float(value):.1%}"
    if probe.text.startswith("mean("):
        return f"is about {float(value):.2f}"
    return f"== {fraction_text(value)}"


def _written(change: Change, expectations: list[str]) -> str:
    # A rule's own words may well state the number that has just changed; an option's do not.
    kept = change.declared.documentation if change.declared.word == "option" else None
    return _OVERRIDE.format(
        new=" ".join(change.new.split()),
        old=" ".join(change.span.text.split()),
        documentation="".join(f"## {line}\n" for line in kept.split("\n")) if kept else "",
        override=change.override,
        expectations="\n".join(f"  expect {line}" for line in expectations),
    )
