"""Exact and simulated answers in one shape, and the rows in which to show them."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, count
from typing import Literal, NamedTuple

from rulewright.api.queries import Query, code_of
from rulewright.checker.program import Enum
from rulewright.checker.types import BOOL, INT, NOTHING, NUMBER, ROLL, Type, present
from rulewright.diagnostics import printable
from rulewright.languages import AS_WRITTEN, Language, Message
from rulewright.probability.envelopes import Proof
from rulewright.probability.estimates import Simulation
from rulewright.probability.figures import Bounds
from rulewright.probability.intervals import End, Interval, finite
from rulewright.probability.odds import Odds, proof_of, summary_of
from rulewright.probability.summaries import Summary
from rulewright.studies.cases import Case, Legend
from rulewright.values.display import told_apart, written
from rulewright.values.export import Exported
from rulewright.values.order import in_order

REFUSED = Message("(refused)")
#: At each end, outcomes with less than this chance in all share a row, unless they are few.
_TAIL, _FEW = 5e-5, 3
#: So that a d100 still has a row for each face.
_LONGEST, _GATHERED = 120, 60
_SLIGHT = Fraction(1, 10**10)

#: Whether each outcome's chance takes in the later outcomes, or the earlier ones.
Running = Literal["at least", "at most"] | None


RUNNING_WORDS = {"at least": Message("at least"), "at most": Message("at most")}


def _unsure(chance: float) -> float:
    return min(max(chance, 1e-300), 1 - 1e-15)


def _share(weight: int, ways: int) -> float:
    """A float that is 0 or 1 only if the chance is."""
    return weight / ways if weight in (0, ways) else _unsure(weight / ways)


class Row(NamedTuple):
    name: str
    values: list[Exported]


class Distribution:
    """One case's answer. `runs` is 0 where it is exact.

    A chance here is 0 only if the outcome is impossible, and 1 only if it is certain. The true
    chance may be greater, by as much as the remainder.
    """

    def __init__(
        self, case: Case, answer: Odds | Simulation, of: Type, language: Language = AS_WRITTEN
    ) -> None:
        self.case, self.answer, self.type, self.language = case, answer, of, language
        self.is_numbers = self.type in (INT, NUMBER, ROLL)
        if isinstance(answer, Odds):
            self.runs, self.remainder, self._proof = 0, answer.remainder, proof_of(answer)
            self.summary, refused = summary_of(answer), answer.refused
        else:
            self.runs, self.remainder, self._proof = answer.runs, Fraction(0), Proof()
            self.summary = Summary(answer.outcomes, answer.runs)
            refused = Fraction(answer.refused, answer.runs)
        self.refused = _share(*refused.as_integer_ratio())
        self._accepted = _share(*(1 - refused).as_integer_ratio())
        self.mean = self.summary.mean if self.is_numbers and self.summary.weights else None
        ways = self.summary.denominator
        self.chances = {value: _share(n, ways) for value, n in self.summary.weights.items()}

    @property
    def is_rough(self) -> bool:
        """Whether the remainder is large enough that chances must be shown by their bounds."""
        return self.remainder > _SLIGHT

    @property
    def mean_bounds(self) -> Bounds:
        bounds = self.summary.mean_bounds
        return finite(bounds.low), finite(bounds.high)

    def _place(self, value: Exported) -> End | None:
        """Where it stands among the numbers or the labels."""
        if isinstance(of := self.type, Enum):
            return list(of.labels).index(value) if value in of.labels else None
        return value if self.is_numbers or of is BOOL else None

    def _remainder_lies(self) -> Interval:
        """The places that the remainder may take."""
        if isinstance(self.type, Enum):
            return Interval(0, len(self.type.labels) - 1)
        return self._proof.result.values

    def _chance(self, followed: float, is_all: bool, places: Interval | None) -> float:
        """Of the outcomes at these places. `is_all` says that they are all that were followed."""
        if not self.remainder:
            return self._accepted if is_all else followed and _unsure(followed)
        lies = self._remainder_lies()
        if places and places.equals(lies) is False:
            return followed and _unsure(followed)
        takes_it = self.type is NOTHING or (places and places & lies == lies)
        is_sure = is_all and takes_it and not self._proof.may_refuse
        return self._accepted if is_sure else _unsure(followed)

    def chance(self, row: Row) -> float:
        found = [self.chances[value] for value in row.values if value in self.chances]
        if not found and all(value in self._proof.gaps for value in row.values):
            return 0.0
        low, high = self._place(row.values[0]), self._place(row.values[-1])
        places = None if low is None or high is None else Interval(low, high)
        return self._chance(sum(found), len(found) == len(self.chances), places)

    def column(self, rows: Sequence[Row], running: Running = None) -> list[float]:
        """The chance of each row, alone or with the rows after it or before it."""
        if not running or not self.answer.is_ordered:
            return [self.chance(row) for row in rows]
        step = -1 if running == "at least" else 1
        column, followed, count = [], 0.0, 0
        places = None
        for row in rows[::step]:
            found = [self.chances[value] for value in row.values if value in self.chances]
            followed, count = followed + sum(found), count + len(found)
            if row.values and (edge := self._place(row.values[0 if step < 0 else -1])) is not None:
                places = Interval(low=edge) if step < 0 else Interval(high=edge)
            column.append(self._chance(followed, 0 < count == len(self.chances), places))
        return column[::step]

    def to_json(self) -> dict[str, object]:
        query, ruleset, vary, then, count = self.case
        case = {"query": query, "ruleset": ruleset, "vary": dict(vary), "then": then}
        return {**case, "count": count, **self.answer.to_json()}


def distribution_of(case: Case, query: Query, answer: Odds | Simulation) -> Distribution:
    machine, routine = code_of(query)
    return Distribution(case, answer, routine.returns, machine.program.language)


class Comparison(Legend):
    """Results whose outcomes can share a table. Health and rounds taken cannot."""

    def __init__(self, results: list[Distribution]) -> None:
        super().__init__([result.case for result in results], results[0].language)
        self.language = results[0].language
        self.results, self.first = results, results[0]

    def table(
        self, rows: list[Row], running: Running = None
    ) -> tuple[list[str], list[list[float]]]:
        """The rows' names, and each case's chances. Refusals, if there are any, come last."""
        has_refusals = any(result.refused for result in self.results)
        columns = [r.column(rows, running) + [r.refused] * has_refusals for r in self.results]
        return [row.name for row in rows] + [self.language.text(REFUSED)] * has_refusals, columns


def comparisons(results: Sequence[Distribution]) -> list[Comparison]:
    groups: dict[tuple[str, str], list[Distribution]] = {}
    for result in results:
        sort = "numbers" if result.is_numbers else str(result.type)
        groups.setdefault((result.case.measure, sort), []).append(result)
    return list(map(Comparison, groups.values()))


def rows_of(results: Sequence[Distribution], *, evenly: bool = False) -> list[Row]:
    """Rows that take in every outcome. With `evenly`, numbers that never come up keep a row."""
    likeliest: dict[Exported, float] = {}
    for result in results:
        for value, chance in result.chances.items():
            likeliest[value] = max(chance, likeliest.get(value, 0))
    of, language = results[0].type, results[0].language
    if of is NOTHING:
        return [Row(language.say("(done)"), [None])]
    if results[0].is_numbers:
        return _number_rows(sorted(likeliest), likeliest, evenly) if likeliest else []
    if isinstance(present(of), Enum):
        enums = [enum for result in results if isinstance(enum := present(result.type), Enum)]
        labels = dict.fromkeys(label for enum in enums for label in enum.labels)
        # Bands are a scale, in which a gap says something. An enum may be a long list of names.
        shown = [label for label in labels if label in likeliest or enums[0].word == "bands"]
        values: list[Exported] = [None] * (None in likeliest) + shown
    else:
        values = [False, True] if of is BOOL else in_order(of, likeliest)
    names = told_apart(values, of, language)
    if len(values) <= _LONGEST or results[0].answer.is_ordered:
        return [Row(printable(names[value]), [value]) for value in values]
    kept = {value for value, _ in Counter(likeliest).most_common(_GATHERED)}
    others = [value for value in values if value not in kept]
    rows = [Row(printable(names[value]), [value]) for value in values if value in kept]
    return [*rows, Row(language.say("({count:,} others)", count=len(others)), others)]


def _named(values: list[Exported]) -> Row:
    last = f"..{written(values[-1])}" if len(values) > 1 else ""
    return Row(written(values[0]) + last, values)


def _round_step(span: int | Fraction, is_whole: bool) -> int | Fraction:
    """The least of 1, 2, 5, 10... that cuts the span into few enough rows."""
    # A power of ten that is surely too small, found without a float that could overflow.
    power = (span.numerator.bit_length() - span.denominator.bit_length()) * 3 // 10 - 8
    powers = count(max(power, 0) if is_whole else power)
    steps = (factor * Fraction(10) ** n for n in powers for factor in (1, 2, 5))
    step = next(step for step in steps if step * _GATHERED >= span)
    return step.numerator if step.denominator == 1 else step


def _tail(chances: list[float]) -> int:
    length = sum(total < _TAIL for total in accumulate(chances))
    return length if length > _FEW else 0


def _number_rows(values: list[Exported], chances: dict[Exported, float], evenly: bool) -> list[Row]:
    in_turn = [chances[value] for value in values]
    low, high = _tail(in_turn), len(values) - _tail(in_turn[::-1])
    if low >= high:
        low, high = 0, len(values)
    middle = values[low:high]
    span, is_whole = middle[-1] - middle[0], all(isinstance(value, int) for value in middle)
    if len(middle) > _LONGEST:
        step = _round_step(span, is_whole)
        # With a true least value to start from, the rows of a d1000 are 1..20, 21..40, all alike.
        rows = _gathered(middle, middle[0] // step * step if low else middle[0], step, evenly)
    elif evenly and is_whole and span <= 2 * _LONGEST:
        rows = _gathered(middle, middle[0], 1, evenly)
    else:
        rows = [_named([value]) for value in middle]
    before, after = ([_named(tail)] if tail else [] for tail in (values[:low], values[high:]))
    return before + rows + after


def _gathered(
    values: list[Exported], start: int | Fraction, step: int | Fraction, evenly: bool
) -> list[Row]:
    gathered: dict[int, list[Exported]] = {}
    for value in values:
        gathered.setdefault((value - start) // step, []).append(value)
    return [
        _named(gathered[n]) if n in gathered else Row(written(start + n * step), [])
        for n in (range(max(gathered) + 1) if evenly else gathered)
    ]
