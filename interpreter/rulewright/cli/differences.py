"""Words what `diff` found, for a terminal or for a pull request."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from rulewright.checker.types import BOOL
from rulewright.cli.terminal import print_line
from rulewright.diagnostics import printable
from rulewright.probability.figures import percent
from rulewright.probability.odds import outcome_type
from rulewright.studies.breaks import Break
from rulewright.studies.changes import REFUSED, CaseChanges, Change, Uncompared
from rulewright.values.display import decimal_text, written

#: Of more changes than this in one case, only the largest are shown.
_MOST_ROWS = 6
_COLUMNS = ("Case", "Outcome", "Old", "New", "Change")
_Row = tuple[str, str, str, str, str]


class Report(NamedTuple):
    old: str
    new: str
    #: None where the odds were not asked for.
    cases: list[CaseChanges | Uncompared] | None
    breaks: list[Break]
    #: Why nothing could be compared.
    failure: str | None = None


def _signed(gap: Fraction, unit: str = "") -> str:
    return (f"{float(gap):+.2f}" if abs(gap) >= 0.01 else f"{float(gap):+.1g}") + unit


def _rows(case: CaseChanges) -> Iterator[_Row]:
    old, new, changes = case.old, case.new, case.changes
    name, of = "" if case.case == case.title else case.case, outcome_type(new)
    if of is BOOL and not (old.refused or new.refused) and any(c.outcome is True for c in changes):
        changes = [change for change in changes if change.outcome is not False]
    elif of is not BOOL and old.mean is not None and new.mean is not None:
        means = decimal_text(old.mean, 2), decimal_text(new.mean, 2)
        gap = new.mean - old.mean
        yield name, "mean", *means, _signed(gap) if 0 < abs(gap) < 1e300 else ""

    def size(change: Change) -> Fraction:
        return abs(change.new - change.old)

    largest = sorted(changes, key=size, reverse=True)[:_MOST_ROWS]
    for change in (change for change in changes if change in largest):
        outcome = REFUSED if change.outcome is REFUSED else written(change.outcome, of)
        chances = percent(float(change.old)), percent(float(change.new))
        yield name, outcome, *chances, _signed(100 * (change.new - change.old), " points")
    if more := len(changes) - len(largest):
        yield name, f"{more:,} more, by less", "", "", ""


def _tables(report: Report) -> Iterator[tuple[str, list[_Row]]]:
    changed = [c for c in report.cases or () if isinstance(c, CaseChanges) and c.changes]
    for title, cases in groupby(changed, lambda case: case.title):
        yield title, [row for case in cases for row in _rows(case)]


def _summary(report: Report) -> Iterator[str]:
    if report.cases is not None:
        compared = [case for case in report.cases if isinstance(case, CaseChanges)]
        changed = sum(bool(case.changes) for case in compared)
        if not report.cases:
            yield "Neither version has a `chart` line, so no odds were compared."
        elif changed:
            yield f"The odds changed in {changed:,} of the {len(compared):,} cases charted."
        elif compared:
            yield f"The odds did not change in any of the {len(compared):,} cases compared."
    if not (report.breaks or report.failure):
        yield "Nothing that a house rule names or a save holds has been taken away."


def _lists(report: Report) -> Iterator[tuple[str, list[str]]]:
    missed = [case for case in report.cases or () if isinstance(case, Uncompared)]
    names = (", ".join(dict.fromkeys((case.title, case.case))) for case in missed)
    lists = {
        "Not compared at all": [report.failure] if report.failure else [],
        "Not compared": [f"{name}: {c.reason}" for name, c in zip(names, missed, strict=True)],
        "May break a house rule": [
            f"{b.subject} {b.change}" for b in report.breaks if b.house_rules
        ],
        "May lose part of a save": [f"{b.subject} {b.change}" for b in report.breaks if b.saves],
    }
    return ((title, items) for title, items in lists.items() if items)


def print_text(report: Report) -> None:
    print_line(f"From {report.old} to {report.new}", "bold")
    for line in _summary(report):
        print_line(line)
    for title, rows in _tables(report):
        print()
        print_line(title, "bold")
        a, b, c, d, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
        for case, outcome, old, new, gap in rows:
            figures = f"{old:>{c}} -> {new:>{d}}  {gap}" if old else ""
            print_line(f"  {case:{a}}{'  ' * bool(a)}{outcome:{b}}  {figures}".rstrip())
    for title, items in _lists(report):
        print()
        print_line(title, "bold")
        for item in items:
            print_line(f"  {item}")


def _literal(text: str) -> str:
    """A code span, the only place where a forge makes no link, mention or emoji of a text."""
    text = printable(text)
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if text.strip() else ""


def _cell(text: str) -> str:
    # A bar ends a cell even inside a code span, and a backslash before it would undo its escape.
    return _literal(text.replace("\\|", "\\ |")).replace("|", "\\|")


def markdown(report: Report) -> str:
    lines = [f"## From {_literal(report.old)} to {_literal(report.new)}", "", *_summary(report)]
    for title, rows in _tables(report):
        lines += ["", f"### {_literal(title)}", "", f"| {' | '.join(_COLUMNS)} |"]
        lines.append("|---|---|--:|--:|--:|")
        for case, outcome, *figures in rows:
            escaped = (figure.replace("<", "&lt;") for figure in figures)
            lines.append(f"| {' | '.join([_cell(case), _cell(outcome), *escaped])} |")
    for title, items in _lists(report):
        lines += ["", f"### {title}", "", *(f"- {_literal(i.replace('`', ''))}" for i in items)]
    return "\n".join(lines) + "\n"
