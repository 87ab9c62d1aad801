"""Operations on rows of boxes and on ladders."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain

from rulewright.checker.program import Field
from rulewright.checker.types import BOOL, BOXES, INT, NOTHING, TEXT, ListOf
from rulewright.errors import Refused
from rulewright.ir.host import Host
from rulewright.ir.operations.values import fail
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, ENTITY, LIST, T, TupleOf
from rulewright.languages import Message
from rulewright.values.display import owned, shown
from rulewright.values.state import Boxes, State, Value

SIZES, TRACKS = ListOf(INT), ListOf(BOXES)
#: The best way to tick this many is remembered.
_FEW_BOXES = 8


@operation([SIZES], BOXES, fails=True, folds=True)
def unticked(sizes: Sequence[int]) -> Boxes:
    if any(size < 1 for size in sizes):
        fail("a box must hold at least 1", "Write sizes such as `[1, 2, 3]`.")
    return Boxes(tuple(sorted(sizes)), ())


@operation([BOXES], SIZES, compares=True)
def boxes(track: Boxes) -> tuple[int, ...]:
    return tuple(sorted(track.free + track.ticked))


@operation([BOXES], BOXES, compares=True)
def untick_all(track: Boxes) -> Boxes:
    return Boxes(boxes(track), ())


@operation([BOXES, INT], BOXES, compares=True, refuses=True)
def untick(track: Boxes, size: int) -> Boxes:
    if size not in track.ticked:
        raise Refused(Message("no box of {size} is ticked", size=size))
    ticked = list(track.ticked)
    ticked.remove(size)
    return Boxes(tuple(sorted((*track.free, size))), tuple(ticked))


@operation([TupleOf((ENTITY, DATA))], NOTHING, repeats=True, fails=True)
def all_different(*tracks: tuple[int, Field]) -> None:
    if len(set(tracks)) < len(tracks):
        fail("the same row of boxes is named twice", "Name each track once.")


@operation([TRACKS], SIZES)
def free_boxes(tracks: tuple[Boxes, ...]) -> tuple[int, ...]:
    return tuple(chain.from_iterable(track.free for track in tracks))


@operation([TRACKS, INT], SIZES, host=True)
def least_waste(host: Host, tracks: tuple[Boxes, ...], amount: int) -> tuple[int, ...]:
    """The boxes to tick: later tracks only if needed, then least waste, then fewest boxes."""
    if sum([len(track.free) for track in tracks]) <= _FEW_BOXES:
        chosen, steps = _few_boxes(tracks, amount)
        host.charge(steps)
        return chosen
    return _least_waste(tracks, amount, host.charge)


@lru_cache(1024)
def _few_boxes(tracks: tuple[Boxes, ...], amount: int) -> tuple[tuple[int, ...], int]:
    steps: list[int] = []
    return _least_waste(tracks, amount, steps.append), sum(steps)


def _least_waste(
    tracks: tuple[Boxes, ...], amount: int, charge: Callable[[int], None]
) -> tuple[int, ...]:
    # The best way to each total: what it takes from each track, the last first, and its boxes.
    best: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {0: ((0,) * len(tracks), ())}

    def rank(way: tuple[tuple[int, ...], tuple[int, ...]]) -> tuple[tuple[int, ...], int]:
        return way[0][:-1], len(way[1])

    for number, track in enumerate(tracks):
        slot = len(tracks) - 1 - number
        for box in track.free:
            charge(len(best))
            for total, (spent, chosen) in list(best.items()):
                if total < amount:
                    way = (*spent[:slot], spent[slot] + box, *spent[slot + 1 :]), (*chosen, box)
                    if total + box not in best or rank(way) < rank(best[total + box]):
                        best[total + box] = way
    enough = [(way[0][:-1], total, way[1]) for total, way in best.items() if total >= amount]
    return min(enough)[2]


@operation([SIZES, INT], BOOL)
def spares_a_box(free: tuple[int, ...], amount: int) -> bool:
    """Whether the owner has a choice that matters."""
    return sum(free) - min(free) >= amount and len(set(free)) > 1


@operation([INT], TEXT)
def boxes_prompt(amount: int) -> str:
    return Message("Tick which boxes to absorb {amount}?", amount=amount)


@operation([TRACKS, SIZES], TRACKS)
def tick(tracks: tuple[Boxes, ...], chosen: tuple[int, ...]) -> tuple[Boxes, ...]:
    """Each chosen value ticks a box in the first track that has one free."""
    rows = [(list(track.free), list(track.ticked)) for track in tracks]
    for size in chosen:
        free, ticked = next(row for row in rows if size in row[0])
        free.remove(size)
        ticked.append(size)
    return tuple(Boxes(tuple(free), tuple(sorted(ticked))) for free, ticked in rows)


@operation([LIST, T, DATA, ENTITY], INT, reads=Part.CAST, refuses=True)
def rung(state: State, rungs: tuple[Value, ...], value: Value, field: Field, entity: int) -> int:
    if value not in rungs:
        holes = {"value": shown(state, field.type, value), "field": owned(state, field, entity)}
        raise Refused(Message("{value} is not a rung of {field}", **holes))
    return rungs.index(value)
