"""A study as a host asks for it, and what it gets back."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from rulewright.api.charts import Chart
from rulewright.api.plain_dice import no_rules
from rulewright.api.queries import DEFAULT_RUNS, Seed
from rulewright.api.ruleset import Ruleset
from rulewright.diagnostics import Diagnostic
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.probability.estimates import Simulation
from rulewright.probability.odds import Odds
from rulewright.studies.distributions import RUNNING_WORDS, Distribution, Running
from rulewright.studies.plots import plot
from rulewright.studies.spreadsheet import csv_text
from rulewright.studies.study import Study
from rulewright.studies.tuning import Tuner, Tuning
from rulewright.studies.variations import MOST_CASES, variation
from rulewright.values.display import fraction_text
from rulewright.values.text import brief, normal

Texts = str | Iterable[str]
#: The values to try for each name: a text such as "1..5" or "a,b", or the values themselves.
Variations = Mapping[str, str | Iterable[int | Fraction | str]]


class Finding(NamedTuple):
    """One case, and its answer."""

    query: str
    ruleset: str | None
    vary: dict[str, str]
    then: str | None
    counted: str | None
    answer: Odds | Simulation


class Findings:
    """Made by `study`. `running` is "at least" or "at most", to add up each outcome's chances."""

    def __init__(
        self, results: list[Distribution], warnings: list[Diagnostic], title: str | None
    ) -> None:
        self._results, self._title = results, title
        self.warnings = warnings
        self.cases = [
            Finding(c.query, c.ruleset, dict(c.vary), c.then, c.counted, result.answer)
            for result in results
            for c in [result.case]
        ]

    def to_json(self) -> list[dict[str, object]]:
        return [result.to_json() for result in self._results]

    def svg(self, running: Running = None) -> str:
        results = self._results
        if self._title is not None:
            results = [_as_case(result, query=self._title) for result in results]
        return plot(results, running=_fit_running(running))

    def csv(self, running: Running = None) -> str:
        return csv_text(self._results, at_most=_fit_running(running) == "at most")


def study(
    queries: Texts | Chart,
    ruleset: Ruleset | Mapping[str, Ruleset] | None = None,
    *,
    vary: Variations | None = None,
    vary_preset: Variations | None = None,
    then: Texts = (),
    count: Texts = (),
    tolerance: Fraction | None = None,
    runs: int | None = None,
    seed: Seed = None,
    jobs: int | None = None,
) -> Findings:
    """Answers each query, or each case of a chart, under each ruleset and each variation.

    The odds are exact unless `runs` asks for a simulation.
    """
    chart = queries if isinstance(queries, Chart) else None
    if chart and chart.error:
        raise RulewrightError(f'the chart "{chart.title}" has no cases: {chart.error}')
    texts = [case.query for case in chart.cases] if chart else _texts(queries, "queries")
    if not texts:
        raise _wrong("a study needs a query")
    varied, starts = _variations(vary, "vary"), _variations(vary_preset, "vary_preset")
    if twice := varied.keys() & starts.keys():
        raise _wrong(f"`{min(twice)}` is given to both `vary` and `vary_preset`")
    then, count = _texts(then, "then"), _texts(count, "count")
    asked = Study(texts, _rulesets(ruleset), varied | starts, then, count, starts)
    results = asked.odds(tolerance=tolerance) if runs is None else asked.simulate(runs, seed, jobs)
    if chart:
        # The measure changes slowest of all, and the query next.
        each = len(results) // (len(texts) * max(1, len(then) + len(count)))
        for number, result in enumerate(results):
            values = chart.cases[number // each % len(texts)].values
            results[number] = _as_case(result, vary=(*values.items(), *result.case.vary))
    return Findings(results, asked.warnings, chart.title if chart else None)


def tune(
    query: str,
    ruleset: Ruleset | None = None,
    *,
    vary: Variations,
    target: float | Fraction,
    then: str | None = None,
    count: str | None = None,
    runs: int = DEFAULT_RUNS,
    seed: Seed = None,
    jobs: int | None = None,
) -> Tuning:
    """The value, of the one name in `vary`, that brings a chance or a mean nearest the target."""
    varied, (rules, *others) = _variations(vary, "vary"), _rulesets(ruleset).values()
    if len(varied) != 1 or others or (then and count):
        raise _wrong(
            "`tune` takes one ruleset, one name in `vary`, and not both `then` and `count`"
        )
    if not isinstance(target, int | float | Fraction) or str(target) in ("nan", "inf", "-inf"):
        raise _wrong(f"`target` is a number, such as 0.7, not {brief(target)}")
    if not all(isinstance(text, str) for text in (query, then or "", count or "")):
        raise _wrong("`query`, `then` and `count` are texts")
    if not isinstance(runs, int) or runs < 1:
        raise _wrong(f"`runs` is a whole number above 0, not {brief(runs)}")
    # A float stands for the decimal that was typed.
    wanted = Fraction(str(target)) if isinstance(target, float) else Fraction(target)
    return Tuner(rules, query, varied.popitem(), wanted, then=then, count=count).run(
        runs, seed, jobs
    )


def _as_case(
    result: Distribution, query: str | None = None, vary: tuple[tuple[str, str], ...] | None = None
) -> Distribution:
    case = result.case._replace(query=query or result.case.query, vary=vary or result.case.vary)
    return Distribution(case, result.answer, result.type, result.language)


def _wrong(message: str) -> RulewrightError:
    return RulewrightError(message, code="wrong-arguments")


def _fit_running(running: Running) -> Running:
    if running not in (None, *RUNNING_WORDS):
        raise _wrong(f'`running` is "at least" or "at most", not {brief(running)}')
    return running


def _texts(given: object, argument: str) -> list[str]:
    items = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    texts = [item for item in items if isinstance(item, str)]
    if len(texts) < len(items):
        raise _wrong(f"`{argument}` is a text or a list of texts, not {brief(given)}")
    return texts


def _rulesets(given: object) -> dict[str | None, Ruleset]:
    if given is None or isinstance(given, Ruleset):
        return {None: given or no_rules(DEFAULT_LIMITS)}
    is_named = isinstance(given, Mapping) and all(
        isinstance(name, str) and isinstance(rules, Ruleset) for name, rules in given.items()
    )
    if not (isinstance(given, Mapping) and given and is_named):
        raise _wrong(f"`ruleset` is a `Ruleset`, or maps names to them, not {brief(given)}")
    return dict(given)


def _variations(given: object, argument: str) -> dict[str, list[str]]:
    if given is None:
        return {}
    if not isinstance(given, Mapping) or not all(isinstance(name, str) for name in given):
        raise _wrong(f'`{argument}` maps names to values, as in {{"bonus": "1..5"}}')
    return {normal(name): _values(name, values) for name, values in given.items()}


def _values(name: str, given: object) -> list[str]:
    if isinstance(given, str):
        return variation(f"{name}={given}")[1]
    items = list(islice(given, MOST_CASES + 1)) if isinstance(given, Iterable) else []
    if not items or not all(isinstance(item, int | Fraction | str) for item in items):
        raise _wrong(f'`{name}` needs a text such as "1..5", or a list of numbers or texts')
    if len(items) > MOST_CASES:
        raise RulewrightError(f"`{name}` has more than {MOST_CASES:,} values", code="limit")
    return [item if isinstance(item, str) else _spelt(item) for item in items]


def _spelt(value: int | Fraction) -> str:
    return str(value).lower() if isinstance(value, bool) else fraction_text(Fraction(value))
