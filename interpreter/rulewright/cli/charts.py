"""Chances as a bar chart or a table in the terminal."""

import shutil
from collections.abc import Sequence

from rulewright.checker.types import BOOL, NOTHING
from rulewright.cli.terminal import can_print, print_line, styled
from rulewright.diagnostics import display_width, printable
from rulewright.probability.estimates import wilson
from rulewright.probability.odds import Odds
from rulewright.studies.cases import Legend
from rulewright.studies.distributions import REFUSED, Distribution, Row, comparable, rows_of
from rulewright.values.display import decimal_text, written

_BAR_CELLS, _FEWEST_BAR_CELLS = 36, 10
_EIGHTHS = " ▏▎▍▌▋▊▉"
#: How many outcomes, or cases, may stand side by side.
_MOST_COLUMNS = 8
_WIDEST_HEADINGS = 90
_PERCENTILES = {"10%": 0.1, "median": 0.5, "90%": 0.9}
_MOST_REASONS = 3


def percent(chance: float) -> str:
    """Never shows a possible thing as 0% or an uncertain one as 100%."""
    if 0 < chance < 0.00005:
        return "<0.01%"
    # The nudge rounds a half up, as people do: 1/32 is 3.13%.
    return ">99.99%" if 0.99995 <= chance < 1 else f"{chance * 100 + 1e-10:.2f}%"


def _plus_or_minus() -> str:
    return "±" if can_print("±") else "+/-"


def bar(share: float, cells: int) -> str:
    if not can_print("█" + _EIGHTHS):
        return "#" * round(share * cells)
    whole, part = divmod(round(share * cells * 8), 8)
    return ("█" * whole + _EIGHTHS[part]).rstrip()


def _aligned(table: Sequence[Sequence[str]]) -> list[str]:
    cells = [[printable(cell) for cell in line] for line in table]
    widths = [max(map(display_width, column)) for column in zip(*cells, strict=True)]
    return [
        "".join(" " * (2 + w - display_width(c)) + c for c, w in zip(line, widths, strict=True))
        for line in cells
    ]


def _print_table(table: Sequence[Sequence[str]]) -> None:
    heading, *lines = (line.rstrip() for line in _aligned(table))
    print(styled(heading, "dim"), *lines, sep="\n")


def _margin(chance: float, runs: int) -> float:
    """The further end of the confidence interval."""
    low, high = wilson(round(chance * runs), runs)
    return max(chance - low, high - chance)


def _mean_text(result: Distribution, places: int = 4) -> str:
    if result.mean is None:
        return "-"
    around = None if isinstance(result.answer, Odds) else result.answer.mean_interval()
    margin = (
        f" {_plus_or_minus()} {decimal_text(around[1] - result.mean, places)}" if around else ""
    )
    return decimal_text(result.mean, places) + margin


def _short_mean(result: Distribution) -> str:
    """With two places always, so that a column of means lines up."""
    whole, _, part = ("-" if result.mean is None else decimal_text(result.mean, 2)).partition(".")
    return whole if result.mean is None else f"{whole}.{part:0<2}"


def _print_chart(result: Distribution) -> None:
    rows = rows_of([result])
    names, chances = [row.name for row in rows], result.column(rows)
    onward = [percent(chance) for chance in result.column(rows, at_least=True)]
    if result.refused:
        names, chances, onward = [*names, REFUSED], [*chances, result.refused], [*onward, ""]
    columns = [["", *names], [" chance", *map(percent, chances)]]
    if result.runs:
        columns.append([_plus_or_minus(), *(percent(_margin(c, result.runs)) for c in chances)])
    if result.answer.is_ordered:
        columns.append(["at least", *onward])
    heading, *lines = _aligned(list(zip(*columns, strict=True)))
    room = shutil.get_terminal_size().columns - display_width(heading) - 3
    cells, tallest = min(_BAR_CELLS, max(_FEWEST_BAR_CELLS, room)), max(chances)
    print(styled(heading, "dim"))
    for line, chance in zip(lines, chances, strict=True):
        drawn = bar(chance / tallest, cells)
        print(f"{line}  {styled(drawn, 'cyan')}" if drawn else line.rstrip())
    if result.mean is not None:
        print(f"  mean {_mean_text(result)}")


def _cell(chance: float) -> str:
    return percent(chance) if chance else "-"


def _column(
    result: Distribution, rows: list[Row], group: list[Distribution], at_least: bool
) -> list[float]:
    refused = [result.refused] if any(other.refused for other in group) else []
    return result.column(rows, at_least=at_least) + refused


def _row_names(rows: list[Row], group: list[Distribution]) -> list[str]:
    return [row.name for row in rows] + [REFUSED] * any(result.refused for result in group)


def _change(before: float, after: float) -> str:
    change = after - before
    if abs(change) < 1e-14:
        return ""
    return f"{change * 100:+.2f}"


