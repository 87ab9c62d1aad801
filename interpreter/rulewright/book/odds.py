"""The odds of bands and tables, as charts that say which roll they show.

A roll of dice plus a modifier is charted for a range of modifiers. Where the rules look up
something less plain, the rule that does so is played out for named example values instead.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from html import unescape
from itertools import accumulate, islice, pairwise
from math import ceil, floor, inf
from time import monotonic
from typing import Any

from rulewright.analysis import types
from rulewright.analysis.program import Declared, Enum, Kind, Parameter, Preset, Routine
from rulewright.api.queries import Query
from rulewright.book import rolls
from rulewright.book.markup import capitalised, escaped, sentence, series, table, tag
from rulewright.book.naming import number, words
from rulewright.book.steps import Steps
from rulewright.compiler.machine import Machine
from rulewright.drawing import MOST_SERIES, Chart, Series, svg
from rulewright.drawing.shapes import element
from rulewright.errors import RulewrightError
from rulewright.probability.odds import Odds
from rulewright.sheets.fixed import VARIES, fixed_value
from rulewright.syntax import nodes, parse_query, text_source

_SECONDS_EACH, _SECONDS_IN_ALL, _MOST_STATES = 2, 20, 50_000
_MOST_CHARTS, _MOST_ROWS = 3, 200
_FEWEST_MODIFIERS, _MOST_MODIFIERS = 7, 13
_EXAMPLE_NUMBERS = range(1, 7)
_NO_ROW = "no result"

#: The chance of each row, by its position. None stands for totals that no row covers.
Shares = dict[int | None, Fraction]


def percent(chance: Fraction) -> str:
    tenths = int(chance * 1000 + Fraction(1, 2))
    if 0 < chance < 1 and tenths in (0, 1000):
        return "&gt;99.9%" if tenths else "&lt;0.1%"
    return f"{tenths / 10:.1f}%" if chance else "–"


def bar(chance: Fraction, longest: Fraction) -> str:
    """A chance in figures, after a bar that is full at `longest`."""
    length = float(chance / longest) * 100 if longest else 0.0
    drawn = element("rect", width=length, height=10, rx=1)
    picture = element("svg", drawn, viewBox="0 0 100 10", aria_hidden="true")
    return tag("span", tag("span", percent(chance)) + picture, "bar")


class Charts:
    def __init__(self, say: Steps) -> None:
        self._say, self._names, self._program = say, say.names, say.names.program
        limits = say.names.machine.limits
        limits = replace(limits, odds_seconds=_SECONDS_EACH, odds_states=_MOST_STATES)
        self._machine = Machine(self._program, limits)
        self._seconds_left: float = _SECONDS_IN_ALL

    def _odds(self, query: nodes.Expression) -> Odds | None:
        """None if they are out of reach, or too much of them is missing to be left unsaid."""
        if self._seconds_left <= 0:
            return None
        start = monotonic()
        try:
            odds = Query(self._machine, [query]).odds()
        except RulewrightError:
            return None
        finally:
            self._seconds_left -= monotonic() - start
        return None if odds.refused or odds.remainder > Fraction(1, 10**6) else odds

    def _parsed(self, text: str) -> nodes.Expression | None:
        limits = self._machine.limits
        return parse_query(text_source(text, "<book>", limits), limits)[0]

    def _ranges(self, routine: Routine) -> list[tuple[Any, Any]] | None:
        """Each row's lowest and highest total, unless they move during a game."""
        keys = [parameter.type for parameter in routine.parameters]
        if keys not in ([types.INT], [types.NUMBER]) or len(routine.rows) > _MOST_ROWS:
            return None
        ranges = [
            (low and fixed_value(self._machine, low), high and fixed_value(self._machine, high))
            for ((low, high),) in (row.bounds for row in routine.rows)
        ]
        return None if any(end is VARIES for ends in ranges for end in ends) else ranges

    def of_rows(self, routine: Routine) -> Shares | None:
        """The chance of each row of a table that has its own dice."""
        assert isinstance(routine.node, nodes.Table) and routine.node.dice and routine.dice
        ranges = self._ranges(routine)
        if not ranges or rolls.reads_game(routine.dice):
            return None
        odds = self._odds(nodes.Roll(routine.node.dice.span, routine.node.dice))
        return _shares(odds, ranges, 0) if odds else None

    def of_lookups(self, looked_up: Declared, routine: Routine, results: Sequence[str]) -> str:
        """A figure for each roll that is looked up. `results` names the rows, in plain text."""
        ranges = self._ranges(routine)
        if not ranges:
            return ""
        figures: dict[str, str] = {}
        for lookup in islice(rolls.lookups(self._program, looked_up), _MOST_CHARTS * 4):
            if len(figures) < _MOST_CHARTS and (drawn := self._of_roll(lookup, ranges, results)):
                figures.setdefault(*drawn)
        if figures or not isinstance(looked_up, Enum):
            return "".join(figures.values())
        users = (r for r in self._program.all(Routine) if r.returns is looked_up)
        examples = (self._of_example(user, looked_up, results) for user in users)
        return "".join(islice(filter(None, examples), 1))

    def _of_roll(
        self, lookup: rolls.Lookup, ranges: list[tuple[Any, Any]], results: Sequence[str]
    ) -> tuple[str, str] | None:
        """The dice, and their figure."""
        say = self._say
        modifiers = [term for term in lookup.modifiers if not _is_zero(term[1])]
        is_flat = all(isinstance(node, nodes.Number) for _, node in modifiers)
        total = _sum(lookup.dice + (modifiers if is_flat else []))
        spelling = self._odds(nodes.Text(total.span, (total,)))
        odds = spelling and self._odds(nodes.Roll(total.span, total))
        if not spelling or not odds or odds.mean is None:
            return None
        (dice,) = spelling.outcomes
        shown = say.phrase(self._parsed(dice) or total)
        caption = f"{self._names.link(lookup.user)} rolls {tag('b', shown)}"
        if is_flat:
            columns = {dice: _shares(odds, ranges, 0)}
        else:
            columns = {
                number(n, signed=True): _shares(odds, ranges, n) for n in _telling(ranges, odds)
            }
            caption += f" and adds a modifier: {say.phrase(_sum(modifiers))}"
        usual = series(
            f"the {tag('var', words(name))} is {say.phrase(value)}"
            for name, value in lookup.defaults.items()
        )
        caption = sentence(caption) + (f" These are its dice when {usual}." if usual else "")
        caption += " The odds are those of this roll alone, before any other rule changes it."
        title = dice if is_flat else f"{dice} + modifier"
        heading = "Roll" if is_flat else "Modifier"
        return f"{dice} {is_flat}", _figure(caption, heading, columns, results, title)

    def _examples(self, parameter: Parameter) -> list[str]:
        """Values for a parameter, as a query spells them."""
        of = parameter.type
        if isinstance(of, Kind):
            return [p.name for p in self._program.all(Preset) if of in p.kind.lineage][:6]
        if isinstance(of, Enum):
            return [f"{of}.{label}" for label in of.labels][:6]
        if of is types.DICE:
            return ["d4", "d6", "d8", "d10", "d12"]
        if of is types.BOOL:
            return ["false", "true"]
        return list(map(str, _EXAMPLE_NUMBERS)) if of in (types.INT, types.NUMBER) else []

    def _of_example(self, user: Routine, bands: Enum, results: Sequence[str]) -> str:
        needed = {p.name: self._examples(p) for p in user.parameters if not p.has_default}
        is_rolled = any(rolls.is_chancy(rolls.reached(line)) for line in user.body)
        if not is_rolled or not all(needed.values()):
            return ""
        varied = max(needed, key=lambda name: len(needed[name]), default="")
        fixed = {name: values[0] for name, values in needed.items() if name != varied}
        rows = [band.heading.name.text for band in getattr(bands.node, "rows", ())]
        columns: dict[str, Shares] = {}
        for value in needed.get(varied, [""]):
            given = ", ".join(f"{name} = {v}" for name, v in {**fixed, varied: value}.items() if v)
            query = self._parsed(f"{user}({given})")
            if not (odds := query and self._odds(query)):
                break
            shares: Shares = {rows.index(label): chance for label, chance in odds.outcomes.items()}
            columns[_example_text(value) or _example_text(user.name)] = shares
        if not columns:
            return ""
        others = series(f"{escaped(_example_text(v))} as {words(n)}" for n, v in fixed.items())
        caption = f"An example: the result of {self._names.link(user)} in a new game"
        caption += f", for each {tag('var', words(varied))} shown" if varied else ""
        caption += f", with {others}" if others else ""
        caption += ". It counts abilities in, and takes the usual values and choices for all else."
        heading = capitalised(words(varied or "roll"))
        return _figure(caption, heading, columns, results, f"Odds of {_example_text(user.name)}")


