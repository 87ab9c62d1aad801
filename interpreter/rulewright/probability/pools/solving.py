"""The odds of the observed values, each with a witness. Independent parts are solved apart."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from math import prod

from rulewright.probability.draws import Draws
from rulewright.probability.pools import lists
from rulewright.probability.pools.faces import FaceSweep, Witness, holds_all
from rulewright.probability.pools.schedule import Node, Schedule
from rulewright.probability.pools.sources import Source, Throw
from rulewright.probability.pools.sweeping import Move, Outcome, fixed_step, sweep
from rulewright.probability.pools.terms import Linear, Term, key_of
from rulewright.probability.pools.uses import OF_BAGS, Component, Uses, bags_of, reached
from rulewright.rolling import Reading, Weights
from rulewright.rolling.ranked_pools import RankedPool
from rulewright.rolling.reading import HIGHEST_SCORE, Reader
from rulewright.rolling.tallies import tally_rolls
from rulewright.values.state import Value

#: With more sums over its dice than this, a pool is swept, which need not keep them all.
_MOST_TALLIES = 3
_MOST_TALLIES_UNSWEPT = 8

#: Each witness with its weight, and the denominator.
Witnesses = tuple[list[tuple[Witness, int]], int]


def solve(drawn: Sequence[Source | Throw], observed: Sequence[Value], draws: Draws) -> Witnesses:
    uses = Uses(drawn, observed)
    is_alone = len(uses.components) == 1
    solved = [_solved(component, uses, draws, is_alone) for component in uses.components]
    found = solved[0][0]
    if not is_alone:
        supplied: dict[Hashable, Node] = {}
        steps = []
        for number, component in enumerate(uses.components):
            nodes = {key: Node(number) for key in component.cuts}
            supplied |= nodes
            moves = [Move((), values, n, pieces[0]) for values, n, pieces in solved[number][0]]
            steps.append(fixed_step(nodes.values(), moves))
        schedule = Schedule(supplied, len(steps), observed, sums=uses.sums)
        found = sweep(steps, (), schedule, draws.budget)
    witnesses = [
        ({k: v for piece in pieces for k, v in piece.items()}, n) for _, n, pieces in found
    ]
    return witnesses, prod(denominator for _, denominator in solved)


def _solved(
    component: Component, uses: Uses, draws: Draws, is_alone: bool
) -> tuple[list[Outcome[Witness]], int]:
    """`rolling` is quicker where it can be told all that is read."""
    throws, groups = component.throws, component.groups
    is_one_throw = len(throws) == 1 and len(groups) == len(throws[0].sources)
    is_one_group = not throws and len(groups) == 1 and not groups[0].first.urn
    reading = _reading(component) if is_one_throw or is_one_group else None
    if is_one_throw and (reading or not component.is_plain):
        rolls = draws.rolls(
            throws[0].dice, throws[0].bonus, reading or _wholes(throws[0], dice=True)
        )
        found: list[tuple[Witness, int]] = [({throws[0]: r}, n) for r, n in rolls.outcomes.items()]
        denominator = rolls.denominator
    elif is_one_group and reading and Reader(reading).tally_is_enough:
        found, denominator = _tallied(groups[0].sources, reading, draws)
    elif not component.cuts and not throws and all(group.first.urn for group in groups):
        cards = next(iter(groups)).first.pool.die.outcomes
        sources = [source for group in groups for source in group.sources]
        found, denominator = [(dict(zip(sources, Counter(cards).elements(), strict=False)), 1)], 1
    else:
        return FaceSweep(component, uses, draws.budget).run()
    if is_alone:
        return [Outcome((), n, [witness]) for witness, n in found], denominator
    return _with_cuts(component, found, draws), denominator


def _tallied(sources: list[Source], reading: Reading, draws: Draws) -> Witnesses:
    """Faces may be of any type, so they go by their places."""
    die, size = sources[0].pool.die, len(sources)
    faces = list(die.outcomes)
    tests = tuple([test(face) for face in faces].__getitem__ for test in reading.tests)
    pool = RankedPool(
        size, Weights(dict(enumerate(die.outcomes.values())), die.denominator), 0, size, ()
    )
    rolls, denominator = tally_rolls(pool, Reader(Reading(tests=tests)), draws.budget)
    found: list[tuple[Witness, int]] = [
        (dict(zip(sources, map(faces.__getitem__, roll.dice), strict=True)), weight)
        for roll, weight in rolls.items()
    ]
    return found, denominator


def _with_cuts(
    component: Component, found: list[tuple[Witness, int]], draws: Draws
) -> list[Outcome[Witness]]:
    def leaves(witness: Witness) -> dict[Term, Value]:
        values: dict[Term, Value] = {}
        for throw in component.throws:
            values |= {leaf: getattr(witness[throw], name) for name, leaf in throw.wholes.items()}
        shown = Counter(witness[component.throws[0]].dice if component.throws else witness.values())
        # A roll's sources are only ever read added together, so the first with a face counts it.
        for group in component.groups:
            values |= {leaf: shown.pop(face, 0) for face, leaf in group.first.counts.items()}
        return values

    nodes = {key_of(leaf): Node(0) for leaf in leaves(found[0][0])}
    moves = [Move((), tuple(leaves(witness).values()), n, witness) for witness, n in found]
    schedule = Schedule(nodes, 1, list(component.cuts.values()))
    return sweep([fixed_step(nodes.values(), moves)], (), schedule, draws.budget)


def _wholes(throw: Throw, *, dice: bool = False) -> Reading:
    read = throw.wholes
    return Reading(
        total="total" in read,
        natural="natural" in read,
        size=bool(throw.sources),
        dice=dice or "dice" in read,
        all_dice="all_dice" in read,
    )


def _reading(component: Component) -> Reading | None:
    """What is read from a lone roll, or from like draws, if a `Reading` can say it."""
    sources = [group.first for group in component.groups]
    reading = _wholes(component.throws[0]) if component.throws else Reading()
    faces = {leaf: face for source in sources for face, leaf in source.counts.items()}
    tests: dict[Hashable, dict[Value, int]] = {}
    for symbol in reached(component.cuts.values(), into_bags=False).values():
        if isinstance(symbol, Linear):
            if scores := {faces[term]: n for term, n in symbol.parts.items() if term in faces}:
                tests[frozenset(scores.items())] = scores
        elif isinstance(symbol, Term) and symbol.function in OF_BAGS:
            bags = bags_of(symbol)
            if not all(holds_all(bag, source) for bag in bags for source in sources):
                return None
            if any(set(bag.counts) != set(faces.values()) for bag in bags) or any(
                count.constant for bag in bags for count in bag.counts.values()
            ):
                return None
            if symbol.function is lists.sets:
                reading = reading._replace(sets=True)
            elif (at := symbol.arguments[0]).from_top:
                reading = reading._replace(highest=max(reading.highest, at.place))
            else:
                reading = reading._replace(lowest=max(reading.lowest, at.place))
    cuts = [cut for cut in component.cuts.values() if isinstance(cut, Linear)]
    alone = {
        faces.get(t)
        for cut in cuts
        if len({faces.get(t) for t in cut.parts}) == 1
        for t in cut.parts
    }
    if component.throws and faces and alone >= set(faces.values()):
        return reading._replace(dice=True)
    most = _MOST_TALLIES if component.is_plain else _MOST_TALLIES_UNSWEPT
    is_deep = component.is_plain and reading.highest + reading.lowest > _MOST_TALLIES
    if (
        len(tests) > most
        or is_deep
        or any(abs(n) > HIGHEST_SCORE for t in tests.values() for n in t.values())
    ):
        return None
    return reading._replace(tests=tuple(map(_scorer, tests.values())))


def _scorer(scores: dict[Value, int]) -> Callable[[Value], int]:
    return lambda face: scores.get(face, 0)
