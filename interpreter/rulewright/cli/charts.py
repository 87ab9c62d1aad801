"""Chances as a bar chart or a table in the terminal."""

import shutil
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from rulewright.checker.types import BOOL, NOTHING
from rulewright.cli.terminal import can_print, print_line, styled, worded
from rulewright.diagnostics import display_width, printable
from rulewright.languages import Figures, Message, Plural, Term
from rulewright.probability.estimates import wilson
from rulewright.probability.figures import figure_text, is_sharp, percent, percent_between
from rulewright.probability.odds import Odds
from rulewright.probability.summaries import QUARTERS
from rulewright.studies.distributions import (
    RUNNING_WORDS,
    Comparison,
    Distribution,
    Row,
    Running,
    comparisons,
    rows_of,
)
from rulewright.values.display import decimal_text, written

_BAR_CELLS, _FEWEST_BAR_CELLS = 36, 10
_EIGHTHS = " ▏▎▍▌▋▊▉"
#: How many outcomes, or cases, may stand side by side.
_MOST_COLUMNS = 8
_WIDEST_HEADINGS = 90
_PERCENTILES = {
    Figures("10%"): Fraction(1, 10),
    Message("median"): Fraction(1, 2),
    Figures("90%"): Fraction(9, 10),
}
_SPREAD = (Message("median"), Message("quartiles"), Message("standard deviation"))
_MOST_REASONS = 3


def bar(share: float, cells: int) -> str:
    if not can_print("█" + _EIGHTHS):
        return "#" * round(share * cells)
    whole, part = divmod(round(share * cells * 8), 8)
    return ("█" * whole + _EIGHTHS[part]).rstrip()


def _aligned(table: Sequence[Sequence[str]]) -> list[str]:
    cells = [[printable(worded(cell)) for cell in line] for line in table]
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


def _short_mean(result: Distribution) -> str:
    """With two places always, so that a column of means lines up."""
    if result.mean is None:
        return "-"
    if not is_sharp(result.mean_bounds, 2):
        return figure_text(result.mean, result.mean_bounds, 2)
    whole, _, part = decimal_text(result.mean, 2).partition(".")
    return Figures(f"{whole}.{part:0<2}")


def _percent(result: Distribution, chance: float) -> str:
    if result.is_rough and 0 < chance < 1:
        return percent_between(chance, chance + float(result.remainder))
    return percent(chance)


def _cell(result: Distribution, chance: float) -> str:
    return _percent(result, chance) if chance else "-"


def _quantile(result: Distribution, share: Fraction) -> str:
    low, high = result.summary.quantile_bounds(share)
    if low is None or high is None:
        if low is high:
            return Message("unknown")
        if low is None:
            return Message("at most {high}", high=written(high))
        return Message("at least {low}", low=written(low))
    return written(low) if low == high else f"{written(low)}..{written(high)}"


def _spread(result: Distribution, places: int) -> dict[str, str]:
    if not result.chances:
        return dict.fromkeys(_SPREAD, "-")
    lower, median, upper = (_quantile(result, share) for share in QUARTERS)
    deviation = figure_text(result.summary.deviation, result.summary.deviation_bounds, places)
    quartiles = Message("{first} and {last}", first=lower, last=upper)
    return dict(zip(_SPREAD, (median, quartiles, deviation), strict=True))


def _print_chart(group: Comparison, running: Running) -> None:
    result, rows = group.first, rows_of(group.results)
    names, [chances] = group.table(rows)
    running = running or "at least"
    summed = [_percent(result, chance) for chance in result.column(rows, running)]
    plus_or_minus = "±" if can_print("±") else "+/-"
    columns = [
        ["", *names],
        [" " + worded(Message("chance")), *(_percent(result, chance) for chance in chances)],
    ]
    if result.runs:
        columns.append([plus_or_minus, *(percent(_margin(c, result.runs)) for c in chances)])
    if result.answer.is_ordered:
        columns.append([RUNNING_WORDS[running], *summed, *[""] * bool(result.refused)])
    heading, *lines = _aligned(list(zip(*columns, strict=True)))
    room = shutil.get_terminal_size().columns - display_width(heading) - 3
    cells, tallest = min(_BAR_CELLS, max(_FEWEST_BAR_CELLS, room)), max([*chances, 1e-9])
    print(styled(heading, "dim"))
    for line, chance in zip(lines, chances, strict=True):
        drawn = bar(chance / tallest, cells)
        print(f"{line}  {styled(drawn, 'cyan')}" if drawn else line.rstrip())
    if result.mean is not None:
        around = None if isinstance(result.answer, Odds) else result.answer.mean_interval()
        margin = f" {plus_or_minus} {decimal_text(around[1] - result.mean)}" if around else ""
        mean = figure_text(result.mean, result.mean_bounds)
        print(" ", worded(Message("mean")), worded(mean) + worded(Figures(margin)))
        pairs = (" ".join(map(worded, pair)) for pair in _spread(result, 4).items())
        print(" ", worded(Term("between figures", ", ")).join(pairs))


def _change(before: float, after: float) -> str:
    return "" if abs(after - before) < 1e-14 else Figures(f"{(after - before) * 100:+.2f}")


