"""Answers as CSV, with one line for each outcome of each case."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from rulewright.checker.types import NOTHING
from rulewright.diagnostics import printable
from rulewright.probability.estimates import wilson
from rulewright.studies.distributions import REFUSED, Distribution, Row
from rulewright.values.display import decimal_text, told_apart

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")
#: What a spreadsheet would run as a formula, or take for a date or a number. It may also split a
#: cell at a semicolon or a line break, where the local separator is a semicolon.
_NOT_TEXT = re.compile(r"^(?=\s*[-+=@＝＋－＠]|\s*\d[-+\d\s.,/:%eE]*$)|(?<=[;\n])(?=[\s\"]*[-+=@])")


def _text(text: str) -> str:
    return _NOT_TEXT.sub("'", "\n".join(map(printable, re.split(r"\r?\n", text))))


def _value(value: object, text: str) -> str:
    if isinstance(value, int | Fraction) and not isinstance(value, bool):
        return decimal_text(Fraction(value), 15)
    return _text(text)


def _chance(chance: float) -> str:
    return "0" if chance <= 1e-300 else f"{chance:.14g}"


def _outcome_lines(result: Distribution) -> Iterator[list[str]]:
    rows = [Row("", [value]) for value in result.chances]
    names = told_apart(result.chances, result.type)
    onward = result.column(rows, at_least=True)
    for (value, chance), later in zip(result.chances.items(), onward, strict=True):
        name = "(done)" if result.type is NOTHING else _value(value, names[value])
        at_least = _chance(later) if result.answer.is_ordered else ""
        yield [name, _chance(chance), at_least, *_counted(result, result.answer.outcomes[value])]
    if result.refused:
        yield [REFUSED, _chance(result.refused), "", *_counted(result, result.answer.refused)]
    if result.remainder:
        yield ["(not followed)", _chance(float(result.remainder)), ""]


def _counted(result: Distribution, count: int | Fraction) -> list[str]:
    if not result.runs:
        return []
    return [str(count), *map(_chance, wilson(int(count), result.runs))]


def csv_text(results: Sequence[Distribution]) -> str:
    first, text = results[0], io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    before, after = ["query", "ruleset"], ["measure", "value", "probability", "at_least"]
    after += ["count", "low", "high"] * bool(first.runs)
    varied = [_text(name) + " (varied)" * (name in before + after) for name, _ in first.case.vary]
    writer.writerow(before + varied + after)
    for result in results:
        case = result.case
        names = [_text(case.query), _text(case.ruleset or "")]
        names += [value if _NUMBER.fullmatch(value) else _text(value) for _, value in case.vary]
        writer.writerows([*names, _text(case.measure), *line] for line in _outcome_lines(result))
    return text.getvalue()
