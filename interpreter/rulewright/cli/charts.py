"""Odds as a bar chart in the terminal."""

from fractions import Fraction
from itertools import accumulate

from rulewright.cli.telling import value_text
from rulewright.cli.terminal import can_print, styled
from rulewright.diagnostics import display_width, printable
from rulewright.probability.odds import Odds

_BAR_CELLS = 36
_EIGHTHS = " ▏▎▍▌▋▊▉"
#: A longer chart gathers neighbouring numbers into one row.
_MOST_ROWS = 60
#: At each end of a long chart, outcomes with less than this in all share one row.
_TAIL = 5e-5


def percent(chance: float | Fraction) -> str:
    """Never shows a possible thing as 0% or an uncertain one as 100%."""
    if 0 < chance < 0.00005:
        return "<0.01%"
    return ">99.99%" if 0.99995 <= chance < 1 else f"{float(chance) * 100:.2f}%"


def decimal(number: Fraction) -> str:
    if abs(number) >= 10**15:
        return value_text(round(number))
    return f"{float(number):.4f}".rstrip("0").rstrip(".")


def bar(share: float) -> str:
    if not can_print("█" + _EIGHTHS):
        return "#" * round(share * _BAR_CELLS)
    whole, part = divmod(round(share * _BAR_CELLS * 8), 8)
    return ("█" * whole + _EIGHTHS[part]).rstrip()


def _groups(odds: Odds) -> list[range]:
    """The positions of the outcomes that each row shows."""
    count = len(odds.outcomes)
    if count <= _MOST_ROWS // 2 or odds.mean is None:
        return [range(position, position + 1) for position in range(count)]
    chances = [float(chance) for chance in odds.outcomes.values()]
    low = sum(total < _TAIL for total in accumulate(chances))
    high = max(low, count - sum(total < _TAIL for total in accumulate(reversed(chances))))
    step = 1 if high - low <= 2 * _MOST_ROWS else -((low - high) // _MOST_ROWS)
    middle = [range(start, min(start + step, high)) for start in range(low, high, step)]
    return [group for group in (range(low), *middle, range(high, count)) if group]


def print_chart(title: str, odds: Odds) -> None:
    values = list(odds.outcomes)
    chances = [float(chance) for chance in odds.outcomes.values()]
    at_least = list(accumulate(reversed(chances)))[::-1]
    rows = []
    for group in _groups(odds):
        first, last = values[group[0]], values[group[-1]]
        name = value_text(first) + (f"..{value_text(last)}" if len(group) > 1 else "")
        chance = (
            odds.outcomes[first]
            if len(group) == 1
            else max(sum(chances[group.start : group.stop]), 1e-300)
        )
        onward = (
            1 - odds.refused if group[0] == 0 else min(max(at_least[group[0]], 1e-300), 1 - 1e-9)
        )
        rows.append((name, chance, percent(onward) if odds.is_ordered else ""))
    if odds.refused:
        rows.append(("(refused)", odds.refused, ""))
    width = max(display_width(name) for name, _, _ in rows)
    tallest = max(float(chance) for _, chance, _ in rows)
    print(styled(printable(title), "bold"))
    heading = f"  {'':{width}}  {'chance':>7}" + (f"  {'at least':>8}" if odds.is_ordered else "")
    print(styled(heading, "dim"))
    for name, chance, onward_text in rows:
        line = f"  {' ' * (width - display_width(name))}{name}  {percent(chance):>7}"
        line += f"  {onward_text:>8}" if odds.is_ordered else ""
        print(f"{line}  {styled(bar(float(chance) / tallest), 'cyan')}".rstrip())
    if odds.mean is not None and odds.is_ordered:
        print(f"  mean {decimal(odds.mean)}")
    if odds.refusals:
        print(f"  refused because: {printable(odds.refusals[0])}")
    if odds.remainder:
        print(styled(f"  outcomes not followed: {float(odds.remainder):.1e} in all", "dim"))
