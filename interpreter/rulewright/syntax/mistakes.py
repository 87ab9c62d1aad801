from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.syntax.driver import Failure


def explain(source: Source, failure: Failure, start: str) -> Diagnostic:
    token = failure.tokens[failure.position]
    span = Span(source, token.start, token.end)
    return token.problem or Diagnostic("syntax", "This does not fit here.", span)
