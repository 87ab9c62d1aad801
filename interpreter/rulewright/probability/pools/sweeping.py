"""Goes through the steps of a schedule, merging the cases that carry the same values.

(After Liu, "Icepool: Efficient Computation of Dice Pool Probabilities".) Each term is worked out
for many cases at once, as a column.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, repeat
from typing import Generic, NamedTuple, TypeVar

from rulewright.probability.pools.schedule import Node, Schedule
from rulewright.probability.pools.terms import MISHAPS, attempt
from rulewright.rolling import Budget
from rulewright.values.state import Value

P = TypeVar("P")

#: How many draws each group has yet to place.
Left = tuple[int, ...]
_BATCH = 20_000
_BYTES_A_STATE = 500


class Move(NamedTuple, Generic[P]):
    left: Left
    #: One for each node that its step supplies.
    values: tuple[Value, ...]
    weight: int
    #: Its part of a witness.
    piece: P


class Step(NamedTuple, Generic[P]):
    supplies: Sequence[Node]
    moves: Callable[[Left], Sequence[Move[P]]]


def fixed_step(supplies: Iterable[Node], moves: Sequence[Move[P]]) -> Step[P]:
    """A step whose moves are the same whatever came before."""
    return Step(list(supplies), lambda _: moves)


class Outcome(NamedTuple, Generic[P]):
    values: tuple[Value, ...]
    weight: int
    pieces: list[P]


#: By the values carried, then by the number of what is left: a weight, and a witness as a chain.
_States = dict[tuple[Value, ...], dict[int, list[Value]]]


def sweep(
    steps: Sequence[Step[P]], start: Left, schedule: Schedule, budget: Budget
) -> list[Outcome[P]]:
    states: _States = {(): {0: [1, None]}}
    lefts, carried = [start], list[Node]()
    for step, work, kept in zip(steps, schedule.work, schedule.carried, strict=True):
        numbers: dict[Left, int] = {}
        supplied: dict[tuple[Value, ...], int] = {}
        moves = [
            [
                (supplied.setdefault(v, len(supplied)), numbers.setdefault(to, len(numbers)), n, p)
                for to, v, n, p in step.moves(left)
            ]
            for left in lefts
        ]
        after: _States = {}
        held, unchecked, waiting = 0, 0, iter(states.items())
        while batch := dict(islice(waiting, 1 + _BATCH // (1 + len(supplied)))):
            keys = _worked_out(list(batch), list(supplied), [*carried, *step.supplies], work, kept)
            for masses in batch.values():
                targets = list(islice(keys, len(supplied)))
                held += _spread(masses, moves, targets, after)
                if (unchecked := unchecked + len(masses) * len(supplied)) > _BATCH:
                    unchecked, weight_bytes = 0, next(iter(masses.values()))[0].bit_length() // 4
                    budget.hold(held, _BYTES_A_STATE + 16 * len(kept) + weight_bytes)
        budget.hold(held, _BYTES_A_STATE)
        states, lefts, carried = after, list(numbers), kept
    places = {node: place for place, node in enumerate(carried)}
    found = []
    for key, masses in states.items():
        values = tuple([key[places[n]] if type(n) is Node else n for n in schedule.outputs])
        for weight, link in masses.values():
            pieces = []
            while link:
                link, piece = link
                pieces.append(piece)
            found.append(Outcome(values, weight, pieces))
    return found


def _worked_out(
    carried: list[tuple[Value, ...]],
    supplied: list[tuple[Value, ...]],
    given: list[Node],
    work: list[Node],
    kept: list[Node],
) -> Iterator[tuple[Value, ...]]:
    """What is carried on, for each of what was carried with each of what a step supplies."""
    rows = [before + values for before in carried for values in supplied]
    columns: dict[Node, Iterable[Value]] = dict(zip(given, zip(*rows, strict=True), strict=False))
    for node in work if rows else ():
        assert node.function
        parts = [columns[part] if type(part) is Node else repeat(part) for part in node.arguments]
        try:
            columns[node] = list(map(node.function, *parts))
        except MISHAPS:
            columns[node] = list(map(partial(attempt, node.function), *parts))
    return zip(*[columns[node] for node in kept], strict=True) if kept and rows else repeat(())


def _spread(
    masses: dict[int, list[Value]],
    moves: list[list[tuple[int, int, int, P]]],
    keys: list[tuple[Value, ...]],
    after: _States,
) -> int:
    """Gives how many states are new."""
    targets: list[dict[int, list[Value]] | None] = [None] * len(keys)
    new = 0
    for left, (mass, link) in masses.items():
        for supplied, to, weight, piece in moves[left]:
            if (target := targets[supplied]) is None:
                target = targets[supplied] = after.setdefault(keys[supplied], {})
            if to in target:
                target[to][0] += mass * weight
            else:
                target[to] = [mass * weight, (link, piece)]
                new += 1
    return new
