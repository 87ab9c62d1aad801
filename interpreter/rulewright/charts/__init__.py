"""Charts as SVG, from plain labels and numbers."""

from rulewright.charts.charts import MOST_SERIES, Chart, Series, svg

__all__ = ["MOST_SERIES", "Chart", "Series", "svg"]
