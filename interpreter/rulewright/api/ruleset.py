"""A loaded ruleset: immutable, and safe to share between threads."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rulewright import resources
from rulewright.api.queries import DEFAULT_RUNS, Query, Seed
from rulewright.api.results import Result
from rulewright.checker import check_ruleset, has_errors
from rulewright.checker.program import Program
from rulewright.checker.settings import Setting
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, Source, Span, suggestion
from rulewright.errors import CheckError, LimitError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits, fault_in
from rulewright.runtime.flows import Flows
from rulewright.syntax import nodes, read_source, text_source
from rulewright.values.text import brief, is_writable, normal

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from rulewright.api.game import Game
    from rulewright.api.steps import Call
    from rulewright.probability.odds import Odds
    from rulewright.probability.simulation import Simulation

#: Compiled queries stay in their machine, so a long-lived host gets a new one after this many.
_QUERIES_KEPT = 512


class Ruleset:
    """Made by `load` or `loads`."""

    def __init__(
        self, program: Program, limits: Limits, warnings: Iterable[Diagnostic] = ()
    ) -> None:
        self._program = program
        self._machine = self._query_machine = Machine(program, limits)
        self._queries: dict[Hashable, Query] = {}
        self._calls: dict[str, Call] = {}
        self._flows = Flows(self._machine.layout)
        self._compiled = 0
        self._warnings = tuple(warnings)

    @property
    def title(self) -> str | None:
        return self._program.title

    def _machine_for_query(self) -> Machine:
        self._compiled += 1
        if self._compiled % _QUERIES_KEPT == 0:
            self._query_machine, self._queries = Machine(self._program, self._machine.limits), {}
        return self._query_machine

    def query(self, text: str) -> Query:
        """Compiles a query, in which each preset named is one entity."""
        known = self._queries.get(text) if isinstance(text, str) else None
        if known is None:
            known = Query(self._machine_for_query(), [text])
            self._queries[text] = known
        return known

    def roll(self, query: str, *, seed: Seed = None, dice: Iterable[int] | None = None) -> Result:
        compiled = self.query(query)
        result = compiled.roll(seed=seed, dice=dice)
        result._origin = (self._flows, compiled._routine, ())
        return result

    def odds(self, query: str, *, tolerance: Fraction | None = None) -> Odds:
        return self.query(query).odds(tolerance=tolerance)

    def simulate(
        self,
        query: str,
        runs: int = DEFAULT_RUNS,
        *,
        seed: Seed = None,
        jobs: int | None = None,
        executor: Executor | None = None,
        progress: Callable[[Simulation], object] | None = None,
    ) -> Simulation:
        """See `Query.simulate`."""
        return self.query(query).simulate(
            runs, seed=seed, jobs=jobs, executor=executor, progress=progress
        )

    def describe(self) -> dict[str, Any]:
        """Its kinds, presets, actions, abilities, options and assumptions, as JSON data."""
        from rulewright.api.description import describe

        return describe(self._machine)

    def new_game(self, *, seed: Seed = None, log: bool = False) -> Game:
        """A game with nobody in it. With `log`, it keeps every step, for `replay`."""
        from rulewright.api.game import new_game

        return new_game(self, seed, log=log)

    def restore(self, save: str | bytes, *, allow_loss: bool = False) -> Game:
        """Opens what `Game.save` gave, even if the rules have been edited since.

        Raises `LossError` if part of the game no longer fits. With `allow_loss` that part is
        dropped, and listed in `Game.losses`.
        """
        from rulewright.api.saves.opening import restored

        return restored(self, save, allow_loss=allow_loss)

    def replay(self, log: str | bytes) -> Game:
        """Plays what `Game.log` gave again, with the same draws and answers."""
        from rulewright.api.saves.opening import replayed

        return replayed(self, log)

    def __repr__(self) -> str:
        return f"<Ruleset {self.title or self._program.span.source.path}>"


def located(ruleset: str | os.PathLike[str]) -> tuple[Path, str]:
    """The file that a path or a bundled name means, and its name in messages."""
    name = os.fspath(ruleset) if isinstance(ruleset, os.PathLike) else ruleset
    if not isinstance(name, str):
        message = f"a ruleset is a path or a bundled name, not {type(ruleset).__name__}"
        raise RulewrightError(message, code="wrong-arguments")
    if os.path.isfile(name) or name.endswith(".rules"):
        return Path(name), name
    bundled = resources.bundled_rulesets()
    if name in bundled:
        return bundled[name], name
    if os.path.lexists(name):
        return Path(name), name
    hint = f"Did you mean `{name}.rules`?"
    if not os.path.isfile(f"{name}.rules"):
        hint = suggestion(name, bundled)
    message = f"there is no file or bundled ruleset called `{name}`"
    raise RulewrightError(message, hint, code="missing-file")


def fit_limits(limits: Limits) -> Limits:
    if limits is not DEFAULT_LIMITS and (fault := fault_in(limits)):
        raise RulewrightError(fault, "Leave it out for the default.", code="wrong-arguments")
    return limits


def _root_folder(root: object) -> Path | None:
    name = os.fspath(root) if isinstance(root, os.PathLike) else root
    if name is not None and not (isinstance(name, str) and _is_path(name)):
        message = f"`root` must be a folder's path, not {brief(root)}"
        raise RulewrightError(message, code="wrong-arguments")
    return Path(name) if name else None


def _is_path(name: str) -> bool:
    try:
        return b"\0" not in os.fsencode(name)
    except UnicodeEncodeError:
        return False


def literal_of(
    name: str, value: Any, limits: Limits = DEFAULT_LIMITS, depth: int = 0
) -> nodes.Expression:
    """A host's value for an option, as if the ruleset had it written there."""
    if isinstance(value, nodes.Expression):
        return value
    text = repr(value) if isinstance(value, str) else brief(value)
    span = Span(Source(f"<option {name}>", text), 0, len(text))
    if value is None or isinstance(value, bool):
        return nodes.Constant(span, value)
    if isinstance(value, int | Fraction):
        if max(abs(value.numerator), value.denominator) >= 10**limits.digits:
            raise LimitError("digits", f"the option `{name}` has over {limits.digits:,} digits")
        return nodes.Number(span, value)
    if isinstance(value, list | tuple):
        if depth >= limits.nested_brackets:
            message = f"the option `{name}` has lists more than {limits.nested_brackets} deep"
            raise LimitError("nested_brackets", message, "See that no list holds itself.")
        items = (literal_of(name, item, limits, depth + 1) for item in value)
        return nodes.ListOf(span, tuple(items))
    if isinstance(value, str) and is_writable(value):
        return Setting(span, value)
    message = f"the option `{name}` cannot be set to {text}"
    hint = "Give a whole number, a Fraction, a bool, a text or a list of those."
    raise RulewrightError(message, hint, code="wrong-arguments")


