"""Takes an item that is made of several draws, such as the better of two dice, as one draw.

The items of a list are then like draws again. That holds only if nothing else reads the parts.
"""

from collections.abc import Hashable, Sequence

from rulewright.probability.pools.schedule import Node, Schedule
from rulewright.probability.pools.sources import Source, single
from rulewright.probability.pools.sweeping import Move, fixed_step, sweep
from rulewright.probability.pools.terms import Failed, Term, key_of
from rulewright.probability.pools.uses import reached
from rulewright.rolling import Budget, Weights
from rulewright.values.state import Value

#: The draws of one item may go this many ways in all.
_MOST_WAYS = 10_000


def leaves_of(values: Sequence[Value]) -> set[Term]:
    found = reached(values).values()
    return {each for each in found if isinstance(each, Term) and each.function is None}


def compound(item: Value, parts: Sequence[Source], budget: Budget) -> Source | None:
    """None unless the item is made of these draws alone."""
    ways = denominator = 1
    for part in parts:
        ways, denominator = ways * len(part.counts), denominator * part.pool.die.denominator
    cases = {case for part in parts for case in part.counts.values()}
    if ways > _MOST_WAYS or any(part.urn for part in parts) or not leaves_of([item]) <= cases:
        return None
    supplied: dict[Hashable, Node] = {}
    steps = []
    for number, part in enumerate(parts):
        nodes = {key_of(case): Node(number) for case in part.counts.values()}
        supplied |= nodes
        moves = [
            Move((), tuple([int(other == face) for other in part.counts]), n, part.taped(face))
            for face, n in part.pool.die.outcomes.items()
        ]
        steps.append(fixed_step(nodes.values(), moves))
    found = sweep(steps, (), Schedule(supplied, len(steps), [item]), budget)
    if any(type(value) is Failed for (value,), _, _ in found):
        return None
    made = single(Weights({value: weight for (value,), weight, _ in found}, denominator))
    made.parts = {value: sum(reversed(pieces), ()) for (value,), _, pieces in found}
    return made
