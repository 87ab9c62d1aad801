"""A first house rule for any ruleset.

Small changes are tried in turn. The first one is kept that leaves the ruleset free of problems and
moves a value that a test can state, so the test passes with the change and fails without it.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from itertools import islice
from pathlib import Path

from rulewright import resources
from rulewright.api.arguments import located
from rulewright.api.ruleset import Ruleset
from rulewright.checker.program import Option, Program
from rulewright.diagnostics import Source
from rulewright.errors import CheckError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.lints import diagnose
from rulewright.starters.changes import (
    Change,
    Probe,
    changes,
    odds_probes,
    sheet_probes,
    value_probe,
)
from rulewright.starters.starter import Starter, quoted
from rulewright.syntax import read_source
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


def house_rule(title: str, ruleset: str, path: Path) -> Starter:
    """A file for `path` that uses a `.rules` file or a bundled ruleset."""
    main, name = located(ruleset)
    game = _checked(main, name)
    target, copies = _reach(main.resolve(), game, path.parent)
    unwritten = {copy.resolve(): source for copy, source in copies.items()}
    opening = _OPENING.format(title=quoted(title), target=quoted(target))
    before = cache(partial(_statement, Ruleset(game, _LIMITS)))
    known = list(dict.fromkeys(odds_probes(game)))[: 2 * _MOST_PROBES]
    odds = cache(lambda: list(islice(filter(before, known), _MOST_PROBES)))

    for change in islice(changes(game), _MOST_CHANGES):
        source = Source(str(path), f"{opening}\n{change.override}\n")
        program, problems = diagnose(source, path, _LIMITS, open_sources=unwritten)
        if problems:
            continue
        after = cache(partial(_statement, Ruleset(program, _LIMITS)))
        groups: list[Iterable[Probe]]
        if isinstance(option := change.declared, Option):
            groups = [[value_probe(option)], sheet_probes(game, option)]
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
            return Starter(format_source(Source(str(path), text)), to_try.query, copies)

    name = "best_of_two"
    while name in game.names or name in game.labels:
        name = f"my_{name}"
    return Starter(opening + _ADDITION.format(name=name), f"{name}()", copies)


def _checked(path: Path, name: str) -> Program:
    program, found = diagnose(read_source(path, name=name), path, DEFAULT_LIMITS)
    if errors := [problem for problem in found if problem.severity == "error"]:
        raise CheckError(errors)
    if path.resolve().suffix != ".rules":
        hint = "Rename it so that its name ends in `.rules`."
        raise RulewrightError(f"`{name}` cannot be used by another file", hint, code="bad-use")
    return program


def _reach(main: Path, program: Program, folder: Path) -> tuple[str, dict[Path, Source]]:
    """What to write after `use`, and the files to copy: `use` reads only under one folder."""
    for name, bundled in resources.bundled_rulesets().items():
        if bundled.resolve() == main:
            return name, {}
    here, home = Path.cwd().resolve(), folder.resolve()
    if main.is_relative_to(home) or (main.is_relative_to(here) and home.is_relative_to(here)):
        return Path(os.path.relpath(main, home)).as_posix(), {}
    sources = (file.span.source for file in program.files)
    files = {Path(s.path).resolve(): s for s in sources if os.path.isfile(s.path)}
    top = os.path.commonpath([path.parent for path in files])
    copies = {folder / "original" / path.relative_to(top): s for path, s in files.items()}
    return f"original/{main.relative_to(top).as_posix()}", copies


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
