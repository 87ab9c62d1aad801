"""Chooses the charts that show a question's answers, and writes them as an SVG file."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from rulewright.charts import MOST_SERIES, Chart, Series, svg
from rulewright.checker.types import BOOL
from rulewright.cli.studies.spreads import REFUSED, Naming, Row, Spread, alike, rows_of
from rulewright.files import write_whole

#: Several cases that would need more bars than this are drawn as lines.
_MOST_BARS = 40
_INVISIBLE = 1e-4


def _drawn_rows(group: list[Spread], at_least: bool) -> tuple[list[str], list[list[float]]]:
    """The labels, and each case's chances, without the ends that are too unlikely to see."""
    rows = rows_of(group, evenly=True)
    shown = list(range(len(rows)))
    for end in (0, -1):
        is_tail = len(shown) > 1 and len(rows[end].values) > 1
        if is_tail and all(spread.chance(rows[end]) < _INVISIBLE for spread in group):
            shown.pop(end)
    columns = [spread.column(rows, at_least=at_least) for spread in group]
    labels = [rows[n].name for n in shown]
    columns = [[column[n] for n in shown] for column in columns]
    if any(spread.refused for spread in group) and (not group[0].is_numbers or len(group) == 1):
        labels.append(REFUSED)
        columns = [[*column, spread.refused] for column, spread in zip(columns, group, strict=True)]
    return labels, columns


def _outcomes(group: list[Spread], naming: Naming, title: str, at_least: bool) -> Chart:
    labels, columns = _drawn_rows(group, at_least)
    series = [Series(naming.name(s.case), c) for s, c in zip(group, columns, strict=True)]
    is_crowded = group[0].is_numbers and len(group) > 1 and len(labels) * len(group) > _MOST_BARS
    what = "chance of at least" if at_least else "chance"
    return Chart(labels, series, "lines" if is_crowded else "bars", title, y_title=what)


def _shares(group: list[Spread], naming: Naming, title: str) -> Chart:
    """One bar for each case, cut into its outcomes."""
    labels, columns = _drawn_rows(group, at_least=False)
    series = [Series(*pair) for pair in zip(labels, zip(*columns, strict=True), strict=True)]
    names = [", ".join(facet.of(spread.case) for facet in naming.facets) for spread in group]
    x_title = ", ".join(facet.name for facet in naming.facets)
    return Chart(names, series, "stacked", title, x_title, "chance")


def _trend(
    group: list[Spread], naming: Naming, title: str, what: str, of: Callable[[Spread], float | None]
) -> Chart:
    """One figure for each case, along the varied name that has the most values."""
    along = max(naming.varied or naming.facets, key=lambda facet: len(facet.values(group)))
    labels = along.values(group)
    figures: dict[str, dict[str, float | None]] = {}
    for spread in group:
        figures.setdefault(naming.name(spread.case, along), {})[along.of(spread.case)] = of(spread)
    series = [Series(name, [row.get(label) for label in labels]) for name, row in figures.items()]
    # A line through unevenly spaced numbers would have a false slope.
    numbers = [int(label) for label in labels if re.fullmatch(r"-?\d{1,100}", label)]
    is_scale = len(numbers) == len(labels) and len({b - a for a, b in pairwise(numbers)}) == 1
    return Chart(
        labels, series, "lines" if is_scale else "bars", title, along.name, what, what != "mean"
    )


def _mean(spread: Spread) -> float | None:
    return None if spread.mean is None or abs(spread.mean) > 1e300 else float(spread.mean)


def _charts(group: list[Spread], at_least: bool) -> Iterator[Chart]:
    naming, first = Naming([spread.case for spread in group]), group[0]
    title, at_least = naming.title, at_least and first.answer.is_ordered
    if len(group) == 1 or not naming.facets:
        yield _outcomes(group, naming, title, at_least)
    elif first.is_numbers:
        if len(group) <= MOST_SERIES:
            yield _outcomes(group, naming, title, at_least)
            title = ""
        if naming.varied or len(group) > MOST_SERIES:
            yield _trend(group, naming, title, "mean", _mean)
    elif first.type is BOOL:
        yield _trend(group, naming, title, "chance of true", lambda s: s.chance(Row("", [True])))
    elif naming.varied and not at_least and len(rows_of(group)) < MOST_SERIES:
        yield _shares(group, naming, title)
    else:
        for start in range(0, len(group), MOST_SERIES):
            yield _outcomes(group[start : start + MOST_SERIES], naming, title, at_least)


def write_plot(name: str, spreads: Sequence[Spread], *, at_least: bool) -> None:
    """The file is replaced whole or not at all."""
    charts = [chart for group in alike(spreads) for chart in _charts(group, at_least)]
    write_whole(name, (svg(*charts, standalone=True) + "\n").encode())
