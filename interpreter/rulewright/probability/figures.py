"""Chances and means in words, saying no more than is known."""

from fractions import Fraction
from math import ceil, floor

from rulewright.languages import Figures, Message, Term
from rulewright.values.display import decimal_text

Bounds = tuple[Fraction | None, Fraction | None]


def percent(chance: float) -> str:
    """Never shows a possible thing as 0% or an uncertain one as 100%."""
    if 0 < chance < 0.00005:
        return Figures("<0.01%")
    # The nudge rounds a half up, as people do: 1/32 is 3.13%.
    return Figures(">99.99%" if 0.99995 <= chance < 1 else f"{chance * 100 + 1e-10:.2f}%")


def chance_or_mean(figure: Fraction, is_chance: bool) -> str:
    return percent(float(figure)) if is_chance else decimal_text(figure)


def percent_between(low: float, high: float) -> str:
    """Both ends are rounded outwards."""
    least, most = min(floor(low * 10_000 + 1e-9), 9999), max(ceil(high * 10_000 - 1e-9), 1)
    if not least:
        return Figures(f"<{most / 100:.2f}%") if most < 10_000 else Term("chance", "any")
    if most < 10_000:
        return Figures(f"{least / 100:.2f}..{most / 100:.2f}%")
    return Figures(f">{least / 100:.2f}%")


def is_sharp(bounds: Bounds, places: int) -> bool:
    """Whether they are too close for the gap to show in this many decimal places."""
    low, high = bounds
    if low is None or high is None:
        return False
    is_alike = decimal_text(low, places) == decimal_text(high, places)
    return is_alike or (high - low) * 10 ** (places + 1) <= 1


def figure_text(figure: Fraction, bounds: Bounds, places: int = 4) -> str:
    """The figure if its bounds are close, and otherwise those, rounded outwards."""
    if is_sharp(bounds, places):
        return Figures(decimal_text(figure, places))
    unit = Fraction(1, 10**places)
    low, high = (
        None if end is None else Figures(decimal_text(outward(end / unit) * unit, places))
        for end, outward in zip(bounds, (floor, ceil), strict=True)
    )
    if low and high:
        return Message("between {low} and {high}", low=low, high=high)
    if low or high:
        return Message("at least {low}", low=low) if low else Message("at most {high}", high=high)
    return Message("unknown ({figure} so far)", figure=Figures(decimal_text(figure, places)))
