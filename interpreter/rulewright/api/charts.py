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
    found = []
    for chart in machine.program.charts.values():
        try:
            cases, reason = tuple(cases_of(machine, chart)), None
        except RulewrightError as error:
            cases, reason = (), error.message
        found.append(Chart(chart.name, chart.documentation, cases, reason))
    return found
