"""Finds what multiplied the states of a question that was too large."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from rulewright.codegen.regions import Point, Stop
from rulewright.errors import LimitError
from rulewright.ir.layout import Layout
from rulewright.values.state import KIND, NAME, Row

SAMPLE = 2000
#: So few points are not the cause.
_FEWEST = 50
_MOST_NAMED = 3
_LEAD = "; the states are multiplied most by "


def add_cause(error: LimitError, points: Sequence[Point], layout: Layout) -> None:
    """Names the fields, or the line, in which a sample of the points differ most."""
    points = [point for point in points if point.stop.site]
    if len(points) < _FEWEST or _LEAD in error.message:
        return
    stop, _ = Counter(point.stop for point in points).most_common(1)[0]
    values: dict[str, set[Hashable]] = defaultdict(set)
    values[_locals_at(stop)] = {(p.live, p.payload) for p in points if p.stop is stop}
    for row in {tuple(row) for point in points for row in point.state}:
        for name, place in _fields(row, layout):
            values[name].add(row[place])
    ranked = sorted(values, key=lambda name: (-len(values[name]), name))[:_MOST_NAMED]
    most = len(values[ranked[0]])
    # One with under the fourth root of the leader's values multiplies little beside it.
    named = [name for name in ranked if len(values[name]) > 1 and len(values[name]) ** 4 >= most]
    if named:
        causes = ", ".join(f"{name} ({len(values[name]):,} values or more)" for name in named)
        error.message += _LEAD + causes


def _locals_at(stop: Stop) -> str:
    assert stop.site
    return f"what is kept in hand at {stop.site.span}"


def _fields(row: Row, layout: Layout) -> list[tuple[str, int]]:
    if row[KIND] is None:
        fields = [
            (f"`{field.name}`", layout.fields.get(field)) for field in layout.program.table_fields
        ]
        fields += [(f"the deck `{name}`", slots.pile) for name, slots in layout.decks.items()]
    else:
        kind = next(kind for kind in layout.blank_rows if kind.name == row[KIND])
        fields = [(f"{row[NAME]}'s `{f.name}`", layout.fields.get(f)) for f in kind.fields]
    return [(name, place) for name, place in fields if place is not None]
