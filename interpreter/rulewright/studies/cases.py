"""The cases of a study, and the words that tell them apart."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from rulewright.languages import AS_WRITTEN, Language, Message


class Case(NamedTuple):
    """`then` or `counted` says what is measured, where that is not the query's own value."""

    query: str
    ruleset: str | None = None
    vary: tuple[tuple[str, str], ...] = ()
    then: str | None = None
    counted: str | None = None

    @property
    def measure(self) -> str:
        if self.counted is None:
            return self.then or ""
        return Message("count of {name}", name=self.counted)

    def value(self, name: str) -> str:
        return dict(self.vary)[name]


class Facet(NamedTuple):
    """One way in which cases can differ."""

    name: str
    of: Callable[[Case], str]
    #: What the cases have for it, each once.
    values: list[str]
    is_varied: bool

    def phrase(self, case: Case) -> str:
        return f"{self.name}={self.of(case)}" if self.is_varied else self.of(case)


class Legend:
    """What cases share goes in their title, and what tells them apart in each one's name."""

    def __init__(self, cases: Sequence[Case], language: Language = AS_WRITTEN) -> None:
        def facet(name: str, of: Callable[[Case], str], is_varied: bool = False) -> Facet:
            return Facet(name, of, list(dict.fromkeys(map(of, cases))), is_varied)

        first = cases[0]
        query = facet(language.say("query"), lambda case: case.query)
        ruleset = facet(language.say("ruleset"), lambda case: case.ruleset or "")
        varied = [facet(name, partial(Case.value, name=name), True) for name, _ in first.vary]
        self.facets = [each for each in (query, *varied, ruleset) if each.values[1:]]
        self.varied = [each for each in self.facets if each.is_varied]
        self.compares_rulesets = self.facets == [ruleset] and len(cases) == 2
        shared = [each.phrase(first) for each in (query, *varied) if each not in self.facets]
        self.title = ", ".join(filter(None, shared))
        holes = {"measure": first.measure, "query": self.title}
        if first.measure and query in self.facets:
            measure = language.text(first.measure) if first.counted else first.measure
            self.title = ", ".join(filter(None, (measure, self.title)))
        elif first.counted:
            self.title = language.say("{measure} in {query}", **holes)
        elif first.measure:
            self.title = language.say("{measure} after {query}", **holes)

    def name(self, case: Case, without: Facet | None = None) -> str:
        return ", ".join(facet.phrase(case) for facet in self.facets if facet != without)
