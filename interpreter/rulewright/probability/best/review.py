"""What a solved game says of its defaults and of its options.

The defaults are followed against the opponents' best play. What each loses, times how often it is
met, adds up to all that the defaults lose.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from heapq import nlargest
from math import inf
from operator import itemgetter

from rulewright.diagnostics import Span
from rulewright.graphs import reachable
from rulewright.probability.best.graph import Asked, Node
from rulewright.probability.best.iteration import TIE, Worths
from rulewright.probability.best.sides import Side
from rulewright.probability.best.situations import Situations
from rulewright.probability.best.solving import Solution
from rulewright.probability.best.stages import Policy, Stage
from rulewright.rolling import Budget
from rulewright.values.state import Value

_LISTED, _WORDED, _SAMPLE = 5, 200, 150
#: A cycle is gone round until this share of what came into it is left, or this many times.
_LEFT, _MOST_ROUNDS = 1e-6, 500


@dataclass(frozen=True)
class Mistake:
    """A question at which the default is not the best answer."""

    who: str
    prompt: str
    #: Where the rules ask it, as `file:line:column`.
    place: str
    situation: str
    default: str
    better: str
    #: What the default gives away each time, or None if it may make play go on for ever.
    loss: float | None
    #: How many times it is met in one play, on average.
    met: float


@dataclass(frozen=True)
class NeverBest:
    """The options of one question that some other beats, wherever the answer matters."""

    who: str
    #: One of its prompts.
    prompt: str
    place: str
    options: tuple[str, ...]


class Review:
    def __init__(self, solution: Solution, budget: Budget) -> None:
        self._worths: Worths = solution.worths.in_floats()
        self._layers, self._graph = self._worths.layers, self._worths.layers.graph
        self._machine, self._budget = solution.problem.machine, budget

    def _losses(self, stage: Stage, inside: list[float], place: int) -> list[float]:
        """What each answer to a question is worth less than the best, with ties as 0."""
        best = inside[place]
        near = TIE * abs(best) if abs(best) < inf else 0
        onward = map(inside.__getitem__, stage.steps[place - stage.exits].places)
        return [
            0 if worth == best or abs(worth - best) <= near else abs(worth - best)
            for worth in onward
        ]

    def _inside(self, number: int) -> list[float]:
        self._budget.check()
        return list(map(float, self._worths.inside(number)))

    def _visits(self) -> dict[int, float]:
        visits: dict[int, float] = {}
        coming = {0: 1.0}
        policies: dict[int, Policy] = {}
        for members in reversed(self._layers.components):
            enough = _LEFT * sum(coming.get(number, 0) for number in members)
            for _ in range(_MOST_ROUNDS):
                self._budget.check()
                for number in filter(coming.__contains__, reversed(members)):
                    mass, stage = coming.pop(number), self._layers.stages[number]
                    visits[number] = visits.get(number, 0) + mass
                    if number not in policies:
                        is_best = stage.side is Side.OPPONENTS
                        policies[number] = (
                            self._worths.policy(number) if is_best else stage.defaults
                        )
                    targets = self._graph.targets[number]
                    for place, chance in stage.spread(policies[number]):
                        coming[targets[place]] = coming.get(targets[place], 0) + mass * chance
                if sum(coming.get(number, 0) for number in members) <= enough:
                    break
        return visits

    def may_not_end(self) -> bool:
        """Whether best play can come to where it is kept from ever ending."""
        worths = self._worths

        def onward(number: int) -> list[int]:
            if number in worths.trapped or not (stage := self._layers.stages.get(number)):
                return []
            self._budget.check()
            targets = self._graph.targets[number]
            return [targets[place] for place, _ in stage.spread(worths.policy(number))]

        return bool(worths.trapped) and not worths.trapped.isdisjoint(reachable([0], onward))

    def _slips(self) -> Iterator[tuple[float, float, list[float], int, Asked]]:
        """For each default that loses: its cost, its visits, each answer's loss, and its place."""
        reaching: dict[Stage, list[float]] = {}
        # Worths near where following stopped are not true ones.
        rarest = 0 if self._layers.is_whole else _LEFT
        for number, visits in self._visits().items():
            if (stage := self._layers.stages[number]).side is Side.PLAYERS:
                inside = self._inside(number)
                if stage not in reaching:
                    reaching[stage] = list(map(float, stage.visits(stage.defaults)))
                for place, asked in self._graph.questions(number):
                    met = visits * reaching[stage][place]
                    if met > rarest and (losses := self._losses(stage, inside, place))[0]:
                        yield met * losses[0], met, losses, number, asked

    def _sample(self) -> Iterator[Node]:
        asking = [number for number, stage in self._layers.stages.items() if stage.questions]
        for number in asking[:: 1 + len(asking) // _SAMPLE]:
            questions = list(self._graph.questions(number))
            for _, asked in questions[:: 1 + len(questions) * len(asking) // (4 * _SAMPLE)]:
                yield self._graph.whole(number, asked)

    def mistakes(self) -> list[Mistake]:
        """The costliest first."""
        slips = nlargest(_WORDED, self._slips(), key=itemgetter(0))
        nodes = [self._graph.whole(number, asked) for *_, number, asked in slips]
        words = Situations(self._machine, [*nodes, *self._sample()] if slips else [])
        alike: dict[Mistake, list[tuple[Node, float]]] = {}
        for (_, met, losses, _, asked), node in zip(slips, nodes, strict=True):
            state, choice = node[0].state, asked.choice
            default, better = (asked.answers[n] for n in (0, losses.index(0)))
            mistake = Mistake(
                words.name(state, choice.who),
                str(choice.prompt),
                str(_place(asked)),
                "",
                words.answer(state, choice, default),
                words.answer(state, choice, better),
                float(f"{losses[0]:.10g}") if losses[0] < inf else None,
                0,
            )
            alike.setdefault(mistake, []).append((node, met))
        found: dict[Mistake, float] = {}
        for mistake, places in alike.items():
            situations = words.of([node for node, _ in places])
            for situation, (_, met) in zip(situations, places, strict=True):
                placed = replace(mistake, situation=situation)
                found[placed] = found.get(placed, 0) + met
        costliest = nlargest(_LISTED, found, key=lambda m: (m.loss or inf) * found[m])
        return [replace(mistake, met=float(f"{found[mistake]:.5g}")) for mistake in costliest]

    def never_best(self) -> list[NeverBest]:
        taken: set[Hashable] = set()
        beaten: dict[tuple[Span, int, Value], Asked] = {}
        #: For each call's stage, the options that have not been seen to be taken.
        doubtful: dict[Stage, set[Hashable]] = {}
        for number, stage in reversed(self._layers.stages.items()):
            if not stage.questions or (stage in doubtful and doubtful[stage] <= taken):
                continue
            inside, offered = self._inside(number), set[Hashable]()
            for place, asked in self._graph.questions(number):
                losses, choice = self._losses(stage, inside, place), asked.choice
                site, is_list = _place(asked), choice.form in ("several", "boxes")
                for answer, loss in zip(asked.answers, losses, strict=True):
                    for option in answer if is_list else (answer,):
                        offered.add(key := (site, choice.who, option))
                        if loss:
                            beaten.setdefault(key, asked)
                        elif any(losses):
                            taken.add(key)
            if stage in self._graph.calls:
                doubtful[stage] = offered
        words = Situations(self._machine, [])
        found: dict[tuple[Span, int], NeverBest] = {}
        for (site, who, option), asked in beaten.items():
            if (site, who, option) not in taken:
                state, choice = asked.node[0].state, asked.choice
                first = NeverBest(words.name(state, who), str(choice.prompt), str(site), ())
                old = found.get((site, who), first)
                options = (*old.options, words.value(state, choice.type, option))
                found[site, who] = replace(old, options=options)
        return list(found.values())


def _place(asked: Asked) -> Span:
    site = asked.node[0].stop.site
    assert site
    return site.span
