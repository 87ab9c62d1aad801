"""Answers as CSV, with one line for each outcome of each case."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction

from rulewright.checker.types import NOTHING
from rulewright.diagnostics import printable
from rulewright.probability.estimates import wilson
from rulewright.studies.distributions import REFUSED, Distribution, Row, Running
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
    if chance <= 1e-300:
        return "0"
    return f"{min(chance, 1 - 1e-14) if chance < 1 else 1:.14g}"


def _outcome_lines(result: Distribution, at_most: bool, has_bounds: bool) -> Iterator[list[str]]:
    rows = [Row("", [value]) for value in result.chances]
    names = told_apart(result.chances, result.type)
    sums: list[Running] = ["at least", "at most"] if at_most else ["at least"]
    columns = [result.column(rows, running) for running in sums]
    blanks = [""] * len(sums)

    def sureness(chance: float, count: int | Fraction) -> list[str]:
        if result.runs:
            return [str(count), *map(_chance, wilson(int(count), result.runs))]
        return [_chance(chance), _chance(chance + float(result.remainder))] * has_bounds

    for (value, chance), *running in zip(result.chances.items(), *columns, strict=True):
        name = "(done)" if result.type is NOTHING else _value(value, names[value])
        summed = map(_chance, running) if result.answer.is_ordered else blanks
        yield [name, _chance(chance), *summed, *sureness(chance, result.summary.weights[value])]
    if refused := result.refused:
        yield [REFUSED, _chance(refused), *blanks, *sureness(refused, result.answer.refused)]
    if result.remainder:
        yield ["(not followed)", _chance(float(result.remainder)), *blanks, *["", ""] * has_bounds]


def csv_text(results: Sequence[Distribution], *, at_most: bool = False) -> str:
    first, text = results[0], io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    before, after = ["query", "ruleset"], ["measure", "value", "probability", "at_least"]
    has_bounds = any(result.is_rough for result in results)
    after += ["at_most"] * at_most + ["count"] * bool(first.runs)
    after += ["low", "high"] * bool(first.runs or has_bounds)
    varied = [_text(name) + " (varied)" * (name in before + after) for name, _ in first.case.vary]
    writer.writerow(before + varied + after)
    for result in results:
        case = result.case
        names = [_text(case.query), _text(case.ruleset or "")]
        names += [value if _NUMBER.fullmatch(value) else _text(value) for _, value in case.vary]
        lines = _outcome_lines(result, at_most, has_bounds)
        writer.writerows([*names, _text(case.measure), *line] for line in lines)
    return text.getvalue()
