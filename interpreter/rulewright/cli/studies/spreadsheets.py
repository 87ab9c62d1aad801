"""Answers as CSV, with one line for each outcome of each case."""

import csv
import io
import re
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from rulewright.checker.types import NOTHING
from rulewright.cli.charts import decimal
from rulewright.cli.studies.spreads import REFUSED, Row, Spread
from rulewright.diagnostics import printable
from rulewright.values.display import told_apart

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
#: What a spreadsheet would run as a formula, or take for a date or a number. It may also split a
#: cell at a semicolon or a line break, where the local separator is a semicolon.
_NOT_TEXT = re.compile(r"^(?=\s*[-+=@＝＋－＠]|\s*\d[-+\d\s.,/:%eE]*$)|(?<=[;\n])(?=[\s\"]*[-+=@])")


def _text(text: str) -> str:
    return _NOT_TEXT.sub("'", "\n".join(map(printable, re.split(r"\r?\n", text))))


def _typed(text: str) -> str:
    """What was typed on the command line, where a number is a number."""
    return text if _NUMBER.fullmatch(text) else _text(text)


def _value(value: Any, text: str) -> str:
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return decimal(Fraction(value), 15)
    return _text(text)


def _chance(chance: float) -> str:
    return "0" if chance <= 1e-300 else f"{chance:.14g}"


def _outcome_lines(spread: Spread) -> Iterator[list[str]]:
    rows = [Row("", [value]) for value in spread.chances]
    names = told_apart(spread.chances, spread.type)
    onward = spread.column(rows, at_least=True)
    for (value, chance), later in zip(spread.chances.items(), onward, strict=True):
        name = "(done)" if spread.type is NOTHING else _value(value, names[value])
        at_least = _chance(later) if spread.answer.is_ordered else ""
        yield [name, _chance(chance), at_least, *_counted(spread, spread.answer.outcomes[value])]
    if spread.refused:
        yield [REFUSED, _chance(spread.refused), "", *_counted(spread, spread.answer.refused)]
    if spread.remainder:
        yield ["(not followed)", _chance(float(spread.remainder)), ""]


def _counted(spread: Spread, count: int | Fraction) -> list[str]:
    from rulewright.probability.estimates import wilson

    if not spread.runs:
        return []
    return [str(count), *map(_chance, wilson(int(count), spread.runs))]


def print_csv(spreads: Sequence[Spread]) -> None:
    first = spreads[0]
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file should not depend on the terminal's encoding.
        sys.stdout.reconfigure(encoding="utf-8")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    before, after = ["query", "ruleset"], ["measure", "value", "probability", "at_least"]
    after += ["count", "low", "high"] * bool(first.runs)
    varied = [_text(name) + " (varied)" * (name in before + after) for name, _ in first.case.vary]
    writer.writerow(before + varied + after)
    for spread in spreads:
        case = spread.case
        names = [_text(case.query), _text(case.ruleset or "")]
        names += [*(_typed(value) for _, value in case.vary), _text(case.measure)]
        writer.writerows(names + line for line in _outcome_lines(spread))
