"""The questions that a ruleset's author cares about."""

from typing import NamedTuple

from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.runtime.chart_cases import ChartCase, cases_of


class Chart(NamedTuple):
    """Where its cases cannot be listed, it has none, and `error` says why."""

    title: str
    documentation: str | None
    cases: tuple[ChartCase, ...]
    error: str | None


def charts(machine: Machine) -> list[Chart]:
    found, language = [], machine.program.language
    for chart in machine.program.charts.values():
        try:
            cases, reason = tuple(cases_of(machine, chart)), None
        except RulewrightError as error:
            cases, reason = (), error.message
        documentation = chart.documentation and language.text(chart.documentation)
        found.append(Chart(language.text(chart.name), documentation, cases, reason))
    return found
