"""A designer's question as a list of cases, and their odds as data, CSV or a plot."""

from rulewright.studies.study import Study

__all__ = ["Study"]
