"""The book as a host asks for it."""

from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.book import page
from rulewright.errors import RulewrightError
from rulewright.values.text import brief


def rulebook(ruleset: Ruleset) -> str:
    """The rules for players, as one HTML page that needs nothing else."""
    if not isinstance(ruleset, Ruleset):
        message = f"`rulebook` takes a `Ruleset`, not {brief(ruleset)}"
        raise RulewrightError(message, "Call `load` first.", code="wrong-arguments")
    with machine_of(ruleset).request():
        return page(ruleset)
