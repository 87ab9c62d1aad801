"""A stage: a piece of a game with no cycle, several exits, and at most one side that chooses.

One draw is a stage, and so is one question. So is a whole turn, which is then held once for all
the positions that it is played from. A stage is a question with very many answers: each *policy*,
one answer to each of its own questions, gives the exits some chances.

Its *places* are numbered: first the exits, then the steps, each after all that it leads to.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm
from operator import itemgetter, mul
from typing import Any, NamedTuple

from rulewright.probability.best.sides import Side

#: Among exact worths, the only float is minus infinity.
Worth = float | Fraction
#: For each question in order, the position of its answer. That of the default is 0.
Policy = tuple[int, ...]
#: `max` or `min`.
Pick = Callable[[Sequence[Any]], Any]

#: Where an exit leads, for one who must bring the game to an end.
DOOM, NOWHERE, OUT = -1, 0, 1


class Step(NamedTuple):
    places: tuple[int, ...]
    #: Empty for a question.
    weights: tuple[int, ...] = ()


class Stage:
    def __init__(self, side: Side, exits: int, steps: list[Step]) -> None:
        self.side, self.exits, self.steps = side, exits, steps
        self.size = sum(len(step.places) for step in steps)
        self._quick = [(_getter(places), _chances(weights)) for places, weights in steps]
        #: The place of each question.
        self.questions = [place for place, step in enumerate(steps, exits) if not step.weights]
        self.defaults: Policy = (0,) * len(self.questions)
        #: The latest policy that was best somewhere, which is a good guess for a like position.
        self.guess = self.defaults
        roundings = [0] * exits
        for places, weights in steps:
            roundings.append(max(map(roundings.__getitem__, places)) + len(weights) + 2)
        #: The error of `worths`, at most, as a share of the largest worth that it is given.
        self.error = (roundings[-1] + 2) * 2.0**-52
        self._spreads: dict[tuple[Policy, bool], list[tuple[int, Worth]]] = {}
        self._ways_out: dict[tuple[tuple[int, ...], Pick], Policy | None] = {}

    def worths(self, given: list[Worth], pick: Pick) -> list[Worth]:
        """Extends the worths of the exits, in floating point, with those of the steps."""
        add = given.append
        for get, chances in self._quick:
            add(sum(map(mul, chances, get(given))) if chances else pick(get(given)))
        return given

    def exact_worths(self, given: list[Worth], pick: Pick) -> list[Worth]:
        for (get, _), (_, weights) in zip(self._quick, self.steps, strict=True):
            parts = get(given)
            if not weights or len(parts) == 1:
                given.append(pick(parts))
            elif float in map(type, parts):
                given.append(min(parts))
            else:
                ratios = [part.as_integer_ratio() for part in parts]
                unit = lcm(*[below for _, below in ratios])
                scaled = [above * (unit // below) for above, below in ratios]
                given.append(Fraction(sum(map(mul, weights, scaled)), unit * sum(weights)))
        return given

    def policy(self, worths: Sequence[Worth]) -> Policy:
        """The first answer to each question that is worth what the question is."""
        quick, exits = self._quick, self.exits
        return tuple([quick[at - exits][0](worths).index(worths[at]) for at in self.questions])

    def visits(self, policy: Policy, *, exact: bool = False) -> list[Worth]:
        """The chance of coming to each place."""
        found: list[Worth] = [0] * (self.exits + len(self.steps))
        found[-1], answers = Fraction(1) if exact else 1.0, list(policy)
        for number in reversed(range(len(self.steps))):
            (places, weights), chance = self.steps[number], found[self.exits + number]
            if not weights:
                found[places[answers.pop()]] += chance
            elif chance:
                whole = sum(weights)
                for place, weight in zip(places, weights, strict=True):
                    found[place] += chance * (Fraction(weight, whole) if exact else weight / whole)
        return found

    def spread(self, policy: Policy, *, exact: bool = False) -> list[tuple[int, Worth]]:
        """The exits that a policy may come to, with their chances."""
        if (known := self._spreads.get((policy, exact))) is None:
            chances = self.visits(policy, exact=exact)[: self.exits]
            known = self._spreads[policy, exact] = [(n, p) for n, p in enumerate(chances) if p]
        return known

    def way_out(self, exits: tuple[int, ...], pick: Pick) -> Policy | None:
        """The policy, if whoever picks so may come to an exit that is OUT, and never to DOOM."""
        if (exits, pick) not in self._ways_out:
            grades = list(exits)
            for get, chances in self._quick:
                parts = get(grades)
                grades.append(pick(parts) if not chances else DOOM if DOOM in parts else max(parts))
            self._ways_out[exits, pick] = self.policy(grades) if grades[-1] == OUT else None
        return self._ways_out[exits, pick]


def _getter(places: tuple[int, ...]) -> Callable[[Sequence[Any]], Sequence[Any]]:
    return itemgetter(*places) if places[1:] else itemgetter(slice(places[0], places[0] + 1))


def _chances(weights: tuple[int, ...]) -> tuple[float, ...]:
    """None is 0, as that times an endless worth would be no number."""
    whole = sum(weights)
    return tuple([weight / whole or 5e-324 for weight in weights])
