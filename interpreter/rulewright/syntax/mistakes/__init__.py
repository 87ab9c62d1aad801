"""Explains why a text does not parse, in a game designer's words. Loaded at the first mistake."""

from rulewright.diagnostics import Diagnostic, Source
from rulewright.syntax.feed import Failure
from rulewright.syntax.mistakes.expectations import misplaced_line, what_was_expected
from rulewright.syntax.mistakes.guesses import GUESSES
from rulewright.syntax.mistakes.habits import HABITS, after_has
from rulewright.syntax.mistakes.site import Site


def explain(source: Source, failure: Failure) -> Diagnostic:
    if problem := failure.tokens[failure.position].problem:
        return problem
    site = Site(source, failure)
    for guess in (after_has, *GUESSES, *HABITS):
        if found := guess(site):
            return found
    return misplaced_line(site) or what_was_expected(site)
