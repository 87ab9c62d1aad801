"""A host's question of best play, checked and put to the solver."""

import re
from collections.abc import Callable, Iterable, Sequence

from rulewright.api.names import as_name, as_names
from rulewright.api.queries import Query, code_of
from rulewright.checker.program import Kind, Preset, Program, Routine
from rulewright.checker.types import BOOL, INT, NUMBER
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.ir import lower
from rulewright.probability.best.report import Best, best_of
from rulewright.probability.best.sides import Side, Sides
from rulewright.probability.best.solving import Problem
from rulewright.rolling import Budget
from rulewright.values.entities import LONGEST_NAME
from rulewright.values.state import NAME, Row
from rulewright.values.text import brief


def best(
    query: Query,
    players: Iterable[str],
    opponents: Iterable[str],
    least: bool,
    progress: Callable[[int], object] | None = None,
) -> Best:
    """In a fresh game."""
    machine, routine = code_of(query)
    with machine.request(routine.span):
        check_least(least)
        sides = sides_of(machine.program, players, opponents)
        if routine.given:
            hint = "Leave it out, or join the condition to the goal with `and`."
            message = "best play cannot be asked for on a condition"
            span = routine.given.condition.span
            raise RulewrightError(message, hint, span, code="wrong-arguments")
        procedure = machine.procedure(lower.in_fresh_game, routine)
        start = (machine.layout.blank_table,)
        problem = Problem(machine, procedure, start, (), is_chance(routine), sides, least)
        try:
            return best_of(problem, Budget(machine.limits, progress))
        except RulewrightError as error:
            error.span = error.span or routine.span
            raise


def check_least(least: object) -> None:
    if type(least) is not bool:
        message = f"`least` must be true or false, not {brief(least)}"
        raise RulewrightError(message, code="wrong-arguments")


def is_chance(goal: Routine) -> bool:
    """Whether it is judged by its chance of being true, and not by its mean."""
    if goal.returns not in (BOOL, INT, NUMBER):
        message = f"this gives {goal.returns.phrase()}, and best play needs true, false or a number"
        hint = "Compare the result with what is wanted, as in `duel(Ann, Bob) == Ann`."
        raise RulewrightError(message, hint, goal.span, code="wrong-arguments")
    return goal.returns is BOOL


def sides_of(
    program: Program,
    players: Iterable[str],
    opponents: Iterable[str],
    state: Sequence[Row] = (),
    asked: Row | None = None,
) -> Sides:
    """In a game under way, an entity's name stands for it alone, and whoever is `asked` is one of
    the players unless some name fits them."""
    known = ["gm", *(d.name for d in (*program.all(Preset), *program.all(Kind)))]
    known += (in_game := [row[NAME] for row in state[1:]])
    ours, theirs = _names(known, players, "players"), _names(known, opponents, "opponents")
    if asked and Sides(program, ours, theirs, in_game).of(asked) is Side.NOBODY:
        ours.insert(0, asked[NAME])
    if not ours and not asked:
        hint = "Name a preset, a kind or `gm`."
        raise RulewrightError("best play needs someone to play for", hint, code="wrong-arguments")
    for name in ours:
        if name in theirs:
            raise RulewrightError(f"`{name}` cannot be on both sides", code="wrong-arguments")
    return Sides(program, ours, theirs, in_game)


def _names(known: list[str], given: Iterable[str], argument: str) -> list[str]:
    return [_name(known, as_name(name, "chooser")) for name in as_names(given, argument)]


def _name(known: list[str], name: str) -> str:
    """The second copy of a preset is `Thug 2`, which may be typed `Thug_2`."""
    if name in known:
        return name
    if (copy := re.fullmatch(r"(.+)[ _]([1-9][0-9]{0,8})", name)) and copy[1] in known[1:]:
        return f"{copy[1]} {copy[2]}"
    name = name[:LONGEST_NAME]
    message = f"there is no preset or kind called `{name}`"
    raise RulewrightError(message, suggestion(name, known), code="unknown-name")
