"""What a simulation counted, and how far it can be trusted."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from math import sqrt

from rulewright.checker.program import Enum, Record
from rulewright.checker.types import (
    BOOL,
    BOXES,
    INT,
    NONE,
    NOTHING,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    Type,
    present,
)
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.probability.summaries import QUARTERS, Summary, as_float, json_number, root
from rulewright.values.export import Exported, Fields, as_json
from rulewright.values.order import in_order
from rulewright.values.text import brief, key_text, normal

CONFIDENCE = 0.95
_BOX_PARTS: dict[str, Type] = {"free": ListOf(INT), "ticked": ListOf(INT)}


def _deviations(confidence: float) -> float:
    from statistics import NormalDist

    if not (isinstance(confidence, float | Fraction) and 0 < confidence < 1 - 1e-15):
        raise RulewrightError("`confidence` must be between 0 and 1", code="wrong-arguments")
    return NormalDist().inv_cdf(float(1 + confidence) / 2)


def wilson(count: int, runs: int, confidence: float = CONFIDENCE) -> tuple[float, float]:
    """Wilson's score interval, which stays sound for things seen seldom or never."""
    squared = _deviations(confidence) ** 2
    if not runs:
        return 0.0, 1.0
    middle = (count + squared / 2) / (runs + squared)
    reach = sqrt(squared * (count * (runs - count) / runs + squared / 4)) / (runs + squared)
    return (middle - reach if count else 0.0, middle + reach if count < runs else 1.0)


def _outcome(of: Type, given: object) -> Exported:
    """A host's value as it is counted. One that the query could never give is a slip."""
    if given is None and (isinstance(of, Maybe) or of in (NONE, NOTHING)):
        return None
    of, hint = present(of), "Give a value like those in `outcomes`."
    if isinstance(of, Enum):
        if isinstance(given, str) and normal(given) in of.labels:
            return normal(given)
        hint = suggestion(key_text(given), of.labels)
    elif isinstance(of, ListOf):
        if isinstance(given, list | tuple):
            return tuple(_outcome(of.item, item) for item in given)
    elif isinstance(of, Record) or of is BOXES:
        parts = {p.name: p.type for p in of.parameters} if isinstance(of, Record) else _BOX_PARTS
        if isinstance(given, Mapping) and given.keys() == parts.keys():
            return Fields({name: _outcome(part, given[name]) for name, part in parts.items()})
    elif of in (INT, NUMBER, ROLL, BOOL):
        if isinstance(given, int | Fraction) and isinstance(given, bool) == (of is BOOL):
            return given
    elif isinstance(given, str):
        # Joining two texts can leave one that is not in normal form.
        return given if of is TEXT else normal(given)
    message = f"{brief(given)} cannot be an outcome: it is not {of.phrase()}"
    raise RulewrightError(message, hint, code="wrong-arguments")


class Simulation:
    """The counts of `outcomes` and `refused` add up to `runs`. Its `seed` gives it again.

    With `given`, `rejected` more were played, which did not meet the condition.
    """

    def __init__(
        self,
        of: Type,
        outcomes: Mapping[Exported, int],
        refusals: Mapping[str, int],
        seed: int | str,
        rejected: int = 0,
    ) -> None:
        self._type = of
        self._counts = dict(outcomes)
        self.seed = seed
        self.rejected = rejected
        self.refused = sum(refusals.values())
        self.runs = sum(outcomes.values()) + self.refused
        #: The reasons for refusal, the commonest first.
        self.refusals = sorted(refusals, key=lambda reason: (-refusals[reason], reason))

    @cached_property
    def outcomes(self) -> dict[Exported, int]:
        """How often each value came up, from the least value to the greatest."""
        return {value: self._counts[value] for value in in_order(self._type, self._counts)}

    @property
    def is_ordered(self) -> bool:
        """Whether "at least" means anything: the outcomes are numbers or labels."""
        return self._type in (INT, NUMBER, ROLL) or isinstance(self._type, Enum)

    @cached_property
    def mean(self) -> Fraction | None:
        """The mean of `outcomes`, where they are numbers; for true and false, the share of true."""
        if self._type not in (INT, NUMBER, ROLL, BOOL) or not self._counts:
            return None
        total = sum(value * count for value, count in self._counts.items())
        return Fraction(total, self.runs - self.refused)

    @cached_property
    def _summary(self) -> Summary:
        return Summary(self.outcomes, self.runs)

    @property
    def quartiles(self) -> tuple[Exported, ...] | None:
        """The least numbers or labels that a quarter, a half and three quarters did not pass."""
        if not (self.is_ordered and self._counts):
            return None
        return tuple(map(self._summary.quantile, QUARTERS))

    @property
    def median(self) -> Exported:
        return self.quartiles and self.quartiles[1]

    @property
    def standard_deviation(self) -> float | None:
        if self._type not in (INT, NUMBER, ROLL) or not self._counts:
            return None
        return as_float(self._summary.deviation)

    def interval(self, value: object, confidence: float = CONFIDENCE) -> tuple[float, float]:
        """The range in which the true chance of one outcome is likely to lie."""
        return wilson(self._counts.get(_outcome(self._type, value), 0), self.runs, confidence)

    def mean_interval(self, confidence: float = CONFIDENCE) -> tuple[Fraction, Fraction] | None:
        """The range in which the true mean is likely to lie. It takes two runs or more."""
        mean, size = self.mean, self.runs - self.refused
        if mean is None or size < 2:
            return None
        if self._type is BOOL:
            low, high = wilson(self._counts.get(True, 0), size, confidence)
            return Fraction(low), Fraction(high)
        # Exact arithmetic, as outcomes may be too large for a float.
        error = root(self._summary.variance / (size - 1))
        reach = error * Fraction(_deviations(confidence))
        return mean - reach, mean + reach

    def to_json(self) -> dict[str, Exported]:
        around = self.mean_interval()
        spread = None if self.standard_deviation is None else self._summary
        return {
            "runs": self.runs,
            "rejected": self.rejected,
            "seed": self.seed,
            "outcomes": [
                {"value": as_json(value), "count": n, "interval": list(wilson(n, self.runs))}
                for value, n in self.outcomes.items()
            ],
            "refused": self.refused,
            "mean": json_number(self.mean),
            "mean_interval": around and [json_number(bound) for bound in around],
            "median": as_json(self.median),
            "quartiles": self.quartiles and list(map(as_json, self.quartiles)),
            "standard_deviation": spread and json_number(spread.deviation),
        }

    def __repr__(self) -> str:
        return f"<Simulation of {self.runs:,} runs>"
