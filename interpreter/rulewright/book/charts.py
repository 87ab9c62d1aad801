"""Draws the author's `chart` lines, each as a picture and a table of its figures."""

import re
from collections.abc import Sequence
from fractions import Fraction

from rulewright.api.charts import Chart
from rulewright.book.markup import capitalised, escaped, plain, table, tag
from rulewright.book.naming import Names
from rulewright.book.odds import RUNS, Solver
from rulewright.charts import MOST_SERIES, Series, svg
from rulewright.charts import Chart as Picture
from rulewright.charts.shapes import element
from rulewright.checker import checked, types
from rulewright.checker.program import Option
from rulewright.errors import RulewrightError
from rulewright.languages import Message, Term
from rulewright.languages.messages import Heading
from rulewright.studies.distributions import Comparison, Distribution, Row, comparisons, rows_of
from rulewright.syntax import nodes

CHANCE, RESULT = Term("book", "Chance"), Term("book", "Result")
_MOST_CASES, _MOST_BARS, _MOST_COLUMNS = 200, 24, 12
_VISIBLE = Fraction(1, 2000)
_CONSTANTS = {"true": True, "false": False, "none": None}


def percent(names: Names, chance: Fraction | float) -> str:
    tenths = int(chance * 1000 + Fraction(1, 2) + 1e-9)
    if 0 < chance < 1 and tenths in (0, 1000):
        return ("&gt;" if tenths else "&lt;") + names.language.figures(
            "99.9%" if tenths else "0.1%"
        )
    return names.language.figures(f"{tenths / 10:.1f}%") if chance else "–"


def bar(figure: str, share: Fraction | float) -> str:
    """A figure, before a bar that is full at a share of 1."""
    drawn = element("rect", width=float(share) * 100, height=10, rx=1)
    picture = element("svg", drawn, viewBox="0 0 100 10", aria_hidden="true")
    return tag("span", tag("span", figure) + picture, "bar")


def chart_entry(names: Names, solver: Solver, node: nodes.Chart, chart: Chart) -> str:
    too_large = Message("This chart is too large to work out here.")
    if chart.error or len(chart.cases) > _MOST_CASES:
        return _note(
            names, Message("This chart does not fit these rules.") if chart.error else too_large
        )
    try:
        results = solver.answers([case.query for case in chart.cases])
    except RulewrightError as error:
        failed = Message("This chart cannot be worked out under these rules.")
        return _note(names, too_large if error.code == "limit" else failed)
    texts = {"".join(map(str, text.parts)) for text in checked.every(nodes.Text, node)}
    labels: dict[Distribution, list[str]] = {}
    for result, case in zip(results, chart.cases, strict=True):
        result.language = names.language
        labels[result] = [_case_label(names, value, texts) for value in case.values.values()]
    varied = [capitalised(names.label(Heading(s.name.text, None))) for s in node.sources]
    figures = [_Figure(names, chart.title, varied, labels, g).drawn() for g in comparisons(results)]
    if any(result.runs for result in results):
        estimate = Message(
            "≈ An estimate from {runs:,} trials: a chance may be off by about 2 points.", runs=RUNS
        )
        figures.append(_note(names, estimate))
    if (remainder := max(result.remainder for result in results)) > _VISIBLE:
        gap = percent(names, remainder)
        figures.append(
            _note(names, Message("Up to {gap} of the outcomes are not counted.", gap=gap))
        )
    return tag("figure", "".join(figures))


def _note(names: Names, message: str) -> str:
    return tag("p", names.words(message), "note")


def _case_label(names: Names, value: str, texts: set[str]) -> str:
    """Plain text. An item of a chart's list is shown as written, with labels for its names."""
    is_translated = (None, value) in names.language.texts
    if value in texts or (is_translated and not names.called(value)):
        return names.language.text(value)

    def labelled(word: re.Match[str]) -> str:
        if word[0] in _CONSTANTS:
            return plain(names.value(types.BOOL, _CONSTANTS[word[0]]))
        declared = names.called(word[0])
        if isinstance(declared, Option) and declared.type in (types.INT, types.NUMBER, types.DICE):
            return plain(names.setting(declared))
        return names.label(declared) if declared else word[0]

    bare = re.sub(r"^\[(.*)\]$", r"\1", value)
    bare = re.sub(r"\bnew\s+|\b[^\W\d]\w*\.(?=[^\W\d])|\"", "", bare)
    bare = re.sub(r"(?<!\w)-(?=\d)", "−", bare)
    bare = re.sub(r"\d+\.\d+", lambda number: names.language.figures(number[0]), bare)
    return re.sub(r"\b[^\W\d]\w*", labelled, bare)


