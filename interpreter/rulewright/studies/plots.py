"""Chooses the charts that show a question's answers, and draws them as SVG."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from rulewright.charts import MOST_SERIES, Chart, Series, svg
from rulewright.checker.types import BOOL
from rulewright.studies.cases import Legend
from rulewright.studies.distributions import REFUSED, Distribution, Row, comparable, rows_of

#: Several cases that would need more bars than this are drawn as lines.
_MOST_BARS = 40
_INVISIBLE = 1e-4


def _drawn_rows(group: list[Distribution], at_least: bool) -> tuple[list[str], list[list[float]]]:
    """The labels, and each case's chances, without the ends that are too unlikely to see."""
    rows = rows_of(group, evenly=True)
    shown = list(range(len(rows)))
    for end in (0, -1):
        is_tail = len(shown) > 1 and len(rows[end].values) > 1
        if is_tail and all(result.chance(rows[end]) < _INVISIBLE for result in group):
            shown.pop(end)
    columns = [result.column(rows, at_least=at_least) for result in group]
    labels = [rows[n].name for n in shown]
    columns = [[column[n] for n in shown] for column in columns]
    if any(result.refused for result in group) and (not group[0].is_numbers or len(group) == 1):
        labels.append(REFUSED)
        columns = [[*column, result.refused] for column, result in zip(columns, group, strict=True)]
    return labels, columns


def _outcomes(group: list[Distribution], legend: Legend, title: str, at_least: bool) -> Chart:
    labels, columns = _drawn_rows(group, at_least)
    series = [Series(legend.name(s.case), c) for s, c in zip(group, columns, strict=True)]
    is_crowded = group[0].is_numbers and len(group) > 1 and len(labels) * len(group) > _MOST_BARS
    what = "chance of at least" if at_least else "chance"
    return Chart(labels, series, "lines" if is_crowded else "bars", title, y_title=what)


def _shares(group: list[Distribution], legend: Legend, title: str) -> Chart:
    """One bar for each case, cut into its outcomes."""
    labels, columns = _drawn_rows(group, at_least=False)
    series = [Series(*pair) for pair in zip(labels, zip(*columns, strict=True), strict=True)]
    names = [", ".join(facet.of(result.case) for facet in legend.facets) for result in group]
    x_title = ", ".join(facet.name for facet in legend.facets)
    return Chart(names, series, "stacked", title, x_title, "chance")


def _trend(
    group: list[Distribution],
    legend: Legend,
    title: str,
    what: str,
    of: Callable[[Distribution], float | None],
) -> Chart:
    """One figure for each case, along the varied name that has the most values."""
    along = max(legend.varied or legend.facets, key=lambda facet: len(facet.values))
    labels = along.values
    figures: dict[str, dict[str, float | None]] = {}
    for result in group:
        figures.setdefault(legend.name(result.case, along), {})[along.of(result.case)] = of(result)
    series = [Series(name, [row.get(label) for label in labels]) for name, row in figures.items()]
    # A line through unevenly spaced numbers would have a false slope.
    numbers = [int(label) for label in labels if re.fullmatch(r"-?\d{1,100}", label)]
    is_scale = len(numbers) == len(labels) and len({b - a for a, b in pairwise(numbers)}) == 1
    return Chart(
        labels, series, "lines" if is_scale else "bars", title, along.name, what, what != "mean"
    )


def _mean(result: Distribution) -> float | None:
    return None if result.mean is None or abs(result.mean) > 1e300 else float(result.mean)


def _charts(group: list[Distribution], at_least: bool) -> Iterator[Chart]:
    legend, first = Legend([result.case for result in group]), group[0]
    title, at_least = legend.title, at_least and first.answer.is_ordered
    if len(group) == 1 or not legend.facets:
        yield _outcomes(group, legend, title, at_least)
    elif first.is_numbers:
        if len(group) <= MOST_SERIES:
            yield _outcomes(group, legend, title, at_least)
            title = ""
        if legend.varied or len(group) > MOST_SERIES:
            yield _trend(group, legend, title, "mean", _mean)
    elif first.type is BOOL:
        yield _trend(group, legend, title, "chance of true", lambda s: s.chance(Row("", [True])))
    elif legend.varied and not at_least and len(rows_of(group)) < MOST_SERIES:
        yield _shares(group, legend, title)
    else:
        for start in range(0, len(group), MOST_SERIES):
            yield _outcomes(group[start : start + MOST_SERIES], legend, title, at_least)


def plot(results: Sequence[Distribution], *, at_least: bool = False) -> str:
    """The text of an SVG file."""
    charts = [chart for group in comparable(results) for chart in _charts(group, at_least)]
    return svg(*charts, standalone=True) + "\n"