def _print_side_by_side(group: Comparison, running: Running) -> None:
    headings = [group.name(result.case) or result.case.query for result in group.results]
    if sum(map(display_width, headings)) > _WIDEST_HEADINGS:
        for number, heading in enumerate(headings):
            headings[number] = chr(ord("A") + number)
            print(f"  {headings[number]}: {printable(heading)}")
    names, chances = group.table(rows_of(group.results), running)
    columns = [["", *names]]
    for name, result, column in zip(headings, group.results, chances, strict=True):
        columns.append([name, *(_cell(result, chance) for chance in column)])
    last = [Message("mean"), *map(_short_mean, group.results)]
    if group.compares_rulesets and not any(result.is_rough for result in group.results):
        columns.append([Message("change"), *map(_change, *chances)])
        before, after = (
            r.mean if r.mean is not None and is_sharp(r.mean_bounds, 2) else None
            for r in group.results
        )
        moved = decimal_text(after - before, 2) if before is not None and after is not None else "0"
        last.append(Figures("" if moved == "0" else moved if moved[0] == "-" else f"+{moved}"))
    _print_table([*zip(*columns, strict=True), *([last] if group.first.is_numbers else [])])
    if group.first.is_numbers:
        pairs = zip(headings, group.results, strict=True)
        _print_table([["", *_SPREAD], *([name, *_spread(r, 2).values()] for name, r in pairs)])


def _summary(result: Distribution) -> list[str]:
    if not result.chances:
        return ["-"] * (len(_PERCENTILES) + 2)
    least, most = written(min(result.chances)), written(max(result.chances))
    middle = [_quantile(result, share) for share in _PERCENTILES.values()]
    lies = result.summary.tail.values
    may_be_less = result.remainder and lies.low < min(result.chances)
    may_be_more = result.remainder and lies.high > max(result.chances)
    return [
        Message("{low} or less", low=least) if may_be_less else least,
        *middle,
        most + "+" * bool(may_be_more),
    ]


def _print_case_by_case(group: Comparison, running: Running) -> None:
    rows = rows_of(group.results)
    is_summary = group.first.is_numbers and len(rows) > _MOST_COLUMNS and not running
    names, columns = group.table([] if is_summary else rows, running)
    heading = [facet.name for facet in group.facets] + [Message("mean")] * group.first.is_numbers
    table = [heading + [Message("least"), *_PERCENTILES, Message("most")] * is_summary + names]
    for result, chances in zip(group.results, columns, strict=True):
        line = [facet.of(result.case) for facet in group.facets]
        line += [_short_mean(result)] * result.is_numbers + (_summary(result) if is_summary else [])
        table.append(line + [_cell(result, chance) for chance in chances])
    _print_table(table)


def _print_grid(group: Comparison) -> None:
    across, down = sorted(group.facets, key=lambda facet: len(facet.values))
    chances = {r.case: _cell(r, r.chance(Row("", [True]))) for r in group.results}
    cells = {(down.of(case), across.of(case)): chance for case, chance in chances.items()}
    headings = {across.of(case): across.phrase(case) for case in chances}
    lines = [[y, *(cells.get((y, x), "") for x in headings)] for y in down.values]
    _print_table([[down.name, *headings.values()], *lines])


def _runs_note(counts: list[int], seed: object) -> str:
    """`counts` has the runs of each case."""
    each = (Figures(f"{count:,}") for count in dict.fromkeys(counts))
    listed = reduce(lambda a, b: Message("{first} or {last}", first=a, last=b), list[str](each))
    runs = Plural("{runs} run", "{runs} runs", max(counts), runs=listed)
    holes = {"runs": runs, "seed": str(seed), "margin": percent(_margin(0.5, min(counts)))}
    if counts[1:]:
        return Message(
            "{runs} each, seed {seed}; chances are within {margin} at 95% confidence", **holes
        )
    return Message("{runs}, seed {seed}; margins are at 95% confidence", **holes)


def _print_notes(group: list[Distribution]) -> None:
    reasons = dict.fromkeys(reason for result in group for reason in result.answer.refusals)
    for reason in list(reasons)[:_MOST_REASONS]:
        because = Message("refused because: {reason}", reason=group[0].language.text(reason))
        print_line(because, indent="  ")
    notes: list[str] = []
    if group[0].type is NOTHING:
        notes.append(Message("this gives no value: see what it changes with --then or --count"))
    if remainder := max(result.remainder for result in group):
        amount = Figures(f"{max(float(remainder), 1e-300):.1e}")
        at_most = Message("outcomes not followed: {amount} at most", amount=amount)
        in_all = Message("outcomes not followed: {amount} in all", amount=amount)
        notes.append(at_most if group[1:] else in_all)
    if not isinstance(answer := group[0].answer, Odds):
        notes.append(_runs_note([result.runs for result in group], answer.seed))
        if rejected := max(r.answer.rejected for r in group if not isinstance(r.answer, Odds)):
            count = Figures(f"{rejected:,}")
            holes = {"count": Message("up to {most}", most=count) if group[1:] else count}
            notes.append(
                Message("not counted: {count} more, where the condition did not hold", **holes)
            )
    for note in notes:
        print(styled(f"  {worded(note)}", "dim"))


def print_results(results: Sequence[Distribution], *, running: Running) -> None:
    for number, group in enumerate(comparisons(results)):
        size = len(group.results)
        is_running = size > 1 and group.first.answer.is_ordered
        is_plain = all(result.type is BOOL and not result.refused for result in group.results)
        is_grid = is_plain and len(group.facets) == 2
        summed = RUNNING_WORDS[running] if running and is_running else ""
        shown = worded(Message("chance of true") if is_grid else summed)
        both = Message("{name}: {text}", name=group.title, text=shown)
        title = worded(both) if group.title and shown else group.title or shown
        if size == 1 and len({result.case.ruleset for result in results}) > 1:
            title += f", {group.first.case.ruleset}"
        if number:
            print()
        if title:
            print_line(title, "bold")
        if size == 1:
            _print_chart(group, running)
        elif is_grid:
            _print_grid(group)
        elif size > _MOST_COLUMNS or (
            group.varied and len(rows_of(group.results)) <= _MOST_COLUMNS
        ):
            _print_case_by_case(group, running)
        else:
            _print_side_by_side(group, running)
        _print_notes(group.results)
