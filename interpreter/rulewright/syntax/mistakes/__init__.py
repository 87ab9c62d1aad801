"""Explains why a text does not parse, in a game designer's words. Loaded at the first mistake."""

from rulewright.diagnostics import Diagnostic, Source
from rulewright.syntax.driver import Failure
from rulewright.syntax.mistakes.expectations import misplaced_line, what_was_expected
from rulewright.syntax.mistakes.guesses import GUESSES
from rulewright.syntax.mistakes.scene import Scene


def explain(source: Source, failure: Failure) -> Diagnostic:
    if problem := failure.tokens[failure.position].problem:
        return problem
    scene = Scene(source, failure)
    for guess in GUESSES:
        if found := guess(scene):
            return found
    return misplaced_line(scene) or what_was_expected(scene)