def compiled(
    source: Source,
    path: Path | None,
    options: Mapping[str, Any] | None,
    limits: Limits,
    root: str | os.PathLike[str] | None = None,
    extra: Iterable[nodes.Declaration] = (),
) -> Ruleset:
    if options is not None and not (
        isinstance(options, Mapping) and all(isinstance(name, str) for name in options)
    ):
        raise RulewrightError("`options` must map names to values", code="wrong-arguments")
    settings = {normal(name): literal_of(name, v, limits) for name, v in (options or {}).items()}
    program, found = check_ruleset(
        source, path, limits, root=_root_folder(root), options=settings, extra=extra
    )
    if has_errors(found):
        raise CheckError(found)
    return Ruleset(program, limits, found)


def load(
    ruleset: str | os.PathLike[str],
    *,
    options: Mapping[str, Any] | None = None,
    limits: Limits = DEFAULT_LIMITS,
    root: str | os.PathLike[str] | None = None,
) -> Ruleset:
    """Loads a `.rules` file or a bundled ruleset. `use` reads only files under `root`."""
    path, name = located(ruleset)
    return compiled(read_source(path, fit_limits(limits), name), path, options, limits, root)


def loads(
    text: str, *, options: Mapping[str, Any] | None = None, limits: Limits = DEFAULT_LIMITS
) -> Ruleset:
    """Loads a ruleset from its text. It can `use` bundled rulesets, and no file."""
    if not isinstance(text, str):
        message = f"`loads` takes a ruleset's text, not {type(text).__name__}"
        raise RulewrightError(message, "For a file, call `load`.", code="wrong-arguments")
    return compiled(text_source(text, "<ruleset>", fit_limits(limits)), None, options, limits)


def machine_of(ruleset: Ruleset) -> Machine:
    """The compiled rules, with their checked program, for this package's own tools."""
    return ruleset._machine


def warnings_of(ruleset: Ruleset) -> tuple[Diagnostic, ...]:
    return ruleset._warnings
