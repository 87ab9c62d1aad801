"""Lays out bar and line charts.

The SVG has no script, no style sheet and no id, and writes in `currentColor`. So any number of
charts can stand inline in one page, and they follow its light or dark theme.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from math import ceil, floor, log10
from typing import Literal, NamedTuple

from rulewright.charts.shapes import FONT_SIZE, element, fitted, text, tooltip, width_of
from rulewright.languages import AS_WRITTEN, Language

#: Okabe and Ito's colours, which colour-blind readers can tell apart, with two darker ones.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#6a51a3", "#8c8c8c")
#: Past this many, colours repeat.
MOST_SERIES = len(_COLOURS)

_MARGIN, _LINE, _TITLE_SIZE, _VALUE_SIZE = 16, 20, 15, 10.5
_WIDEST_BAR, _WIDEST_LABEL, _MOST_MARKERS = 88, 190, 40
_SLANT = 0.64  # The sine of 40 degrees.


class Series(NamedTuple):
    """One value for each of a chart's labels; None leaves a gap. An empty name needs no legend."""

    name: str
    values: Sequence[float | None]


class Chart(NamedTuple):
    """With `percent`, the values are chances from 0 to 1."""

    labels: Sequence[str]
    series: Sequence[Series]
    form: Literal["bars", "stacked", "lines"] = "bars"
    title: str = ""
    #: What the labels are, written under them.
    x_title: str = ""
    #: What the values are, written over their scale.
    y_title: str = ""
    percent: bool = True
    #: How its figures are written. Its words are given ready.
    language: Language = AS_WRITTEN


