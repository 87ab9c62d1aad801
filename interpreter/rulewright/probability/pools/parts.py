"""A roll whose terms are looked at: each term is a throw of its own, read only as needed."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulewright.probability.pools.lists import Bag, Row, is_single, row_of
from rulewright.probability.pools.sources import Throw
from rulewright.probability.pools.terms import Unfollowed, is_known, total
from rulewright.rolling import Dice, inside
from rulewright.rolling.recipes import Pool, as_sum
from rulewright.rolling.roll import Part
from rulewright.values.faces import held_face
from rulewright.values.state import Value

_NO_DICE = Pool(0, range(1, 2))


class Piece(NamedTuple):
    """A term, or with no throw a labelled bonus."""

    outline: Part
    throw: Throw | None = None
    factor: int = 1


class Split(Row):
    """As a row it holds all that it is made of, so any use that has no rule observes that."""

    def __init__(self, pieces: Sequence[Piece], bonus: Value) -> None:
        items = (tuple(piece.outline for piece in pieces), bonus, *(p.throw for p in pieces))
        super().__init__(items, (True,) * len(items))
        self.pieces, self.bonus = pieces, bonus
        self.thrown = [(p.outline, p.throw, p.factor) for p in pieces if p.throw]

    def added(self, name: str) -> Value:
        """The totals of its pieces, or their naturals."""
        wholes = [throw.whole(name) for _, throw, _ in self.thrown]
        flat = sum(getattr(piece.outline, name) for piece in self.pieces)
        return total([*wholes, flat], [factor for *_, factor in self.thrown])


def _made(pieces: Sequence[Piece], bonus: Value) -> Value:
    if is_known(bonus) and not any(piece.throw for piece in pieces):
        return inside.of_parts([piece.outline for piece in pieces], bonus)
    return Split(pieces, bonus)


def split(dice: Dice, bonus: int) -> tuple[list[Throw], Value]:
    """The throws that make up a roll, and what stands for it."""
    whole, outlines = as_sum(dice), inside.outlines(dice)
    throws = [Throw(term, 0) for term in whole.terms or (_NO_DICE,)]
    for throw in throws:
        throw.among = (dice, bonus, throws)
    pieces = [
        *map(Piece, outlines, throws, whole.factors),
        *map(Piece, outlines[len(whole.terms) :]),
    ]
    return throws, _made(pieces, bonus + whole.bonus - sum(n for n, _ in whole.named))


def followed(
    name: str, roll: Split, given: list[Value], dice_of: Callable[[Throw], Value]
) -> Value:
    """What an operation gives for a split roll. `given` are its other arguments."""
    outlines = [piece.outline for piece in roll.pieces]
    match name, given:
        case "total", _:
            return total([roll.added("total"), roll.bonus])
        case "natural", _:
            return roll.added("natural")
        case "with_total", [new] if is_single(new):
            return Split(roll.pieces, total([new, roll.added("total")], [1, -1]))
        case "roll_sides", _:
            return inside.largest(outlines).sides
        case "roll_top_face", _:
            return inside.largest(outlines).top_face
        case "roll_label", _:
            return inside.first_label(outlines)
        case "roll_called", [label, keeps] if is_known(label):
            pieces = [p for p in roll.pieces if inside.is_called(p.outline.label, label) == keeps]
            return _made(pieces, roll.bonus if inside.is_called("", label) == keeps else 0)
        case "roll_terms", _ if is_known(roll.bonus):
            terms = [_made([piece], 0) for piece in roll.pieces]
            return row_of(terms + [_made([], roll.bonus)] * bool(roll.bonus))
        case "dice", _:
            bag = _gathered(roll, dice_of, lambda _, value: value, descending=True)
            return Bag(dict(sorted(bag.counts.items(), reverse=True)), bag.size, True)
        case "roll_each_die", _:
            return _gathered(roll, dice_of, inside.one_die, descending=True)
        case "faces_shown", [of]:
            return _gathered(
                roll, dice_of, lambda part, n: held_face(of, part.label, n), descending=False
            )
    raise Unfollowed


def _gathered(
    roll: Split,
    dice_of: Callable[[Throw], Value],
    item: Callable[[Part, int], Value],
    *,
    descending: bool,
) -> Bag:
    """An item for each kept die, term by term."""
    found: dict[Value, list[Value]] = {}
    sizes: list[Value] = []
    for outline, throw, _ in roll.thrown:
        if not isinstance(bag := dice_of(throw), Bag):
            raise Unfollowed
        sizes.append(bag.size)
        for value in sorted(bag.counts, reverse=descending):
            found.setdefault(item(outline, value), []).append(bag.counts[value])
    basis = tuple(count for counts in found.values() for count in counts)
    counts = {made: total(counts) for made, counts in found.items()}
    return Bag(counts, total(sizes), None, basis, in_runs=len(basis) == len(counts))
