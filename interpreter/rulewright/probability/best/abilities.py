"""What each ability of the players' presets is worth: the game is solved again without it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from rulewright import metering
from rulewright.checker.program import Ability, Preset
from rulewright.errors import RulewrightError
from rulewright.languages.language import AS_WRITTEN
from rulewright.probability.best.solving import Problem, solve
from rulewright.probability.best.variants import without_ability
from rulewright.rolling import Budget
from rulewright.rolling.budget import is_over_budget
from rulewright.values.entities import born_with

#: The share of the time limit that all the abilities have between them.
_SHARE = 0.5


@dataclass(frozen=True)
class AbilityWorth:
    who: str
    ability: str
    #: How much worse off the players are without it. None if that was not solved.
    worth: float | None
    #: Why it was not.
    reason: str | None = None


def ability_worths(
    problem: Problem,
    value: Fraction,
    presets: Iterable[Preset],
    progress: Callable[[int], object] | None,
) -> list[AbilityWorth]:
    """The most valuable first."""
    machine = problem.machine
    seconds = machine.limits.odds_seconds * _SHARE

    def worth_of(preset: Preset, ability: Ability) -> AbilityWorth:
        names = AS_WRITTEN.label(preset), AS_WRITTEN.label(ability)
        try:
            budget.check()
            root = machine.procedure(without_ability, problem.procedure, preset.name, ability.name)
            lacking = solve(problem._replace(procedure=root), budget, exact=False, overtime=False)
        except RulewrightError as error:
            late = f"the abilities have {seconds:g} seconds between them"
            is_late = is_over_budget(error) and getattr(error, "limit", "") == "odds_seconds"
            return AbilityWorth(*names, None, late if is_late else str(error.message))
        assert lacking.value is not None
        worth = (value - lacking.value) * (-1 if problem.least else 1)
        return AbilityWorth(*names, round(float(worth), 9) + 0.0)

    with metering.using(None):
        budget = Budget(replace(machine.limits, odds_seconds=seconds), progress)
        # A rule binds everyone of its kind, and is no part of what a preset has.
        found = [
            worth_of(preset, ability)
            for preset in presets
            for ability in born_with(preset)
            if ability.word != "rule"
        ]
    return sorted(found, key=lambda each: (each.worth is None, -(each.worth or 0)))
