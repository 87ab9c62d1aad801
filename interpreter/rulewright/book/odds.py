"""The odds of bands, tables and actions, as charts that say which roll they show.

A roll of dice plus a modifier is charted for a range of modifiers. Where the rules look up
something less plain, the rule that does so is played out for named example values instead.
"""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial
from html import unescape
from itertools import accumulate, islice, pairwise
from math import ceil, floor, inf
from time import monotonic

from rulewright.api.queries import Query
from rulewright.book import rolls
from rulewright.book.examples import Example, examples
from rulewright.book.markup import capitalised, escaped, sentence, series, table, tag
from rulewright.book.naming import number, words
from rulewright.book.steps import Steps
from rulewright.charts import MOST_SERIES, Chart, Series, svg
from rulewright.charts.shapes import element
from rulewright.checker import types
from rulewright.checker.program import Declared, Enum, Routine
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.lints.estimates import Estimator
from rulewright.lints.intervals import UNKNOWN, reaching
from rulewright.lints.survey import Survey
from rulewright.probability.intervals import point
from rulewright.probability.odds import Odds, proof_of
from rulewright.sheets.fixed import VARIES, fixed_value
from rulewright.syntax import nodes, parse_query, text_source

_SECONDS_EACH, _SECONDS_IN_ALL, _MOST_STATES = 2, 20, 50_000
_MOST_CHARTS, _MOST_ROWS, _MOST_LABELS = 3, 200, 20
_FEWEST_MODIFIERS, _MOST_MODIFIERS = 7, 13
_NO_ROW = "no result"

