"""How the odds of a ruleset's charts differ between two versions of it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import NamedTuple

from rulewright.api.ruleset import Ruleset
from rulewright.errors import RulewrightError
from rulewright.probability.odds import Odds, outcome_type
from rulewright.rolling.budget import is_over_budget
from rulewright.values.display import fraction_text
from rulewright.values.export import Exported, as_json

REFUSED = "(refused)"


class Change(NamedTuple):
    outcome: Exported
    old: Fraction
    new: Fraction


class CaseChanges(NamedTuple):
    title: str
    case: str
    old: Odds
    new: Odds
    changes: list[Change]

    def to_json(self) -> list[dict[str, Exported]]:
        return [
            {
                "title": self.title,
                "case": self.case,
                "outcome": as_json(change.outcome),
                "old": fraction_text(change.old),
                "new": fraction_text(change.new),
            }
            for change in self.changes
        ]


class Uncompared(NamedTuple):
    title: str
    case: str
    reason: str


def chart_changes(
    old: Ruleset, new: Ruleset, progress: Callable[[str], object] = lambda title: None
) -> Iterator[CaseChanges | Uncompared]:
    """One entry for each case. What only one version charts is asked of the other too."""
    charts = [{chart.title: chart for chart in rules.charts()} for rules in (old, new)]
    for title in charts[1] | charts[0]:
        sides = [known.get(title) for known in charts]
        before, after = ({c.label: c.query for c in side.cases} if side else {} for side in sides)
        if reason := next((side.error for side in sides if side and side.error), None):
            yield Uncompared(title, title, reason)
        for label in after | before:
            progress(title)
            found = []
            for version, rules, own in (("old", old, before), ("new", new, after)):
                try:
                    found.append(rules.odds(own.get(label) or (before | after)[label]))
                except RulewrightError as error:
                    yield Uncompared(title, label, f"in the {version} rules, {error.message}")
                    is_hopeless = is_over_budget(error)
                    break
            else:
                yield CaseChanges(title, label, found[0], found[1], _changes(*found))
                continue
            if is_hopeless:
                break  # Each of the cases that are left might take as long.


def _changes(old: Odds, new: Odds) -> list[Change]:
    """A chance has changed if outcomes that were not followed cannot account for the gap."""
    before, after = (
        {(isinstance(value, bool), value): chance for value, chance in odds.outcomes.items()}
        for odds in (old, new)
    )
    keys = list(after | before)
    if outcome_type(old) is outcome_type(new) and old.mean is not None:
        keys.sort()
    none = Fraction(0)
    found = [Change(key[1], before.get(key, none), after.get(key, none)) for key in keys]
    found.append(Change(REFUSED, old.refused, new.refused))
    return [c for c in found if c.new - c.old > old.remainder or c.old - c.new > new.remainder]