def _example_text(spelling: str) -> str:
    return spelling.rpartition(".")[2].replace("_", " ")


def _is_zero(node: nodes.Expression) -> bool:
    return isinstance(node, nodes.Number) and node.value == 0


def _sum(terms: Sequence[rolls.Term]) -> nodes.Expression:
    (sign, first), *others = terms
    first = first if sign > 0 else nodes.Negate(first.span, first)
    signs = tuple("+" if sign > 0 else "-" for sign, _ in others)
    parts = (first, *(node for _, node in others))
    return nodes.Arithmetic(first.span, parts, signs) if others else first


def _telling(ranges: Sequence[tuple[Any, Any]], odds: Odds) -> range:
    """The modifiers that take an average roll from below the first threshold to past the last."""
    mean, spread = odds.mean or 0, max(odds.outcomes) - min(odds.outcomes)
    # A threshold lies between two rows, so the far ends of the outermost rows are not among them.
    lows = sorted((low for low, _ in ranges), key=lambda end: -inf if end is None else end)[1:]
    highs = sorted((high for _, high in ranges), key=lambda end: inf if end is None else end)[:-1]
    gaps = [round(end - mean) for end in (*lows, *highs) if end is not None] or [0]
    nearest = min(gaps, key=abs)
    gaps = [gap for gap in gaps if abs(gap - nearest) <= 3 * spread]
    low, high = min(gaps) - 1, max(gaps) + 1
    margin = max(0, _FEWEST_MODIFIERS - (high - low)) // 2
    low, high = low - margin, high + margin
    step = max(1, ceil(Fraction(high - low, _MOST_MODIFIERS - 1)))
    return range(low - low % step, high + 1, step)


