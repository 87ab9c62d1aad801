"""Sweeps a component by face: each step settles how many of some like draws show one face."""

from collections import Counter
from collections.abc import Hashable, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from math import comb, perm, prod
from numbers import Real

from rulewright.probability.pools import lists
from rulewright.probability.pools.schedule import Node, Schedule
from rulewright.probability.pools.sources import Source, Throw, Urn
from rulewright.probability.pools.sweeping import Left, Move, Outcome, Step, sweep
from rulewright.probability.pools.terms import Linear, Term, key_of
from rulewright.probability.pools.uses import OF_BAGS, Component, Group, Uses, bags_of, reached
from rulewright.rolling import Budget, Roll
from rulewright.rolling.modifiers import score
from rulewright.rolling.ranked_pools import RankedPool, shares
from rulewright.values.state import Value

#: What each draw gives.
Witness = dict[Source | Throw, Value]
#: Groups, each with some faces that are used alike and how many of its draws show one of them.
_Piece = list[tuple[Group, list[Value], int]]


def holds_all(bag: lists.Bag, source: Source) -> bool:
    """Whether each of the source's draws is in the bag, once and as itself."""
    counts = ((bag.counts.get(face), leaf) for face, leaf in source.counts.items())
    return all(
        isinstance(count, Linear)
        and count.parts.get(leaf) == 1
        and all(term.function is None and n == 1 for term, n in count.parts.items())
        for count, leaf in counts
    )


def _in_order(faces: Sequence[Value], descending: bool) -> list[Value]:
    """Numbers always come in order, as it says which dice are kept. Other faces may have none."""
    numbers = sorted((face for face in faces if isinstance(face, Real)), reverse=descending)
    others = [face for face in faces if not isinstance(face, Real)]
    with suppress(TypeError):
        others = sorted(others, reverse=descending)
    return others + numbers


def _dice_moves(
    group: Group, place: int, pool: RankedPool, faces: list[Value], later: int, left: Left
) -> list[Move[_Piece]]:
    on, mine = sum(pool.die.outcomes[face] for face in faces), left[place]
    skipped, wanted = (max(0, end - pool.size + mine) for end in (pool.start, pool.stop))
    # Once the dice that count are all placed, the rest are settled in the same move.
    *fewer, ways = shares(mine, wanted, on, later) if later and mine else [on**mine]
    return [
        Move(
            (*left[:place], mine - shown, *left[place + 1 :]),
            (max(0, min(shown, wanted) - skipped),),
            weight,
            [(group, faces, shown)],
        )
        for shown, weight in [*enumerate(fewer), (mine, ways)]
    ]


def _card_moves(
    hands: dict[int, Group], faces: list[Value], copies: int, later: int, left: Left
) -> list[Move[_Piece]]:
    moves, wanted = [], sum(left[place] for place in hands)
    for shown in product(*(range(min(copies, left[place]) + 1) for place in hands)):
        if wanted - later <= sum(shown) <= copies:
            after, weight = list(left), perm(copies, sum(shown))
            for place, count in zip(hands, shown, strict=True):
                weight *= comb(left[place], count)
                after[place] -= count
            piece = [(group, faces, n) for group, n in zip(hands.values(), shown, strict=True)]
            moves.append(Move(tuple(after), shown, weight, piece))
    return moves