def svg(
    *charts: Chart, width: int = 760, height: int = 260, standalone: bool = False, name: str = ""
) -> str:
    """The charts one under another. `height` is that of each one's bars or lines alone.

    A standalone picture brings its own colours for text and paper, as a file must. `name` is for
    one who cannot see it, where the charts have no titles.
    """
    parts: list[str] = []
    top = 0.0
    for chart in charts:
        panel = _Panel(chart, width, height, top)
        parts += filter(None, panel.elements())
        top = panel.end
    name = name or "; ".join(chart.title for chart in charts if chart.title) or "chart"
    paper = element("rect", width="100%", height="100%", fill="#fff") if standalone else ""
    return element(
        "svg",
        "\n".join([tooltip(name) + paper, *parts, ""]),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {ceil(top)}",
        width=width,
        height=ceil(top),
        role="img",
        aria_label=name,
        font_family="system-ui, 'Segoe UI', 'DejaVu Sans', sans-serif",
        font_size=FONT_SIZE,
        fill="#222" if standalone else "currentColor",
        **({"color": "#222"} if standalone else {}),
    )


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that take in both bounds."""
    if high - low < 1e-9:
        high = low + 1
    rough = (high - low) / 6
    power = 10.0 ** floor(log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return [n * step for n in range(floor(low / step + 1e-6), ceil(high / step - 1e-6) + 1)]


def _colour(position: int) -> str:
    return _COLOURS[position % MOST_SERIES]


class _Panel:
    """One chart's place in the picture."""

    def __init__(self, chart: Chart, width: int, height: int, top: float) -> None:
        self.chart, self.width, self.start = chart, width, top
        columns = zip(*(series.values for series in chart.series), strict=True)
        if chart.form == "stacked":
            heights = [sum(value or 0 for value in column) for column in columns]
        else:
            heights = [value for column in columns for value in column if value is not None]
        self.ticks = _ticks(min([0, *heights]), max([0, *heights]))
        self.left = _MARGIN + 8 + max(width_of(self._tick_text(tick)) for tick in self.ticks)
        self.right = width - _MARGIN
        self.slot = (self.right - self.left) / max(1, len(chart.labels))
        self.legend = list(self._legend_places())
        legend_lines = self.legend[-1][1] + 1 if self.legend else 0
        self.legend_top = top + _MARGIN + (_LINE + 6 if chart.title else 0)
        self.top = self.legend_top + _LINE * (legend_lines + bool(chart.y_title)) + 12
        self.bottom = self.top + height
        widest = min(max(map(width_of, chart.labels), default=0), _WIDEST_LABEL)
        # A reader can fill in skipped numbers, but not skipped names.
        may_skip = not any(c.isalpha() for label in chart.labels for c in label)
        self.is_slanted = widest + 6 > self.slot and not may_skip
        needed = FONT_SIZE + 4 if self.is_slanted else widest + (12 if may_skip else 6)
        strides = (factor * 10**power for power in count() for factor in (1, 2, 5))
        self.stride: int = next(n for n in strides if n * self.slot >= min(needed, width))
        labels_height = _LINE + (widest * _SLANT if self.is_slanted else 0)
        self.end = self.bottom + labels_height + (_LINE if chart.x_title else 0) + _MARGIN

    def _legend_places(self) -> Iterator[tuple[float, int, int, str]]:
        x, line = float(_MARGIN), 0
        for position, series in enumerate(self.chart.series):
            if name := fitted(series.name, self.width - 2 * _MARGIN - 18):
                if x > _MARGIN and x + 18 + width_of(name) > self.right:
                    x, line = _MARGIN, line + 1
                yield x, line, position, name
                x += width_of(name) + 32

    def _tick_text(self, value: float) -> str:
        figure = f"{value * 100:.6g}%" if self.chart.percent else f"{value:,.10g}"
        return self.chart.language.figures(figure)

    def _value_text(self, value: float) -> str:
        return self.chart.language.figures(self._figure(value))

    def _figure(self, value: float) -> str:
        if not self.chart.percent:
            return f"{value:,.2f}".rstrip("0").rstrip(".")
        if 0 < value < 0.0005:
            return "<0.1%"
        return ">99.9%" if 0.9995 <= value < 1 else f"{value * 100 + 1e-9:.1f}%"

    def _x(self, position: int) -> float:
        return self.left + self.slot * (position + 0.5)

    def _y(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        return self.bottom - (value - low) / (high - low) * (self.bottom - self.top)

    def _tooltip(self, series: Series, position: int, value: float) -> str:
        where = ", ".join(filter(None, (series.name, self.chart.labels[position])))
        return tooltip(f"{where}: {self._value_text(value)}")

    def elements(self) -> Iterator[str]:
        yield from self._headings()
        yield from self._axes()
        yield from self._lines() if self.chart.form == "lines" else self._bars()

    def _headings(self) -> Iterator[str]:
        chart, room = self.chart, self.width - 2 * _MARGIN
        if chart.title:
            title, y = fitted(chart.title, room, _TITLE_SIZE), self.start + _MARGIN + _TITLE_SIZE
            yield text(title, _MARGIN, y, "start", font_size=_TITLE_SIZE, font_weight="600")
        for x, line, position, name in self.legend:
            y = round(self.legend_top + _LINE * line + 3)
            yield element("rect", x=x, y=y, width=12, height=12, rx=2, fill=_colour(position))
            yield text(name, x + 18, y + 10, "start")
        if chart.y_title:
            yield text(fitted(chart.y_title, room), _MARGIN, self.top - 16, "start", opacity=0.7)
        if chart.x_title:
            middle = (self.left + self.right) / 2
            yield text(fitted(chart.x_title, room), middle, self.end - _MARGIN, opacity=0.7)

    def _axes(self) -> Iterator[str]:
        for tick in self.ticks:
            y = self._y(tick)
            ends = {"x1": self.left, "x2": self.right, "y1": y, "y2": y}
            yield element("line", "", stroke="currentColor", opacity=0.13 if tick else 0.6, **ends)
            yield text(self._tick_text(tick), self.left - 8, y + 4, "end", opacity=0.7)
        labels = self.chart.labels
        round_ones = (
            position
            for position, label in enumerate(labels[: self.stride])
            if label.isdecimal() and int(label[-9:]) % self.stride == 0
        )
        for position in range(next(round_ones, 0), len(labels), self.stride):
            x, y = self._x(position), self.bottom + 17
            if self.is_slanted:
                label = fitted(labels[position], min(_WIDEST_LABEL, x * 1.25))
                yield text(label, x, y - 3, "end", transform=f"rotate(-40 {x:.0f} {y - 3:.0f})")
            elif x + width_of(label := fitted(labels[position], _WIDEST_LABEL)) / 2 < self.width:
                yield text(label, x, y)

    def _bars(self) -> Iterator[str]:
        chart, is_stacked = self.chart, self.chart.form == "stacked"
        abreast = 1 if is_stacked else max(1, len(chart.series))
        width = min(self.slot * 0.82 / abreast, _WIDEST_BAR)
        figures = (self._value_text(v) for series in chart.series for v in series.values if v)
        has_figures = all(width_of(figure, _VALUE_SIZE) <= width + 4 for figure in figures)
        bases = [0.0] * len(chart.labels)
        for number, series in enumerate(chart.series):
            for position, value in enumerate(series.values):
                if not value:
                    continue
                x = self._x(position) + width * ((0 if is_stacked else number) - abreast / 2)
                top, bottom = sorted((self._y(bases[position]), self._y(bases[position] + value)))
                box = {"x": x, "y": top, "width": width, "height": bottom - top}
                yield element(
                    "rect", self._tooltip(series, position, value), fill=_colour(number), **box
                )
                figure, middle = self._value_text(value), x + width / 2
                if is_stacked:
                    bases[position] += value
                    if has_figures and bottom - top > _VALUE_SIZE + 3:
                        ink = "#fff" if number % MOST_SERIES in (0, 6) else "#000"
                        y = (top + bottom) / 2 + 4
                        yield text(figure, middle, y, font_size=_VALUE_SIZE, fill=ink)
                elif has_figures:
                    yield text(figure, middle, top - 5, font_size=_VALUE_SIZE)

    def _lines(self) -> Iterator[str]:
        has_markers = len(self.chart.labels) <= _MOST_MARKERS
        for number, series in enumerate(self.chart.series):
            path, markers, pen = [], [], "M"
            for position, value in enumerate(series.values):
                if value is not None:
                    x, y = self._x(position), self._y(value)
                    path.append(f"{pen}{x:.1f} {y:.1f}")
                    if has_markers:
                        words = self._tooltip(series, position, value)
                        markers.append(element("circle", words, cx=x, cy=y, r=3.2))
                pen = "M" if value is None else "L"
            colour = _colour(number)
            line = element("path", d="".join(path), fill="none", stroke=colour, stroke_width=2)
            yield element("g", line + "".join(markers), fill=colour, stroke_linejoin="round")