def _shares(odds: Odds, ranges: Sequence[tuple[Any, Any]], modifier: int) -> Shares:
    # `otherwise` takes what is left wherever it stands.
    rows = sorted(enumerate(ranges), key=lambda row: row[1] == (None, None))
    # Between two of these cuts, every total falls in the same row.
    cuts = {ceil(low) for low, _ in ranges if low is not None}
    cuts |= {floor(high) + 1 for _, high in ranges if high is not None}
    totals, sums = list(odds._weights), [0, *accumulate(odds._weights.values())]
    places = sorted({0, len(totals), *(bisect_left(totals, cut - modifier) for cut in cuts)})
    weights: Counter[int | None] = Counter()
    for start, end in pairwise(places):
        weights[next(_fitting(rows, totals[start] + modifier), None)] += sums[end] - sums[start]
    return {row: Fraction(weight, odds._denominator) for row, weight in weights.items()}


def _fitting(rows: Sequence[tuple[int, tuple[Any, Any]]], total: int) -> Iterator[int]:
    for position, (low, high) in rows:
        if (low is None or low <= total) and (high is None or total <= high):
            yield position


def _figure(
    caption: str, heading: str, columns: dict[str, Shares], results: Sequence[str], title: str
) -> str:
    """All but `caption` and `heading` is plain text. Rows with the same result are added up."""
    chances: dict[str, list[Fraction]] = {name: [Fraction(0)] * len(columns) for name in results}
    for place, shares in enumerate(columns.values()):
        for row, chance in shares.items():
            name = _NO_ROW if row is None else results[row]
            chances.setdefault(name, [Fraction(0)] * len(columns))[place] += chance
    if len(columns) == 1:
        longest = max(values[0] for values in chances.values())
        rows = [[escaped(name), bar(values[0], longest)] for name, values in chances.items()]
        return tag("figure", tag("figcaption", caption) + table(["Result", "Chance"], rows))
    lines = [
        [escaped(label), *(percent(values[place]) for values in chances.values())]
        for place, label in enumerate(columns)
    ]
    figures = table([heading, *map(escaped, chances)], lines, "figures")
    drawn = [Series(name, list(map(float, values))) for name, values in chances.items()]
    chart = Chart(list(columns), drawn, "stacked", title, x_title=unescape(heading))
    picture = svg(chart, width=400, height=190) if len(drawn) <= MOST_SERIES else ""
    return tag("figure", tag("figcaption", caption) + tag("div", picture + figures, "pair"))