class FaceSweep:
    def __init__(self, component: Component, uses: Uses, budget: Budget) -> None:
        self._component, self._uses, self._budget = component, uses, budget
        self._outputs = list(component.cuts.values())
        self._symbols = reached(self._outputs, into_bags=False).values()
        self._of_bags = [s for s in self._symbols if isinstance(s, Term) and s.function in OF_BAGS]
        self._dice = [group for group in component.groups if not group.first.urn]
        self._urns: dict[Urn, dict[int, Group]] = {}
        self._groups = list(self._dice)
        for group in component.groups:
            # Cards that are never looked at might as well be drawn last.
            if (urn := group.first.urn) and any(map(uses.role, group.first.counts.values())):
                self._urns.setdefault(urn, {})[len(self._groups)] = group
                self._groups.append(group)

    def run(self) -> tuple[list[Outcome[Witness]], int]:
        ends = Counter(
            t.arguments[0].from_top for t in self._of_bags if t.function is not lists.sets
        )
        ways = [ends[True] >= ends[False]] if ends else [True, False]
        steps, schedule = min(map(self._planned, ways), key=lambda plan: plan[1].width)
        start = tuple(len(group.sources) * group.first.pool.size for group in self._groups)
        dice = zip(self._dice, start, strict=False)
        denominator = prod(group.first.pool.die.denominator**size for group, size in dice)
        for urn, hands in self._urns.items():
            denominator *= perm(urn.copies.denominator, sum(start[place] for place in hands))
        found = sweep(steps, start, schedule, self._budget)
        return [Outcome(v, n, [self._witness(pieces)]) for v, n, pieces in found], denominator

    def _needed(self, source: Source, descending: bool) -> int | None:
        """How many of its draws are read, if only the first few in the sweep are."""
        leaves = set(source.counts.values())
        if (source.throw and source.throw.wholes) or not leaves.isdisjoint(
            s for s in self._symbols if isinstance(s, Term)
        ):
            return None
        places = []
        for bag in dict.fromkeys(bag for term in self._of_bags for bag in bags_of(term)):
            readers = [term for term in self._of_bags if bag in bags_of(term)]
            under = [s for s in reached(bag.counts.values()).values() if type(s) is not Linear]
            if leaves.isdisjoint(under):
                continue
            if not holds_all(bag, source) or any(
                t.function is lists.sets or t.arguments[0].from_top != descending for t in readers
            ):
                return None
            places += [term.arguments[0].place for term in readers]
        return max(places, default=0)

    def _as_ranked(self, faces: list[Value], descending: bool) -> list[Value]:
        """Where faces are ranked by something made from them, such as a price, in that order."""
        sources = [group.first for group in self._groups]
        ranking = [term for term in self._of_bags if term.function is not lists.sets]
        if not ranking or not all(source.pool.keeps_all for source in sources):
            return faces
        shown = {leaf: face for source in sources for face, leaf in source.counts.items()}
        worth = {
            shown[leaf]: value
            for value, count in bags_of(ranking[0])[0].counts.items()
            if isinstance(count, Linear)
            for leaf in count.parts
            if leaf in shown
        }
        if all(face == value for face, value in worth.items()):
            return faces
        return sorted(faces, key=lambda face: worth.get(face, 0), reverse=descending)

    def _classes(self, groups: Sequence[Group], order: dict[Value, int]) -> list[list[Value]]:
        """The faces, with those together that nothing tells apart."""
        source, found = groups[0].first, dict[Hashable, list[Value]]()
        is_exact = not source.pool.keeps_all or (source.throw and source.throw.wholes)
        for face in sorted(source.counts, key=order.__getitem__):
            roles = tuple(self._uses.role(group.first.counts[face]) for group in groups)
            found.setdefault(face if is_exact else roles, []).append(face)
        return list(found.values())

    def _planned(self, descending: bool) -> tuple[list[Step[_Piece]], Schedule]:
        planned: list[tuple[Value, Sequence[Group], Value]] = []
        every = dict.fromkeys(face for group in self._groups for face in group.first.counts)
        plain = _in_order(list(every), descending)
        ranked = self._as_ranked(plain, descending)
        order = {face: n for n, face in enumerate(ranked)}
        for place, group in enumerate(self._dice):
            pool, many = group.first.pool, len(group.sources)
            if many > 1:
                pool = pool._replace(size=many, stop=many)
            if not descending:
                pool = pool._replace(start=pool.size - pool.stop, stop=pool.size - pool.start)
            if ranked == plain and (needed := self._needed(group.first, descending)) is not None:
                pool = pool._replace(stop=min(pool.stop, pool.start + needed))
            later = sum(pool.die.outcomes.values())
            for faces in self._classes([group], order):
                later -= sum(pool.die.outcomes[face] for face in faces)
                moves = partial(_dice_moves, group, place, pool, faces, later)
                planned.append((faces[0], [group], moves))
        for urn, hands in self._urns.items():
            later = urn.copies.denominator
            for faces in self._classes(list(hands.values()), order):
                later -= (copies := sum(urn.copies.outcomes[face] for face in faces))
                dealt = partial(_card_moves, hands, faces, copies, later)
                planned.append((faces[0], list(hands.values()), dealt))
        planned.sort(key=lambda step: order[step[0]])
        supplied: dict[Hashable, Node] = {}
        steps = []
        for number, (face, groups, moves) in enumerate(planned):
            nodes = {key_of(group.first.counts[face]): Node(number) for group in groups}
            supplied |= nodes
            steps.append(Step(list(nodes.values()), moves))
        sums = {key_of(t.wholes["total"]): [_total(t)] for t in self._component.throws if t.wholes}
        return steps, Schedule(
            supplied, len(steps), self._outputs, descending=descending, sums=sums
        )

    def _witness(self, pieces: list[_Piece]) -> Witness:
        shown: dict[Group, list[Value]] = {group: [] for group in self._component.groups}
        piles = {urn: Counter(urn.copies.outcomes) for group in shown if (urn := group.first.urn)}
        for group, faces, count in (part for piece in pieces for part in piece if part[2]):
            urn = group.first.urn
            shown[group] += _dealt(piles[urn], faces, count) if urn else faces[:1] * count
        witness: Witness = {}
        for group, values in shown.items():
            if (urn := group.first.urn) and not values:
                values = _dealt(piles[urn], list(piles[urn]), len(group.sources))
            if not group.first.throw:
                witness |= zip(group.sources, values, strict=True)
        for throw in self._component.throws:
            faces_shown = [(g.first.pool, v) for g, v in shown.items() if g.first.throw is throw]
            witness[throw] = _as_roll(throw, faces_shown)
        return witness


def _dealt(pile: Counter[Value], faces: list[Value], count: int) -> list[Value]:
    cards = [face for face in faces for _ in range(min(count, pile[face]))][:count]
    pile.subtract(cards)
    return cards


def _total(throw: Throw) -> Linear:
    parts = {
        leaf: source.pool.factor * score(source.pool.counting, face)
        for source in throw.sources
        for face, leaf in source.counts.items()
    }
    return Linear(parts, throw.flat)


def _as_roll(throw: Throw, shown: list[tuple[RankedPool, list[int]]]) -> Roll:
    dice, natural = list[int](), 0
    for pool, faces in shown:
        kept = sorted(faces, reverse=True)[pool.start : pool.stop]
        natural += pool.factor * sum(score(pool.counting, face) for face in kept)
        dice += kept
    ordered = tuple(sorted(dice, reverse=True))
    return Roll(natural + throw.flat, ordered, ordered, natural)
