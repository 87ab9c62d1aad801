"""Chooses the charts that show a question's answers, and draws them as SVG."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from rulewright.charts import MOST_SERIES, Chart, Series, svg
from rulewright.checker.types import BOOL
from rulewright.languages import Message
from rulewright.probability.figures import is_sharp
from rulewright.probability.summaries import as_float
from rulewright.studies.distributions import (
    RUNNING_WORDS,
    Comparison,
    Distribution,
    Row,
    Running,
    comparisons,
    rows_of,
)
from rulewright.studies.tuning import Tuning

#: Several cases that would need more bars than this are drawn as lines.
_MOST_BARS = 40
_INVISIBLE = 1e-4


def _drawn_rows(group: Comparison, running: Running) -> tuple[list[str], list[list[float]]]:
    """The labels, and each case's chances, without the ends that are too unlikely to see."""
    rows = rows_of(group.results, evenly=True)
    names, columns = group.table(rows, running)
    shown = list(range(len(rows)))
    for end in (0, -1):
        is_tail = len(shown) > 1 and len(rows[end].values) > 1
        if is_tail and all(result.chance(rows[end]) < _INVISIBLE for result in group.results):
            shown.pop(end)
    if not group.first.is_numbers or len(columns) == 1:
        shown += range(len(rows), len(names))
    return [names[n] for n in shown], [[column[n] for n in shown] for column in columns]


def _of_chances(group: Comparison, what: str) -> str:
    gaps = [float(result.remainder) for result in group.results if result.is_rough]
    if gaps:
        what = Message(
            "{what} (each may be up to {gap:.2g} points more)", what=what, gap=max(gaps) * 100
        )
    return group.language.text(what)


def _of_means(group: Comparison) -> str:
    is_known = all(r.mean is None or is_sharp(r.mean_bounds, 2) for r in group.results)
    rough = Message("mean of the outcomes followed (the true mean may differ)")
    return group.language.text(Message("mean") if is_known else rough)


def _outcomes(group: Comparison, part: Comparison, running: Running) -> Chart:
    labels, columns = _drawn_rows(part, running)
    series = [Series(group.name(r.case), c) for r, c in zip(part.results, columns, strict=True)]
    is_crowded = part.first.is_numbers and series[1:] and len(labels) * len(series) > _MOST_BARS
    summed = running and Message("chance of {outcome}", outcome=RUNNING_WORDS[running])
    what = _of_chances(part, summed or Message("chance"))
    return Chart(labels, series, "lines" if is_crowded else "bars", group.title, y_title=what)


def _shares(group: Comparison) -> Chart:
    """One bar for each case, cut into its outcomes."""
    labels, columns = _drawn_rows(group, running=None)
    series = [Series(*pair) for pair in zip(labels, zip(*columns, strict=True), strict=True)]
    names = [", ".join(facet.of(result.case) for facet in group.facets) for result in group.results]
    x_title = ", ".join(facet.name for facet in group.facets)
    return Chart(
        names, series, "stacked", group.title, x_title, _of_chances(group, Message("chance"))
    )


def _trend(group: Comparison, title: str) -> Chart:
    """One figure for each case, along the varied name that has the most values."""
    along = max(group.varied or group.facets, key=lambda facet: len(facet.values))
    labels, is_chance = along.values, group.first.type is BOOL
    figures: dict[str, dict[str, float | None]] = {}
    for result in group.results:
        figure = result.chance(Row("", [True])) if is_chance else _mean(result)
        figures.setdefault(group.name(result.case, along), {})[along.of(result.case)] = figure
    series = [Series(name, [row.get(label) for label in labels]) for name, row in figures.items()]
    # A line through unevenly spaced numbers would have a false slope.
    numbers = [int(label) for label in labels if re.fullmatch(r"-?\d{1,100}", label)]
    is_scale = len(numbers) == len(labels) and len({b - a for a, b in pairwise(numbers)}) == 1
    what = _of_chances(group, Message("chance of true")) if is_chance else _of_means(group)
    return Chart(
        labels, series, "lines" if is_scale else "bars", title, along.name, what, is_chance
    )


def _mean(result: Distribution) -> float | None:
    return None if result.mean is None or abs(result.mean) > 1e300 else float(result.mean)


def _charts(group: Comparison, running: Running) -> Iterator[Chart]:
    results, running = group.results, running if group.first.answer.is_ordered else None
    if not group.facets:
        yield _outcomes(group, group, running)
    elif group.first.type is BOOL or (group.first.is_numbers and len(results) > MOST_SERIES):
        yield _trend(group, group.title)
    elif group.first.is_numbers:
        yield _outcomes(group, group, running)
        if group.varied:
            yield _trend(group, "")
    elif group.varied and not running and len(rows_of(results)) < MOST_SERIES:
        yield _shares(group)
    else:
        for start in range(0, len(results), MOST_SERIES):
            yield _outcomes(group, Comparison(results[start : start + MOST_SERIES]), running)


def tuning_plot(tuning: Tuning, title: str) -> str:
    """Every value that was tried beside the target, with the margins of any estimates."""
    trials = tuning.trials
    lines = {
        "reached": [trial.figure for trial in trials],
        "target": [tuning.target] * len(trials),
    }
    if any(trial.runs for trial in trials):
        lines["low margin"], lines["high margin"] = map(
            list, zip(*(t.margins for t in trials), strict=True)
        )
    series = [Series(name, list(map(as_float, figures))) for name, figures in lines.items()]
    labels, what = [trial.value for trial in trials], "chance" if tuning.is_chance else "mean"
    chart = Chart(labels, series, "lines", title, tuning.name, what, tuning.is_chance)
    return svg(chart, standalone=True) + "\n"


def plot(results: Sequence[Distribution], *, running: Running = None) -> str:
    """The text of an SVG file."""
    charts = [
        chart._replace(language=group.language)
        for group in comparisons(results)
        for chart in _charts(group, running)
    ]
    return svg(*charts, standalone=True) + "\n"