class _Figure:
    """Cases whose outcomes are of one sort."""

    def __init__(
        self,
        names: Names,
        title: str,
        varied: list[str],
        labels: dict[Distribution, list[str]],
        group: Comparison,
    ) -> None:
        self._names, self._title, self._varied, self._group = names, title, varied, group
        self._results = group.results
        self._labels = [labels[result] for result in group.results]
        self._cases = [", ".join(parts) for parts in self._labels]

    def drawn(self) -> str:
        first, names = self._group.first, self._names
        if first.type is types.BOOL and not any(result.refused for result in self._results):
            chances = [result.chance(Row("", [True])) for result in self._results]
            figures = [percent(names, chance) for chance in chances]
            return self._one_each(CHANCE, figures, chances, is_chance=True)
        if not self._varied:
            return self._alone()
        if first.is_numbers and not any(result.refused for result in self._results):
            means = [result.mean or Fraction(0) for result in self._results]
            if all(abs(mean) < 10**15 for mean in means):
                figures = [self._mean(mean) for mean in means]
                return self._one_each(Term("book", "Average"), figures, [*map(float, means)])
        return self._shares()

    def _mean(self, mean: Fraction) -> str:
        return self._names.language.number(mean, 2).replace("-", "−")

    def _marked(self, result: Distribution, figure: str) -> str:
        return f"≈ {figure}" if result.runs else figure

    def _outcomes(self) -> tuple[list[str], list[list[float]]]:
        """Their names as plain text, and each case's chances."""
        named, columns = self._group.table(rows_of(self._results))
        if self._group.first.is_numbers:
            named = [name.replace("-", "−").replace("..", " … ") for name in named]
        return list(map(capitalised, named)), columns

    def _picture(self, picture: Picture) -> str:
        spoken = picture._replace(language=self._names.language)
        drawn = svg(spoken, width=420, height=180, name=self._title)
        return tag("div", drawn, "picture")

    def _alone(self) -> str:
        names, first = self._names, self._group.first
        outcomes, (chances,) = self._outcomes()
        if len(outcomes) > _MOST_BARS and first.is_numbers:
            shown = self._picture(Picture(outcomes, [Series("", chances)]))
        else:
            rows = [
                [escaped(name), bar(self._marked(first, percent(names, p)), p / max(chances))]
                for name, p in zip(outcomes, chances, strict=True)
            ]
            shown = table([names.words(RESULT), names.words(CHANCE)], rows, "bars")
        if first.mean is None:
            return shown
        mean = self._marked(first, self._mean(first.mean))
        return shown + tag("p", names.pair(names.words(Term("book", "Average")), mean))

    def _one_each(
        self, what: str, figures: list[str], values: Sequence[float], *, is_chance: bool = False
    ) -> str:
        """One figure for each case: as bars, or as a grid where two things are varied."""
        names = self._names
        figures = [
            self._marked(r, figure) for r, figure in zip(self._results, figures, strict=True)
        ]
        keys = [(", ".join(parts[:-1]), parts[-1]) for parts in self._labels if parts[1:]]
        series, along = (list(dict.fromkeys(key[n] for key in keys)) for n in (0, 1))
        if not 1 < len(series) <= MOST_SERIES or len(set(keys)) < len(keys):
            most = 1 if is_chance else max(map(abs, values)) or 1
            rows = [
                [*map(escaped, map(capitalised, parts)), bar(figure, max(0, value) / most)]
                for parts, figure, value in zip(self._labels, figures, values, strict=True)
            ]
            return table([*map(escaped, self._varied), names.words(what)], rows, "bars")
        heights, cells = dict(zip(keys, values, strict=True)), dict(zip(keys, figures, strict=True))
        titles = [
            plain(names.pair(escaped(", ".join(self._varied[:-1])), escaped(s))) for s in series
        ]
        drawn = [
            Series(title, [heights.get((name, step)) for step in along])
            for name, title in zip(series, titles, strict=True)
        ]
        picture = Picture(along, drawn, "bars", "", self._varied[-1], names.words(what), is_chance)
        rows = [[escaped(step), *(cells.get((n, step), "") for n in series)] for step in along]
        grid = table([escaped(self._varied[-1]), *map(escaped, titles)], rows, "figures")
        return tag("div", self._picture(picture) + grid, "pair")

    def _shares(self) -> str:
        """One bar for each case, cut into its outcomes."""
        names, heading = self._names, ", ".join(self._varied)
        outcomes, columns = self._outcomes()
        cases = list(map(capitalised, self._cases))
        cells = [
            [self._marked(result, percent(names, chance)) for chance in column]
            for result, column in zip(self._results, columns, strict=True)
        ]
        if len(outcomes) > max(_MOST_COLUMNS, len(cases)):
            lines = zip(map(escaped, outcomes), *cells, strict=True)
            return table([names.words(RESULT), *map(escaped, cases)], lines, "figures")
        rows = [[escaped(case), *line] for case, line in zip(cases, cells, strict=True)]
        figures = table([escaped(heading), *map(escaped, outcomes)], rows, "figures")
        if len(outcomes) > MOST_SERIES or len(cases) > _MOST_BARS:
            return figures
        series = [Series(*pair) for pair in zip(outcomes, zip(*columns, strict=True), strict=True)]
        picture = self._picture(Picture(cases, series, "stacked", x_title=heading))
        return tag("div", picture + figures, "pair")
