"""Chances as a bar chart or a table in the terminal."""

import shutil
from collections.abc import Sequence
from fractions import Fraction
from math import floor

from rulewright.checker.types import BOOL, NOTHING
from rulewright.cli.studies.spreads import REFUSED, Naming, Row, Spread, alike, rows_of
from rulewright.cli.telling import value_text
from rulewright.cli.terminal import can_print, styled
from rulewright.diagnostics import display_width, printable
from rulewright.probability.odds import Odds
from rulewright.values.display import digits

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


def decimal(number: Fraction, places: int = 4) -> str:
    whole, part = divmod(floor(abs(number) * 10**places + Fraction(1, 2)), 10**places)
    sign = "-" if number < 0 and (whole or part) else ""
    return f"{sign}{digits(whole)}.{part:0{places}}".rstrip("0").rstrip(".")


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
    from rulewright.probability.estimates import wilson

    low, high = wilson(round(chance * runs), runs)
    return max(chance - low, high - chance)


def _mean_text(spread: Spread, places: int = 4) -> str:
    if spread.mean is None:
        return "-"
    around = None if isinstance(spread.answer, Odds) else spread.answer.mean_interval()
    margin = f" {_plus_or_minus()} {decimal(around[1] - spread.mean, places)}" if around else ""
    return decimal(spread.mean, places) + margin


def _short_mean(spread: Spread) -> str:
    """With two places always, so that a column of means lines up."""
    whole, _, part = ("-" if spread.mean is None else decimal(spread.mean, 2)).partition(".")
    return whole if spread.mean is None else f"{whole}.{part:0<2}"


def _print_chart(spread: Spread) -> None:
    rows = rows_of([spread])
    names, chances = [row.name for row in rows], spread.column(rows)
    onward = [percent(chance) for chance in spread.column(rows, at_least=True)]
    if spread.refused:
        names, chances, onward = [*names, REFUSED], [*chances, spread.refused], [*onward, ""]
    columns = [["", *names], [" chance", *map(percent, chances)]]
    if spread.runs:
        columns.append([_plus_or_minus(), *(percent(_margin(c, spread.runs)) for c in chances)])
    if spread.answer.is_ordered:
        columns.append(["at least", *onward])
    heading, *lines = _aligned(list(zip(*columns, strict=True)))
    room = shutil.get_terminal_size().columns - display_width(heading) - 3
    cells, tallest = min(_BAR_CELLS, max(_FEWEST_BAR_CELLS, room)), max(chances)
    print(styled(heading, "dim"))
    for line, chance in zip(lines, chances, strict=True):
        drawn = bar(chance / tallest, cells)
        print(f"{line}  {styled(drawn, 'cyan')}" if drawn else line.rstrip())
    if spread.mean is not None:
        print(f"  mean {_mean_text(spread)}")


def _cell(chance: float) -> str:
    return percent(chance) if chance else "-"


def _column(spread: Spread, rows: list[Row], group: list[Spread], at_least: bool) -> list[float]:
    refused = [spread.refused] if any(other.refused for other in group) else []
    return spread.column(rows, at_least=at_least) + refused


def _row_names(rows: list[Row], group: list[Spread]) -> list[str]:
    return [row.name for row in rows] + [REFUSED] * any(spread.refused for spread in group)


def _change(before: float, after: float) -> str:
    change = after - before
    if abs(change) < 1e-14:
        return ""
    return f"{change * 100:+.2f}"


def _print_side_by_side(group: list[Spread], naming: Naming, at_least: bool) -> None:
    rows = rows_of(group)
    headings = [naming.name(spread.case) or spread.case.query for spread in group]
    if sum(map(display_width, headings)) > _WIDEST_HEADINGS:
        for number, heading in enumerate(headings):
            headings[number] = chr(ord("A") + number)
            print(f"  {headings[number]}: {printable(heading)}")
    chances = [_column(spread, rows, group, at_least) for spread in group]
    columns = [["", *_row_names(rows, group)]]
    columns += [[name, *map(_cell, c)] for name, c in zip(headings, chances, strict=True)]
    last = ["mean", *map(_short_mean, group)]
    if naming.compares_rulesets:
        columns.append(["change", *map(_change, *chances)])
        before, after = (spread.mean for spread in group)
        moved = decimal(after - before, 2) if before is not None and after is not None else "0"
        last.append("" if moved == "0" else moved if moved[0] == "-" else f"+{moved}")
    _print_table([*zip(*columns, strict=True), *([last] if group[0].is_numbers else [])])