#: The chance of each row, by its position. None stands for totals that no row covers.
Shares = dict[int | None, Fraction]
#: A row's lowest and highest total. None leaves that end open.
Bounds = tuple[int | Fraction | None, int | Fraction | None]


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
        #: Actions may not use up the time of the bands and tables after them.
        self._action_seconds_left = _SECONDS_IN_ALL / 2
        self._played: set[Routine] = set()

    def _solved(self, query: nodes.Expression) -> Odds | None:
        """None if they are out of reach."""
        if self._seconds_left <= 0:
            return None
        start = monotonic()
        try:
            return Query(self._machine, [query]).odds()
        except RulewrightError:
            return None
        finally:
            self._seconds_left -= monotonic() - start

    def _odds(self, query: nodes.Expression) -> Odds | None:
        odds = self._solved(query)
        return odds if odds and _is_whole(odds) else None

    def _parsed(self, text: str) -> nodes.Expression | None:
        limits = self._machine.limits
        return parse_query(text_source(text, "<book>", limits), limits)[0]

    def _ranges(self, routine: Routine) -> list[Bounds] | None:
        """Each row's lowest and highest total, unless they move during a game."""
        keys = [parameter.type for parameter in routine.parameters]
        if keys not in ([types.INT], [types.NUMBER]) or len(routine.rows) > _MOST_ROWS:
            return None
        fixed = partial(fixed_value, self._machine)
        ranges = [
            (fixed(low) if low else None, fixed(high) if high else None)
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
        return _shares(odds, ranges, [0])[0] if odds else None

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
        return "".join(islice(filter(None, map(self._of_example, users)), 1))

    def of_action(self, action: Routine) -> str:
        """A figure for a documented action that gives yes or no, or a label, unless it has one."""
        gives_label = action.returns is types.BOOL or isinstance(action.returns, Enum)
        if action.word != "action" or not action.documentation or not gives_label:
            return ""
        if action in self._played or self._action_seconds_left <= 0:
            return ""
        before = self._seconds_left
        figure = self._of_example(action)
        self._action_seconds_left -= before - self._seconds_left
        return figure

    def _spelling(self, terms: Sequence[rolls.Term]) -> str | None:
        total = _sum(terms)
        spelling = self._odds(nodes.Text(total.span, (total,)))
        return str(*spelling.outcomes) if spelling else None

    def _reach(self, terms: Sequence[rolls.Term]) -> tuple[Fraction | float, Fraction | float]:
        """The least and the most that these can add up to, as far as the stats' ranges tell."""
        total = reaching(0, 0)
        for sign, node in terms:
            code = self._program.expressions.get(node.span)
            part = self._estimate(code) if code else UNKNOWN
            total = total.plus(part if sign > 0 else part.negated())
        return total.low, total.high

    @cached_property
    def _estimate(self) -> Estimator:
        return Estimator(Survey(self._program, self._machine))

    def _of_roll(
        self, lookup: rolls.Lookup, ranges: list[Bounds], results: Sequence[str]
    ) -> tuple[str, str] | None:
        """The dice, and their figure."""
        say = self._say
        modifiers = [term for term in lookup.modifiers if not _is_zero(term[1])]
        is_flat = all(isinstance(node, nodes.Number) for _, node in modifiers)
        terms = lookup.dice + (modifiers if is_flat else [])
        is_under = _is_taken(lookup.dice)
        total = _sum(terms)
        dice = self._spelling(_negated(lookup.dice) if is_under else terms)
        odds = self._odds(nodes.Roll(total.span, total)) if dice else None
        if not dice or not odds or odds.mean is None:
            return None
        shown = say.phrase(self._parsed(dice) or total)
        caption = f"{self._names.link(lookup.user)} rolls {tag('b', shown)}"
        modifier = say.phrase(_sum(modifiers)) if modifiers else "0"
        if is_under:
            caption += f" and subtracts it from {'' if is_flat else 'a modifier: '}{modifier}"
        elif not is_flat and _is_taken(modifiers):
            caption += f" and subtracts {say.phrase(_sum(_negated(modifiers)))}, as a modifier"
        elif not is_flat:
            caption += f" and adds a modifier: {modifier}"
        if is_flat:
            title = f"{modifier} − {dice}" if is_under else dice
            columns = {dice: _shares(odds, ranges, [0])[0]}
        else:
            title = f"modifier − {dice}" if is_under else f"{dice} + modifier"
            tried = _kept_within(_telling(ranges, odds), *self._reach(modifiers))
            columns = {number(n, signed=True): s for n, s in _shares(odds, ranges, tried).items()}
        usual = series(
            f"the {tag('var', words(name))} is {say.phrase(value)}"
            for name, value in lookup.defaults.items()
        )
        caption = sentence(caption) + (f" These are its dice when {usual}." if usual else "")
        caption += " The odds are those of this roll alone, before any other rule changes it."
        heading = "Roll" if is_flat else "Modifier"
        return title, _figure(caption, heading, columns, results, title)

    def _played_out(
        self, user: Routine, example: Example, labels: list[str | bool]
    ) -> dict[str, Shares]:
        """Values for which the rule may be refused are passed over."""
        columns: dict[str, Shares] = {}
        for value in example.values:
            query = self._parsed(example.call(user, value))
            if not (odds := query and self._solved(query)):
                break
            if _is_whole(odds):
                shares: Shares = {labels.index(x): chance for x, chance in odds.outcomes.items()}
                _allow_for(odds, shares, range(len(labels)) if odds.remainder else ())
                columns[_example_text(value or user.name)] = shares
        return columns

    def _of_example(self, user: Routine) -> str:
        of = user.returns
        labels: list[str | bool] = list(of.labels) if isinstance(of, Enum) else [True, False]
        if len(labels) > _MOST_LABELS or not rolls.is_rolled(user):
            return ""
        found = None
        for example in examples(self._program, user):
            columns = self._played_out(user, example, labels)
            if any(len(shares) > 1 for shares in columns.values()):
                found = example, columns
                # Rows that are all alike say little, so another parameter is tried.
                if len({tuple(map(percent, s.values())) for s in columns.values()}) > 1:
                    break
        if not found:
            return ""
        self._played.add(user)
        (varied, _, fixed), columns = found
        others = series(f"{escaped(_example_text(v))} as {words(n)}" for n, v in fixed.items())
        caption = f"An example: the result of {self._names.link(user)} in a new game"
        caption += f", for each {tag('var', words(varied))} shown" if varied else ""
        caption += f", with {others}" if others else ""
        caption += ". It counts abilities in, and takes the usual values and choices for all else."
        heading = capitalised(words(varied or "roll"))
        names = list(of.labels) if isinstance(of, Enum) else ["yes", "no"]
        results = [unescape(capitalised(words(name))) for name in names]
        return _figure(caption, heading, columns, results, f"Odds of {_example_text(user.name)}")


def _is_whole(odds: Odds) -> bool:
    """Whether so little is missing that it can be left unsaid."""
    return not odds.refused and odds.remainder <= Fraction(1, 10**6)


def _example_text(spelling: str) -> str:
    return spelling.rpartition(".")[2].replace("_", " ")


def _is_zero(node: nodes.Expression) -> bool:
    return isinstance(node, nodes.Number) and node.value == 0


def _is_taken(terms: Sequence[rolls.Term]) -> bool:
    return all(sign < 0 for sign, _ in terms)


def _negated(terms: Sequence[rolls.Term]) -> list[rolls.Term]:
    return [(-sign, node) for sign, node in terms]


def _sum(terms: Sequence[rolls.Term]) -> nodes.Expression:
    """It opens with a term that is added, if there is one."""
    others = list(terms)
    sign, first = others.pop(next((n for n, (sign, _) in enumerate(terms) if sign > 0), 0))
    first = first if sign > 0 else nodes.Negate(first.span, first)
    signs = tuple("+" if sign > 0 else "-" for sign, _ in others)
    parts = (first, *(node for _, node in others))
    return nodes.Arithmetic(first.span, parts, signs) if others else first


def _telling(ranges: Sequence[Bounds], odds: Odds) -> range:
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


def _kept_within(telling: range, low: Fraction | float, high: Fraction | float) -> range:
    """Every modifier that can come up or, if they are many, those nearest the telling ones."""
    if high < low + _MOST_MODIFIERS:
        return range(floor(low), ceil(high) + 1)
    first, last = telling[0], telling[-1]
    if first < low:
        first, last = ceil(low), max(last, ceil(low) + _FEWEST_MODIFIERS - 1)
    if last > high:
        first, last = min(first, floor(high) - _FEWEST_MODIFIERS + 1), floor(high)
    return range(first, last + 1, max(1, ceil(Fraction(last - first, _MOST_MODIFIERS - 1))))


def _shares(odds: Odds, ranges: Sequence[Bounds], modifiers: Iterable[int]) -> dict[int, Shares]:
    # `otherwise` takes what is left wherever it stands.
    rows = sorted(enumerate(ranges), key=lambda row: row[1] == (None, None))
    # Between two of these cuts, every total falls in the same row.
    cuts = {ceil(low) for low, _ in ranges if low is not None}
    cuts |= {floor(high) + 1 for _, high in ranges if high is not None}
    totals, sums = list(odds.outcomes), [Fraction(0), *accumulate(odds.outcomes.values())]
    found: dict[int, Shares] = {modifier: {} for modifier in modifiers}
    for modifier, shares in found.items():
        places = sorted({0, len(totals), *(bisect_left(totals, cut - modifier) for cut in cuts)})
        for start, end in pairwise(places):
            row = next(_fitting(rows, totals[start] + modifier), None)
            shares[row] = shares.get(row, 0) + sums[end] - sums[start]
        if odds.remainder:
            lies = proof_of(odds).result.values + point(modifier)
            edges = (*cuts, *(cut - 1 for cut in cuts))
            reached = (next(_fitting(rows, edge), None) for edge in edges if edge in lies)
            _allow_for(odds, shares, [row for row in reached if row is not None])
    return found


def _allow_for(odds: Odds, shares: Shares, rows: Iterable[int]) -> None:
    """A row that the remainder may reach is not shown as impossible."""
    for row in rows:
        shares.setdefault(row, odds.remainder)


def _fitting(rows: Sequence[tuple[int, Bounds]], total: int) -> Iterator[int]:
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
