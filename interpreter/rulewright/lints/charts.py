"""Charts whose cases cannot be listed."""

from collections.abc import Iterator

from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError
from rulewright.lints.survey import Survey, warning
from rulewright.runtime.chart_cases import cases_of


def lint(survey: Survey) -> Iterator[Diagnostic]:
    if not survey.machine:
        return
    for chart in survey.program.charts.values():
        if chart.span.source is not survey.program.span.source:
            continue
        try:
            cases_of(survey.machine, chart)
        except RulewrightError as error:
            hint = error.hint or "Change what its `for` lists."
            yield warning(error.code, chart.span, error.message, hint)