def _summary(spread: Spread) -> list[str]:
    if not spread.chances:
        return ["-"] * (len(_PERCENTILES) + 2)
    least, most = value_text(min(spread.chances)), value_text(max(spread.chances))
    middle = [value_text(spread.percentile(share)) for share in _PERCENTILES.values()]
    return [least, *middle, most + "+" * bool(spread.remainder)]


def _print_case_by_case(group: list[Spread], naming: Naming, at_least: bool) -> None:
    rows = rows_of(group)
    is_summary = group[0].is_numbers and len(rows) > _MOST_COLUMNS and not at_least
    rows = [] if is_summary else rows
    heading = [facet.name for facet in naming.facets] + ["mean"] * group[0].is_numbers
    heading += ["least", *_PERCENTILES, "most"] * is_summary + _row_names(rows, group)
    table = [heading]
    for spread in group:
        line = [facet.of(spread.case) for facet in naming.facets]
        line += [_short_mean(spread)] * spread.is_numbers + (_summary(spread) if is_summary else [])
        table.append(line + [_cell(chance) for chance in _column(spread, rows, group, at_least)])
    _print_table(table)


def _print_grid(group: list[Spread], naming: Naming) -> None:
    across, down = sorted(naming.facets, key=lambda facet: len(facet.values(group)))
    cells = {(down.of(s.case), across.of(s.case)): _cell(s.chances.get(True, 0)) for s in group}
    headings = {across.of(spread.case): across.phrase(spread.case) for spread in group}
    lines = [[y, *(cells.get((y, x), "") for x in headings)] for y in down.values(group)]
    _print_table([[down.name, *headings.values()], *lines])


def _print_notes(group: list[Spread]) -> None:
    reasons = dict.fromkeys(reason for spread in group for reason in spread.answer.refusals)
    for reason in list(reasons)[:_MOST_REASONS]:
        print(f"  refused because: {printable(reason)}")
    notes = []
    if group[0].type is NOTHING:
        notes.append("this gives no value: see what it changes with --then or --count")
    if remainder := max(spread.remainder for spread in group):
        amount = f"{max(float(remainder), 1e-300):.1e}"
        notes.append(f"outcomes not followed: {amount} {'at most' if group[1:] else 'in all'}")
    if not isinstance(answer := group[0].answer, Odds):
        runs = " or ".join(dict.fromkeys(f"{spread.runs:,}" for spread in group))
        margin = percent(_margin(0.5, min(spread.runs for spread in group)))
        within = f"; chances are within {margin}" if group[1:] else "; margins are"
        each = " each" if group[1:] else ""
        notes.append(
            f"{runs} run{'s' * (runs != '1')}{each}, seed {answer.seed}{within} at 95% confidence"
        )
    for note in notes:
        print(styled(f"  {note}", "dim"))


def print_spreads(spreads: Sequence[Spread], *, at_least: bool) -> None:
    groups = alike(spreads)
    for group in groups:
        naming = Naming([spread.case for spread in group])
        is_onward = at_least and len(group) > 1 and group[0].answer.is_ordered
        is_grid = len(naming.facets) == 2 and all(s.type is BOOL and not s.refused for s in group)
        shown = "chance of true" if is_grid else "at least" * is_onward
        title = ": ".join(filter(None, (naming.title, shown)))
        if len(group) == 1 and len({spread.case.ruleset for spread in spreads}) > 1:
            title += f", {group[0].case.ruleset}"
        if group is not groups[0]:
            print()
        if title:
            print(styled(printable(title), "bold"))
        if len(group) == 1:
            _print_chart(group[0])
        elif is_grid:
            _print_grid(group, naming)
        elif len(group) > _MOST_COLUMNS or (naming.varied and len(rows_of(group)) <= _MOST_COLUMNS):
            _print_case_by_case(group, naming, at_least)
        else:
            _print_side_by_side(group, naming, at_least)
        _print_notes(group)