def _print_side_by_side(group: list[Distribution], legend: Legend, at_least: bool) -> None:
    rows = rows_of(group)
    headings = [legend.name(result.case) or result.case.query for result in group]
    if sum(map(display_width, headings)) > _WIDEST_HEADINGS:
        for number, heading in enumerate(headings):
            headings[number] = chr(ord("A") + number)
            print(f"  {headings[number]}: {printable(heading)}")
    chances = [_column(result, rows, group, at_least) for result in group]
    columns = [["", *_row_names(rows, group)]]
    columns += [[name, *map(_cell, c)] for name, c in zip(headings, chances, strict=True)]
    last = ["mean", *map(_short_mean, group)]
    if legend.compares_rulesets:
        columns.append(["change", *map(_change, *chances)])
        before, after = (result.mean for result in group)
        moved = decimal_text(after - before, 2) if before is not None and after is not None else "0"
        last.append("" if moved == "0" else moved if moved[0] == "-" else f"+{moved}")
    _print_table([*zip(*columns, strict=True), *([last] if group[0].is_numbers else [])])


def _summary(result: Distribution) -> list[str]:
    if not result.chances:
        return ["-"] * (len(_PERCENTILES) + 2)
    least, most = written(min(result.chances)), written(max(result.chances))
    middle = [written(result.percentile(share)) for share in _PERCENTILES.values()]
    return [least, *middle, most + "+" * bool(result.remainder)]


def _print_case_by_case(group: list[Distribution], legend: Legend, at_least: bool) -> None:
    rows = rows_of(group)
    is_summary = group[0].is_numbers and len(rows) > _MOST_COLUMNS and not at_least
    rows = [] if is_summary else rows
    heading = [facet.name for facet in legend.facets] + ["mean"] * group[0].is_numbers
    heading += ["least", *_PERCENTILES, "most"] * is_summary + _row_names(rows, group)
    table = [heading]
    for result in group:
        line = [facet.of(result.case) for facet in legend.facets]
        line += [_short_mean(result)] * result.is_numbers + (_summary(result) if is_summary else [])
        table.append(line + [_cell(chance) for chance in _column(result, rows, group, at_least)])
    _print_table(table)


def _print_grid(group: list[Distribution], legend: Legend) -> None:
    across, down = sorted(legend.facets, key=lambda facet: len(facet.values))
    cells = {(down.of(s.case), across.of(s.case)): _cell(s.chances.get(True, 0)) for s in group}
    headings = {across.of(result.case): across.phrase(result.case) for result in group}
    lines = [[y, *(cells.get((y, x), "") for x in headings)] for y in down.values]
    _print_table([[down.name, *headings.values()], *lines])


def _print_notes(group: list[Distribution]) -> None:
    reasons = dict.fromkeys(reason for result in group for reason in result.answer.refusals)
    for reason in list(reasons)[:_MOST_REASONS]:
        print(f"  refused because: {printable(reason)}")
    notes = []
    if group[0].type is NOTHING:
        notes.append("this gives no value: see what it changes with --then or --count")
    if remainder := max(result.remainder for result in group):
        amount = f"{max(float(remainder), 1e-300):.1e}"
        notes.append(f"outcomes not followed: {amount} {'at most' if group[1:] else 'in all'}")
    if not isinstance(answer := group[0].answer, Odds):
        runs = " or ".join(dict.fromkeys(f"{result.runs:,}" for result in group))
        margin = percent(_margin(0.5, min(result.runs for result in group)))
        within = f"; chances are within {margin}" if group[1:] else "; margins are"
        each = " each" if group[1:] else ""
        notes.append(
            f"{runs} run{'s' * (runs != '1')}{each}, seed {answer.seed}{within} at 95% confidence"
        )
    for note in notes:
        print(styled(f"  {note}", "dim"))


def print_results(results: Sequence[Distribution], *, at_least: bool) -> None:
    groups = comparable(results)
    for group in groups:
        legend = Legend([result.case for result in group])
        is_onward = at_least and len(group) > 1 and group[0].answer.is_ordered
        is_grid = len(legend.facets) == 2 and all(s.type is BOOL and not s.refused for s in group)
        shown = "chance of true" if is_grid else "at least" * is_onward
        title = ": ".join(filter(None, (legend.title, shown)))
        if len(group) == 1 and len({result.case.ruleset for result in results}) > 1:
            title += f", {group[0].case.ruleset}"
        if group is not groups[0]:
            print()
        if title:
            print_line(title, "bold")
        if len(group) == 1:
            _print_chart(group[0])
        elif is_grid:
            _print_grid(group, legend)
        elif len(group) > _MOST_COLUMNS or (legend.varied and len(rows_of(group)) <= _MOST_COLUMNS):
            _print_case_by_case(group, legend, at_least)
        else:
            _print_side_by_side(group, legend, at_least)
        _print_notes(group)
